package rows

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/formats/datafolder"
	"github.com/invaract/invaract-lint/report"
)

// Redact hides each value in the samples, unless isPublic holds for the path of every field that it may come from.
// The empty path stands for the whole row.
func (b *Breach) Redact(isPublic func(path string) bool) {
	isHidden := b.sensitive || !isPublic(b.Field) || b.quotesOtherFields() && !isPublic("")
	for i := range b.Samples {
		sample := &b.Samples[i]
		isAbsence := sample.Actual == "NULL" && b.Rule == ruleNotNull
		sample.Actual = shown(sample.Actual, isHidden && !isAbsence)
		sample.File = withoutPartitionValues(sample.File, isPublic)
		for path, value := range sample.Values {
			sample.Values[path] = shown(value, !isPublic(path) || b.sensitive && path == b.Field)
		}
	}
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
