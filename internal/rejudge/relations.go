package rejudge

import (
	"reflect"
	"slices"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/repo/graph"
	"github.com/invaract/invaract-lint/internal/repo/project"
)

// relations says which contracts bear on each other's verdicts. Most edits leave that as it is, so it may be of an earlier view.
type relations struct {
	graph *graph.Graph
	// withID also holds the invalid contracts.
	withID, pinning map[string][]*project.Unit
	// hasGuarantees is set if a layer judges all declarations of a place together.
	hasGuarantees bool
	// hasPlans is set if tags can flow. Where they flow depends on more than places, so any edit outdates the relations.
	hasPlans bool
}

func relationsOf(view *project.View) *relations {
	r := &relations{graph: graph.Of(view), withID: map[string][]*project.Unit{}, pinning: map[string][]*project.Unit{}}
	for _, u := range view.Units() {
		r.withID[u.ID()] = append(r.withID[u.ID()], u)
	}
	for _, u := range r.graph.Contracts() {
		r.hasPlans = r.hasPlans || u.HasPlan()
		for _, pin := range u.Contract().Pins {
			r.pinning[pin.ID] = append(r.pinning[pin.ID], u)
		}
	}
	r.hasGuarantees = slices.ContainsFunc(view.Settings.Layers, func(layer *project.Layer) bool { return len(layer.TypeGuarantees) > 0 })
	return r
}

// holdAfter reports whether the relations stay the same when some units take the place of others.
func (r *relations) holdAfter(olds, news []*project.Unit) bool {
	return !r.hasPlans && slices.EqualFunc(olds, news, func(old, u *project.Unit) bool {
		return old.Name == u.Name && !u.HasPlan() && sameOutline(old.Contract(), u.Contract())
	})
}

// sameOutline reports whether two contracts are valid, and have the same id, pins and places.
func sameOutline(a, b *contract.Contract) bool {
	samePin := func(a, b contract.Pin) bool { return a.ID == b.ID }
	samePlace := func(a, b *contract.Dataset) bool {
		return a.Output == b.Output && a.Location == b.Location && reflect.DeepEqual(a.Catalog, b.Catalog)
	}
	if a == nil || b == nil {
		return false
	}
	return a.ID == b.ID && slices.EqualFunc(a.Pins, b.Pins, samePin) && slices.EqualFunc(a.Datasets(), b.Datasets(), samePlace)
}

// addDependents adds the contracts whose verdicts can depend on some units.
func (r *relations) addDependents(to fileSet, units []*project.Unit) {
	var declared []graph.Declaration
	for _, u := range units {
		if u.ID() != "" {
			to.add(r.withID[u.ID()]...)
			to.add(r.pinning[u.ID()]...)
		}
		declared = append(declared, declarationsOf(u)...)
	}
	for _, d := range declared {
		r.addRivals(to, d)
		if d.Dataset.Output {
			to.add(unitsOf(r.graph.Readers(d))...)
		}
	}
	if r.hasPlans {
		to.add(r.graph.Affected(declared)...)
	}
}

// addNeeded adds the contracts on which a unit's verdict depends, if it has no plan.
func (r *relations) addNeeded(to fileSet, u *project.Unit) {
	if u.Contract() == nil {
		return
	}
	to.add(r.withID[u.ID()]...)
	for _, pin := range u.Contract().Pins {
		to.add(r.withID[pin.ID]...)
	}
	for _, d := range declarationsOf(u) {
		r.addRivals(to, d)
		if !d.Dataset.Output {
			to.add(unitsOf(r.graph.Suppliers(d))...)
		}
	}
}

// addRivals adds the contracts that may not declare a place too, or must declare it alike.
func (r *relations) addRivals(to fileSet, d graph.Declaration) {
	if r.hasGuarantees {
		to.add(r.graph.Sharing(d)...)
	} else if d.Dataset.Output {
		to.add(unitsOf(r.graph.Producers(d))...)
	}
}

// addJointSuppliers adds the producers of each of a unit's inputs that has several. A check compares an input with
// only so many, and prefers the selected ones, so all of them must be selected for it to choose as a full check does.
func (r *relations) addJointSuppliers(to fileSet, u *project.Unit) {
	for _, d := range declarationsOf(u) {
		if d.Dataset.Output {
			continue
		}
		if suppliers := r.graph.Suppliers(d); len(suppliers) > 1 {
			to.add(unitsOf(suppliers)...)
		}
	}
}

func declarationsOf(u *project.Unit) (declared []graph.Declaration) {
	if u.Contract() == nil {
		return nil
	}
	for _, dataset := range u.Contract().Datasets() {
		declared = append(declared, graph.Declaration{Unit: u, Dataset: dataset})
	}
	return declared
}

func unitsOf(declared []graph.Declaration) (units []*project.Unit) {
	for _, d := range declared {
		units = append(units, d.Unit)
	}
	return units
}
