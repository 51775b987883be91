package importers

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/internal/golden"
)

// parseClean reads an imported contract back. Any finding fails the test.
func parseClean(t *testing.T, text string) *contract.Contract {
	t.Helper()
	c, findings := contract.Parse("imported.yaml", []byte(text))
	if len(findings) > 0 {
		t.Fatalf("the result has findings: %v\n%s", findings, text)
	}
	return c
}

// outline gives each dataset and field of an imported contract one line.
func outline(t *testing.T, text string) string {
	t.Helper()
	c := parseClean(t, text)
	var out strings.Builder
	fmt.Fprintln(&out, "contract", c.ID, c.Version)
	root, _ := yamldoc.Parse([]byte(text)) // it has just been read
	for i, d := range c.Outputs {
		fmt.Fprintf(&out, "dataset %s at %s, format %q, description %q\n", d.Name, d.Location, d.Format, d.Description)
		outlineFields(&out, d.Fields, root.Get("outputs").Children[i].Get("schema").Get("fields"), "  ")
	}
	return out.String()
}

// outlineFields takes descriptions from the written nodes, since a Field has none.
func outlineFields(out *strings.Builder, fields []*contract.Field, written *node, indent string) {
	for i, f := range fields {
		description := written.Children[i].Get("description").String()
		fmt.Fprintf(out, "%s%s: %s", indent, f.Name, f.Type)
		note := func(applies bool, what any) {
			if applies {
				fmt.Fprint(out, ", ", what)
			}
		}
		note(!f.Nullable, "not null")
		note(f.PrimaryKey, "key")
		note(f.Unique, "unique")
		note(f.Partitioned, "partition")
		for _, constraint := range f.Constraints {
			note(true, constraint)
		}
		note(description != "", fmt.Sprintf("%q", description))
		out.WriteString("\n")
		outlineFields(out, f.Properties, written.Children[i].Get("properties"), indent+"  ")
	}
}

func TestImport(t *testing.T) {
	for _, name := range []string{
		"parcel.avsc", "ticket.json", "loans.odcs.yaml",
		"spark.sql", "postgres.sql", "snowflake.sql", "bigquery.sql", "oracle.sql", "sqlserver.sql",
		"shipments.json", "arrow.parquet", "beyond_spark.parquet", "int96.parquet", "legacy.parquet",
		"databricks.csv", "postgres.csv", "mysql.tsv", "snowflake.csv", "bigquery.csv", "sqlserver.csv", "trino.csv",
	} {
		t.Run(name, func(t *testing.T) {
			file := filepath.Join("testdata", name)
			data, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			text, warnings, err := Import(name, data, Options{})
			if err != nil {
				t.Fatal(err)
			}
			golden.Check(t, file+".golden", outline(t, text)+"\n"+strings.Join(warnings, "\n")+"\n")

			stem := strings.TrimSuffix(name, filepath.Ext(name))
			if unnamed, _, err := Import(stem, data, Options{}); unnamed != text || err != nil {
				t.Errorf("the kind is not told from the content alone: %v\n%s", err, unnamed)
			}
		})
	}
}

func TestGivenDialectBeatsTheGuess(t *testing.T) {
	for dialect, want := range map[string]string{"": "n: double", "spark": "n: float"} {
		text, _, err := Import("t.sql", []byte("CREATE TABLE a.t (n FLOAT)"), Options{Dialect: dialect})
		if err != nil {
			t.Fatal(err)
		}
		if got := outline(t, text); !strings.Contains(got, want) {
			t.Errorf("dialect %q: want %q in\n%s", dialect, want, got)
		}
	}
}

// doubling returns a short JSON Schema that has 2^levels fields.
func doubling(levels int) string {
	var definitions []string
	for i := range levels {
		definitions = append(definitions, fmt.Sprintf(`{"properties": {"a": {"$ref": "#/$defs/%d"}, "b": {"$ref": "#/$defs/%[1]d"}}}`, i+1))
	}
	return `{"$ref": "#/$defs/0", "$defs": [` + strings.Join(definitions, ",") + `, {"type": "string"}]}`
}

func TestBadInputGivesAnErrorAndNoOutput(t *testing.T) {
	for _, test := range []struct{ name, file, input, want string }{
		{"cut Avro", "a.avsc", `{"type": "record"`, "not valid JSON"},
		{"unknown Avro type", "a.avsc", `{"type": "record", "name": "A", "fields": [{"name": "b", "type": "Nope"}]}`, "not a valid Avro schema"},
		{"no record", "a.avsc", `"string"`, "only a record has fields"},
		{"empty record", "a.avsc", `{"type": "record", "name": "A", "fields": []}`, "'A' has no fields"},
		{"recursive record", "a.avsc", `{"type": "record", "name": "A", "fields": [{"name": "next", "type": ["null", "A"]}]}`, "next: the record A is recursive"},
		{"cut JSON", "a.json", `{"properties": {`, "line 1: could not parse"},
		{"rows", "a.csv", "id,name\n1,a\n", "it holds rows"},
		{"no schema", "a.json", `{"name": "left-pad"}`, "it is not an Avro schema"},
		{"recursive root", "a.json", `{"properties": {"kids": {"items": {"$ref": "#"}}}}`, "kids: the schema is recursive"},
		{"circle of references", "a.json", `{"$ref": "#/$defs/a", "$defs": {"a": {"$ref": "#/$defs/b"}, "b": {"$ref": "#/$defs/a"}}}`, "recursive"},
		{"reference to nothing", "a.json", `{"properties": {"a": {"$ref": "#/$defs/b"}}}`, "points at nothing"},
		{"reference to a file", "a.json", `{"properties": {"a": {"$ref": "b.json"}}}`, "is not in this file"},
		{"unknown JSON type", "a.json", `{"properties": {"a": {"type": "text"}}}`, "'text' is not a type"},
		{"references that multiply", "a.json", doubling(20), "more than 50000 fields"},
		{"no table", "a.sql", "SELECT 1", "no CREATE TABLE"},
		{"table from a query", "a.sql", "CREATE TABLE t AS SELECT 1", "no CREATE TABLE with a list of columns"},
		{"open list", "a.sql", "\nCREATE TABLE t (a INT", "line 2: the list of columns of t is not closed"},
		{"open quote", "a.sql", "CREATE TABLE t (\na INT COMMENT 'x)", "line 2: a quote or comment is not closed"},
		{"open comment", "a.sql", "CREATE TABLE t (a INT) /* x", "a quote or comment is not closed"},
		{"open struct", "a.sql", "CREATE TABLE t (a STRUCT<b INT)", "the type of t.a lacks its '>'"},
		{"map of one type", "a.sql", "CREATE TABLE t (a MAP<INT>)", "the map of t.a has 1 types"},
		{"no type", "a.sql", "CREATE TABLE t (a)", "expected a column's name and type"},
		{"placeholder for columns", "a.sql", "CREATE TABLE t ({columns})", "the placeholder {columns} stands for columns of t"},
		{"template in the columns", "a.sql", "CREATE TABLE t (a INT {% if x %}, b INT{% endif %})", "a template decides the columns of t"},
		{"no parent", "a.sql", "CREATE TABLE t LIKE gone", "t: it takes columns from gone"},
		{"Spark's stand-in", "a.sql", "CREATE TABLE t (col array<string>) TBLPROPERTIES ('spark.sql.sources.provider'='delta')", "Run SHOW CREATE TABLE in Spark"},
		{"unknown key", "a.sql", "CREATE TABLE t (a INT, PRIMARY KEY (b))", "'b', which is not a column of t"},
		{"unknown partition", "a.sql", "CREATE TABLE t (a INT) PARTITIONED BY (b)", "'b', which is not a column of t"},
		{"repeated column", "a.sql", "CREATE TABLE t (a INT, a INT)", "it gives no valid contract"},
		{"deep type", "a.sql", "CREATE TABLE t (a " + strings.Repeat("ARRAY<", 40) + "INT" + strings.Repeat(">", 40) + ")", "nested more than 30 deep"},
		{"cut Parquet", "a.parquet", "PAR1 and some rows", "it is cut short or is not Parquet"},
		{"empty Parquet", "a.parquet", "", "it is cut short or is not Parquet"},
		{"encrypted Parquet", "a", "PARE....\x04\x00\x00\x00PARE", "footer is encrypted"},
		{"footer beyond the file", "a", "PAR1\xff\x00\x00\x00PAR1", "damaged (it claims 255 bytes)"},
		{"list beyond the footer", "a", "PAR1\x29\xfc\xff\xff\xff\xff\x07\x07\x00\x00\x00PAR1", "footer is damaged"},
		{"struct without fields", "a.json", `{"type": "struct"}`, `the root: the struct has no list of "fields"`},
		{"Spark field without a name", "a.json", `{"type": "struct", "fields": [{"type": "long"}]}`, `field 1 has no "name"`},
		{"array of nothing", "a.json", `{"type": "struct", "fields": [{"name": "a", "type": {"type": "array"}}]}`, "a: a type is missing"},
		{"nullable in quotes", "a.json", `{"type": "struct", "fields": [{"name": "a", "type": "long", "nullable": "no"}]}`, "neither true nor false"},
		{"Python's quotes", "a.json", "{\n'type': 'struct', 'fields': []}", "line 2: it is not valid JSON"},
		{"title above an export", "a.csv", "Columns\ntable_name,column_name,data_type\nt,a,int\n", "must start with its headers"},
		{"empty export", "a.csv", "column_name,data_type\n", "lists no column"},
		{"unquoted comma", "a.csv", "column_name,data_type\na,decimal(5,2)\n", "line 2: wrong number of fields"},
		{"quote that takes in rows", "a.tsv", "column_name\tdata_type\tcomment\na\tint\t\"Big\" ones\nb\tint\t\n", "line 2: a quote is not closed"},
		{"export without a type", "a.csv", "column_name,data_type\nb,NULL\n", "line 2: a.b has no type"},
		{"export without a table", "a.csv", "table_name,column_name,data_type\n,b,int\n", "line 2: table_name is empty"},
		{"position in words", "a.csv", "column_name,data_type,ordinal_position\na,int,one\nb,int,2\n", "line 2: ordinal_position is 'one'"},
		{"unclear nullability", "a.csv", "column_name,data_type,is_nullable\na,int,maybe\n", "line 2: is_nullable is 'maybe'"},
		{"open type in an export", "a.csv", "column_name,data_type\na,int\nb,array<int\n", "line 3: the type of a.b lacks its '>'"},
		{"older standard", "a.yaml", "dataContractSpecification: 1.1.0", "Data Contract Specification"},
		{"older ODCS", "a.yaml", "{kind: DataContract, apiVersion: v2.2.0}", "ODCS v2.2.0 is not supported"},
	} {
		t.Run(test.name, func(t *testing.T) {
			text, warnings, err := Import(test.file, []byte(test.input), Options{})
			if err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got the error %v, want one with %q", err, test.want)
			}
			if text != "" || warnings != nil {
				t.Errorf("got partial output: %q, %q", text, warnings)
			}
		})
	}
}

func FuzzDDL(f *testing.F) {
	f.Add([]byte("CREATE TABLE t (a INT CHECK (a IN (1, -2)), b MAP<INT, STRUCT<c: INT>>) PARTITIONED BY (a)"))
	f.Add([]byte("CREATE TABLE p (a INT, KEY k (a)); CREATE TABLE ${d}.t () INHERITS (p); ALTER TABLE p CHANGE a b INT FIRST, DROP c"))
	fuzzReader(f, "sql", "*.sql")
}

func FuzzParquet(f *testing.F) { fuzzReader(f, "parquet", "*.parquet") }

func FuzzSparkSchema(f *testing.F) { fuzzReader(f, "spark", "shipments.json") }

func FuzzColumns(f *testing.F) { fuzzReader(f, "columns", "*.?sv") }

func fuzzReader(f *testing.F, from, samples string) {
	files, _ := filepath.Glob("testdata/" + samples) // the pattern is well formed
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		text, _, err := Import("fuzz", data, Options{From: from})
		if c, findings := contract.Parse("imported.yaml", []byte(text)); err == nil && c == nil {
			t.Errorf("the result is invalid: %v\n%s", findings, text)
		}
		if err != nil && text != "" {
			t.Errorf("the error %v came with output:\n%s", err, text)
		}
	})
}

func TestNoBreakSpaceSeparatesSQL(t *testing.T) {
	if tokens, err := tokenize("CREATE\u00a0TABLE\u00a0t", ""); err != nil || len(tokens) != 3 {
		t.Errorf("got %v, %v", tokens, err)
	}
}

func TestMembersKeepTheirPlaceInContainers(t *testing.T) {
	for _, want := range []string{"array<array<struct<a:long>>>", "map<string,array<struct<a:long>>>", "map<struct<k:date>,struct<a:long>>"} {
		tables, _, err := Tables(writeTemp(t, "t.sql", "CREATE TABLE t (c "+want+")"), Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := tables[0].Dataset.Fields[0].ResolvedType().String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestExportTakesTheGivenDialectInSilence(t *testing.T) {
	const export = "Data_Type;Column_Name;Table_Schema;Numeric_Precision\r\nfloat;n;a;\r\n;;;\r\ndecimal;m;a;5.0\r\n"
	for dialect, want := range map[string]string{"trino": "n: double\n  m: decimal(5,0)", "spark": "n: float\n  m: decimal(5,0)"} {
		text, warnings, err := Import("t.csv", []byte(export), Options{Dialect: dialect})
		if err != nil || warnings != nil {
			t.Fatal(err, warnings)
		}
		if got := outline(t, text); !strings.Contains(got, want) {
			t.Errorf("dialect %q: want %q in\n%s", dialect, want, got)
		}
	}
}
