package importers

import (
	"regexp"
	"strings"
)

// These match the lines of a script that are meant for a client or a migration tool, and not for the database.
var (
	batchEnd      = regexp.MustCompile(`(?i)^(go( \d+)?\s*;?|/)\s*(--.*)?$`)
	cellEnd       = regexp.MustCompile(`^-- COMMAND -+\s*$`)
	delimiterLine = regexp.MustCompile(`(?i)^delimiter[ \t]+(\S+)`)
	undoing       = regexp.MustCompile(`(?i)^(--\s*(\+goose down|\+migrate down|migrate:down)|(#|--) (--- )?!downs)\b`)
	// clientLine is a command of psql, sqlcmd or SnowSQL, or a notebook's magic.
	clientLine = regexp.MustCompile(`^(\\[a-z!]|:(setvar|r|on|connect)\s|![a-z]|%sql\b)`)
	// sqlPlusLine could also be a column, so it counts only between statements.
	sqlPlusLine = regexp.MustCompile(`(?i)^(rem|remark|prompt|spool|whenever|define|accept|connect)(\s|$)|^@|^set \w+ (on|off|\d+)\s*$`)
	copiedRows  = regexp.MustCompile(`(?m)^\\\.\r?$`)
)

// clientCommand moves past the line if it is one.
func (s *scanner) clientCommand() bool {
	line := s.restOfLine()
	isBetweenStatements := len(s.tokens) == 0 || s.tokens[len(s.tokens)-1].is(";")
	switch {
	case batchEnd.MatchString(line):
		s.endBatch(true)
	case cellEnd.MatchString(line):
		s.endBatch(false)
	case isBetweenStatements && delimiterLine.MatchString(line):
		s.endBatch(false)
		s.delimiter = delimiterLine.FindStringSubmatch(line)[1]
		if s.delimiter == ";" {
			s.delimiter = ""
		}
	case undoing.MatchString(line):
		line = s.rest
	case clientLine.MatchString(line), isBetweenStatements && sqlPlusLine.MatchString(line):
	default:
		return false
	}
	s.skip(len(line))
	return true
}

// skipCopiedRows moves past the rows that follow COPY ... FROM stdin, in which quotes mean nothing.
func (s *scanner) skipCopiedRows() {
	start := len(s.tokens) - 1
	for start > 0 && !s.tokens[start-1].is(";") {
		start--
	}
	if statement := s.tokens[start:]; !statement.startsWith("copy") || !statement.has("from stdin") {
		return
	}
	if end := copiedRows.FindStringIndex(s.rest); end != nil {
		s.skip(end[1])
	} else {
		s.skip(len(s.rest))
	}
}

// These match what a shell prints around the result of SHOW CREATE TABLE.
var (
	shownTable = regexp.MustCompile(`(?im)createtab_stmt|\bshow create table\b|^\|\s*create |\|\s*create table\s*\||^create table: |^Time taken: `)
	colour     = regexp.MustCompile(`\x1b\[[\d;]*m`)
	boxRule    = regexp.MustCompile(`^\+[-+=]+\+$`)
	prompt     = regexp.MustCompile(`^(\d+: jdbc:\S*|(hive|spark-sql|mysql|MariaDB|trino|presto)( \([^)]*\)| \[[^\]]*\]|:\w+)?)> ?`)
	chatter    = regexp.MustCompile(`^(OK$|Time taken: |(INFO|WARN|DEBUG) +:|SLF4J: |(\d+|No) rows? (selected|in set|affected)|` +
		`\(\d+ rows?\)|\*+ \d+\. row \*+|Table: |"?createtab_stmt"?$|Table\s+(\| )?Create Table$)`)
	// tableLabel is what MySQL prints before the statement.
	tableLabel = regexp.MustCompile(`^(Create Table: |\| \S+ +\| |\S+\t)(CREATE )`)
)

// withoutShell takes colours, prompts, boxes and timings off a pasted SHOW CREATE TABLE. Each line keeps its number.
func withoutShell(text string) string {
	text = colour.ReplaceAllString(text, "")
	if !shownTable.MatchString(text) {
		return text
	}
	lines := strings.Split(text, "\n")
	isCSV := strings.HasPrefix(text, `"createtab_stmt"`) // Athena's download
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if isCSV {
			line = strings.TrimSuffix(strings.TrimPrefix(line, `"`), `"`)
			line = strings.ReplaceAll(line, `""`, `"`)
		}
		lines[i] = withoutFrame(line)
	}
	return strings.Join(lines, "\n")
}

func withoutFrame(line string) string {
	if strings.HasPrefix(line, "|CREATE ") { // Spark's show() puts the statement on one line
		line = strings.ReplaceAll(line, `\n`, " ")
	}
	line = tableLabel.ReplaceAllString(line, "$2")
	if !strings.HasPrefix(line, "||") && !strings.HasSuffix(line, "||") {
		line = strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"))
	}
	if boxRule.MatchString(line) || chatter.MatchString(line) {
		return ";"
	}
	return prompt.ReplaceAllString(line, ";")
}
