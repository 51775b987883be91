package importers

import (
	"fmt"
	"slices"
	"strings"
)

// ddlReader follows a script from statement to statement, as the database would.
type ddlReader struct {
	*importer
	tables tableList
	// life says what the script went on to do with a table.
	life map[*table]tableLife
	// heirs holds the tables that inherit from each, or that are its partitions.
	heirs map[*table][]*table
	// types holds the script's own types, by their typeKeys.
	types map[string]*field
	// catalog and schema are what USE has made current.
	catalog, schema string
	// copies counts the fields that were copied from other tables and types.
	copies int
	// firstLoss says why the first table that was left out gives no contract.
	firstLoss string
}

type tableLife int

const (
	standing tableLife = iota
	dropped
	replaced
	temporary
)

// quietStatements say nothing about the shape of a table.
var quietStatements = []string{
	"set", "drop", "begin", "start transaction", "commit", "end", "lock", "unlock", "insert", "copy", "select", "grant", "revoke",
	"show", "print", "pragma", "analyze", "msck",
}

func (im *importer) ddl(text string) []*table {
	text = withoutShell(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
	if im.Dialect == "" {
		im.assumeDialect(guessDialect(text))
	}
	batches, err := scan(text, im.Dialect)
	if err != nil && !mentionsTable(text) {
		err = fmt.Errorf("%w; %w", ErrNoTables, err)
	}
	if err != nil {
		im.fail("%w, as %s reads it. For another database, set --dialect", err, im.Dialect)
		return nil
	}
	r := &ddlReader{importer: im, life: map[*table]tableLife{}, heirs: map[*table][]*table{}, types: map[string]*field{}}
	for _, b := range batches {
		r.run(b)
	}
	return r.finalTables()
}

func (r *ddlReader) run(b batch) {
	for _, statement := range b.statements(r.Dialect) {
		if !r.statement(statement) {
			r.warnOf(statementKind(statement), "", "dropped the statement %s", statement)
		}
	}
}

// statementKind gives the words that like statements share, such as "create index".
func statementKind(c cursor) string {
	first := c.peek().text
	if _, creates := c.created(); creates || c.takeAny("alter", "comment on") {
		first += " " + c.peek().text
	}
	return "statement " + strings.ToLower(first)
}

// statement reports whether a statement was read, or says nothing about tables.
func (r *ddlReader) statement(c cursor) bool {
	if qualifiers, creates := c.created(); creates {
		return r.create(qualifiers, c)
	}
	switch {
	case c.take("alter table"):
		return r.alterTable(c)
	case c.peek().is("alter") && c.has("owner to"):
	case c.take("alter type"):
		return r.addLabel(c)
	case c.take("drop table"):
		r.dropTables(c)
	case c.take("rename table"):
		return r.renameTables(c)
	case c.take("comment on table"):
		t := r.find(c.name())
		return t != nil && setComment(&t.description, c)
	case c.take("comment on column"):
		name := c.name()
		f := r.find(name[:len(name)-1]).field(name[len(name)-1])
		return f != nil && setComment(&f.description, c)
	case c.take("use"):
		r.use(c)
	case c.takeAny("set search_path to", "set search_path =", "set schema", "alter session set current_schema ="):
		if schema := c.name()[0]; !slices.Contains([]string{"$user", "pg_catalog", "default"}, strings.ToLower(schema)) {
			r.schema = schema
		}
	default:
		return c.startsWith(quietStatements...)
	}
	return true
}

func (r *ddlReader) create(qualifiers, c cursor) bool {
	switch {
	case c.startsWith("table function"):
	case c.take("table"):
		r.createTable(qualifiers, c)
		return true
	case c.take("type"):
		return r.createType(c, false)
	case c.take("domain"):
		return r.createType(c, true)
	case c.take("view"):
		// A dump may first make a table that stands in for the view.
		if t := r.tables.exactly(r.qualified(c.name())); r.life[t] == dropped {
			r.life[t] = replaced
		}
	case r.Dialect == "snowflake" && c.startsWith("schema", "database"): // which also makes it current
		r.use(c)
		return true
	case c.take("schema"):
		r.createSchema(c)
		return true
	}
	return c.startsWith("database")
}

// createSchema reads the tables that are made as parts of a schema.
func (r *ddlReader) createSchema(c cursor) {
	c.takeAny("if not exists", "authorization")
	current := r.schema
	r.schema = c.name()[0]
	c.until("create")
	r.run(batch{tokens: c})
	r.schema = current
}

// use reads what follows USE.
func (r *ddlReader) use(c cursor) {
	if r.Dialect == "sqlserver" || len(c) > 1 && c.peek().is("role", "warehouse", "secondary") {
		return // none of these is a schema
	}
	isCatalog := c.startsWith("catalog") || r.Dialect == "snowflake" && !c.startsWith("schema")
	if len(c) > 1 {
		c.takeAny("catalog", "database", "schema")
	}
	c.take("if not exists")
	switch name := c.name(); {
	case len(name) > 1:
		r.catalog, r.schema = name[0], name[1]
	case isCatalog:
		r.catalog, r.schema = name[0], ""
	default:
		r.schema = name[0]
	}
}

// qualified completes a name with the current schema and catalog.
func (r *ddlReader) qualified(name []string) []string {
	if len(name) == 1 && r.schema != "" {
		name = []string{r.schema, name[0]}
	}
	if len(name) == 2 && r.catalog != "" {
		name = []string{r.catalog, name[0], name[1]}
	}
	return name
}

// find returns the table that a statement means, or nil.
func (r *ddlReader) find(name []string) *table {
	t := r.tables.exactly(r.qualified(name))
	if t == nil {
		t = r.tables.find(name)
	}
	if r.life[t] == replaced {
		return nil
	}
	return t
}

func setComment(description *string, c cursor) bool {
	switch {
	case c.take("is null"):
		*description = ""
	case c.take("is"):
		*description = c.text()
	default:
		return false
	}
	return true
}

// text reads a text, which may be written in several pieces.
func (c *cursor) text() string {
	pieces := []string{c.next().text}
	for c.peek().kind == textToken {
		pieces = append(pieces, c.next().text)
	}
	return strings.Join(pieces, "")
}

func (r *ddlReader) dropTables(c cursor) {
	c.take("if exists")
	for _, item := range c.split(",") {
		if t := r.tables.exactly(r.qualified(item.name())); t != nil && r.life[t] == standing {
			r.life[t] = dropped
		}
	}
}

// drop warns of a clause that a contract cannot hold. Clauses that start alike are of one kind.
func (r *ddlReader) drop(where string, clause cursor) {
	start := clause
	if start.take("constraint") {
		start.next()
	}
	r.warnOf("clause "+strings.ToLower(start.peek().text), where, "dropped %s", clause)
}

// lose warns of a table that gives no contract.
func (r *ddlReader) lose(t *table, why string) {
	r.warnOfTable(t.name, "%s", why)
	if r.firstLoss == "" {
		r.firstLoss = t.name + ": " + why
	}
}

// finalTables returns the tables that the script leaves, with their names and locations.
func (r *ddlReader) finalTables() []*table {
	var final tableList
	for _, t := range r.tables.all {
		switch life := r.life[t]; {
		case life == replaced:
			continue
		case life == temporary:
			r.lose(t, "it is temporary")
			continue
		case len(t.fields) == 0 && t.err == nil:
			r.lose(t, "it has no columns")
			continue
		case life == dropped:
			r.warn(t.name, "kept the table, though the script later drops it")
		}
		r.place(&final, t)
		final.add(t)
	}
	switch {
	case len(final.all) > 0:
	case r.firstLoss != "":
		r.fail("%w that gives a contract (%s)", ErrNoTables, r.firstLoss)
	default:
		r.fail("%w", ErrNoTables)
	}
	return final.all
}
