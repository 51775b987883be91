package importers

import (
	"fmt"
	"strings"

	"github.com/invaract/invaract-lint/internal/formats/sqltypes"
)

// exportedType reads a row's type as the DDL reader does that of a column.
func (im *importer) exportedType(f *field, where string, row exportRow) {
	spelled := im.spelledType(row)
	tokens, err := tokenize(spelled, im.Dialect)
	if err != nil {
		im.fail("line %d: the type of %s, %.80s, has a quote or comment that is not closed. Export it again", row.line, where, spelled)
		return
	}
	for i := range tokens {
		tokens[i].line = row.line
	}
	r := &ddlReader{importer: im}
	r.columnType(f, where, &tokens, 0)
	if len(tokens) > 0 {
		im.warn(where, "dropped %s", tokens)
	}
}

// spelledType joins a type's name and the sizes that other cells give.
func (im *importer) spelledType(row exportRow) string {
	name := row.value(typeHeaders...)
	// Postgres names the type of an array's elements, after an underscore, and a type of the user's in udt_name.
	switch own := row.value("udt_name"); {
	case strings.EqualFold(name, "array") && strings.HasPrefix(own, "_"):
		return own[1:] + "[]"
	case strings.EqualFold(name, "user-defined") && own != "":
		return `"` + strings.ReplaceAll(own, `"`, `""`) + `"`
	case strings.ContainsAny(name, "(<["):
		return name
	}
	t, _ := sqltypes.Map(name, im.Dialect) // an unknown type has no sizes
	lower := strings.ToLower(name)
	switch {
	case strings.HasPrefix(t.Name, "decimal(") || lower == "float":
		precision, given := im.number(row, "numeric_precision")
		scale, _ := im.number(row, "numeric_scale")
		if given && precision > 0 {
			return fmt.Sprintf("%s(%d,%d)", name, precision, scale)
		}
	// The length of other text types is the most that they can hold, and no promise.
	case strings.Contains(lower, "char") || lower == "bit" || t.Name == "string" && im.Dialect == "snowflake":
		if length, _ := im.number(row, "character_maximum_length"); length > 0 {
			return fmt.Sprintf("%s(%d)", name, length)
		}
	}
	return name
}
