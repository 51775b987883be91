// Package importers makes a contract of an Avro schema, a JSON Schema, SQL DDL or an ODCS contract.
package importers

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/odcs"
	"github.com/invaract/invaract-lint/internal/yamldoc"
	"github.com/invaract/invaract-lint/report"
)

type node = yamldoc.Node

// Limits on a schema, whose references can multiply.
const (
	mostFields = 50_000
	deepest    = 30
)

// Options says what cannot be told from a file. Each may be empty.
type Options struct {
	// From is avro, jsonschema, sql or odcs.
	From string
	// Dialect is that of SQL.
	Dialect string
}

// importer collects what is dropped. It keeps its first error.
type importer struct {
	Options
	file     string
	warnings []string
	err      error
	fields   int
}

func (im *importer) warn(where, format string, args ...any) {
	if warning := strings.TrimPrefix(where+": "+fmt.Sprintf(format, args...), ": "); !slices.Contains(im.warnings, warning) {
		im.warnings = append(im.warnings, warning)
	}
}

func (im *importer) fail(format string, args ...any) {
	if im.err == nil {
		im.err = fmt.Errorf(format, args...)
	}
}

// count reports whether one more field, at this depth, may be read.
func (im *importer) count(where string, depth int) bool {
	if im.fields++; im.fields > mostFields || depth > deepest {
		im.fail("%.80s: the schema has more than %d fields, or is nested more than %d deep", where, mostFields, deepest)
	}
	return im.err == nil
}

// Import returns a valid contract as YAML, with a warning for each thing that was dropped or guessed.
func Import(file string, data []byte, options Options) (text string, warnings []string, _ error) {
	im := &importer{Options: options, file: file}
	if len(data) > yamldoc.MaxBytes {
		return "", nil, fmt.Errorf("the file is larger than the limit of %d MiB", yamldoc.MaxBytes>>20)
	}
	root := im.read(yamldoc.Text(data))
	if im.err != nil {
		return "", nil, im.err
	}
	text = yamldoc.Format(root)
	c, findings := contract.Parse("the contract", []byte(text))
	for _, f := range findings {
		if c == nil && f.Severity == report.Error {
			return "", nil, errors.New("it gives no valid contract: " + f.Message)
		}
		im.warn("", "%s", f.Message)
	}
	return text, im.warnings, nil
}

var createTable = regexp.MustCompile(`(?is)\bcreate\b.{0,60}\btable\b`)

func (im *importer) read(text string) *node {
	extension := strings.ToLower(path.Ext(im.file))
	isJSON := strings.HasPrefix(strings.TrimSpace(text), "{") || strings.HasPrefix(strings.TrimSpace(text), "[")
	switch {
	case im.From == "avro" || im.From == "" && extension == ".avsc":
		return im.contractOf(im.avro(text))
	case im.From == "sql" || im.From == "" && (extension == ".sql" || extension == ".ddl" || !isJSON && !strings.Contains(text, "apiVersion") && createTable.MatchString(text)):
		return im.contractOf(im.ddl(text))
	}
	reader, root := yamldoc.Read(im.file, []byte(text), report.InvalidContract)
	switch {
	case len(reader.Findings) > 0:
		im.fail("line %d: %s", reader.Findings[0].Line, reader.Findings[0].Message)
	case root.Entry("dataContractSpecification") != nil:
		im.fail("it follows the Data Contract Specification, which is not supported. Convert it to the Open Data Contract Standard v3")
	case odcs.Is(root) || im.From == "odcs":
		return im.odcs(reader, root)
	case im.From == "" && root.Get("type").String() == "record":
		return im.contractOf(im.avro(text))
	default:
		return im.contractOf(im.jsonSchema(root))
	}
	return nil
}

func (im *importer) odcs(reader *yamldoc.Reader, root *node) *node {
	converted, unmapped := odcs.Convert(reader, root)
	if len(reader.Findings) > 0 {
		im.fail("line %d: %s", reader.Findings[0].Line, reader.Findings[0].Message)
	}
	if converted.Get("outputs") == nil {
		im.fail("the ODCS contract has no schema, and a contract in Invaract's format needs a dataset. It can be linted as it is")
	}
	for _, what := range unmapped {
		im.warn("", "dropped %s", what)
	}
	if id := converted.Get("id").String(); id != idOf(id) {
		im.warn("", "the id '%s' became '%s', since Invaract's ids start with a letter", id, idOf(id))
		converted.Set("id", yamldoc.NewText(idOf(id)))
	}
	return converted
}

var notInID = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)

func idOf(name string) string {
	id := strings.Trim(notInID.ReplaceAllString(name, "_"), "_")
	if id == "" || id[0] < 'A' {
		return strings.TrimSuffix("contract_"+id, "_")
	}
	return id
}

// table and field are what every format is read into.
type table struct {
	name, location, format, description string
	fields                              []*field
	partitions                          []string
	// path is the name in SQL, as later statements may spell it.
	path []string
}

type field struct {
	name, dataType, description string
	required, notNull           bool
	primaryKey, unique          bool
	constraints                 []*node
	members                     []*field
}

func (f *field) constrain(kind, key string, value *node) {
	for _, c := range f.constraints {
		if c.Get("type").Text == kind && (kind == "range" || kind == "length") && c.Get(key) == nil && c.Get(key[:2]) == nil && c.Get(key[:2]+"e") == nil {
			c.Set(key, value)
			return
		}
	}
	f.constraints = append(f.constraints, yamldoc.NewMap().Set("type", yamldoc.NewText(kind)).Set(key, value))
}

// contain makes f an array or map of the element. Members stay members, however deep the containers go.
func (im *importer) contain(f *field, where, opening string, element *field) {
	if f.dataType, f.members = opening+element.dataType+">", element.members; f.dataType == "array<struct>" {
		f.dataType = "array"
	}
	if element.constraints != nil {
		im.warn(where, "dropped the constraints on its elements")
	}
}

func (im *importer) contractOf(tables []*table) *node {
	if im.err != nil {
		return nil
	}
	stem, _, _ := strings.Cut(path.Base(filepath.ToSlash(im.file)), ".")
	var outputs *node
	for _, t := range tables {
		t.name = cmp.Or(t.name, stem)
		if len(t.fields) == 0 {
			im.fail("'%s' has no fields", t.name)
		}
		if t.location == "" {
			im.warn(t.name, "the schema names no location, so write the real one in place of ref://%s", idOf(t.name))
		}
		outputs = outputs.Append(yamldoc.NewMap().Set("name", yamldoc.NewText(t.name)).Set("description", yamldoc.NewText(t.description)).
			Set("location", yamldoc.NewText(cmp.Or(t.location, "ref://"+idOf(t.name)))).Set("format", yamldoc.NewText(t.format)).
			Set("schema", yamldoc.NewMap().Set("fields", fieldNodes(t.fields, t.partitions))))
	}
	if len(tables) == 1 {
		stem = tables[0].name
	}
	return yamldoc.NewMap().Set("id", yamldoc.NewText(idOf(stem))).Set("version", yamldoc.NewText("1.0.0")).Set("outputs", outputs)
}

func fieldNodes(fields []*field, partitions []string) (list *node) {
	for _, f := range fields {
		n := yamldoc.NewMap().Set("name", yamldoc.NewText(f.name)).Set("type", yamldoc.NewText(f.dataType))
		set := func(key string, applies bool, value any) {
			if applies {
				n.Set(key, yamldoc.NewPlain(fmt.Sprint(value)))
			}
		}
		// A field that is required and nullable earns a warning, so only one that is never NULL is required.
		set("required", f.required && f.notNull, true)
		set("nullable", f.required && f.notNull, false)
		set("primaryKey", f.primaryKey, true)
		set("unique", f.unique, true)
		position := slices.IndexFunc(partitions, func(key string) bool { return strings.EqualFold(key, f.name) })
		set("partitioned", position >= 0, true)
		set("partitionKeyPosition", position >= 0 && len(partitions) > 1, position+1)
		n.Set("description", yamldoc.NewText(strings.TrimSpace(f.description))).Set("constraints", yamldoc.NewList(f.constraints...)).Set("properties", fieldNodes(f.members, nil))
		list = list.Append(n)
	}
	return list
}

func textList(texts []string) (list *node) {
	for _, text := range texts {
		list = list.Append(yamldoc.NewText(text))
	}
	return list
}
