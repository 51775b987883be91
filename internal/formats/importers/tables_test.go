package importers

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func writeTemp(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func summaries(tables []Table) (lines []string) {
	for _, each := range tables {
		d := each.Dataset
		lines = append(lines, fmt.Sprintf("%v at %q or %v: %q %v, %d fields", each.Name, each.Folder, each.Aliases, d.Format, d.CSV, len(d.Fields)))
	}
	return lines
}

const odcsStart = "apiVersion: v3.1.0\nkind: DataContract\nid: sea\nversion: 1.0.0\nstatus: active\n"

func TestTables(t *testing.T) {
	for _, test := range []struct {
		name, file, text string
		want, warnings   []string
	}{
		{
			name: "names and folders", file: "a.sql",
			text: `CREATE TABLE tides (a INT) USING parquet LOCATION '/lake/tides';
				CREATE TABLE raw.tides (a INT, b INT) USING CSV OPTIONS (path "/in/tides", header 'True', 'sep' = ';', quote 'ab', mode 'FAILFAST');
				ALTER TABLE sea.raw.tides ADD COLUMN c INT;`,
			want: []string{
				`[tides] at "/lake/tides" or []: "parquet" map[], 1 fields`,
				`[raw tides] at "/in/tides" or []: "csv" map[delimiter:; header:true], 3 fields`,
			},
			warnings: []string{"the dialect was guessed to be spark", "raw.tides: dropped the option quote", "raw.tides: dropped the option mode"},
		},
		{
			name: "bad tables among good ones", file: "a.sql",
			text: "CREATE TABLE a (x INT, x INT);\nCREATE TABLE b (x);\nCREATE TABLE c (x INT);\nCREATE TABLE d (x INT);\nALTER TABLE d ADD PRIMARY KEY (y);",
			want: []string{`[c] at "" or []: "" map[], 1 fields`},
			warnings: []string{
				"the dialect was guessed to be postgres",
				"a: dropped the table: it gives no valid contract",
				"b: dropped the table: line 2: expected a column's name and type",
				"d: dropped the table: line 5: the key names 'y'",
			},
		},
		{
			name: "a record of another name", file: "tides.avsc",
			text: `{"type": "record", "name": "Tide", "fields": [{"name": "a", "type": "int"}]}`,
			want: []string{`[Tide] at "" or [tides]: "avro" map[], 1 fields`},
		},
		{
			name: "no name", file: "tides.json", text: `{"properties": {"a": {"type": "string"}}}`,
			want: []string{`[tides] at "" or []: "" map[], 1 fields`},
		},
		{
			name: "ODCS on files", file: "a.yaml",
			text: odcsStart + `servers: [{server: live, type: s3, location: "s3://sea/{object}", format: parquet}]
schema:
  - {name: Tides, physicalName: tides, properties: [{name: a, logicalType: string}]}
  - {name: ports, properties: [{logicalType: string}]}`,
			want:     []string{`[tides] at "s3://sea/tides" or [Tides]: "parquet" map[], 1 fields`},
			warnings: []string{"ports: dropped the table: line 9"},
		},
		{
			name: "ODCS in a database", file: "a.yaml",
			text: odcsStart + "servers: [{server: live, type: postgres, database: sea, schema: raw}]\nschema: [{name: tides, properties: [{name: a, logicalType: string}]}]",
			want: []string{`[sea raw tides] at "" or []: "" map[], 1 fields`},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			tables, warnings, err := Tables(writeTemp(t, test.file, test.text), Options{})
			if err != nil {
				t.Fatal(err)
			}
			if got := summaries(tables); !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
			if !slices.EqualFunc(warnings, test.warnings, strings.HasPrefix) {
				t.Errorf("got the warnings %q, want %q", warnings, test.warnings)
			}
		})
	}
}

func TestOnlyAFileWithoutTablesGivesErrNoTables(t *testing.T) {
	for text, want := range map[string]bool{
		"SELECT 1":                      true,
		"SELECT 'open":                  true,
		"CREATE TABLE t AS SELECT 1":    true,
		"CREATE TABLE t (a INT, a INT)": false,
		"CREATE TABLE t (a INT":         false,
	} {
		_, _, err := Tables(writeTemp(t, "a.sql", text), Options{})
		if err == nil || errors.Is(err, ErrNoTables) != want {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
