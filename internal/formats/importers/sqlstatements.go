package importers

import "slices"

var (
	// createWords may stand between CREATE and the kind of thing that it makes.
	createWords = []string{
		"or replace", "or alter", "or refresh", "global", "local", "private", "temporary", "temp", "volatile", "unlogged", "external",
		"foreign", "transient", "transactional", "managed", "iceberg", "hybrid", "dynamic", "streaming", "live", "snapshot", "virtual",
		"multiset", "set", "column", "cached", "memory", "secure", "editionable", "noneditionable", "force", "unique", "clustered",
		"nonclustered", "materialized", "aggregate", "constraint",
	}
	routineKinds = []string{"procedure", "proc", "function", "table function", "trigger", "event", "package", "type body", "task", "macro"}
	// openers start a statement when they start a line, since many scripts have no semicolons.
	openers = []string{
		"alter table", "alter procedure", "alter proc", "drop table", "insert", "comment on table", "comment on column", "use", "exec", "grant",
	}
)

// created moves past CREATE and the words that qualify it, up to the kind of thing that it makes. It returns those words.
func (c *cursor) created() (qualifiers cursor, ok bool) {
	if !c.take("create") {
		return nil, false
	}
	start := *c
	for c.takeAny(createWords...) {
	}
	if c.startsWith("definer", "algorithm") { // MySQL's, before a routine or a view
		c.until("procedure", "function", "trigger", "event", "view", ";")
	}
	return start[:len(start)-len(*c)], true
}

func (c cursor) startsRoutine() bool {
	_, creates := c.created()
	return (creates || c.take("alter")) && c.startsWith(routineKinds...)
}

// statements cuts a batch. A routine is one statement, whatever its body holds.
func (b batch) statements(dialect string) (all []cursor) {
	for rest := b.tokens; len(rest) > 0; {
		if rest.take(";") {
			continue
		}
		var size int
		switch {
		case rest.startsWith("create schema") && (dialect == "postgres" || dialect == "sqlserver"):
			// The statements that follow without a semicolon are parts of it.
			parts := rest[1:]
			size = 1 + len(parts.until(";", "create schema"))
		case !rest.startsRoutine():
			size = statementSize(rest)
		case b.isClosed && !hasQuotedBody(rest, dialect):
			size = len(rest)
		default:
			size = routineSize(rest, dialect)
		}
		all = append(all, rest[:size])
		rest = rest[size:]
	}
	return all
}

// hasQuotedBody reports whether a routine is one of Postgres's, which no GO has to end.
func hasQuotedBody(routine cursor, dialect string) bool {
	return dialect == "postgres" && slices.ContainsFunc(routine[:statementSize(routine)], func(t token) bool { return t.is("language") })
}

func statementSize(c cursor) int {
	listsRights := c.peek().is("grant", "revoke", "deny", "audit") // such as CREATE TABLE
	depth := c[0].nesting()
	for i := 1; i < len(c); i++ {
		before := c[i-1]
		startsLine := c[i].line > before.line
		switch {
		case c[i].is(";"):
			return i
		case c[i].is("create") && depth <= 0:
			isRight := listsRights && (i == 1 || before.is(","))
			if !isRight && (startsLine || before.is("begin", "then", "else", "null", ")", "%}")) {
				return i
			}
		case startsLine && c[i:].startsWith("create table"): // a parenthesis was left open
			return i
		case startsLine && depth <= 0 && !listsRights && c[i:].startsWith(openers...):
			return i
		}
		depth += c[i].nesting()
	}
	return len(c)
}

// routineSize follows BEGIN and END to the end of a routine.
func routineSize(c cursor, dialect string) int {
	depth := 0
	// Semicolons come before the body's BEGIN, or in SQL Server without one.
	awaitsBody := dialect == "sqlserver"
	for i := 1; i < len(c); i++ {
		switch rest := c[i:]; {
		case rest.startsWith("begin tran", "begin transaction", "begin distributed", "begin ;", "begin ,"), c[i-1].is("."):
		case c[i].is("begin"):
			awaitsBody = awaitsBody && dialect == "sqlserver" && !c[i-1].is("as")
			depth++
		case c[i].is("case") && !c[i-1].is("end"):
			depth++
		case c[i].is("end"):
			closesOther := c.at(i+1).is("if", "loop", "while", "repeat", "for") && c[i+1].line == c[i].line
			if !closesOther {
				depth--
			}
		case depth > 0 || awaitsBody:
		case c[i].is("declare"):
			awaitsBody = true
		case c[i].is(";"), c[i].is("create") && c[i].line > c[i-1].line && !c[i-1].is("as", "do", ")"):
			return i
		}
	}
	return len(c)
}
