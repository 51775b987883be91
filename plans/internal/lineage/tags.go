package lineage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
)

// PathText returns a dotted path.
func PathText(path []string) (text string) {
	for _, name := range path {
		if name != presence {
			text = contract.FieldPath(text, name)
		}
	}
	return text
}

// String returns the source as DATASET.FIELD.
func (s *Source) String() string {
	name := s.Place
	if s.Dataset != nil {
		name = s.Dataset.Name
	}
	return name + "." + cmp.Or(PathText(s.Path), "*")
}

// Tags returns the sensitivity tags of the source: those of the field, of the fields around it, and of those inside it.
func (s *Source) Tags() []string {
	if s.Dataset == nil {
		return nil
	}
	tags, inner := Around(s.Dataset.Fields, s.Path)
	for _, f := range (&contract.Dataset{Fields: inner}).AllFields() {
		tags = append(tags, f.SensitivityTags...)
	}
	return slices.Compact(slices.Sorted(slices.Values(tags)))
}

// Around follows a path through fields. It returns the tags on the way, and the fields inside its end.
func Around(fields []*contract.Field, path []string) (tags []string, inner []*contract.Field) {
	for _, name := range path {
		f := FieldNamed(fields, name)
		if f == nil {
			return tags, nil
		}
		tags, fields = append(tags, f.SensitivityTags...), f.Properties
	}
	return tags, fields
}

// FieldNamed finds a field as Spark does, in any letter case. It returns nil if there is none.
func FieldNamed(fields []*contract.Field, name string) (found *contract.Field) {
	for _, f := range fields {
		if f.Name == name || found == nil && strings.EqualFold(f.Name, name) {
			found = f
		}
	}
	return found
}

// Leaves splits a written value into its members, as deep as the declared fields go.
// It calls visit with the path of each part in the output, and with its path inside the value.
func (w Written) Leaves(declared []*contract.Field, visit func(path, inside []string)) {
	var split func(inside []string, t contract.Type)
	split = func(inside []string, t contract.Type) {
		path := slices.Concat(w.Path, inside)
		if _, inner := Around(declared, path); len(inner) == 0 || len(t.Nested()) == 0 || t.Name == "map" {
			visit(path, inside)
			return
		}
		for _, m := range t.Nested() {
			split(append(slices.Clip(inside), m.Name), m.Type)
		}
	}
	split(nil, w.Value.Type)
}
