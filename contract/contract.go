// Package contract reads and validates data contracts, in Invaract's format or
// the Open Data Contract Standard, and compares two versions of one.
package contract

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/rulespec"
	"github.com/invaract/invaract-lint/report"
)

// Contract describes what one job reads and writes.
type Contract struct {
	ID      string
	Version Version
	Status  string
	Inputs  []*Dataset
	Outputs []*Dataset
	Rules   []Rule
	// CustomRuleTypes maps a rule type to the JVM class that implements it in Invaract.
	CustomRuleTypes map[string]string
	// Extensions holds the extensions map, laid over the unrecognized top-level keys.
	Extensions map[string]Extension
	// Jobs and Pins come from extensions.invaractLint.
	Jobs []Job
	Pins []Pin

	// Position places the id.
	Position report.Position
	// VersionPosition and ExtensionsPosition place those keys; the latter is Position if there is none.
	VersionPosition, ExtensionsPosition report.Position

	source string
	// servers describes each server of an ODCS contract that may hold its data. It is nil for a contract in Invaract's format.
	servers []string
	// unmapped holds the promises of an ODCS contract that its datasets cannot state, by DATASET or DATASET.FIELD, or by "" for all.
	unmapped map[string][]string
}

// Rule is a demand on the plan of the contract's job.
type Rule = rulespec.Rule

// Extension is the non-null value of one extension key.
type Extension struct {
	// Value is a bool, int64, float64, string, []any or map[string]any.
	Value any
	// Text is the value as Invaract prints it, which is what policies compare.
	Text     string
	Position report.Position
}

// DatasetType is the role of a dataset. It is empty if not declared.
type DatasetType string

// The dataset types.
const (
	DataAsset DatasetType = "DATA_ASSET"
	Source    DatasetType = "SOURCE"
	Control   DatasetType = "CONTROL"
)

// Dataset is an input or an output.
type Dataset struct {
	Name        string
	Output      bool
	Location    Location
	Type        DatasetType
	Description string
	// Format, SaveMode and PartitionOverwriteMode are in lower case, and empty if not declared.
	Format, SaveMode, PartitionOverwriteMode string
	// DerivedFrom names the inputs of an output. Nil means all of them.
	DerivedFrom []string
	// Fields is nil if there is no schema, which leaves the columns unchecked.
	Fields []*Field
	// FieldsFrom is the id of the producer whose fields an input without a schema was given. Parse never sets it.
	FieldsFrom string
	Catalog    Catalog
	// CSV holds the declared options by their keys; sep is stored as delimiter.
	CSV map[string]string
	// ServiceLevels holds the freshness, the row count and the thresholds that are declared.
	ServiceLevels []ServiceLevel
	// Unchecked words the rules of an ODCS contract about this dataset's rows that nothing here checks.
	Unchecked []string

	Position report.Position
	keys     []keyPlace
}

type keyPlace struct {
	key          string
	line, column int32
}

// Catalog says where a dataset is registered. Empty values are not declared.
type Catalog struct {
	Required                          bool
	Technology, Name, Location, Table string
	Namespace                         []string
}

// Field is a column, or a member of a struct.
type Field struct {
	Name string
	// Type is the text as written; ResolvedType parses it.
	Type string
	// Required means that the column must exist.
	Required, Nullable bool
	PrimaryKey, Unique bool
	Partitioned        bool
	// AnyWidth lets a whole type stand for every whole one, and another numeric type for every number.
	AnyWidth bool
	// PartitionKeyPosition starts at 1, and is 0 if not declared.
	PartitionKeyPosition int32
	Properties           []*Field
	SensitivityTags      []string
	Constraints          []Constraint
	Position             report.Position

	// details is nil if they are all empty. A check holds every field of the repository, so a field has to be small.
	details *FieldDetails
}

// FieldDetails is what many fields leave out.
type FieldDetails struct {
	// Description is for people. Changing it needs no new version and no new recording.
	Description string
	// DateFormat is the Java pattern of a date or timestamp in a file of text. It is empty for ISO 8601.
	DateFormat string
	// LeftToData holds the kinds of constraint, and notNull, that only rows are held to. The job's plan need not keep them.
	LeftToData []string
}

// Details returns the field's description, its date format and what it leaves to data.
func (f *Field) Details() FieldDetails {
	if f.details == nil {
		return FieldDetails{}
	}
	return *f.details
}

// SetDetails replaces the details of this field, and not those of its copies.
func (f *Field) SetDetails(details FieldDetails) {
	f.details = nil
	if details.Description != "" || details.DateFormat != "" || details.LeftToData != nil {
		f.details = new(details)
	}
}

// Datasets returns the inputs, then the outputs.
func (c *Contract) Datasets() []*Dataset { return slices.Concat(c.Inputs, c.Outputs) }

// Owner returns the owner extension, or "".
func (c *Contract) Owner() string { return c.Extensions["owner"].Text }

// HasStatus reports whether the status is one of these, in any letter case.
func (c *Contract) HasStatus(statuses ...string) bool {
	return slices.Contains(statuses, strings.ToLower(strings.TrimSpace(c.Status)))
}

// InputsOf returns the inputs that an output derives from.
func (c *Contract) InputsOf(output *Dataset) []*Dataset {
	if output == nil || output.DerivedFrom == nil {
		return c.Inputs
	}
	return slices.DeleteFunc(slices.Clone(c.Inputs), func(input *Dataset) bool {
		return !slices.Contains(output.DerivedFrom, input.Name)
	})
}

// PositionOf places one of the dataset's keys, or the dataset if it lacks the key.
func (d *Dataset) PositionOf(key string) report.Position {
	for _, place := range d.keys {
		if place.key == key {
			return report.Position{File: d.Position.File, Line: int(place.line), Column: int(place.column)}
		}
	}
	return d.Position
}

// Field returns the top-level field with exactly this name, or nil.
func (d *Dataset) Field(name string) *Field { return fieldNamed(d.Fields, name) }

// AllFields iterates, depth first, over every field and its dotted path.
func (d *Dataset) AllFields() iter.Seq2[string, *Field] {
	return func(yield func(string, *Field) bool) { walk(d.Fields, "", yield) }
}

func walk(fields []*Field, parent string, yield func(string, *Field) bool) bool {
	for _, f := range fields {
		path := FieldPath(parent, f.Name)
		if !yield(path, f) || !walk(f.Properties, path, yield) {
			return false
		}
	}
	return true
}

// FieldPath appends a name to a dotted path. A name with a dot goes in backticks.
func FieldPath(parent, name string) string {
	if strings.Contains(name, ".") {
		name = backticked(name)
	}
	if parent == "" {
		return name
	}
	return parent + "." + name
}

func backticked(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// PartitionKeys returns the partition columns: by position, then the rest as declared.
func (d *Dataset) PartitionKeys() []string {
	var keys []*Field
	for _, f := range d.Fields {
		if f.Partitioned {
			keys = append(keys, f)
		}
	}
	// Unsigned, an undeclared position sorts last.
	slices.SortStableFunc(keys, func(a, b *Field) int {
		return cmp.Compare(uint32(a.PartitionKeyPosition-1), uint32(b.PartitionKeyPosition-1))
	})
	var names []string
	for _, key := range keys {
		names = append(names, key.Name)
	}
	return names
}
