package graph

import (
	"slices"
	"strings"
	"sync"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/plans"
)

// tagFlow follows tags from plan to plan, where some functions end them. It looks only at the plans that it is asked about,
// and at those upstream of them.
type tagFlow struct {
	graph        *Graph
	allowThrough []string

	lock sync.Mutex
	// carried holds the tags that each plan brings to its outputs. It has an entry for each unit that was met.
	carried map[*project.Unit][]plans.Tag
	// isUnread holds the units that a tag reaches, and whose plan cannot be read.
	isUnread map[*project.Unit]bool
}

func (g *Graph) flowThrough(functions []string) *tagFlow {
	key := strings.Join(slices.Sorted(slices.Values(functions)), "\x00")
	return g.flows.get(key, func() *tagFlow {
		return &tagFlow{
			graph: g, allowThrough: functions,
			carried: map[*project.Unit][]plans.Tag{}, isUnread: map[*project.Unit]bool{},
		}
	})
}

// settle works out what some units carry. Jobs may feed each other in a circle, so it goes round until no tag is new.
func (f *tagFlow) settle(units []*project.Unit) {
	order := f.appendUnmet(nil, units)
	// given counts the tags with which each plan was last traced. Tags are only ever added.
	given := make(map[*project.Unit]int, len(order))
	for hasGrown := true; hasGrown; {
		hasGrown = false
		for _, u := range order {
			tags := f.tagsOf(u)
			if len(tags) == given[u] {
				continue
			}
			given[u] = len(tags)
			hasGrown = true
			plan, _ := u.Recording().Plan()
			if plan == nil {
				f.isUnread[u] = true
				continue
			}
			f.carried[u] = plan.Carry(f.graph.Contract(u), f.graph.LocationsOf(u), tags, f.allowThrough)
		}
	}
}

// appendUnmet appends the units that were not met before, each after those that supply it.
func (f *tagFlow) appendUnmet(order, units []*project.Unit) []*project.Unit {
	for _, u := range units {
		if _, isMet := f.carried[u]; !isMet {
			f.carried[u] = nil
			order = f.appendUnmet(order, f.graph.recordedSuppliers(u))
			order = append(order, u)
		}
	}
	return order
}

// tagsOf returns the tags that are known so far at the datasets of a unit, with those that it declares itself.
func (f *tagFlow) tagsOf(u *project.Unit) (tags []plans.Tag) {
	for _, dataset := range f.graph.Contract(u).Datasets() {
		tags = append(tags, f.tagsAt(Declaration{Unit: u, Dataset: dataset})...)
	}
	return tags
}

func (f *tagFlow) tagsAt(d Declaration) []plans.Tag {
	tags := f.graph.declaredTags(d)
	for output := range f.graph.recordedWriters(d) {
		for _, tag := range f.carried[output.Unit] {
			if tag.Dataset == output.Dataset {
				tags = append(tags, tag)
			}
		}
	}
	if tags == nil {
		return nil
	}
	renamed := f.graph.renamedColumns(d)
	for _, tag := range tags {
		if column := renamed[strings.ToLower(tag.Path[0])]; column != "" {
			tag.Path = []string{column}
			tags = append(tags, tag)
		}
	}
	return on(d.Dataset, distinct(tags))
}

func on(dataset *contract.Dataset, tags []plans.Tag) []plans.Tag {
	for i := range tags {
		tags[i].Dataset = dataset
	}
	return tags
}

// Carried returns the tags that the plan of a valid contract brings to its outputs.
func (g *Graph) Carried(u *project.Unit) []plans.Tag {
	if !u.HasPlan() {
		return nil
	}
	flow := g.flowThrough(nil)
	flow.lock.Lock()
	defer flow.lock.Unlock()
	flow.settle([]*project.Unit{u})
	return flow.carried[u]
}

// TaggedOutputs returns the outputs of a valid contract to which its plan brings a tag.
func (g *Graph) TaggedOutputs(u *project.Unit) (outputs []Declaration) {
	carried := g.Carried(u)
	for _, output := range u.Contract().Outputs {
		if slices.ContainsFunc(carried, func(tag plans.Tag) bool { return tag.Dataset == output }) {
			outputs = append(outputs, Declaration{Unit: u, Dataset: output})
		}
	}
	return outputs
}

// UnreadPlans returns the further units at which a tag is lost on its way to some contracts, since their plan cannot be read.
func (g *Graph) UnreadPlans(units []*project.Unit) []*project.Unit {
	isMet := make(map[*project.Unit]bool, len(units))
	for _, u := range units {
		isMet[u] = true
	}
	met := slices.Clone(units)
	for i := 0; i < len(met); i++ {
		for _, supplier := range g.recordedSuppliers(met[i]) {
			if !isMet[supplier] {
				isMet[supplier] = true
				met = append(met, supplier)
			}
		}
	}
	further := met[len(units):]
	flow := g.flowThrough(nil)
	flow.lock.Lock()
	defer flow.lock.Unlock()
	flow.settle(further)
	return slices.DeleteFunc(further, func(u *project.Unit) bool { return !flow.isUnread[u] })
}
