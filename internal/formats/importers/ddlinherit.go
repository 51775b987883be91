package importers

import "slices"

// mostCopies bounds the fields that a whole script may copy, since each short LIKE can copy many.
const mostCopies = 1_000_000

// copyField copies a field with its members, and counts them.
func (r *ddlReader) copyField(f *field, where string, depth int) *field {
	copied := *f
	copied.constraints = copyConstraints(f.constraints)
	copied.members = nil
	r.copies++
	if r.copies > mostCopies {
		r.fail("%s: the script copies more than %d fields from other tables and types. Import it in parts", where, mostCopies)
	}
	if !r.count(where, depth) {
		return &copied
	}
	for _, member := range f.members {
		copied.members = append(copied.members, r.copyField(member, where, depth+1))
	}
	return &copied
}

func copyConstraints(constraints []*node) (copies []*node) {
	for _, constraint := range constraints {
		own := *constraint
		own.Children = slices.Clone(own.Children)
		copies = append(copies, &own)
	}
	return copies
}

// model returns the table that another takes columns from, or says why there is none.
func (r *ddlReader) model(name []string) (_ *table, missing string) {
	switch model := r.find(name); {
	case model == nil:
		return nil, notInFile(name)
	case r.copies > mostCopies:
		return nil, "the script copies too many fields from other tables. Import it in parts"
	case model.err != nil:
		return nil, "it takes columns from " + model.name + ", which could not be read"
	default:
		return model, ""
	}
}

// copyTable reads CREATE TABLE a LIKE b, which also copies the keys and the storage.
func (r *ddlReader) copyTable(t *table, name []string) (missing string) {
	model, missing := r.model(name)
	if model == nil {
		return missing
	}
	for _, f := range model.fields {
		t.fields = append(t.fields, r.copyField(f, t.name, 0))
	}
	t.format = model.format
	t.csv = model.csv
	t.partitions = slices.Clone(model.partitions)
	return ""
}

// like reads a LIKE in the list of columns. In Postgres it copies keys, checks and comments only when asked to.
func (r *ddlReader) like(t *table, c cursor) (missing string) {
	model, missing := r.model(c.name())
	if model == nil {
		return missing
	}
	includes := func(what string) bool {
		return r.Dialect == "mysql" || c.has("including "+what) || c.has("including all") && !c.has("excluding "+what)
	}
	for _, f := range model.fields {
		copied := r.copyField(f, t.name, 0)
		if !includes("indexes") {
			copied.primaryKey, copied.unique = false, false
		}
		if !includes("constraints") {
			copied.constraints = copyConstraints(f.ofType)
		}
		if !includes("comments") {
			copied.description = ""
		}
		t.fields = append(t.fields, copied)
	}
	return ""
}

// parents reads INHERITS, if it comes next.
func (r *ddlReader) parents(t *table, c *cursor) (missing string) {
	if !c.take("inherits") {
		return ""
	}
	names, _ := c.group()
	for _, item := range names.split(",") {
		if missing := r.inherit(t, item.name(), false); missing != "" {
			return missing
		}
	}
	return ""
}

// inherit gives a table its parent's columns and checks. Only a partition also gets the keys.
func (r *ddlReader) inherit(t *table, name []string, isPartition bool) (missing string) {
	parent, missing := r.model(name)
	if parent == nil {
		return missing
	}
	r.heirs[parent] = append(r.heirs[parent], t)
	earlier := &table{fields: t.fields}
	for _, f := range parent.fields {
		if shared := earlier.field(f.name); shared != nil {
			shared.notNull = shared.notNull || f.notNull
			continue
		}
		copied := r.copyField(f, t.name, 0)
		copied.primaryKey = f.primaryKey && isPartition
		copied.unique = f.unique && isPartition
		t.fields = append(t.fields, copied)
	}
	return ""
}

// takeMembers reads CREATE TABLE a OF a composite type.
func (r *ddlReader) takeMembers(t *table, name []string) (missing string) {
	composite := r.findType(name)
	if composite == nil {
		return notInFile(name)
	}
	t.fields = r.copyField(composite, t.name, 0).members
	return ""
}
