package importers

import "strings"

// tableList holds a file's tables in their order, and finds one without a search.
type tableList struct {
	all []*table
	// byName and byEnding give the last table, counting from 1, that has a name or whose name ends in it.
	byName, byEnding map[string]int
}

func nameKey(parts []string) string { return strings.ToLower(strings.Join(parts, "\x00")) }

func (l *tableList) add(t *table) {
	if l.all == nil {
		l.byName = map[string]int{}
		l.byEnding = map[string]int{}
	}
	l.all = append(l.all, t)
	l.byName[nameKey(t.path)] = len(l.all)
	for start := range t.path {
		l.byEnding[nameKey(t.path[start:])] = len(l.all)
	}
}

// exactly returns the last table with just these parts to its name, or nil.
func (l *tableList) exactly(name []string) *table {
	if last := l.byName[nameKey(name)]; last > 0 {
		return l.all[last-1]
	}
	return nil
}

// find returns the last table of this name, or nil. Either name may leave out the schema.
func (l *tableList) find(name []string) *table {
	last := l.byEnding[nameKey(name)]
	for start := range name {
		last = max(last, l.byName[nameKey(name[start:])])
	}
	if last == 0 {
		return nil
	}
	return l.all[last-1]
}

// newTable starts a table of a database.
func (im *importer) newTable(earlier *tableList, name []string) *table {
	t := &table{path: name}
	im.place(earlier, t)
	return t
}

// place gives a table its name and location. It goes by its full name if an earlier one has its own.
func (im *importer) place(earlier *tableList, t *table) {
	t.name = t.ownName()
	t.location = t.fullName()
	switch {
	case placeholder.MatchString(t.location):
		im.settlePlaceholder(t)
	case len(t.path) == 1:
		t.location = "default." + t.name
		im.warnOfLocation(t.name, "the table names no schema, so its location is %s", t.location)
	}
	if earlier.find([]string{t.name}) != nil {
		t.name = t.location
	}
}
