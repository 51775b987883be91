package rows

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/invaract/invaract-lint/contract"
)

const (
	violationsColumn = "_violations"
	corruptColumn    = "_corrupt_record"
)

var (
	plainName = regexp.MustCompile(`^\w+$`)
	tableName = regexp.MustCompile(`^[\w-]+(\.[\w-]+){0,2}$`)
	// Spark substitutes ${...} before it parses, also inside quotes.
	textEscaper = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`, "\r", `\r`, "$", `\u0024`, ";", `\u003B`)
)

func quoteText(text string) string { return "'" + textEscaper.Replace(text) + "'" }

func quoteName(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// SQL returns Spark SQL that splits a table or path into the views NAME_good and NAME_bad,
// and measures its service levels in NAME_service_levels. A zero now is the time at which Spark reads that view.
func SQL(d *contract.Dataset, from string, now time.Time) (string, error) {
	r, name := newRules(d, false), cmp.Or(plainName.FindString(d.Name), "dataset")
	if len(r.unchecked) > 0 {
		return "", errors.New("this cannot be checked on rows: " + strings.Join(r.unchecked, ", "))
	}
	var out strings.Builder
	tests := r.sqlTests()
	source, parsesText, err := r.sqlSource(&out, d, from, name+"_source")
	if err != nil {
		return "", err
	}
	var columns []string
	for _, f := range r.fields {
		columns = append(columns, quoteName(f.Name))
	}
	if parsesText {
		// Spark parses only the columns that a query names. Naming all here keeps a row bad, whatever is selected from the views.
		corrupt := fmt.Sprintf("%s IS NOT NULL AND length(to_json(struct(%s))) > 0", corruptColumn, strings.Join(columns, ", "))
		tests = append([]sqlTest{{ruleParse, corrupt}}, tests...)
	}
	cases := []string{"CAST(NULL AS STRING)"}
	for _, test := range tests {
		cases = append(cases, fmt.Sprintf("CASE WHEN %s THEN %s END", test.broken, quoteText(test.rule)))
	}
	fmt.Fprintf(&out, "CREATE OR REPLACE TEMPORARY VIEW `%s_checked` AS\nSELECT *, array_compact(array(\n  %s\n)) AS %s\nFROM %s;\n\n", name, strings.Join(cases, ",\n  "), violationsColumn, source)
	fmt.Fprintf(&out, "CREATE OR REPLACE TEMPORARY VIEW `%s_good` AS\nSELECT %s FROM `%[1]s_checked` WHERE size(%[3]s) = 0;\n\n", name, strings.Join(columns, ", "), violationsColumn)
	fmt.Fprintf(&out, "CREATE OR REPLACE TEMPORARY VIEW `%s_bad` AS\nSELECT * FROM `%[1]s_checked` WHERE size(%s) > 0;\n", name, violationsColumn)
	if r.levels != nil {
		fmt.Fprintf(&out, "\nCREATE OR REPLACE TEMPORARY VIEW `%s_service_levels` AS\n%s;\n", name, r.sqlLevels(source, now))
	}
	if strings.Contains(out.String(), "${") {
		return "", errors.New("a name holds '${', which Spark would substitute. Rename the field")
	}
	return out.String(), nil
}
