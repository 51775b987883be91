//go:build spark

package rows

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/report"
)

// boundaries gives, for each field, values on both sides of its rules. The first is good.
var boundaries = []struct {
	name, declared string
	values         []string
}{
	{"present", "type: string, nullable: false", []string{`"x"`, `null`}},
	{"big", "type: long, constraints: [{type: range, gt: -1.5, lt: 9007199254740993}]", []string{"0", "-1", "-2", "9007199254740992", "9007199254740993", "9223372036854775807", "null"}},
	{"tiny", "type: byte, constraints: [{type: range, gte: -1000, lte: 100.5}]", []string{"0", "-128", "100", "101", "127"}},
	{"money", `type: "decimal(38,2)", constraints: [{type: range, gt: 0.001, lte: 99.999}]`, []string{"1", "0", "0.01", "99.99", "100"}},
	{"ratio", "type: double, constraints: [{type: range, gte: 0, lt: 1}]", []string{"0.5", "-0.0", "-5e-324", "0.9999999999999999", "1", `"NaN"`, `"-Infinity"`}},
	{"above", "type: double, constraints: [{type: range, gt: 0}]", []string{"1", "0", "5e-324", `"NaN"`, `"Infinity"`}},
	{"single", "type: float, constraints: [{type: range, lte: 0.1}]", []string{"0", "0.1", "0.099"}},
	{"it's `odd`; $x", `type: string, constraints: [{type: oneOf, values: ["a'b", "c\\d", "${x};"]}]`, []string{`"a'b"`, `"c\\d"`, `"${x};"`, `"A'b"`, `"a'b "`, `""`, "null"}},
	{"flag", "type: boolean, constraints: [{type: equals, value: true}]", []string{"true", "false", "null"}},
	{"day", `type: date, constraints: [{type: equals, value: "2028-02-29"}]`, []string{`"2028-02-29"`, `"2028-03-01"`, `"soon"`}},
	{"code", "type: string, constraints: [{type: length, min: 2, max: 3}]", []string{`"ab"`, `"a"`, `"😀😀😀"`, `"😀"`, `"abc "`}},
	{"word", `type: string, constraints: [{type: pattern, regex: '\d+|[a-z]'}]`, []string{`"12"`, `"a"`, `"12a"`, `"a\n"`, `"٣"`, `""`}},
	{"low", "type: integer", []string{"5", "6", "null"}},
	{"high", "type: double, constraints: [{type: fieldRange, gt: low}]", []string{"6", "5", "5.000001", `"NaN"`, "null"}},
	{"key", "type: double, unique: true", []string{"null", "1", "1.0", "2", "0.0", "-0.0", `"NaN"`, `"NaN"`}},
	{"box", "type: struct, properties: [{name: n, type: integer, nullable: false, constraints: [{type: range, gte: 1}]}]", []string{`{"n": 1}`, `{"n": 0}`, `{"n": null}`, "null"}},
	{"list", "type: array, properties: [{name: n, type: integer, constraints: [{type: range, gte: 1}]}]", []string{"[]", `[{"n": 1}, null]`, `[{"n": 1}, {"n": 0}]`, "null"}},
}

type sides struct{ Good, Bad []int }

// split is a script, and the numbers of the rows that its views must hold.
type split struct {
	sql  string
	want sides
}

// runOnSpark gives SQL scripts to a program in testdata, which has a result for each with ANSI off, and then on.
func runOnSpark[Result any](t *testing.T, scripts []string, program string, args ...string) (results []Result) {
	t.Helper()
	input, _ := json.Marshal(scripts)
	program, _ = filepath.Abs(filepath.Join("testdata", program))
	python := cmp.Or(os.Getenv("PYSPARK_PYTHON"), "python3")
	cmd := exec.CommandContext(t.Context(), python, append([]string{"-B", program}, args...)...)
	var log bytes.Buffer
	cmd.Dir = t.TempDir()
	cmd.Env = append(os.Environ(), "SPARK_LOCAL_IP=127.0.0.1")
	cmd.Stdin = bytes.NewReader(input)
	cmd.Stderr = &log
	out, err := cmd.Output()
	err = cmp.Or(err, json.Unmarshal(out, &results))
	if err != nil || len(results) != 2*len(scripts) {
		t.Fatalf("%v\n%.4000s", err, &log)
	}
	return results
}

// splitOnSpark runs the scripts in one session. It copies the last one's good rows to Parquet.
func splitOnSpark(t *testing.T, copyTo string, splits ...split) {
	t.Helper()
	var scripts []string
	for _, each := range splits {
		scripts = append(scripts, each.sql)
	}
	for i, got := range runOnSpark[sides](t, scripts, "split.py", copyTo) {
		if each := splits[i/2]; !slices.Equal(got.Good, each.want.Good) || !slices.Equal(got.Bad, each.want.Bad) {
			t.Errorf("Spark's split is\n%v, and ours\n%v, for\n%s", got, each.want, each.sql)
		}
	}
}

func emitted(t *testing.T, c *contract.Contract, from string) string {
	t.Helper()
	sql, err := SQL(c.Outputs[0], from, noon)
	if err != nil {
		t.Fatal(err)
	}
	return sql
}

// splitOfFile wants what the local check finds.
func splitOfFile(t *testing.T, c *contract.Contract, file string) split {
	t.Helper()
	local, want := blocking(t, c, file), sides{}
	for _, letter := range local.letters(t) {
		want.Bad = append(want.Bad, int(letter.Row))
	}
	for row := 1; row <= int(local.Rows.Read); row++ {
		if !slices.Contains(want.Bad, row) {
			want.Good = append(want.Good, row)
		}
	}
	return split{emitted(t, c, file), want}
}

// No rule names "day", so Spark would not parse it for a query that selects only "row".
const (
	fewFields = `
- {name: row, type: integer, nullable: false}
- {name: day, type: date}
- {name: note, type: string, nullable: false, unique: true, constraints: [{type: length, max: 5}]}
`
	fewRows     = "row,day,note\n1,2028-02-29,a\n2,soon,b\n3,,\"c,\"\"d\"\n4,,\"e\nf\"\n5,,\"g\nlonger\"\n6,,\n7,,twin\n8,,twin\n9,,h,more\n"
	fewInATable = `CREATE DATABASE IF NOT EXISTS gold;
CREATE TABLE IF NOT EXISTS gold.orders USING parquet AS SELECT row, DATE'2028-02-29' AS day, note, 0 AS further
FROM VALUES (1, 'a'), (2, NULL), (3, 'longer'), (4, 'twin'), (5, 'twin'), (6, 'b') AS given(row, note);
`
)

func TestEmittedSQLSplitsAlikeOnSpark(t *testing.T) {
	fields, lines := "\n- {name: row, type: integer, primaryKey: true}", []string{}
	for varied, field := range boundaries {
		fields += fmt.Sprintf("\n- {name: %q, %s}", field.name, field.declared)
		for _, value := range field.values {
			line := fmt.Sprint(`{"row": `, len(lines)+1)
			for i, each := range boundaries {
				cell := each.values[0]
				if i == varied {
					cell = value
				}
				line += fmt.Sprintf(", %q: %s", each.name, cell)
			}
			lines = append(lines, line+"}")
		}
	}
	c, few := contractOf(t, fields), contractOf(t, fewFields)
	fromJSON := splitOfFile(t, c, save(t, "in.jsonl", strings.Join(lines, "\n")))
	fromCSV := splitOfFile(t, few, save(t, "in.csv", fewRows))
	fromTable := split{fewInATable + emitted(t, few, "gold.orders"), sides{Good: []int{1, 6}, Bad: []int{2, 3, 4, 5}}}
	local := fromJSON.want
	if len(local.Bad) < len(boundaries) || len(local.Good) < len(boundaries) || !slices.Equal(fromCSV.want.Good, []int{1, 3, 4}) {
		t.Fatal(local, fromCSV.want)
	}
	copied := filepath.Join(t.TempDir(), "copy")
	splitOnSpark(t, copied, fromCSV, fromTable, fromJSON)
	written, _ := filepath.Glob(filepath.Join(copied, "*.parquet"))
	if got := blocking(t, c, written[0]); got.Rows.Good != int64(len(local.Good)) || got.Rows.Bad > 0 {
		t.Errorf("the good rows, as Spark writes them to Parquet, give %+v: %+v", got.Rows, got.Findings)
	}
	t.Logf("%d good and %d bad rows", len(local.Good), len(local.Bad))
}

// verdicts is the view of the service levels: whether each is met, by its label.
type verdicts map[string]bool

// localVerdicts returns what a local check finds of each service level.
func localVerdicts(t *testing.T, c *contract.Contract, file string) verdicts {
	t.Helper()
	findings := measure(t, c, Options{Files: []string{file}}).Findings
	local := verdicts{}
	for _, level := range c.Outputs[0].ServiceLevels {
		isBreach := func(f report.Finding) bool { return strings.HasPrefix(f.Message, level.String()+" is not met") }
		local[level.String()] = !slices.ContainsFunc(findings, isBreach)
	}
	return local
}

func TestEmittedSQLMeasuresAlikeOnSpark(t *testing.T) {
	// One dataset gets the levels of all cases, so that each source is one query.
	c := buoysWith(t, "")
	for _, each := range levelCases {
		for _, level := range []string{each.met, each.missed} {
			c.Outputs[0].ServiceLevels = append(c.Outputs[0].ServiceLevels, buoysWith(t, level).Outputs[0].ServiceLevels...)
		}
	}
	full, empty := save(t, "in.jsonl", buoyRows), save(t, "empty.jsonl", "")
	const copyToTable = "CREATE TABLE IF NOT EXISTS buoys USING parquet AS SELECT * FROM orders_good;\n"
	scripts := []string{emitted(t, c, empty), emitted(t, c, full) + copyToTable, emitted(t, c, "default.buoys")}
	wanted := []verdicts{localVerdicts(t, c, empty), localVerdicts(t, c, full), localVerdicts(t, c, full)}
	for i, got := range runOnSpark[verdicts](t, scripts, "levels.py") {
		if want := wanted[i/2]; !maps.Equal(got, want) {
			t.Errorf("Spark finds\n%v, and we\n%v, for\n%s", got, want, scripts[i/2])
		}
	}
}
