package lineage

import (
	"cmp"
	"slices"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans/internal/ir"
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

// Declarations finds what a contract says of a place or a field. It is not safe for concurrent use.
type Declarations struct {
	*ir.Places
	Fields   *ir.Names[contract.Field]
	contract *contract.Contract
}

// Declare indexes a contract. locations maps each ref:// id to its location.
func Declare(c *contract.Contract, locations map[string]string) *Declarations {
	return &Declarations{ir.NewPlaces(c, locations), ir.FieldNames(), c}
}

// Along returns the declared fields on a path, as far as it has any.
func (d *Declarations) Along(fields []*contract.Field, path []string) (along []*contract.Field) {
	for _, name := range path {
		f := d.Fields.Find(fields, name)
		if f == nil {
			break
		}
		along, fields = append(along, f), f.Properties
	}
	return along
}

// fieldsIn returns the fields inside the end of a path.
func fieldsIn(dataset *contract.Dataset, along []*contract.Field, path []string) []*contract.Field {
	switch {
	case len(along) < len(path):
		return nil
	case len(path) == 0:
		return dataset.Fields
	}
	return along[len(along)-1].Properties
}

// TagsAt returns the sensitivity tags of a field, of the fields around it, and of those inside it. The dataset may be nil.
func (d *Declarations) TagsAt(dataset *contract.Dataset, path []string) (tags []string) {
	if dataset == nil {
		return nil
	}
	along := d.Along(dataset.Fields, path)
	for _, f := range along {
		tags = append(tags, f.SensitivityTags...)
	}
	if inner := fieldsIn(dataset, along, path); inner != nil {
		for _, f := range (&contract.Dataset{Fields: inner}).AllFields() {
			tags = append(tags, f.SensitivityTags...)
		}
	}
	slices.Sort(tags)
	return slices.Compact(tags)
}

// Leaves splits a written value into its members, as deep as the declared fields go.
// It calls visit with the path of each part in the output, and with its path inside the value.
func (d *Declarations) Leaves(w Written, output *contract.Dataset, visit func(path, inside []string)) {
	var split func(inside []string, t contract.Type)
	split = func(inside []string, t contract.Type) {
		path := slices.Concat(w.Path, inside)
		if len(t.Nested()) == 0 || t.Name == "map" || len(fieldsIn(output, d.Along(output.Fields, path), path)) == 0 {
			visit(path, inside)
			return
		}
		for _, m := range t.Nested() {
			split(append(slices.Clip(inside), m.Name), m.Type)
		}
	}
	split(nil, w.Value.Type)
}
