package contract

import (
	"fmt"
	"strings"
	"testing"

	"github.com/invaract/invaract-lint/report"
)

// odcsOutputs reads a contract, and holds its note to all that the outputs leave unchecked.
func odcsOutputs(t *testing.T, body string) []*Dataset {
	t.Helper()
	c, findings := Parse("calls.yaml", []byte(latestODCSHeader+body))
	if c == nil {
		t.Fatalf("%s: %v", body, findings)
	}
	var note string
	for _, f := range findings {
		if f.Code == report.ODCSNotMapped {
			note = f.Message
		}
	}
	for _, d := range c.Outputs {
		for _, phrase := range d.Unchecked {
			if what, _, _ := strings.Cut(phrase, " ("); !strings.Contains(note, what) {
				t.Errorf("%s: the note %q lacks %q", body, note, what)
			}
		}
	}
	return c.Outputs
}

// outlineOf words the fields of a dataset, then its service levels, then what is left unchecked.
func outlineOf(d *Dataset) string {
	var parts []string
	for path, f := range d.AllFields() {
		words := []string{path, f.ResolvedType().String()}
		note := func(applies bool, word any) {
			if applies {
				words = append(words, fmt.Sprint(word))
			}
		}
		note(f.AnyWidth, "anyWidth")
		note(f.Details().DateFormat != "", f.Details().DateFormat)
		note(!f.Nullable, "notNull")
		note(f.Unique, "unique")
		note(f.SensitivityTags != nil, f.SensitivityTags)
		for _, constraint := range f.Constraints {
			note(true, constraint)
		}
		note(f.Details().LeftToData != nil, "leftToData")
		parts = append(parts, strings.Join(words, " "))
	}
	for _, level := range d.ServiceLevels {
		parts = append(parts, level.String())
	}
	for _, phrase := range d.Unchecked {
		parts = append(parts, "NOT "+phrase)
	}
	return strings.Join(parts, "; ")
}

func TestAnODCSPropertyIsMappedOrListed(t *testing.T) {
	const mail = "{logicalType: object, properties: [{name: m, logicalType: string, required: true, classification: pii}]}"
	for _, test := range [][2]string{
		{"logicalType: integer", "p long anyWidth"},
		{"logicalType: number", "p double anyWidth"},
		{"logicalType: number, physicalType: decimal", "p decimal(38,18) anyWidth"},
		{"logicalType: integer, physicalType: bigint", "p long"},
		{"logicalType: integer, physicalType: int unsigned", "p long range(gte=0)"},
		{"logicalType: integer, physicalType: double", "p double; NOT the logical type integer of what is stored as double (calls.p)"},
		{"logicalType: date, physicalType: int", "p integer; NOT the logical type date of what is stored as integer (calls.p)"},
		{"logicalType: date, logicalTypeOptions: {format: yyyy-mm-dd}", "p date; NOT the format 'yyyy-mm-dd' (calls.p)"},
		{"logicalType: string, physicalName: '', tags: [pii]", "p string [pii]"},
		{"logicalType: integer, physicalType: UInt8", "p long anyWidth; NOT the physical type UInt8 (calls.p)"},
		{"logicalType: integer, logicalTypeOptions: {format: i32}", "p integer"},
		{"logicalType: integer, logicalTypeOptions: {format: u8}", "p short range(gte=0, lte=255)"},
		{"physicalType: bigint, logicalTypeOptions: {format: i8}", "p long range(gte=-128, lte=127)"},
		{"logicalType: number, customProperties: [{property: precision, value: 9}, {property: scale, value: 2}]", "p decimal(9,2)"},
		{"physicalType: numeric, logicalTypeOptions: {precision: 9}", "p decimal(9,0)"},
		{"physicalType: double, logicalTypeOptions: {scale: 2}", "p double; NOT the precision or scale of a double (calls.p)"},
		{"physicalType: int, logicalTypeOptions: {minimum: 1, exclusiveMinimum: true}", "p integer range(gt=1)"},
		{"physicalType: int, logicalTypeOptions: {maximum: 9, exclusiveMaximum: 5}", "p integer range(lt=5) range(lte=9)"},
		{"physicalType: int, logicalTypeOptions: {multipleOf: 5}", "p integer; NOT the option multipleOf (calls.p)"},

		{"physicalType: varchar(4), logicalTypeOptions: {maxLength: 9}", "p string length(max=4)"},
		{"physicalType: text, logicalType: date", "p string; NOT the logical type date of what is stored as text (calls.p)"},
		{"logicalType: string, logicalTypeOptions: {format: email}", "p string; NOT the format 'email' (calls.p)"},
		{
			"logicalType: string, logicalTypeOptions: {format: uuid}",
			"p string pattern([0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}) leftToData",
		},
		{"logicalType: date, logicalTypeOptions: {format: dd/MM/yyyy}", "p date dd/MM/yyyy"},
		{"logicalType: date, logicalTypeOptions: {format: YYYY-MM-DD}", "p date; NOT the format 'YYYY-MM-DD' (calls.p)"},
		{"logicalType: timestamp, logicalTypeOptions: {format: date-time}", "p timestamp"},
		{"logicalType: string, enum: [{value: NO}, {value: 1}, {value: null}]", "p string oneOf(NO, 1)"},
		{"physicalType: int, enum: [{value: a}]", "p integer; NOT an enum whose values are not all of the type integer (calls.p)"},
		{"logicalType: string, enum: [{value: a, tags: [health]}, {value: b}]", "p string oneOf(a, b); NOT the tags of an enum's entries (calls.p)"},
		{"logicalType: string, tags: pii", "p string [pii]"},
		{"logicalType: string, relationships: [{to: ships.id}]", "p string; NOT relationships (calls.p)"},
		{"physicalType: int, semanticType: measure", "p integer; NOT how a measure is aggregated (calls.p)"},

		{"items: {logicalType: string, classification: pii}", "p array<string> [pii]"},
		{"items: {items: {logicalType: integer, tags: [pii]}}", "p array<array<long>> anyWidth [pii]"},
		{"items: {logicalType: string, required: true}", "p array<string>; NOT the rules on an array's items (calls.p)"},
		{"items: {items: " + mail + "}", "p array<array<struct<m:string>>>; p.m string notNull [pii]"},
		{"physicalType: ARRAY<INT>, items: {logicalType: integer}", "p array<integer>"},
		{"physicalType: array<varchar(3)>", "p array<string>; NOT the lengths inside array<varchar(3)> (calls.p)"},
		{"physicalType: 'struct<a:map<int,char(2)>>'", "p struct<a:map<integer,string>>; NOT the lengths inside struct<a:map<int,char(2)>> (calls.p)"},
		{
			"physicalType: 'struct<a:char(2)>', properties: [{name: a, logicalType: string}]",
			"p struct<a:string>; p.a string; NOT the lengths inside struct<a:char(2)> (calls.p)",
		},
		{"physicalType: array<int>, logicalType: date", "p array<integer>; NOT the logical type date of what is stored as array<integer> (calls.p)"},
		{"physicalType: array<int>, logicalType: array", "p array<integer>"},
		{"physicalType: array<int>, items: {description: untyped}", "p array<integer>; NOT the type of a property without a known one, which counts as a string (calls.p)"},
		{"physicalType: 'map<string,int>', logicalType: object", "p map<string,integer>"},
		{"physicalType: array<string>, items: {logicalType: date}", "p array<string>; NOT the logical type array<date> of what is stored as array<string> (calls.p)"},
		{"physicalType: array<int>, logicalType: map", "p array<integer>; NOT the logical type map of what is stored as array<integer> (calls.p)"},
		{"map: {key: {logicalType: string, tags: [id]}, value: {logicalType: number}}", "p map<string,double> anyWidth [id]"},
		{"map: {key: {physicalType: int}, value: " + mail + "}", "p map<integer,struct<m:string>>; p.m string notNull [pii]"},
		{
			"map: {key: " + mail + ", value: {logicalType: date}}",
			"p map<struct<m:string>,date> [pii]; NOT the rules on a map's keys (calls.p)",
		},
		{
			"logicalType: vector, logicalTypeOptions: {dimensions: 3, elementType: int8, distanceMetric: cosine}",
			"p array<byte>; NOT the option dimensions (calls.p)",
		},

		{`physicalType: "${TYPE:-date}", classification: "${CLASS:-pii}"`, "p date [pii]"},
		{`logicalType: string, classification: "${CLASS}"`, "p string [${CLASS}]; NOT the value of the tag ${CLASS} (calls.p)"},
		{`logicalType: string, logicalTypeOptions: {pattern: "${P}"}`, "p string; NOT the pattern '${P}' (calls.p)"},
	} {
		if got := outlineOf(odcsOutputs(t, withProperty(test[0]))[0]); got != test[1] {
			t.Errorf("%s:\n got %s\nwant %s", test[0], got, test[1])
		}
	}
}

func TestWhatANestedTypeLeavesUncheckedIsStillCompared(t *testing.T) {
	parse := func(keys string) *Contract {
		c, _ := Parse("calls.yaml", []byte(odcsHeader+withProperty(keys)))
		return c
	}
	const members = "properties: [{name: a, logicalType: string}, {name: b, logicalType: string}], "
	for _, test := range []struct {
		before, after string
		isChange      bool
	}{
		{"physicalType: 'struct<a:varchar(3),b:int>'", "physicalType: 'STRUCT<a: VARCHAR(3), b: integer>'", false},
		{"physicalType: 'varchar(3)[]'", "physicalType: array<varchar(3)>", false},
		{members + "physicalType: 'struct<a:char(3),b:char(5)>'", members + "physicalType: 'struct<b:char(5),a:char(3)>'", false},
		{"logicalType: object, physicalType: array<int>", "logicalType: array, physicalType: array<int>", false},
		{"physicalType: array<varchar(3)>", "physicalType: array<varchar(30)>", true},
		{"physicalType: 'map<varchar(3),string>'", "physicalType: 'map<string,varchar(3)>'", true},
		{"physicalType: array<string>, items: {logicalType: date}", "physicalType: array<string>, items: {logicalType: integer}", true},
	} {
		if changes, _ := parse(test.after).Compare(parse(test.before)); len(changes) > 0 != test.isChange {
			t.Errorf("%s to %s: got %v", test.before, test.after, changes)
		}
	}
}

func TestAPhysicalTypeFollowsTheServer(t *testing.T) {
	for _, test := range []struct{ server, physical, want string }{
		{"databricks", "FLOAT", "float"},
		{"s3", "FLOAT", "float"},
		{"postgresql", "FLOAT", "double"},
		{"postgres", "int4[]", "array<integer>"},
		{"oracle", "DATE", "timestamp"},
		{"sqlserver", "tinyint", "short"},
		{"bigquery", "ARRAY<STRUCT<a INT64, b NUMERIC>>", "array<struct<a:long,b:decimal(38,9)>>"},
		{"databricks", "struct<a:int NOT NULL>", "struct<a:integer NOT NULL>"},
	} {
		body := fmt.Sprintf("servers: [{type: %s}]\n", test.server) + withProperty(fmt.Sprintf("physicalType: %q", test.physical))
		if got := outlineOf(odcsOutputs(t, body)[0]); got != "p "+test.want {
			t.Errorf("%s on %s: got %s, want %s", test.physical, test.server, got, test.want)
		}
	}
}

func TestAServerGivesTheLocationAndHowTextIsRead(t *testing.T) {
	for server, want := range map[string]string{
		`type: iceberg, catalog: port, namespace: gold`:                             "port.gold.calls map[]",
		`type: mysql, database: "${DB:-port}"`:                                      "port.calls map[]",
		`type: s3, location: "s3://${schema}/{object}/*.csv"`:                       "s3://${schema}/calls map[]",
		`type: custom, path: in, format: csv, delimiter: ";", encoding: ISO-8859-1`: "in map[delimiter:; encoding:ISO-8859-1]",
	} {
		d := odcsOutputs(t, "servers: [{"+server+"}]\nschema: [{name: calls}]")[0]
		if got := fmt.Sprint(d.Location, " ", d.CSV); got != want {
			t.Errorf("%s: got %s, want %s", server, got, want)
		}
	}
}
