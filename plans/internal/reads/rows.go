package reads

import (
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/values"
)

// A witness must be a row that the job really reads, with the values that it was given.

// choosingOptions leave out rows by what they hold.
var choosingOptions = []string{"predicates", "comment", "skiprows", "skipfirst"}

// RowsAreKnown reports whether the read gives each row of the dataset, apart from those outside the Folder of a field.
func (r *Read) RowsAreKnown() bool {
	touchesAll := func(d departure) bool { return d.types == nil }
	isSet := func(option string) bool { _, set := r.options[option]; return set }
	switch {
	case slices.ContainsFunc(r.departures, touchesAll) || slices.ContainsFunc(choosingOptions, isSet):
		return false
	case r.isOn("header") && r.declared.CSV["header"] == "false":
		return false // the first row is taken for the names
	case isSet("mode") || isSet("badrecordspath") || isSet("enforceschema"):
		return r.takesEachField() && r.foldersAreKnown()
	}
	return r.foldersAreKnown()
}

// NeedsRows reports whether Spark finds the columns only in the rows, or in their folders, so that it fails on an empty dataset.
func (r *Read) NeedsRows() bool {
	if !r.isFiles() || r.node.GivenSchema {
		return false
	}
	hasNoHeading := r.format == "json" || r.format == "xml" || r.format == "csv" && !r.isOn("header")
	return hasNoHeading || r.declared.PartitionKeys() != nil
}

// takesEachField reports whether no record can be malformed for the read's schema.
func (r *Read) takesEachField() bool {
	taken := 0
	for _, c := range r.node.Columns {
		if f := r.Fidelity(c).Field; f != nil && f == r.named(c) {
			taken++
		} else if c.Name != metadata && !r.isRecord(c) {
			return false
		}
	}
	return taken == len(r.declared.Fields)
}

// foldersAreKnown is false if a glob or a param chooses among the partitions.
func (r *Read) foldersAreKnown() bool {
	levels := len(r.declared.PartitionKeys())
	for level, folder := range strings.Split(r.node.Dataset.Below, "/") {
		key, value, isKeyed := strings.Cut(folder, "=")
		switch {
		case folder == "" || folder == "*":
		case isKeyed && r.model.fields.Find(r.declared.Fields, key) != nil:
			if isPattern(value) {
				return false
			}
		case level < levels:
			return false
		}
	}
	return true
}

// Carries reports whether a value of a field, or of one of its members, is sure to come out of the read as it went in.
func (r *Read) Carries(f *contract.Field, v values.Value) bool {
	isCSV := r.format == "csv" || r.format == "xml"
	switch {
	case v.IsNull() && r.format == "json":
		// Spark infers no column from a value that is left out.
		return !r.isFiles() || r.node.GivenSchema
	case v.IsNull() && r.infersTypeOf(f) && f.DeclaredType().Name != "string":
		// A column of nothing but NULL is inferred as text.
		return false
	case v.IsNull():
		// A line with nothing on it is skipped.
		return !isCSV || len(r.declared.Fields)-len(r.declared.PartitionKeys()) > 1
	case !isCSV && !f.Partitioned && r.format != "json":
		return true
	case v.Kind == values.Text && r.parsesQuotedJSON() && !IsWord(v.Text):
		return false
	case v.Kind == values.Text:
		return r.format == "json" && !f.Partitioned || r.carriesText(f, v.Text)
	case inTimes.touches(f.DeclaredType()):
		// A pattern may leave out any part of a time, and the default one has no microseconds.
		hasPattern := f.Details().DateFormat+r.declared.CSV["dateFormat"]+r.declared.CSV["timestampFormat"] != ""
		return !hasPattern && !strings.Contains(v.Format(f.DeclaredType()), ".")
	}
	return true
}

// carriesText takes text in a CSV file or in the name of a folder.
func (r *Read) carriesText(f *contract.Field, text string) bool {
	if text == "" || text != strings.TrimSpace(text) || strings.ContainsAny(text, "\r\n") || text == r.declared.CSV["nullValue"] {
		return false
	}
	return !r.infersTypeOf(f) || IsWord(text)
}

// infersTypeOf reports whether Spark takes a field's type from text in a file, or from the name of a folder.
func (r *Read) infersTypeOf(f *contract.Field) bool {
	return r.isFiles() && !r.node.GivenSchema && (f.Partitioned || r.isOn("inferschema") || r.format == "xml")
}
