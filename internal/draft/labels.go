package draft

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/fieldlist"
	"github.com/invaract/invaract-lint/plans"
)

// statedTags returns the tags that the schemas give to inputs. An input that has a producer would not get them otherwise.
func (d *drafter) statedTags(c *contract.Contract) (tags []plans.Tag) {
	for _, input := range c.Inputs {
		t, _ := d.schemas.at(input.Location.Resolve(d.view.Settings.Locations))
		if t == nil {
			continue
		}
		for _, f := range t.Dataset.Fields {
			tags = appendTags(tags, plans.Tag{Dataset: input, Origin: t.origin}, f)
		}
	}
	return tags
}

func appendTags(tags []plans.Tag, around plans.Tag, f *contract.Field) []plans.Tag {
	around.Path = append(slices.Clip(around.Path), f.Name)
	for _, name := range f.SensitivityTags {
		tag := around
		tag.Name = name
		tags = append(tags, tag)
	}
	for _, member := range f.Properties {
		tags = appendTags(tags, around, member)
	}
	return tags
}

// addLabels gives an output what its table's DDL says for people, and its keys. It returns a remark for each type that differs.
func addLabels(output *contract.Dataset, t *table) (remarks []string) {
	output.Description = t.Dataset.Description
	stated := fieldsByPath(t.Dataset)
	for path, f := range output.AllFields() {
		own := stated[strings.ToLower(path)]
		if own == nil {
			continue
		}
		fieldlist.Describe(f, cmp.Or(own.Details().Description, f.Details().Description))
		f.SensitivityTags = united(f.SensitivityTags, own.SensitivityTags)
		f.PrimaryKey = own.PrimaryKey
		f.Unique = own.Unique
		if f.Properties == nil && !own.ResolvedType().Accepts(f.ResolvedType()) {
			// The table may round the values of which they were proved.
			f.Constraints = nil
			const remark = "%s.%s is declared %s, as the job gives it, and is %s in %s"
			remarks = append(remarks, fmt.Sprintf(remark, output.Location, path, f.Type, own.Type, t.origin))
		}
	}
	return remarks
}

// fieldsByPath goes by dotted paths in lower case.
func fieldsByPath(d *contract.Dataset) map[string]*contract.Field {
	fields := map[string]*contract.Field{}
	for path, f := range d.AllFields() {
		fields[strings.ToLower(path)] = f
	}
	return fields
}

func united(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
