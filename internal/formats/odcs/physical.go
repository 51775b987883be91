package odcs

import (
	"regexp"
	"strings"

	"github.com/invaract/invaract-lint/internal/formats/sqltypes"
)

const spark = "spark"

// dialects gives the dialect of each type of server that does not name its types as Spark does.
// The empty one is standard SQL.
var dialects = map[string]string{
	"postgres": "postgres", "postgresql": "postgres", "redshift": "postgres",
	"sqlserver": "sqlserver", "synapse": "sqlserver",
	"trino": "trino", "presto": "trino",
	"snowflake": "snowflake", "bigquery": "bigquery", "oracle": "oracle", "mysql": "mysql",
	"cloudsql": "", "db2": "", "exasol": "", "hana": "", "informix": "", "teradata": "", "vertica": "",
}

// dialectOf takes a server, which may be nil.
func dialectOf(server *node) string {
	if dialect, isListed := dialects[strings.ToLower(server.Get("type").String())]; isListed {
		return dialect
	}
	return spark
}

var (
	nested    = regexp.MustCompile(`^(?is)(array|map|struct)\s*<(.*)>$`)
	member    = regexp.MustCompile(`^(?s)([A-Za-z_]\w*)(?:\s*:\s*|\s+)(.+)$`)
	plainName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
)

// nestedType maps a physical type such as ARRAY<INT64> or text[].
func (c *converter) nestedType(physical string) (name string, ok bool) {
	isNested := strings.HasSuffix(physical, ">") && nested.MatchString(physical)
	if !isNested && !strings.HasSuffix(physical, "[]") {
		return "", false
	}
	if name, ok := c.mapType(physical, 0); ok {
		return name, true
	}
	// Spark's own syntax has more, such as NOT NULL, and a contract can spell all that.
	return physical, c.dialect == spark && isNested
}

func (c *converter) mapType(text string, depth int) (name string, ok bool) {
	const deepest = 30
	if depth > deepest {
		return "", false
	}
	text = strings.TrimSpace(text)
	if element, isArray := strings.CutSuffix(text, "[]"); isArray {
		name, ok = c.mapType(element, depth+1)
		return "array<" + name + ">", ok
	}
	match := nested.FindStringSubmatch(text)
	if match == nil {
		t, isKnown := sqltypes.Map(text, c.dialect)
		return t.Name, isKnown && t.Guessed == ""
	}
	keyword, parts := strings.ToLower(match[1]), splitAtCommas(match[2])
	for i, part := range parts {
		var label string
		if keyword == "struct" {
			named := member.FindStringSubmatch(strings.TrimSpace(part))
			if named == nil {
				return "", false
			}
			label, part = named[1]+":", named[2]
		}
		if name, ok = c.mapType(part, depth+1); !ok {
			return "", false
		}
		parts[i] = label + name
	}
	return keyword + "<" + strings.Join(parts, ",") + ">", true
}

// splitAtCommas leaves alone the commas inside brackets.
func splitAtCommas(text string) (parts []string) {
	depth, start := 0, 0
	for i, r := range text {
		switch {
		case r == '<' || r == '(':
			depth++
		case r == '>' || r == ')':
			depth--
		case r == ',' && depth == 0:
			parts = append(parts, text[start:i])
			start = i + 1
		}
	}
	return append(parts, text[start:])
}

// memberName spells a name as it stands in a struct's type.
func memberName(name string) string {
	if plainName.MatchString(name) {
		return name
	}
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}
