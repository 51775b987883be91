package reads

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/values"
	"github.com/invaract/invaract-lint/plans/internal/ir"
)

const fullSchema = "id:long,email:string,seen:timestamp,region:string"

// scene is one read of a dataset that has the fullSchema, of which region is a partition.
type scene struct {
	// declared is further YAML for the dataset, and seen and region for those fields.
	declared, seen, region string
	format, below          string
	// options and settings are lists of KEY=VALUE.
	options, settings string
	// schema is the job's own, and columns what it gets without one.
	schema, columns string
	table           bool
	version         int
}

func pairs(list string) map[string]string {
	all := map[string]string{}
	for pair := range strings.FieldsSeq(list) {
		key, value, _ := strings.Cut(pair, "=")
		all[key] = value
	}
	return all
}

func (s scene) read(t *testing.T) *Read {
	t.Helper()
	c, findings := contract.Parse("c.yaml", fmt.Appendf(nil, `{id: c, version: "1.0", outputs: [{name: out, location: gold.out}],
  inputs: [{name: src, location: lake/src, schema: {fields: [{name: id, type: long}, {name: email, type: string},
    {name: seen, type: timestamp, %s}, {name: region, type: string, partitioned: true, %s}]}, %s}]}`, s.seen, s.region, s.declared))
	row, err := contract.ParseType("struct<" + cmp.Or(s.schema, s.columns, fullSchema) + ">")
	if c == nil || err != nil {
		t.Fatal(findings, err)
	}
	n := &ir.Node{Op: ir.Read, GivenSchema: s.schema != "" && s.version != 1}
	n.Dataset = ir.Dataset{Path: "lake/src", Below: s.below, Format: s.format, Options: pairs(s.options)}
	if s.table {
		n.Dataset.Path, n.Dataset.Table = "", "lake.src"
	}
	for _, m := range row.Members {
		n.Columns = append(n.Columns, &ir.Column{Name: m.Name, Type: m.Type})
	}
	plan := &ir.Plan{Version: s.version, Statements: []*ir.Statement{{Query: n.Seal(), Settings: pairs(s.settings)}}}
	return New(plan).Of(n, c.Inputs[0])
}

func describeColumns(r *Read, describe func(*ir.Column) string) string {
	var all []string
	for _, c := range r.node.Columns {
		all = append(all, describe(c))
	}
	return strings.Join(all, " ")
}

const withHeader = "format: csv, csv: {header: true}"

// Each column is shown as its field, with ? if only 'nullable' holds and ~ if its type may be another, or as - for no field.
func TestFidelity(t *testing.T) {
	const all, none = "id email seen region", "- - - -"
	for name, test := range map[string]struct {
		scene
		want, reason string
	}{
		"a table":                     {scene{table: true}, all, ""},
		"everyday options of a table": {scene{table: true, options: "versionasof=3 readchangefeed=true maxfilespertrigger=1"}, all, ""},
		"a credential":                {scene{format: "jdbc", options: "accesstoken=" + ir.Withheld}, all, ""},
		"the address of a schema":     {scene{format: "avro", options: "avroschemaurl=" + ir.Withheld, schema: fullSchema}, none, "avroschemaurl"},
		"the declared schema":         {scene{format: "parquet", options: "mergeschema=true", schema: fullSchema}, all, ""},
		"CSV options on Parquet":      {scene{format: "parquet", options: "header=true nullvalue=NA", schema: fullSchema}, all, ""},
		"an unknown option":           {scene{table: true, options: "brandnew=1"}, none, "'brandnew'"},
		"another format":              {scene{declared: "format: delta", format: "parquet"}, "- - - -~", "declared as delta"},
		"another type":                {scene{format: "parquet", schema: "id:int,email:string"}, "- email", "declared long"},

		"a field's pattern is not given": {scene{seen: "dateFormat: dd/MM/yyyy", format: "csv", schema: fullSchema}, "id email - region", "timestampFormat"},
		"nor for JSON":                   {scene{seen: "dateFormat: dd/MM/yyyy", format: "json", schema: fullSchema}, "id email - region", "timestampFormat"},
		"Parquet needs none":             {scene{seen: "dateFormat: dd/MM/yyyy", format: "parquet", schema: fullSchema}, all, ""},
		"a field's pattern is given": {
			scene{seen: "dateFormat: dd/MM/yyyy", format: "csv", options: "timestampformat=dd/MM/yyyy", schema: fullSchema}, all, "",
		},

		"declared CSV options": {
			scene{declared: `csv: {header: true, sep: "\t", encoding: utf-8}`, format: "csv", options: `header=TRUE sep=\t mode=failfast quote="`, schema: fullSchema}, all, "",
		},
		"a header that is not declared": {scene{format: "csv", options: "header=true", schema: fullSchema}, all, ""},
		"a header read as a row":        {scene{declared: withHeader, format: "csv", schema: fullSchema}, none, "header 'false'"},
		"a table has its own options":   {scene{declared: withHeader, table: true}, all, ""},
		"another text for NULL":         {scene{format: "csv", options: "nullvalue=NA", schema: fullSchema}, none, "under 'csv'"},
		"trimming":                      {scene{format: "csv", options: "ignoreleadingwhitespace=true", schema: fullSchema}, "id - seen -", "whitespace"},
		"a pattern for times":           {scene{format: "csv", options: "timestampformat=yyyy", schema: fullSchema}, "id email - region", "timestampFormat"},
		"CSV in another order":          {scene{format: "csv", schema: "email:string,id:long"}, "- -", "by position"},
		"CSV under other names":         {scene{format: "csv", schema: "a:long,_corrupt_record:string,b:string"}, "id - email", ""},

		"JSON in another case":     {scene{format: "json", schema: "ID:long,email:string"}, "- email", "letter case"},
		"Parquet in another case":  {scene{format: "parquet", schema: "ID:long"}, "id", ""},
		"a session that minds it":  {scene{format: "parquet", schema: "ID:long", settings: "spark.sql.caseSensitive=true"}, "-", "letter case"},
		"a token that spoils JSON": {scene{format: "json", options: "allownonnumericnumbers=false", schema: "id:long"}, "-", "allownonnumericnumbers"},
		"a value that spoils JSON": {scene{format: "json", schema: "id:long,email:int"}, "- -", "whole record"},

		"decimals in JSON's quotes": {scene{format: "json", options: "prefersdecimal=true"}, "id email?~ seen?~ region?~", "give the reader a schema"},
		"inferred from JSON":        {scene{format: "json"}, "id email seen?~ region?~", "give the reader a schema"},
		"inferred from CSV":         {scene{format: "csv", options: "header=true inferschema=true"}, "id~ email?~ seen region?~", "infers"},
		"a partition of words":      {scene{format: "parquet", region: "constraints: [{type: oneOf, values: [EU, US]}]"}, all, ""},
		"a pattern for words":       {scene{format: "parquet", region: "constraints: [{type: pattern, regex: '^[A-Z]{2}$'}]"}, all, ""},
		"a pattern for TRUE":        {scene{format: "parquet", region: "constraints: [{type: pattern, regex: '[A-Z]+'}]"}, "id email seen region?~", "infers"},
		"a partition of digits":     {scene{format: "parquet", region: "constraints: [{type: oneOf, values: [EU, '01']}]"}, "id email seen region?~", "infers"},
		"inference turned off":      {scene{format: "parquet", settings: inferPartitionTypes + "=false"}, all, ""},

		"one folder":              {scene{format: "parquet", below: "region=EU", schema: fullSchema}, "id email seen -", "basePath"},
		"a glob of folders":       {scene{format: "parquet", below: "*", schema: fullSchema}, "id email seen -", "basePath"},
		"a hidden folder":         {scene{format: "parquet", below: "_rejected", schema: "id:long"}, "-", "_rejected"},
		"no discovery":            {scene{format: "parquet", options: "recursivefilelookup=true", schema: fullSchema}, "id email seen -", "basePath"},
		"one folder, with a base": {scene{format: "parquet", below: "region=EU", options: "basepath=lake/src", schema: fullSchema}, all, ""},

		"a zone, for text":    {scene{format: "json", schema: fullSchema, settings: "spark.sql.session.timeZone=CET"}, "id email seen? region", "timeZone"},
		"a zone, for a table": {scene{table: true, settings: "spark.sql.session.timeZone=CET my.run=1 spark.sql.ansi.enabled=true"}, all, ""},
		"an unknown setting":  {scene{table: true, settings: "spark.sql.parquet.fieldId.read.enabled=true"}, none, "fieldId"},
	} {
		t.Run(name, func(t *testing.T) {
			r, reasons := test.read(t), ""
			got := describeColumns(r, func(c *ir.Column) string {
				held, text := r.Fidelity(c), "-"
				reasons += held.Doubt
				if held.Field != nil {
					text = held.Field.Name
				}
				if held.Field != nil && !held.IsFaithful() {
					text += "?"
				}
				if held.Inferred {
					text += "~"
				}
				return text
			})
			if got != test.want || !strings.Contains(reasons, test.reason) || test.reason == "" && reasons != "" {
				t.Errorf("got %q because %q, want %q because of %q", got, reasons, test.want, test.reason)
			}
		})
	}
}

// Each column is shown as the fields that it may hold, with * for any.
func TestMayHold(t *testing.T) {
	const all = "id email seen region"
	for name, test := range map[string]struct {
		scene
		want string
	}{
		"by name":                        {scene{format: "json", schema: "EMAIL:string,note:string"}, "EMAIL note"},
		"a narrower CSV schema":          {scene{format: "csv", schema: "id:string,seen:string"}, "id seen+email"},
		"a wider CSV schema":             {scene{format: "csv", schema: "a:string,b:string,c:string,d:string"}, "id email seen *"},
		"a partition takes no position":  {scene{format: "csv", schema: "region:string,a:string,b:string"}, "region id email"},
		"an option that changes values":  {scene{format: "csv", options: "nullvalue=NA", schema: fullSchema}, all},
		"another delimiter":              {scene{declared: withHeader, format: "csv", options: "header=true sep=|", schema: "id:string"}, "id+*"},
		"a delimiter that the names fit": {scene{declared: withHeader, format: "csv", options: "header=true sep=|"}, all},
		"lines of text":                  {scene{declared: "format: json", format: "text", columns: "value:string,region:string"}, "* region"},
		"a column for bad records":       {scene{format: "json", options: "columnnameofcorruptrecord=email", schema: "id:long,email:string"}, "id email+*"},
		"the session's column for them":  {scene{format: "json", settings: corruptRecordColumn + "=bad", schema: "id:long,bad:string"}, "id *"},
		"version 1 lacks both":           {scene{format: "json", schema: "id:long,bad:string", version: 1}, "id *"},
		"a table's log":                  {scene{format: "json", below: "_delta_log", schema: "add:struct<stats:string>"}, "*"},
		"a message":                      {scene{format: "kafka", columns: "value:binary,offset:long"}, "* offset"},
		"an unknown option of files":     {scene{format: "avro", options: "positionalfieldmatching=true", schema: "id:long"}, "id+*"},
		"an unknown option of a table":   {scene{table: true, options: "brandnew=1"}, all},
		"an unknown setting of a format": {scene{format: "orc", settings: "orc.force.positional.evolution=true", schema: "id:long"}, "id+*"},
		"an unknown setting elsewhere":   {scene{format: "orc", settings: "spark.sql.brandNew=true", schema: "id:long"}, "id"},
	} {
		t.Run(name, func(t *testing.T) {
			r := test.read(t)
			got := describeColumns(r, func(c *ir.Column) string {
				held := r.MayHold(c)
				if held.Any != "" {
					held.Names = append(held.Names, "*")
				}
				return strings.Join(held.Names, "+")
			})
			if got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestFilesAreReadAsTheJobWroteThem(t *testing.T) {
	for name, test := range map[string]struct {
		format, options, columns, reason string
	}{
		"alike":            {"csv", "quoteall=true", "region id email seen", ""},
		"in another order": {"csv", "", "id seen email region", "another order"},
		"with a header":    {"csv", "header=true", "id email seen region", "another header"},
		"as JSON":          {"json", "", "id email seen region", "writes it as json"},
	} {
		r := scene{format: "csv", schema: fullSchema}.read(t)
		rows := &ir.Node{Op: ir.Values}
		for column := range strings.FieldsSeq(test.columns) {
			rows.Columns = append(rows.Columns, &ir.Column{Name: column})
		}
		target := ir.Dataset{Path: "lake/src/", Format: test.format, Options: pairs(test.options)}
		write := &ir.Statement{Verb: ir.Write, Target: target, PartitionBy: []string{"region"}, Query: rows.Seal()}

		held := New(&ir.Plan{Statements: []*ir.Statement{write}}).Of(r.node, r.declared).Fidelity(r.node.Columns[0])
		if held.IsFaithful() != (test.reason == "") || !strings.Contains(held.Doubt, test.reason) {
			t.Errorf("%s: got the doubt %q, want one with %q", name, held.Doubt, test.reason)
		}
	}
}

func TestRowsAreKnown(t *testing.T) {
	for name, test := range map[string]struct {
		scene
		want bool
	}{
		"all the files":             {scene{format: "parquet", below: "*/*.parquet"}, true},
		"a named partition":         {scene{format: "parquet", below: "region=EU"}, true},
		"a glob of partitions":      {scene{format: "parquet", below: "region=E*"}, false},
		"a partition from a param":  {scene{format: "parquet", below: "region=${region}"}, false},
		"a database's own filter":   {scene{format: "jdbc", options: "predicates=id>0"}, false},
		"another way to split":      {scene{format: "csv", options: "sep=;"}, false},
		"no record is malformed":    {scene{format: "csv", options: "mode=DROPMALFORMED", schema: fullSchema}, true},
		"every record is malformed": {scene{format: "csv", options: "mode=DROPMALFORMED", schema: "id:long"}, false},
	} {
		if got := test.read(t).RowsAreKnown(); got != test.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestTextThatAReadCarries(t *testing.T) {
	for name, test := range map[string]struct {
		scene
		field string
		want  []string
	}{
		"Parquet":            {scene{format: "parquet"}, "email", []string{"", " a", "NA", "01"}},
		"a partition":        {scene{format: "parquet"}, "region", []string{"NA"}},
		"JSON, for decimals": {scene{format: "json", options: "prefersdecimal=true"}, "email", []string{"", " a", "NA"}},
		"CSV":                {scene{declared: "csv: {nullValue: NA}", format: "csv", options: "nullvalue=NA"}, "email", []string{"01"}},
	} {
		r := test.read(t)
		isLost := func(text string) bool { return !r.Carries(r.declared.Field(test.field), values.OfText(text)) }
		if got := slices.DeleteFunc([]string{"", " a", "NA", "01"}, isLost); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestOptionsHaveOneSpellingAndNoDefaults(t *testing.T) {
	got := Options(ir.Dataset{Format: "csv", Options: pairs(`sep=\t header=False charset=utf-8 mode=permissive inferschema=TRUE`)})
	if want := map[string]string{"delimiter": "\t", "inferschema": "true"}; !maps.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
