package odcs

import (
	"regexp"
	"strconv"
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

// spelledType is a physical type that may hold others.
type spelledType struct {
	dataType
	// lengths words each maxLength in it with its place, as in ".buyer.mail: 80".
	lengths []string
}

// nestedType maps a physical type such as ARRAY<INT64> or text[].
func (c *converter) nestedType(physical string) (_ spelledType, ok bool) {
	isNested := strings.HasSuffix(physical, ">") && nested.MatchString(physical)
	if !isNested && !strings.HasSuffix(physical, "[]") {
		return spelledType{}, false
	}
	if t, ok := c.mapType(physical, 0); ok {
		return t, true
	}
	// Spark's own syntax has more, such as NOT NULL, and a contract can spell all that.
	return spelledType{dataType: dataType{typeName: physical}}, c.dialect == spark && isNested
}

func (c *converter) mapType(text string, depth int) (t spelledType, ok bool) {
	const deepest = 30
	if depth > deepest {
		return t, false
	}
	text = strings.TrimSpace(text)
	if element, isArray := strings.CutSuffix(text, "[]"); isArray {
		t, ok = c.mapType(element, depth+1)
		t.typeName = "array<" + t.typeName + ">"
		t.lengths = inside("0", t.lengths)
		return t, ok
	}
	match := nested.FindStringSubmatch(text)
	if match == nil {
		stored, isKnown := sqltypes.Map(text, c.dialect)
		t.typeName = stored.Name
		if stored.MaxLength > 0 {
			t.lengths = []string{": " + strconv.Itoa(stored.MaxLength)}
		}
		return t, isKnown && stored.Guessed == ""
	}
	keyword, parts := strings.ToLower(match[1]), splitAtCommas(match[2])
	for i, part := range parts {
		var label string
		name := strconv.Itoa(i)
		if keyword == "struct" {
			named := member.FindStringSubmatch(strings.TrimSpace(part))
			if named == nil {
				return t, false
			}
			label, part = named[1]+":", named[2]
			name = strings.ToLower(named[1])
		}
		inner, ok := c.mapType(part, depth+1)
		if !ok {
			return t, false
		}
		parts[i] = label + inner.typeName
		t.lengths = append(t.lengths, inside(name, inner.lengths)...)
	}
	t.typeName = keyword + "<" + strings.Join(parts, ",") + ">"
	return t, true
}

// inside places some lengths in a member, or in an element by its index.
func inside(name string, lengths []string) (placed []string) {
	for _, length := range lengths {
		placed = append(placed, "."+name+length)
	}
	return placed
}

// elements returns the type of an array's items, or those of a map's keys and values. It is nil if the type does not spell them.
func (t dataType) elements() (inner []dataType) {
	match := nested.FindStringSubmatch(t.typeName)
	if match == nil || t.is("struct") {
		return nil
	}
	for _, part := range splitAtCommas(match[2]) {
		inner = append(inner, dataType{typeName: strings.TrimSpace(part)})
	}
	return inner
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
