package importers

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Dialects lists the databases whose type names are told apart.
var Dialects = []string{"spark", "postgres", "snowflake", "bigquery", "oracle", "sqlserver"}

// dialectMarks gives each dialect words that the later ones do not use.
var dialectMarks = []struct {
	dialect string
	marks   *regexp.Regexp
}{
	{"bigquery", regexp.MustCompile(`(?i)\b(int64|float64|bignumeric)\b|options\s*\(\s*description`)},
	{"oracle", regexp.MustCompile(`(?i)\b(n?varchar2|n?clob|binary_double)\b`)},
	{"sqlserver", regexp.MustCompile(`(?i)\b(nvarchar|datetime2|uniqueidentifier|dbo|clustered)\b`)},
	{"spark", regexp.MustCompile(`(?i)\busing\s+(delta|parquet|iceberg|orc|csv|json)\b|\bpartitioned\s+by\b|\b(struct|map|array)\s*<`)},
	{"snowflake", regexp.MustCompile(`(?i)\b(variant|timestamp_(ntz|ltz|tz)|number|autoincrement|transient)\b`)},
	{"spark", regexp.MustCompile(`(?i)\bstring\b`)},
	{"postgres", regexp.MustCompile(``)},
}

type ddlReader struct {
	*importer
	tables []*table
	enums  map[string][]string
}

func (im *importer) ddl(text string) []*table {
	for _, each := range dialectMarks {
		if im.Dialect == "" && each.marks.MatchString(text) {
			im.Dialect = each.dialect
		}
	}
	r := &ddlReader{importer: im, enums: map[string][]string{}}
	tokens, start := cursor(im.tokenize(text)), 0
	for i := range len(tokens) + 1 {
		// SQL Server's scripts end a statement with GO, or with nothing.
		startsLine := i < len(tokens) && i > 0 && tokens[i].line > tokens[i-1].line
		if i == len(tokens) || tokens[i].is(";") || startsLine && tokens[i].is("go", "create") {
			r.statement(tokens[start:i])
			start = i
		}
	}
	if len(r.tables) == 0 {
		im.fail("it has no CREATE TABLE with a list of columns")
	}
	return r.tables
}

func (r *ddlReader) statement(c cursor) {
	for c.take(";") || c.take("go") {
	}
	whole := c
	switch {
	case len(c) == 0 || c.peek().is("set", "use", "drop", "begin", "commit"):
	case c.take("create type"):
		name := c.name()
		if !c.take("as enum") {
			r.warn("", "dropped the statement %s", whole)
		}
		labels, _ := c.group()
		r.enums[strings.ToLower(name[len(name)-1])] = labels.firstWords()
	case c.peek().is("create") && slices.ContainsFunc(c[:min(len(c), 6)], func(t token) bool { return t.is("table") }):
		for !c.next().is("table") {
		}
		c.take("if not exists")
		r.createTable(c)
	case c.take("comment on table"):
		if t := r.table(c.name()); t != nil && c.take("is") {
			t.description = c.next().text
		}
	case c.take("comment on column"):
		name := c.name()
		if f := r.table(name[:len(name)-1]).field(name[len(name)-1]); f != nil && c.take("is") {
			f.description = c.next().text
		}
	case c.take("alter table"):
		c.take("only")
		t := r.table(c.name())
		if c.take("with check"); t != nil && c.take("add") {
			c.take("column")
			r.element(t, c)
			break
		}
		fallthrough
	default:
		r.warn("", "dropped the statement %s", whole)
	}
}

// table returns nil if no such table was created.
func (r *ddlReader) table(name []string) *table {
	for _, t := range slices.Backward(r.tables) {
		if len(name) > 0 && strings.EqualFold(t.name, name[len(name)-1]) {
			return t
		}
	}
	return nil
}

// field returns nil if there is none. It is safe on nil.
func (t *table) field(name string) *field {
	if t != nil {
		if at := slices.IndexFunc(t.fields, func(f *field) bool { return strings.EqualFold(f.name, name) }); at >= 0 {
			return t.fields[at]
		}
	}
	return nil
}

func (r *ddlReader) createTable(c cursor) {
	line, name := c.peek().line, c.name()
	for c.take("-") { // BigQuery's projects have hyphens
		rest := c.name()
		name = slices.Concat(name[:len(name)-1], []string{name[len(name)-1] + "-" + rest[0]}, rest[1:])
	}
	t := &table{name: name[len(name)-1], location: strings.Join(name, ".")}
	if len(name) == 1 {
		t.location = "default." + t.name
		r.warn(t.name, "the table names no schema, so its location is %s", t.location)
	}
	if r.table(name) != nil {
		t.name = t.location
	}
	opens := c.peek().is("(")
	columns, ok := c.group()
	if !ok && opens {
		r.fail("line %d: the list of columns of %s is not closed", line, t.name)
	} else if !ok {
		r.warn(t.name, "dropped the table, which has no list of columns")
		return
	}
	// Constraints may name a later column.
	for _, constraints := range []bool{false, true} {
		for _, element := range columns.split(",") {
			if isTableConstraint(element) == constraints {
				r.element(t, element)
			}
		}
	}
	r.tail(t, c)
	r.tables = append(r.tables, t)
}

func (r *ddlReader) tail(t *table, c cursor) {
	for len(c) > 0 {
		switch {
		case c.take("using") || c.take("stored as"):
			t.format = strings.ToLower(c.next().text)
		case c.take("location"):
			c.take("=")
			r.warn(t.name, "dropped the path %s; the location is the table's name", c.next().text)
		case c.take("comment"):
			c.take("=")
			t.description = c.next().text
		case c.take("options"):
			options, _ := c.group()
			t.description = cmp.Or(r.description(t.name, options), t.description)
		case c.take("partitioned by"):
			keys, _ := c.group()
			r.partitions(t, keys)
		case c.take("partition by") && t.field(c.peek().text) != nil && (len(c) == 1 || !c[1].is("(")):
			t.partitions = []string{c.next().text}
		default:
			start := c
			for c.next(); len(c) > 0 && !c.peek().is("using", "stored", "location", "comment", "options", "partitioned", "partition"); {
				if _, isGroup := c.group(); !isGroup {
					c.next()
				}
			}
			r.warn(t.name, "dropped %s", start[:len(start)-len(c)])
		}
	}
}

func (r *ddlReader) partitions(t *table, keys cursor) {
	for _, key := range keys.split(",") {
		if len(key) > 1 && key[1].is("(") {
			r.warn(t.name, "dropped the partitioning by %s", key)
			continue
		}
		if t.partitions = append(t.partitions, key[0].text); len(key) > 1 {
			r.element(t, key)
		}
	}
}

// description finds BigQuery's description among options.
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
