package importers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/formats/sqltypes"
	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
)

// typeWords may follow the first word of a type.
var typeWords = []string{
	"precision", "varying", "unsigned", "signed", "zerofill", "raw", "varchar", "varbinary", "char", "character", "large object",
	"with time zone", "without time zone", "with local time zone", "year", "month", "day", "hour", "minute", "second", "to",
}

// columnType reads a type, and leaves the cursor at what follows it.
func (r *ddlReader) columnType(f *field, where string, c *cursor, depth int) {
	if c.startsWith("array (", "map (", "row (", "struct (") {
		useAngleBrackets(*c)
	}
	if c.startsWith("struct <", "array <", "map <", "uniontype <", "range <") {
		r.nestedType(f, where, c, depth)
		return
	}
	if c.startsWith("enum (") {
		c.next()
		labels, _ := c.group()
		f.enumerate(labels)
		return
	}
	var schema []string
	if c.at(1).is(".") {
		schema = []string{c.peek().text}
	}
	r.namedType(f, where, append(schema, c.typeName()), depth)
	for c.startsWith("[", "array") {
		c.take("array")
		if c.take("[") {
			c.until("]")
			c.next()
		}
		element := *f
		f.constraints = nil
		r.contain(f, where, "array<", &element)
	}
}

// typeName reads a type that holds no other, such as "timestamp(3) with time zone", without its schema.
func (c *cursor) typeName() string {
	spelled := c.next().text
	for {
		start := *c
		switch inside, isGroup := c.group(); {
		case isGroup && inside.peek().kind == textToken: // the labels of MySQL's SET
		case isGroup:
			spelled += "(" + strings.ReplaceAll(inside.String(), "- ", "-") + ")"
		case c.take("."):
			spelled = c.next().text
		case !c.startsWith("character set", "char set") && c.takeAny(typeWords...):
			spelled += " " + start[:len(start)-len(*c)].String()
		default:
			return spelled
		}
	}
}

// typeKeys returns the keys of one of the script's own types: its name with its schema, and its name alone.
func (r *ddlReader) typeKeys(name []string) (full, short string) {
	name = r.qualified(name)
	return strings.ToLower(strings.Join(name, ".")), strings.ToLower(name[len(name)-1])
}

// findType returns the script's own type of a name, or nil.
func (r *ddlReader) findType(name []string) *field {
	full, short := r.typeKeys(name)
	return cmp.Or(r.types[full], r.types[short])
}

func (r *ddlReader) namedType(f *field, where string, name []string, depth int) {
	spelled := name[len(name)-1]
	switch own := r.findType(name); {
	case own != nil:
		copied := r.copyField(own, where, depth)
		f.dataType = copied.dataType
		f.ownType = own
		f.members = copied.members
		f.constraints = copied.constraints
		f.notNull = f.notNull || copied.notNull
	case strings.EqualFold(spelled, "array"):
		f.dataType = "array"
	default:
		r.scalarType(f, where, spelled, r.Dialect)
	}
}

func (f *field) enumerate(labels cursor) {
	f.dataType = "string"
	if values := textList(labels.firstWords()); values != nil {
		f.constrain("oneOf", "values", values)
	}
}

// createType reads an enum, a composite type, a domain or SQL Server's alias. It returns false for any other.
// A fault in a type costs no table: the type stays unknown, which is said of each column that has it.
func (r *ddlReader) createType(c cursor, isDomain bool) bool {
	c.take("if not exists")
	name := c.name()
	own := name[len(name)-1]
	f := &field{}
	earlier := r.err
	switch {
	case c.take("as enum"):
		labels, _ := c.group()
		f.enumerate(labels)
	case c.startsWith("as ("):
		c.next()
		members, _ := c.group()
		f.dataType = "struct"
		for _, member := range members.split(",") {
			f.members = append(f.members, r.column(&table{}, own, member, 1))
		}
	case c.take("from") || isDomain:
		c.take("as")
		// A domain's CHECK calls the column VALUE.
		f = r.column(&table{}, own, append(cursor{{kind: nameToken, text: "value"}}, c...), 0)
	default:
		return false
	}
	isRead := r.err == nil
	r.err = earlier
	if isRead {
		full, short := r.typeKeys(name)
		r.types[full] = f
		r.types[short] = f
	}
	return isRead
}

// addLabel reads what follows ALTER TYPE. It returns false unless that gives an enum another value.
func (r *ddlReader) addLabel(c cursor) bool {
	own := r.findType(c.name())
	if own == nil || !c.take("add value") {
		return false
	}
	c.take("if not exists")
	label := c.next().text
	own.allow(label)
	for _, t := range r.tables.all {
		for _, f := range t.fields {
			if f.ownType == own {
				f.allow(label)
			}
		}
	}
	return true
}

// allow adds a value to the field's enum, which is its first constraint.
func (f *field) allow(label string) {
	if len(f.constraints) == 0 || f.constraints[0].Get("values") == nil {
		return
	}
	values := f.constraints[0].Get("values")
	if !slices.ContainsFunc(values.Children, func(value node) bool { return value.Text == label }) {
		values.Children = slices.Clone(values.Children) // copies of the field share them
		values.Append(yamldoc.NewText(label))
	}
}

// scalarType gives a field the type, and the length, that a database's type stands for.
func (im *importer) scalarType(f *field, where, spelled, dialect string) {
	t, known := sqltypes.Map(spelled, dialect)
	if !known {
		t = sqltypes.Type{Name: "string", Guessed: "the type '" + spelled + "' is unknown, and became a string"}
	}
	f.dataType = t.Name
	if t.MaxLength > 0 {
		f.limitLength(t.MaxLength)
	}
	if t.Unsigned {
		f.constrain("range", "gte", yamldoc.NewPlain("0"))
	}
	if t.Guessed != "" {
		im.warn(where, "%s", t.Guessed)
	}
}

func (r *ddlReader) nestedType(f *field, where string, c *cursor, depth int) {
	kind, open := strings.ToLower(c.next().text), 0
	end := slices.IndexFunc(*c, func(t token) bool {
		if t.is("<") {
			open++
		} else if t.is(">") {
			open--
		}
		return open == 0
	})
	if end < 0 {
		r.fail("line %d: the type of %s lacks its '>'", c.peek().line, where)
		*c = nil
		return
	}
	var parts []*field
	for _, part := range (*c)[1:end].split(",") {
		if kind == "struct" {
			part = joinMemberName(part)
		} else {
			part = append(cursor{{kind: nameToken, text: "element"}}, part...)
		}
		parts = append(parts, r.column(&table{}, where, part, depth+1))
	}
	*c = (*c)[end+1:]
	switch {
	case kind == "struct":
		f.dataType, f.members = kind, parts
	case kind == "array" && len(parts) == 1:
		r.contain(f, where, "array<", parts[0])
	case kind == "map" && len(parts) == 2:
		r.contain(f, where, "map<"+parts[0].wholeType()+",", parts[1])
	case kind == "uniontype" || kind == "range":
		r.scalarType(f, where, kind, r.Dialect)
	default:
		r.fail("the %s of %s has %d types", kind, where, len(parts))
	}
}

// joinMemberName makes one token of a name such as user-agent, which Hive prints without quotes.
func joinMemberName(member cursor) cursor {
	name := token{kind: nameToken, line: member[0].line}
	for i, t := range member {
		if i > 0 && !t.glued || t.is("<") {
			break
		}
		if t.is(":") {
			return append(cursor{name}, member[i:]...)
		}
		name.text += t.text
	}
	return member
}

// useAngleBrackets turns Trino's array(row(a integer)) into array<struct<a integer>>.
func useAngleBrackets(tokens cursor) {
	// isAngle says of each open parenthesis whether it was turned.
	var isAngle []bool
	for i, t := range tokens {
		switch {
		case t.is("(") && i > 0 && tokens[i-1].is("array", "map", "row", "struct"):
			if tokens[i-1].is("row") {
				tokens[i-1].text = "struct"
			}
			tokens[i].text = "<"
			isAngle = append(isAngle, true)
		case t.is("("):
			isAngle = append(isAngle, false)
		case t.is(")") && len(isAngle) > 0:
			last := len(isAngle) - 1
			if isAngle[last] {
				tokens[i].text = ">"
			}
			isAngle = isAngle[:last]
			if last == 0 {
				return
			}
		}
	}
}
