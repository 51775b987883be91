package importers

import (
	"fmt"
	"slices"
)

// createTable reads what follows CREATE TABLE.
func (r *ddlReader) createTable(qualifiers, c cursor) {
	keepsEarlier := c.take("if not exists")
	line := c.peek().line
	t := r.startTable(c.name())
	earlier := r.tables.exactly(t.path)
	if earlier != nil && keepsEarlier && r.life[earlier] == standing && slices.Equal(earlier.path, t.path) {
		r.warn(t.name, "the table is created again IF NOT EXISTS, so its first definition is kept")
		return
	}
	if qualifiers.has("iceberg") {
		t.format = "iceberg"
	}
	var missing string
	r.within(t, func() { missing = r.definition(t, c, line) })
	if missing != "" {
		r.lose(t, missing)
		// The earlier table's columns are not this one's.
		if earlier != nil && slices.Equal(earlier.path, t.path) && !isTemporary(qualifiers, t, r.Dialect) {
			r.life[earlier] = replaced
		}
		return
	}
	if isTemporary(qualifiers, t, r.Dialect) {
		r.life[t] = temporary
	} else if earlier != nil {
		r.supersede(earlier, t)
	}
	r.tables.add(t)
}

// startTable gives the table the name by which warnings call it.
func (r *ddlReader) startTable(name []string) *table {
	t := &table{path: r.qualified(name)}
	t.name = t.ownName()
	if r.tables.find([]string{t.name}) != nil {
		t.name = t.fullName()
	}
	return t
}

// isTemporary reports whether the table ends with its session. Oracle's global temporary tables do not.
func isTemporary(qualifiers cursor, t *table, dialect string) bool {
	if dialect == "oracle" {
		return qualifiers.has("private")
	}
	own := t.ownName()
	return slices.ContainsFunc([]string{"temporary", "temp", "volatile"}, qualifiers.has) ||
		own != "" && own[0] == '#' && !placeholder.MatchString(own)
}

// supersede lets a table take the place of an earlier one. Names that differ in letter case may be two tables.
func (r *ddlReader) supersede(earlier, t *table) {
	switch {
	case r.life[earlier] == dropped:
		r.life[earlier] = replaced
	case r.life[earlier] == standing && slices.Equal(earlier.path, t.path):
		r.life[earlier] = replaced
		r.warn(t.name, "the table is created again, so its last definition is kept")
	}
}

// definition reads all that follows a table's name. If the script does not give all of the columns, it says why.
func (r *ddlReader) definition(t *table, c cursor, line int) (missing string) {
	if c.startsWith("cluster by (") { // Snowflake prints it before the columns
		start := c
		c.take("cluster by")
		c.group()
		r.drop(t.name, start[:len(start)-len(c)])
	}
	switch {
	case c.takeAny("like", "clone", "shallow clone", "deep clone", "copy"):
		missing = r.copyTable(t, c.name())
	case c.take("partition of"):
		missing = r.inherit(t, c.name(), true)
	case c.take("of"):
		missing = r.takeMembers(t, c.name())
	}
	opens := c.peek().is("(")
	list, isClosed := c.group()
	if opens && !isClosed {
		r.fail("line %d: the list of columns of %s is not closed", line, t.name)
		return ""
	}
	isQuery := c.has("select") || list.startsWith("select", "with", "(")
	if isQuery && (len(list) == 0 || len(list.split(",")[0]) == 1 || list.has("select")) {
		return "its columns come from a query"
	}
	if missing != "" {
		return missing
	}
	if missing = r.parents(t, &c); missing != "" {
		return missing
	}
	if missing = r.elements(t, list); missing != "" {
		return missing
	}
	r.tail(t, c)
	if !opens && len(t.fields) == len(t.partitions) && r.err == nil {
		return "it has no list of columns"
	}
	return ""
}

// elements reads the list of a table's columns and constraints.
func (r *ddlReader) elements(t *table, list cursor) (missing string) {
	inherited := len(t.fields)
	var constraints []cursor
	for _, element := range list.split(",") {
		switch {
		case element.has("{%"):
			r.fail("line %d: a template decides the columns of %s. Render it first", element[0].line, t.name)
		case element.peek().is("like") && !isKnownType(element.at(1)):
			element.next()
			if missing = r.like(t, element); missing != "" {
				return missing
			}
		case isTableConstraint(element):
			constraints = append(constraints, element)
		default:
			r.addColumn(t, element, inherited)
		}
	}
	// These come last, as they may name a later column.
	for _, constraint := range constraints {
		r.constraint(t, constraint)
	}
	return ""
}

// addColumn adds a column, unless it is one of the table's first few, which are inherited. It then adds to that one.
func (r *ddlReader) addColumn(t *table, c cursor, inherited int) {
	at := -1
	if inherited > 0 {
		at = t.indexOf(c[0].text)
	}
	if at < 0 || at >= inherited {
		t.fields = append(t.fields, r.column(t, t.name, c, 0))
		return
	}
	f := t.fields[at]
	c.next()
	if !c.take("with options") && !c.startsWith(attributeWords...) {
		r.columnType(&field{}, t.name+"."+f.name, &c, 0) // it can only be the parent's
	}
	r.attributes(t, f, t.name+"."+f.name, c)
}

// tailClauses start the clauses that tail reads, or that it warns of one by one.
var tailClauses = []string{
	"using", "stored", "row format", "location", "comment", "options", "tblproperties", "with", "partitioned by", "partition by",
	"as", "primary key",
}

// tail reads the clauses that follow the columns.
func (r *ddlReader) tail(t *table, c cursor) {
	var s storage
	for len(c) > 0 {
		start := c
		switch {
		case s.read(&c):
		case c.take("location"):
			c.take("=")
			r.setFolder(t, c.text())
		case c.take("comment"):
			c.take("=")
			t.description = c.text()
		case c.take("partitioned by"):
			keys, _ := c.group()
			r.partitions(t, keys)
		case partitionsByColumn(t, c):
			c.take("partition by")
			t.partitions = []string{c.next().text}
		case c.startsWith("primary key ("):
			c.take("primary key")
			c.group()
			r.constraint(t, start[:len(start)-len(c)])
		case c.startsWith("as", "select"):
			r.drop(t.name, c)
			c = nil
		case c.takeAny("end", ","):
		default:
			c.next()
			c.until(tailClauses...)
			r.drop(t.name, start[:len(start)-len(c)])
		}
	}
	r.store(t, &s)
}

// partitionsByColumn tells PARTITION BY day from PARTITION BY DATE(seen).
func partitionsByColumn(t *table, c cursor) bool {
	return c.take("partition by") && t.field(c.next().text) != nil && !c.peek().is("(")
}

func (r *ddlReader) partitions(t *table, keys cursor) {
	t.partitions = nil
	for _, key := range keys.split(",") {
		switch {
		case key.at(1).is("("):
			r.warnOf("partitioning", t.name, "dropped the partitioning by %s", key)
			continue
		case t.field(key[0].text) != nil:
		case len(key) > 1:
			t.fields = append(t.fields, r.column(t, t.name, key, 0))
		case len(t.fields) > 0:
			r.fail("line %d: the partitioning names '%s', which is not a column of %s", key[0].line, key[0].text, t.name)
			continue
		default:
			continue
		}
		t.partitions = append(t.partitions, key[0].text)
	}
}

func notInFile(name []string) string {
	return fmt.Sprintf("it takes columns from %s, which the file does not define before it", (&table{path: name}).fullName())
}
