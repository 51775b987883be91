package verify

import (
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/rulespec"
	"github.com/invaract/invaract-lint/internal/suggest"
	"github.com/invaract/invaract-lint/internal/values"
	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/report"
)

func (v *verifier) schema(d *contract.Dataset, columns []*ir.Column, place ir.Dataset) {
	// A producer's fields that the recording did not see make the plan stale, and say nothing of the job.
	isUnseen := d.FieldsFrom != "" && v.plan.StandIns[d.Name] != ir.StandInDigest(d)
	if len(d.Fields) == 0 || isUnseen {
		return
	}
	actual := make([]contract.Member, 0, len(columns))
	for _, c := range columns {
		if d.Output || !IsAddedByReader(c, place) || v.Fields.Find(d.Fields, c.Name) != nil {
			actual = append(actual, contract.Member{Name: c.Name, Type: c.Type})
		}
	}
	// A key=value folder holds its column.
	for _, key := range folderKeys(place.Below) {
		if f := v.Fields.Find(d.Fields, key); f != nil && ir.MemberIndex(actual, key) < 0 {
			actual = append(actual, contract.Member{Name: key, Type: f.ResolvedType()})
		}
	}
	v.fields(d, d.Fields, actual, "", d.PositionOf("schema"))
}

// IsAddedByReader reports whether a column describes a record's file or message, and so needs no declaration.
func IsAddedByReader(c *ir.Column, place ir.Dataset) bool {
	return c.Name == "_metadata" || c.Name == "_rescued_data" || place.Format == "kafka" && c.Name != "value"
}

func (v *verifier) fields(d *contract.Dataset, declared []*contract.Field, actual []contract.Member, parent string, parentAt report.Position) {
	side := sideOf(d)
	byName := make(map[string]*contract.Type, len(actual))
	names := make([]string, len(actual))
	matched := map[string]bool{}
	for i, m := range actual {
		byName[strings.ToLower(m.Name)], names[i] = &actual[i].Type, m.Name
	}
	for _, f := range declared {
		path := contract.FieldPath(parent, f.Name)
		t, present := byName[strings.ToLower(f.Name)]
		matched[strings.ToLower(f.Name)] = true
		if present {
			v.field(d, f, *t, path)
		} else if f.Required {
			finding := side.missingField.At(f.Position, "%s '%s' requires the field '%s', but the job %s it without one", side.noun, d.Name, path, side.verb).
				On(d.Name, path).Fix("Add the column in the job, or make the field optional.")
			if nearest := suggest.Nearest(f.Name, names); nearest != "" {
				finding = finding.Fix("The job has '%s'. Rename one of the two.", nearest)
			}
			v.add(finding)
		}
	}
	if _, rejects := v.Options[rulespec.RejectUndeclaredFields]; !rejects {
		return
	}
	for _, name := range names {
		if path := contract.FieldPath(parent, name); !matched[strings.ToLower(name)] {
			v.addIf(rulespec.RejectUndeclaredFields, side.undeclared.At(parentAt, "the job %s the column '%s', which %s '%s' does not declare", side.verb, path, side.noun, d.Name).
				On(d.Name, path).Fix("Declare the field, or drop the column in the job."))
		}
	}
}

func (v *verifier) field(d *contract.Dataset, f *contract.Field, actual contract.Type, path string) {
	side, declared := sideOf(d), f.DeclaredType()
	if !values.Fits(f, actual) || len(f.Properties) > 0 && actual.Nested() == nil {
		v.add(side.typeMismatch.At(f.Position, "field '%s' of %s '%s' is declared %s, but the job %s it as %s", path, side.noun, d.Name, f.Type, side.verb, plain(actual)).
			On(d.Name, path).Fix("Cast it to %s in the job, or change the field's type.", declared))
		return
	}
	// Invaract sees no fields but those that the contract spells out.
	if d.FieldsFrom == "" {
		v.noteRejectedField(d, f, path)
	}
	if len(f.Properties) > 0 {
		v.fields(d, f.Properties, actual.Nested(), path, f.Position)
	}
}

func (v *verifier) noteRejectedField(d *contract.Dataset, f *contract.Field, path string) {
	if !d.Output && !f.Nullable {
		v.runtimeWouldReject(f.Position, d.Name, path, "Spark calls every column of a file nullable, and input field '%s' is declared not to be", path)
	}
	if declared := f.DeclaredType(); declared.Name == "decimal" && strings.ToLower(f.Type) != declared.String() {
		v.runtimeWouldReject(f.Position, d.Name, path, "it compares the type '%s' as text, with %s", f.Type, declared)
	}
}

func plain(t contract.Type) string { return strings.ReplaceAll(t.String(), " NOT NULL", "") }
