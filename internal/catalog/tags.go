package catalog

import (
	"maps"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans"
)

// addTags gives a place's columns the tags that a check knows them to have.
func (c *Catalog) addTags(place *Place) {
	if place.hasTags {
		return
	}
	place.hasTags = true
	place.Columns()
	// Each declaration of a place sees the tags of all, but for those that its own plan brings.
	for _, d := range place.Writers {
		tagColumns(d, c.graph.Carried(d.Contract.Unit))
	}
	if all := slices.Concat(place.Writers, place.Readers); all != nil {
		tagColumns(all[0], c.graph.Tags(all[0].Contract.Unit, nil))
	}
}

// tagColumns takes those of a contract's tags that are on one of its datasets.
func tagColumns(d *Dataset, tags []plans.Tag) {
	for _, tag := range tags {
		if tag.Dataset != d.Dataset {
			continue
		}
		path := ""
		for _, name := range tag.Path {
			path = contract.FieldPath(path, name)
		}
		for _, column := range d.need(path) {
			column.addTag(tag.Name)
		}
	}
}

// carryStrayTags takes tags along a link, and on from there. A check follows them only between declared datasets,
// but the data also goes where a job reads or writes one that its contract does not declare.
func (c *Catalog) carryStrayTags(link *Link) {
	to := link.To()
	if to.IsRows() {
		return
	}
	c.addTags(link.From.Place)
	before := len(to.Tags)
	for _, tag := range link.From.Tags {
		to.addTag(tag)
	}
	if len(to.Tags) == before {
		return
	}
	to.hasStrayTags = true
	for _, next := range to.Uses {
		c.carryStrayTags(next)
	}
}

func (c *Column) addTag(name string) {
	if !c.HasTag(name) {
		c.Tags = append(c.Tags, name)
		slices.Sort(c.Tags)
	}
}

// HasTag ignores letter case, as the rules on tags do.
func (c *Column) HasTag(name string) bool {
	return slices.ContainsFunc(c.Tags, func(tag string) bool { return strings.EqualFold(tag, name) })
}

// Tags returns every sensitivity tag that a contract declares, in order, and each in its first spelling.
func (c *Catalog) Tags() []string {
	spellings := map[string]string{}
	for _, each := range slices.Backward(c.Contracts) {
		for _, d := range each.Datasets() {
			for _, f := range d.AllFields() {
				for _, tag := range f.SensitivityTags {
					spellings[strings.ToLower(tag)] = tag
				}
			}
		}
	}
	return slices.Sorted(maps.Values(spellings))
}
