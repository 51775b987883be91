package importers

import (
	"cmp"
	"slices"

	"github.com/invaract/invaract-lint/internal/formats/sqltypes"
)

var (
	// keptAttributes start what a contract keeps of a column.
	keptAttributes = []string{"not null", "null", "primary key", "unique", "check", "comment", "options", "constraint"}
	// attributeWords stand after a column's type, so a column that starts with one has none.
	attributeWords = slices.Concat(keptAttributes, []string{"as", "default", "generated", "references"})
	attributeEnds  = slices.Concat(keptAttributes, []string{"default null"})
	// quietAttributes change nothing that a contract says.
	quietAttributes = []string{"null", "default null", "enable", "not enforced", "clustered", "nonclustered", "not for replication"}
)

func isKnownType(t token) bool {
	_, known := sqltypes.Map(t.text, "")
	return known
}

// isTableConstraint tells keys, checks and indexes from columns, which may be called key, index or period.
func isTableConstraint(c cursor) bool {
	switch {
	case c[0].kind != wordToken:
		return false
	case c.at(1).is("("), c.startsWith("primary key", "foreign key", "not null", "period for", "watermark for", "exclude using", "supplemental log"):
		return true
	case c.at(1).is("key", "index"), c.startsWith("unique clustered", "unique nonclustered", "unique nulls"):
		return true
	case c.peek().is("constraint"):
		return len(c) > 2 && (!isKnownType(c[1]) || c[2].is("primary", "foreign", "unique", "check"))
	case c.peek().is("key", "index", "unique", "fulltext", "spatial"):
		return namesIndex(c[1:])
	}
	return false
}

// namesIndex tells the name and columns of an index, as in KEY date (date), from a type, as in key varchar(9).
func namesIndex(c cursor) bool {
	if c.startsWith("array (", "map (", "row (") {
		return false
	}
	name := c.next()
	if c.peek().is("(") {
		first := c.at(1)
		return !isNumber(first) && first.kind != textToken && !first.is("max", "*")
	}
	return name.is("using") || c.peek().is("using", "clustered", "nonclustered", "columnstore", "hash") ||
		c.peek().is("unique") && len(c) > 1 && !isKnownType(name)
}

// constraint reads a key or a check of a table, and warns of an index.
func (r *ddlReader) constraint(t *table, c cursor) {
	whole := c
	if c.take("constraint") && !c.startsWith("primary key", "foreign key", "unique", "check") {
		c.next()
	}
	if f := t.field(c.at(2).text); f != nil && c.startsWith("not null") {
		f.notNull = true
		return
	}
	kind := c.next()
	c.until("(")
	inside, _ := c.group()
	switch keys := inside.split(","); {
	case r.isDisabled(c):
		r.drop(t.name, whole)
	case kind.is("check") && !c.has("no inherit"):
		r.check(t.name, t.field, inside)
	case kind.is("primary") && len(keys) > 0, kind.is("unique") && len(keys) == 1 && !keys[0].peek().is("("):
		for _, key := range keys {
			r.setKey(t, key[0], kind.is("primary"))
		}
	default:
		r.drop(t.name, whole)
	}
}

// isDisabled takes what follows a constraint. In Hive, DISABLE is the only way to state a key.
func (r *ddlReader) isDisabled(rest cursor) bool {
	return r.Dialect == "oracle" && rest.has("disable") && !rest.has("rely")
}

func (r *ddlReader) setKey(t *table, name token, isPrimary bool) {
	switch f := t.field(name.text); {
	case f == nil:
		r.fail("line %d: the key names '%s', which is not a column of %s", name.line, name.text, t.name)
	case isPrimary:
		f.primaryKey, f.notNull = true, true
	default:
		f.unique = true
	}
}

func (r *ddlReader) column(t *table, parent string, c cursor, depth int) *field {
	f := &field{required: true}
	switch {
	case len(c) == 1 && placeholder.MatchString(c[0].text):
		r.fail("line %d: the placeholder %s stands for columns of %s. Fill it in first", c[0].line, c, parent)
		return f
	case len(c) < 2 || c[0].kind == markToken:
		r.fail("line %d: expected a column's name and type in %s, found '%s'", c.peek().line, parent, c)
		return f
	}
	f.description = c[len(c)-1].remark
	f.name = c.next().text
	where := parent + "." + f.name
	c.take(":")
	if !r.count(where, depth) {
		return f
	}
	if c.startsWith(attributeWords...) {
		f.dataType = "string"
		r.warn(where, "the column names no type, and became a string")
	} else {
		r.columnType(f, where, &c, depth)
	}
	f.ofType = copyConstraints(f.constraints)
	r.attributes(t, f, where, c)
	return f
}

// attributes reads what follows a column's type.
func (r *ddlReader) attributes(t *table, f *field, where string, c cursor) {
	for len(c) > 0 {
		start := c
		switch {
		case r.Dialect == "oracle" && c.takeAny("not null disable", "primary key disable", "unique disable"):
			r.drop(where, start[:len(start)-len(c)])
		case c.take("not null"):
			f.notNull = true
		case c.takeAny(quietAttributes...):
		case c.startsWith("primary key (", "primary key clustered (", "primary key nonclustered ("):
			// SQL Server needs no comma before a table's key, which may be on other columns.
			r.constraint(&table{name: t.name, fields: append([]*field{f}, t.fields...)}, c)
			return
		case c.take("primary key"):
			f.primaryKey, f.notNull = true, true
		case c.takeAny("unique key", "unique") && !c.startsWith("(", "clustered (", "nonclustered ("):
			f.unique = true
		case c.take("constraint"):
			c.next()
		case c.take("comment"):
			if text := c.text(); text != "from deserializer" { // Hive's, where a SerDe gives the columns
				f.description = text
			}
		case c.take("options"):
			options, _ := c.group()
			f.description = cmp.Or(r.description(where, options), f.description)
		case c.take("check"):
			condition, _ := c.group()
			if r.Dialect == "oracle" && c.take("disable") {
				r.drop(where, start[:len(start)-len(c)])
			} else {
				r.check(where, (&table{fields: append([]*field{f}, t.fields...)}).field, condition)
			}
		default:
			c = start
			r.drop(where, c.attribute())
		}
	}
}

// attribute moves past an attribute that a contract cannot hold, and returns it.
func (c *cursor) attribute() cursor {
	start := *c
	passed := func() cursor { return start[:len(start)-len(*c)] }
	if !c.peek().is("(") {
		c.next()
	}
	for {
		c.until(attributeEnds...)
		// These are no attributes in ON DELETE SET NULL, DEFAULT ON NULL or a IS NOT NULL.
		last := passed()[len(passed())-1]
		if !last.is("set", "on", "is") || !c.takeAny("null", "not null") {
			return passed()
		}
	}
}

// description finds BigQuery's description among a column's options.
func (r *ddlReader) description(where string, options cursor) (text string) {
	for _, option := range options.split(",") {
		if option.take("description =") {
			text = option.next().text
		} else {
			r.warn(where, "dropped the option %s", option[0].text)
		}
	}
	return text
}
