package plans_test

import (
	"bytes"
	"regexp"
	"slices"
	"testing"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans"
	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/plans/internal/plantest"
)

const fuzzContract = `
id: fuzz
version: "1.0"
inputs:
- name: src
  location: raw.src
  schema:
    fields:
    - {name: i, type: integer, nullable: false, constraints: [{type: range, gte: 0, lte: 9}]}
    - {name: s, type: string, constraints: [{type: oneOf, values: [ab, "12"]}]}
outputs:
- name: out
  location: gold.out
  schema:
    fields:
    - {name: a, type: long, nullable: false, constraints: [{type: range, gte: 0}, {type: fieldRange, lte: b}]}
    - {name: b, type: long, constraints: [{type: oneOf, values: [1, 2]}]}
`

// handWritten has the kinds of statement, step and expression that generated plans lack.
var handWritten = []string{
	`{"verb": "merge", "table": "gold.out", "condition": {"call": "=", "args": ["a", "i"], "type": "boolean"}, "clauses": [
		{"when": "matched", "then": "update", "set": [["a", {"udf": "f", "args": ["i"], "type": "long", "options": {"digest": "1"}}]]},
		{"when": "not matched", "then": "insert", "set": [["a", "i"], ["b", {"literal": 1, "type": "long"}]]}],
	"query": {"op": "values", "columns": [{"name": "i", "type": "long"}], "rows": [[{"literal": -1, "type": "long"}]]},
	"existing": {"op": "read", "table": "gold.out", "columns": [{"name": "a", "type": "long"}, {"name": "b", "type": "long"}]}}`,
	`{"verb": "write", "table": "gold.out", "query": {"op": "project", "columns": ["a",
		{"name": "b", "is": {"call": "field", "args": [{"call": "struct", "args": ["a"], "type": "struct<x:long>"}], "type": "long", "options": {"name": "x"}}}],
	"input": {"op": "generate", "name": "outer", "columns": [{"name": "a", "type": "long"}], "args": [{"call": "explode", "args": [
		{"call": "transform", "args": ["l", {"lambda": [{"name": "x", "type": "long"}], "args": ["x"], "type": "long"}], "type": "array<long>"}]}],
	"input": {"op": "read", "path": "/raw/lists", "format": "json", "columns": [{"name": "l", "type": "array<long>"}]}}}}`,
}

// illTyped holds values for the column a that Spark would never plan, and that once crashed the prover.
var illTyped = []string{
	`{"call": "+", "args": ["d", "d"], "type": "long"}`,
	`{"call": "negate", "args": ["i"], "type": "boolean"}`,
	`{"call": "abs", "args": [{"call": "coalesce", "args": ["d"], "type": "long"}], "type": "long"}`,
	`{"call": "abs", "args": [{"call": "coalesce", "args": ["s"], "type": "long"}], "type": "long"}`,
	`{"call": "case", "args": [{"call": "=", "args": ["d", {"literal": "x", "type": "string"}], "type": "boolean"}, "i", "i"], "type": "integer"}`,
	`{"aggregate": "sum", "args": ["s"], "type": "double"}`,
}

func writing(value string) string {
	return `{"verb": "write", "table": "gold.out", "query": {"op": "aggregate", "keys": ["i", "d", "s"], "columns": [{"name": "a", "is": ` + value + `}],
	"input": {"op": "read", "table": "raw.src", "columns": [{"name": "i", "type": "integer"}, {"name": "d", "type": "double"}, {"name": "s", "type": "string"}]}}}`
}

var quoted = regexp.MustCompile(`"[^"]*"`)

// withCopiedWord puts one quoted word in the place of another. Random bytes rarely leave a snapshot readable, and this often does.
func withCopiedWord(data []byte, from, to uint16) []byte {
	words := quoted.FindAllIndex(data, -1)
	if len(words) == 0 {
		return data
	}
	source, target := words[int(from)%len(words)], words[int(to)%len(words)]
	return slices.Concat(data[:target[0]], data[source[0]:source[1]], data[target[1]:])
}

func FuzzSnapshot(f *testing.F) {
	c, findings := contract.Parse("contract.yaml", []byte(fuzzContract))
	if c == nil {
		f.Fatal(findings)
	}
	var seeds [][]byte
	for seed := range uint64(12) {
		seeds = append(seeds, ir.Encode(plantest.Plan(seed, seed%2 == 0)))
	}
	statements := slices.Clone(handWritten)
	for _, value := range illTyped {
		statements = append(statements, writing(value))
	}
	for _, statement := range statements {
		seeds = append(seeds, []byte(`{"version": 1, "jobs": [{"path": "job.sql"}], "statements": [`+statement+`]}`))
	}
	for _, seed := range seeds {
		if _, err := ir.Decode(seed); err != nil {
			f.Fatalf("%v in the seed %s", err, seed)
		}
		f.Add(seed, uint16(0), uint16(0))
	}
	f.Fuzz(func(t *testing.T, data []byte, from, to uint16) { checkSnapshot(t, c, withCopiedWord(data, from, to)) })
}

// checkSnapshot demands that a file is refused with a finding, or else is safe to use and reads back the same.
func checkSnapshot(t *testing.T, c *contract.Contract, data []byte) {
	t.Helper()
	snapshot, findings := plans.Parse("job.plan.json", data)
	if (snapshot == nil) == (len(findings) == 0) {
		t.Fatalf("want a snapshot or a finding, got %v and %v", snapshot, findings)
	}
	if snapshot == nil {
		return
	}
	snapshot.Outline()
	snapshot.Lineage(c, nil)
	snapshot.Verify(c, plans.Settings{})

	decoded, _ := ir.Decode(data) // Parse has read it
	written := ir.Encode(decoded)
	again, findings := plans.Parse("job.plan.json", written)
	if again == nil {
		t.Fatalf("%v in\n%s\nwritten from\n%s", findings, written, data)
	}
	if changes := again.Diff(snapshot, c, nil); len(changes) > 0 || !bytes.Equal(again.Fingerprint().Bytes(), snapshot.Fingerprint().Bytes()) {
		t.Errorf("writing changed the plan (%v) to\n%s\nfrom\n%s", changes, written, data)
	}
}
