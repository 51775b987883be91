package graph

import (
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/parallel"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/plans"
)

// Column is a field of an output. An empty Field stands for the whole dataset.
type Column struct {
	Declaration
	Field string
}

func named(datasets []*contract.Dataset, name string) (found []*contract.Dataset) {
	for _, dataset := range datasets {
		if dataset.Name == name {
			found = append(found, dataset)
		}
	}
	return found
}

// Overlaps reports whether one field is the other, or lies inside it. The empty path is the whole dataset.
func Overlaps(a, b string) bool {
	outer := strings.ToLower(a)
	inner := strings.ToLower(b)
	if len(outer) > len(inner) {
		outer, inner = inner, outer
	}
	rest, hasPrefix := strings.CutPrefix(inner, outer)
	return outer == "" || hasPrefix && (rest == "" || rest[0] == '.')
}

// lineages holds what the columns of each unit derive from. That is nothing for a unit without a usable plan.
type lineages map[*project.Unit][]plans.Column

// read adds the units that are not known yet, reading their plans in parallel.
func (l lineages) read(units []*project.Unit, g *Graph) {
	var unknown []*project.Unit
	for _, u := range units {
		if _, known := l[u]; !known {
			l[u] = nil
			unknown = append(unknown, u)
		}
	}
	columns := make([][]plans.Column, len(unknown))
	parallel.For(len(unknown), func(i int) {
		// What is wrong with a plan is reported where its contract is checked.
		if plan, _ := unknown[i].Recording().Plan(); plan != nil {
			columns[i] = plan.LineageWithoutSQL(g.Contract(unknown[i]), g.LocationsOf(unknown[i]))
		}
	})
	for i, u := range unknown {
		l[u] = columns[i]
	}
}

// derivedFrom returns the columns that a reader computes from a field of its input.
func (l lineages) derivedFrom(reader Declaration, field string) (found []Column) {
	isField := func(read plans.Source) bool {
		return read.Dataset == reader.Dataset.Name && Overlaps(read.Field, field)
	}
	for _, written := range l[reader.Unit] {
		if !slices.ContainsFunc(written.Sources, isField) {
			continue
		}
		for _, output := range named(reader.Unit.Contract().Outputs, written.Dataset) {
			found = append(found, Column{Declaration: Declaration{Unit: reader.Unit, Dataset: output}, Field: written.Field})
		}
	}
	return found
}
