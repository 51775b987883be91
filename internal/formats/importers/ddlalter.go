package importers

import (
	"slices"
	"strings"
)

// notColumns start what ADD and DROP may name besides a column.
var notColumns = []string{
	"partition", "if not exists partition", "if exists partition", "default", "constraint", "primary key", "foreign key", "index", "key",
	"check", "row", "period", "system versioning",
}

// alterTable reads what follows ALTER TABLE. It returns false if the script has no such table.
func (r *ddlReader) alterTable(c cursor) bool {
	c.take("if exists")
	only := c.take("only")
	t := r.find(c.name())
	if c.startsWith("owner to", "enable keys", "disable keys", "check constraint") {
		return true
	}
	if t == nil {
		return false
	}
	c.takeAny("with check", "with nocheck")
	if c.takeAny("rename to", "rename as") {
		r.rename(t, c.name())
		return true
	}
	r.within(t, func() { r.actions(t, c) })
	if !only {
		r.alterHeirs(t, c)
	}
	return true
}

// alterHeirs does to each heir what was done to its parent, apart from the keys.
func (r *ddlReader) alterHeirs(parent *table, actions cursor) {
	done := map[*table]bool{}
	for waiting := slices.Clone(r.heirs[parent]); len(waiting) > 0; waiting = waiting[1:] {
		if heir := waiting[0]; !done[heir] {
			done[heir] = true
			r.within(heir, func() { r.actionsWithoutKeys(heir, actions) })
			waiting = append(waiting, r.heirs[heir]...)
		}
	}
}

func (r *ddlReader) actionsWithoutKeys(t *table, c cursor) {
	type keys struct{ primaryKey, unique bool }
	before := map[string]keys{}
	for _, f := range t.fields {
		before[f.name] = keys{f.primaryKey, f.unique}
	}
	r.actions(t, c)
	if !c.has("primary key") && !c.has("unique") {
		return
	}
	for _, f := range t.fields {
		f.primaryKey, f.unique = before[f.name].primaryKey, before[f.name].unique
	}
}

func (r *ddlReader) actions(t *table, c cursor) {
	// SQL Server says ADD or DROP once for a whole list.
	var verb token
	for _, action := range c.split(",") {
		whole := action
		if action.peek().is("add", "drop", "alter", "modify", "change", "rename") {
			verb = action.next()
		} else if r.Dialect != "sqlserver" {
			verb = token{}
		}
		if !r.action(t, verb, action) {
			r.warnOf("alter "+strings.ToLower(whole[0].text), t.name, "dropped ALTER TABLE ... %s", whole)
		}
	}
}

// action returns false if it changes nothing that a contract says.
func (r *ddlReader) action(t *table, verb token, c cursor) bool {
	switch {
	case len(c) == 0:
		return false
	case verb.is("add") && isTableConstraint(c) && !c.startsWith("columns", "column", "default", "partition"):
		r.constraint(t, c)
		return true
	case verb.is("drop") && c.take("primary key"):
		for _, f := range t.fields {
			f.primaryKey = false
		}
		return true
	case verb.is("drop") && c.startsWith("constraint", "check"):
		r.warn(t.name, "a constraint is dropped by its name, which is not followed, so the contract may still have it")
		return true
	case c.startsWith(notColumns...) && !isKnownType(c.at(1)):
		return false
	}
	c.takeAny("columns", "column")
	items := []cursor{c}
	if list, isList := c.group(); isList {
		items = list.split(",")
	}
	isRead := true
	for _, item := range items {
		isRead = r.columnAction(t, verb, item) && isRead
	}
	return isRead
}

func (r *ddlReader) columnAction(t *table, verb token, c cursor) bool {
	c.takeAny("if not exists", "if exists")
	f := t.field(c.peek().text)
	switch {
	case len(c) == 0:
		return false
	case verb.is("add") && isTableConstraint(c):
		r.constraint(t, c)
	case verb.is("add") && c.at(1).is("."): // a member of a struct
		return false
	case verb.is("add") && f == nil:
		r.putColumn(t, len(t.fields), c)
	case f == nil || c.at(1).is("."):
		return false
	case verb.is("drop"):
		t.fields = slices.DeleteFunc(t.fields, func(each *field) bool { return each == f })
		t.forgetBoundsBy(f.name)
	case verb.is("rename") && c.at(1).is("to") && len(c) == 3:
		t.renameColumn(f, c[2].text)
	case verb.is("change") && len(c) > 2 && !c[1].is("comment", "type"):
		t.renameColumn(f, c[1].text)
		r.redefine(t, f, c[1:])
	case verb.is("alter", "modify", "change"):
		return r.alterColumn(t, f, c)
	default:
		return false
	}
	return true
}

// putColumn reads a column, and inserts it at the index, or where its FIRST or AFTER says.
func (r *ddlReader) putColumn(t *table, at int, c cursor) *field {
	switch last := len(c) - 1; {
	case last > 1 && c[last].is("first"):
		at, c = 0, c[:last]
	case last > 2 && c[last-1].is("after") && t.field(c[last].text) != nil:
		at, c = t.indexOf(c[last].text)+1, c[:last-1]
	}
	f := r.column(t, t.name, c, 0)
	t.fields = slices.Insert(t.fields, at, f)
	return f
}

// redefine gives a column a new definition. Its keys stay.
func (r *ddlReader) redefine(t *table, old *field, c cursor) {
	at := slices.Index(t.fields, old)
	t.fields = slices.Delete(t.fields, at, at+1)
	f := r.putColumn(t, at, c)
	f.primaryKey = f.primaryKey || old.primaryKey
	f.unique = f.unique || old.unique
	if old.hasChecks() {
		r.warn(t.name+"."+f.name, "dropped its CHECK, since the column is defined again")
	}
	// MySQL and SQL Server forget a NOT NULL that is not said again.
	keepsNotNull := r.Dialect != "mysql" && r.Dialect != "sqlserver" && !c.has("null")
	f.notNull = f.notNull || f.primaryKey || old.notNull && keepsNotNull
	if f.description == "" {
		f.description = old.description
	}
}

// alterColumn reads a column's name, and what changes about it.
func (r *ddlReader) alterColumn(t *table, f *field, c cursor) bool {
	name := c.next()
	switch {
	case c.takeAny("set not null", "not null"):
		f.notNull = true
	case c.takeAny("drop not null", "null"):
		f.notNull = false
	case c.startsWith("comment", "constraint"):
		r.attributes(t, f, t.name+"."+f.name, c)
	case c.takeAny("set data type", "type"):
		r.redefine(t, f, append(cursor{name}, c.until("using")...))
	case len(c) == 0 || c.peek().is("drop", "add", "default", "first", "after", "restart", "unset", "reset", "sync", "generated"):
		return false
	case c.peek().is("set") && (r.Dialect != "mysql" || !c.at(1).is("(")):
		return false
	default:
		r.redefine(t, f, append(cursor{name}, c...))
	}
	return true
}

func (t *table) renameColumn(f *field, name string) {
	if name != f.name {
		t.forgetBoundsBy(f.name)
	}
	for i, key := range t.partitions {
		if strings.EqualFold(key, f.name) {
			t.partitions[i] = name
		}
	}
	f.name = name
}

// forgetBoundsBy removes the constraints that compare with a column that is gone.
func (t *table) forgetBoundsBy(name string) {
	namesIt := func(constraint *node) bool {
		return constraint.Get("type").Text == "fieldRange" && constraint.Children[1].Text == name
	}
	for _, f := range t.fields {
		f.constraints = slices.DeleteFunc(f.constraints, namesIt)
	}
}

// renameTables reads what follows MySQL's RENAME TABLE.
func (r *ddlReader) renameTables(c cursor) bool {
	for _, item := range c.split(",") {
		t := r.find(item.name())
		if t == nil || !item.take("to") {
			return false
		}
		r.rename(t, item.name())
	}
	return true
}

// rename keeps the table in its schema, unless the new name gives another.
func (r *ddlReader) rename(old *table, name []string) {
	t := *old
	t.path = slices.Concat(old.path[:max(0, len(old.path)-len(name))], name)
	t.name = t.ownName()
	if earlier := r.tables.exactly(t.path); earlier != nil {
		r.supersede(earlier, &t)
	}
	r.life[&t] = r.life[old]
	r.life[old] = replaced
	r.heirs[&t] = r.heirs[old]
	r.tables.add(&t)
}
