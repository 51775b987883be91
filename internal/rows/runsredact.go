package rows

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/formats/datafolder"
	"github.com/invaract/invaract-lint/report"
)

// Fields is what is known today of the fields of a dataset, by their paths.
type Fields interface {
	Declares(path string) bool
	// IsPublic reports whether a field is sure to have no tag. The empty path stands for all fields.
	IsPublic(path string) bool
}

// Redact hides each value in the samples, unless every field that it may come from is public, and none was sensitive in a run.
// It leaves out the columns that are not declared, since even their names can be data.
func (b *Breach) Redact(fields Fields) {
	isPublic := func(path string) bool { return fields.IsPublic(path) && !b.wasSensitive(path) }
	isHidden := !isPublic(b.Field) || b.quotesOtherFields() && !isPublic("")
	for i := range b.Samples {
		sample := &b.Samples[i]
		isAbsence := sample.Actual == "NULL" && b.Rule == ruleNotNull
		sample.Actual = shown(sample.Actual, isHidden && !isAbsence)
		sample.File = withoutPartitionValues(sample.File, isPublic)
		for path, value := range sample.Values {
			if fields.Declares(path) {
				sample.Values[path] = shown(value, !isPublic(path))
			} else {
				delete(sample.Values, path)
			}
		}
	}
}

// wasSensitive also counts the fields in and around one.
func (b *Breach) wasSensitive(path string) bool {
	lower := strings.ToLower(path) + "."
	for hidden := range b.hidden {
		if path == "" || strings.HasPrefix(lower, hidden+".") || strings.HasPrefix(hidden+".", lower) {
			return true
		}
	}
	return false
}

// quotesOtherFields reports whether the samples hold more than the field's own value.
// Which fields those are is in doubt, since the contract may have changed since the run.
func (b *Breach) quotesOtherFields() bool {
	if b.Rule == rulePrimaryKey {
		return slices.ContainsFunc(b.Samples, func(s report.Sample) bool { return strings.Contains(s.Actual, ", ") })
	}
	return b.Rule == string(contract.FieldRange) || b.Rule == ruleUndeclared
}

func withoutPartitionValues(path string, isPublic func(path string) bool) string {
	names := strings.Split(filepath.ToSlash(path), "/")
	for i, name := range names {
		if p, isPartition := datafolder.PartitionOf(name); isPartition && !isPublic(contract.FieldPath("", p.Key)) && !p.IsNull() {
			names[i] = strings.TrimSuffix(name, p.Spelled) + redacted
		}
	}
	return strings.Join(names, "/")
}
