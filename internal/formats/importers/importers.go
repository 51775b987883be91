// Package importers makes contracts of the schemas that people have: Avro, JSON Schema, SQL DDL, ODCS,
// Parquet, Spark's StructType and exports of information_schema.columns.
package importers

import (
	"fmt"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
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
	// From is avro, jsonschema, sql, odcs, parquet, spark or columns.
	From string
	// Dialect is that of SQL, or of an export of columns.
	Dialect string
	// AllWarnings gives each warning a line, however many are alike.
	AllWarnings bool
}

// importer collects what is dropped. It keeps its first error.
type importer struct {
	Options
	file string
	// apart is set if each table gets a contract of its own.
	apart bool
	// callerLocates is set if the caller gets each table's name and folder, and settles its location itself.
	callerLocates bool
	// fromODCS is the whole contract, if the file is one in ODCS.
	fromODCS *node

	warnings []warning
	warned   map[warning]bool
	err      error
	fields   int
}

func (im *importer) fail(format string, args ...any) {
	if im.err == nil {
		im.err = fmt.Errorf(format, args...)
	}
}

// count reports whether one more field, at this depth, may be read.
func (im *importer) count(where string, depth int) bool {
	im.fields++
	return im.fits(where, depth)
}

// fits reports whether reading may go on at this depth.
func (im *importer) fits(where string, depth int) bool {
	if im.fields > mostFields || depth > deepest {
		im.fail("%.80s: the schema has more than %d fields, or is nested more than %d deep", where, mostFields, deepest)
	}
	return im.err == nil
}

// within reads a part of one table. Where tables stand apart, each has its own error and its own count of fields.
func (im *importer) within(t *table, read func()) {
	if !im.apart {
		read()
		return
	}
	im.err = t.err
	im.fields = t.counted
	read()
	t.err = im.err
	t.counted = im.fields
	im.err = nil
}

// Import returns a valid contract as YAML, with a warning for each thing that was dropped or guessed.
func Import(file string, data []byte, options Options) (text string, warnings []string, _ error) {
	im := &importer{Options: options, file: file}
	return im.oneContract(im.read(data))
}

// ImportFile is Import for what is on the disk.
func ImportFile(path string, options Options) (text string, warnings []string, _ error) {
	im := &importer{Options: options, file: path}
	return im.oneContract(im.load())
}

func (im *importer) oneContract(tables []*table) (text string, warnings []string, _ error) {
	root := im.fromODCS
	if root == nil && im.err == nil {
		root = im.contractOf(tables)
	}
	if im.err != nil {
		return "", nil, im.err
	}
	text = yamldoc.Format(root)
	if im.validate("", text) == nil {
		return "", nil, im.err
	}
	return text, im.warningLines(), nil
}

// validate reads a contract back. It returns nil if the contract is invalid.
func (im *importer) validate(where, text string) *contract.Contract {
	c, findings := contract.Parse("the contract", []byte(text))
	for _, f := range findings {
		if f.Severity == report.Error {
			im.fail("it gives no valid contract: %s", f.Message)
		} else if c != nil {
			im.warnOf(string(f.Code), where, "%s", f.Message)
		}
	}
	return c
}
