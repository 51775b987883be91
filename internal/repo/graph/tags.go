package graph

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/plans"
)

// Tags returns the tags of the places that a valid contract declares: those that any contract declares there,
// and those that recorded plans carry there, unless through one of the functions. They are on the datasets of Contract.
func (g *Graph) Tags(u *project.Unit, allowThrough []string) []plans.Tag {
	flow := g.flowThrough(allowThrough)
	flow.lock.Lock()
	defer flow.lock.Unlock()
	flow.settle(flow.appendSuppliers(nil, u))
	return flow.tagsOf(u)
}

// namesMet returns the names of the inputs and of the outputs whose rows a read of a dataset can meet.
func (g *Graph) namesMet(d Declaration) (x *index, met []name) {
	names := g.namesOf(d)
	x = g.searchAround(names)
	for _, n := range names {
		met = append(met, x.outputs.namesAround(n)...)
		met = append(met, x.inputs().namesAround(n)...)
	}
	return x, met
}

// writers holds the outputs that a read of some place can meet, if they have a plan. Datasets with the same names share one.
type writers struct{ outputs []Declaration }

// recordedWriters returns the writers of a dataset's place. Its own unit may be among them.
func (g *Graph) recordedWriters(d Declaration) *writers {
	return g.writers.get(keyOf(g.namesOf(d)), func() *writers {
		x, met := g.namesMet(d)
		lacksPlan := func(output Declaration) bool { return !output.Unit.HasPlan() }
		return &writers{outputs: slices.DeleteFunc(x.outputs.named(met), lacksPlan)}
	})
}

// declaredTags returns the tags that contracts declare where a read of a dataset can meet them.
func (g *Graph) declaredTags(d Declaration) (tags []plans.Tag) {
	x, met := g.namesMet(d)
	for _, n := range met {
		tags = append(tags, g.declared.get(n, func() []plans.Tag {
			return tagsDeclaredBy(slices.Concat(x.outputs.named([]name{n}), x.inputs().named([]name{n})))
		})...)
	}
	return tags
}

func tagsDeclaredBy(declarations []Declaration) (tags []plans.Tag) {
	var visit func(d Declaration, parent []string, fields []*contract.Field)
	visit = func(d Declaration, parent []string, fields []*contract.Field) {
		for _, f := range fields {
			path := append(slices.Clip(parent), f.Name)
			for _, tag := range f.SensitivityTags {
				origin := fmt.Sprintf("contract '%s', at %s", d.Unit.ID(), f.Position)
				tags = append(tags, plans.Tag{Dataset: d.Dataset, Path: path, Name: tag, Origin: origin})
			}
			visit(d, path, f.Properties)
		}
	}
	for _, d := range declarations {
		visit(d, nil, d.Dataset.Fields)
	}
	return distinct(tags)
}

// distinct keeps the first of the tags that have the same path and name.
func distinct(tags []plans.Tag) []plans.Tag {
	seen := make(map[string]bool, len(tags))
	return slices.DeleteFunc(tags, func(tag plans.Tag) bool {
		key := strings.ToLower(tag.Name + "\x00" + strings.Join(tag.Path, "\x00"))
		isRepeated := seen[key]
		seen[key] = true
		return isRepeated
	})
}

// renamedColumns maps a supplier's columns, in lower case, to the other names that an input gives them.
// Only CSV can be read like that, by position.
func (g *Graph) renamedColumns(input Declaration) map[string]string {
	renamed := map[string]string{}
	for _, supplier := range g.Suppliers(input) {
		if input.Dataset.Format != "csv" && supplier.Dataset.Format != "csv" {
			continue
		}
		ours := storedNames(input.Dataset)
		theirs := storedNames(supplier.Dataset)
		for i, column := range ours[:min(len(ours), len(theirs))] {
			if !slices.Contains(theirs, column) {
				renamed[theirs[i]] = column
			}
		}
	}
	return renamed
}

// WrittenNames maps the columns that an input reads by position to the other names that its supplier gives them, in lower case.
func (g *Graph) WrittenNames(input Declaration) map[string]string {
	written := map[string]string{}
	renamed := g.renamedColumns(input)
	for _, theirs := range slices.Sorted(maps.Keys(renamed)) {
		written[renamed[theirs]] = theirs
	}
	return written
}

// storedNames returns, in lower case, the columns that stand in a dataset's files and not in the names of its folders.
func storedNames(d *contract.Dataset) (names []string) {
	for _, f := range d.Fields {
		if !f.Partitioned {
			names = append(names, strings.ToLower(f.Name))
		}
	}
	return names
}

// IsOn reports whether a tag is on a field that a job reads, around it or inside it.
func IsOn(tag plans.Tag, source plans.Source) bool {
	var field string
	for _, name := range tag.Path {
		field = contract.FieldPath(field, name)
	}
	return tag.Dataset.Name == source.Dataset && Overlaps(field, source.Field)
}
