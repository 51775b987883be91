package draft

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/invaract/invaract-lint/contract"
)

func parse(t *testing.T, text string) *contract.Contract {
	t.Helper()
	c, findings := contract.Parse("c.yaml", []byte(text))
	if findings != nil {
		t.Fatalf("%s\n%s", findings[0].Message, text)
	}
	return c
}

// Each text here is one that YAML would read as something else, if it were written without care.
func TestFormatKeepsAllThatADraftHolds(t *testing.T) {
	const text = `id: odd
version: "1.0.0"
extensions:
  invaractLint:
    job:
      path: "../jobs/odd.py"
      args: ["--day", "", "1.10"]
      params:
        day: "2026-03-01"
      env:
        EMPTY: ""
inputs:
  - name: calls
    description: "Two lines:\n# the second"
    location: "s3://lake/calls-${env}"
    format: csv
    csv:
      delimiter: "\t"
      header: true
    schema:
      fields:
        - {name: "no", type: "decimal(9,2)", nullable: false, constraints: [{type: range, gt: 0, lte: 99.5}]}
        - {name: "a, b", type: string, constraints: [{type: oneOf, values: ["", "null", "007", "on"]}]}
outputs:
  - name: out
    location: gold.out
    derivedFrom: []
    schema:
      fields:
        - {name: flag, type: boolean, required: true, constraints: [{type: equals, value: true}]}
        - {name: code, type: string, constraints: [{type: length, exact: 2}], leftToData: [length]}
`
	if got := format(parse(t, text), nil); got != text {
		t.Errorf("got:\n%s", got)
	}
}

func TestDatasetsAreNamedByTheirLocations(t *testing.T) {
	at := func(location contract.Location) *contract.Dataset {
		return &contract.Dataset{Name: string(location), Location: location}
	}
	output := at("gold.orders")
	output.Output = true
	output.DerivedFrom = []string{"raw.orders"}
	c := &contract.Contract{
		Outputs: []*contract.Dataset{output},
		Inputs:  []*contract.Dataset{at("gold.orders"), at("raw.orders"), at("s3://raw/orders"), at("/in/Ship Log.csv"), at("/in/tides/${day}"), at("/")},
	}
	nameDatasets(c)
	var names []string
	for _, d := range c.Datasets() {
		names = append(names, d.Name)
	}
	if want := []string{"earlier_orders", "raw_orders", "raw_orders_2", "ship_log", "tides", "data", "orders"}; !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
	if output.DerivedFrom[0] != "raw_orders" {
		t.Errorf("the output derives from %q", output.DerivedFrom)
	}
}

func TestSchemasFindATable(t *testing.T) {
	file := filepath.Join(t.TempDir(), "tables.sql")
	const ddl = `CREATE TABLE main.raw.calls (a INT) USING delta; CREATE TABLE old.calls (a INT) USING delta;
CREATE TABLE ships (a INT) USING delta; CREATE TABLE raw.tides (a INT) USING csv LOCATION 's3://lake/sea/';`
	if err := os.WriteFile(file, []byte(ddl), 0o600); err != nil {
		t.Fatal(err)
	}
	s, err := readSchemas([]string{filepath.Dir(file)}, "")
	if err != nil {
		t.Fatal(err)
	}
	tests := []struct{ location, known, namesakes string }{
		{"raw.calls", "main.raw.calls", ""},
		{"MAIN.Raw.Calls", "main.raw.calls", ""},
		{"test.raw.calls", "", ""},
		{"gold.calls", "", ""},
		{"default.ships", "ships", "ships"},
		{"raw.ships", "", "ships"},
		{"s3a://lake/sea/2026", "raw.tides", ""},
		{"s3://lake/seaside", "", ""},
		{"/in/ships.csv.gz", "", "ships"},
		{"/in/ships/export.csv", "", "ships"},
		{"/in/calls", "", "main.raw.calls old.calls"},
		{"/in/old/calls", "", "old.calls"},
	}
	for _, test := range tests {
		var known string
		if found, _ := s.at(contract.Location(test.location)); found != nil {
			known = strings.Join(found.Name, ".")
		}
		var namesakes []string
		for _, found := range s.namesakes(contract.Location(test.location)) {
			namesakes = append(namesakes, strings.Join(found.Name, "."))
		}
		if known != test.known || strings.Join(namesakes, " ") != test.namesakes {
			t.Errorf("%s is known as %q and has the namesakes %q, want %q and %q", test.location, known, namesakes, test.known, test.namesakes)
		}
	}
}

func TestOnlyStrictTestsOfDbtBecomePromises(t *testing.T) {
	test := func(column, name, more string) string {
		return `{"resource_type": "test", "attached_node": "m", "column_name": "` + column + `", "test_metadata": {"name": "` + name + `"` + more + `}`
	}
	m, err := parseManifest([]byte(`{"nodes": {
		"m": {"resource_type": "model", "columns": [{"name": "A", "config": {"meta": {"contains_pii": true}}}],
			"constraints": [{"type": "unique", "columns": ["a", "n"]}, {"type": "primary_key", "columns": ["n"]}]},
		"t1": ` + test("A", "not_null", `}, "config": {"severity": "ERROR", "error_if": "!= 0"}`) + `,
		"t2": ` + test("a", "unique", `}, "config": {"where": "n > 0"}`) + `,
		"t3": ` + test("n", "not_null", `}, "config": {"error_if": "> 10"}`) + `,
		"t4": ` + test("n", "accepted_values", `, "kwargs": {"values": [1, "2", 9007199254740993]}}`) + `,
		"t5": ` + test("n", "accepted_values", `, "kwargs": {"values": ["many"]}}`) + `,
		"t6": ` + test("n", "unique", `, "namespace": "other"}`) + `,
		"t7": ` + test("a || n", "unique", `}`) + `}}`))
	if err != nil {
		t.Fatal(err)
	}
	c := parse(t, `{id: m, version: "1.0.0", outputs: [{name: m, location: gold.m, schema: {fields: [{name: a, type: string}, {name: n, type: long}]}}]}`)
	leftOut := m.Nodes["m"].addTo(c.Outputs[0])
	if want := "unique on a, not_null on n, accepted_values on n, unique on n, unique on a || n"; strings.Join(leftOut, ", ") != want {
		t.Errorf("left out %q, want %s", leftOut, want)
	}
	const want = `
        - {name: a, type: string, required: true, sensitivityTags: [pii]}
        - {name: n, type: long, primaryKey: true, constraints: [{type: oneOf, values: [1, 2, 9007199254740993]}]}
`
	if got := format(c, nil); !strings.HasSuffix(got, want) {
		t.Errorf("got:\n%s", got)
	}
}

func TestSchemasKeepTheWarningsOfTheirFiles(t *testing.T) {
	file := filepath.Join(t.TempDir(), "tables.sql")
	if err := os.WriteFile(file, []byte("CREATE TABLE calls (a INT) ENGINE=InnoDB;"), 0o600); err != nil {
		t.Fatal(err)
	}
	s, err := readSchemas([]string{file}, "")
	if err != nil || s.warnings == nil || !strings.Contains(s.warnings[0], "tables.sql: ") || !strings.Contains(s.warnings[0], "--dialect") {
		t.Fatal(s, err)
	}
}
