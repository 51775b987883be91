//go:build spark

package rows

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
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

// splitOnSpark returns the numbers of the rows in each view, with ANSI off and on.
func splitOnSpark(t *testing.T, sql, copyTo string) (results []sides) {
	t.Helper()
	script, _ := filepath.Abs("testdata/split.py")
	cmd := exec.CommandContext(t.Context(), cmp.Or(os.Getenv("PYSPARK_PYTHON"), "python3"), script, copyTo)
	var log bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = t.TempDir(), append(os.Environ(), "SPARK_LOCAL_IP=127.0.0.1"), strings.NewReader(sql), &log
	out, err := cmd.Output()
	if err = cmp.Or(err, json.Unmarshal(out, &results)); err != nil || len(results) != 2 {
		t.Fatalf("%v\n%s\n%.4000s", err, sql, &log)
	}
	return results
}

func TestEmittedSQLSplitsAlikeOnSpark(t *testing.T) {
	fields, lines := "\n- {name: row, type: integer, primaryKey: true}", []string{}
	for varied, field := range boundaries {
		fields += fmt.Sprintf("\n- {name: %q, %s}", field.name, field.declared)
		for _, value := range field.values {
			line := fmt.Sprint(`{"row": `, len(lines)+1)
			for i, each := range boundaries {
				line += fmt.Sprintf(", %q: %s", each.name, map[bool]string{true: value, false: each.values[0]}[i == varied])
			}
			lines = append(lines, line+"}")
		}
	}
	c, file := contractOf(t, fields), save(t, "in.jsonl", strings.Join(lines, "\n"))
	var local sides
	for _, letter := range blocking(t, c, file).letters(t) {
		local.Bad = append(local.Bad, int(letter.Row))
	}
	for i := range lines {
		if !slices.Contains(local.Bad, i+1) {
			local.Good = append(local.Good, i+1)
		}
	}
	sql, err := SQL(c.Outputs[0], file)
	if err != nil || len(local.Bad) < len(boundaries) || len(local.Good) < len(boundaries) {
		t.Fatal(err, local)
	}
	copied := filepath.Join(t.TempDir(), "copy")
	for _, got := range splitOnSpark(t, sql, copied) {
		if !slices.Equal(got.Good, local.Good) || !slices.Equal(got.Bad, local.Bad) {
			t.Errorf("Spark's bad rows are\n%v, and ours\n%v", got.Bad, local.Bad)
		}
	}
	written, _ := filepath.Glob(filepath.Join(copied, "*.parquet"))
	if got := blocking(t, c, written[0]); got.Rows.Good != int64(len(local.Good)) || got.Rows.Bad > 0 {
		t.Errorf("the good rows, as Spark writes them to Parquet, give %+v: %+v", got.Rows, got.Findings)
	}
	t.Logf("%d good and %d bad rows", len(local.Good), len(local.Bad))
}
