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
	// metWriters counts, for each place, the writers at the start of its list that were all met.
	// Without that, each of a table's many writers would go over all the others.
	metWriters map[*writers]int
	// isCarrying is set once any plan brings a tag to an output.
	isCarrying bool
	// isUnread holds the units that a tag reaches, and whose plan cannot be read.
	isUnread map[*project.Unit]bool
}

func (g *Graph) flowThrough(functions []string) *tagFlow {
	key := strings.Join(slices.Sorted(slices.Values(functions)), "\x00")
	return g.flows.get(key, func() *tagFlow {
		return &tagFlow{
			graph: g, allowThrough: functions,
			carried: map[*project.Unit][]plans.Tag{}, metWriters: map[*writers]int{}, isUnread: map[*project.Unit]bool{},
		}
	})
}

// settle works out what the units carry that were just met. Jobs may feed each other in a circle, so it goes round until no tag is new.
func (f *tagFlow) settle(order []*project.Unit) {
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
			f.isCarrying = f.isCarrying || len(f.carried[u]) > 0
		}
	}
}

// appendUnmet appends the units that were not met before, each after those that supply it.
func (f *tagFlow) appendUnmet(order []*project.Unit, units ...*project.Unit) []*project.Unit {
	for _, u := range units {
		if !f.isMet(u) {
			f.carried[u] = nil
			order = f.appendSuppliers(order, u)
			order = append(order, u)
		}
	}
	return order
}

func (f *tagFlow) isMet(u *project.Unit) bool {
	_, isMet := f.carried[u]
	return isMet
}

// appendSuppliers is appendUnmet for the other units whose plans can carry a tag to one of a unit's datasets.
func (f *tagFlow) appendSuppliers(order []*project.Unit, u *project.Unit) []*project.Unit {
	for _, dataset := range u.Contract().Datasets() {
		place := f.graph.recordedWriters(Declaration{Unit: u, Dataset: dataset})
		next := f.skipMet(place)
		for next < len(place.outputs) {
			if writer := place.outputs[next].Unit; writer != u {
				order = f.appendUnmet(order, writer)
			}
			// That may have met the later writers too.
			next = max(next+1, f.skipMet(place))
		}
	}
	return order
}

// skipMet brings metWriters up to date for a place, and returns it.
func (f *tagFlow) skipMet(place *writers) int {
	first := f.metWriters[place]
	for first < len(place.outputs) && f.isMet(place.outputs[first].Unit) {
		first++
	}
	f.metWriters[place] = first
	return first
}

// tagsOf returns the tags that are known so far at the datasets of a unit, with those that it declares itself.
func (f *tagFlow) tagsOf(u *project.Unit) (tags []plans.Tag) {
	for _, dataset := range f.graph.Contract(u).Datasets() {
		tags = append(tags, f.tagsAt(Declaration{Unit: u, Dataset: dataset})...)
	}
	return tags
}

func (f *tagFlow) tagsAt(d Declaration) []plans.Tag {
	tags := f.appendCarried(f.graph.declaredTags(d), d)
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

// appendCarried appends the tags that the plans of other units bring to where a read of a dataset can meet them.
func (f *tagFlow) appendCarried(tags []plans.Tag, d Declaration) []plans.Tag {
	if !f.isCarrying {
		return tags
	}
	for _, output := range f.graph.recordedWriters(d).outputs {
		for _, tag := range f.carried[output.Unit] {
			if tag.Dataset == output.Dataset && output.Unit != d.Unit {
				tags = append(tags, tag)
			}
		}
	}
	return tags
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
	flow.settle(flow.appendUnmet(nil, u))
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
	further := g.upstreamOf(units)
	flow := g.flowThrough(nil)
	flow.lock.Lock()
	defer flow.lock.Unlock()
	flow.settle(flow.appendUnmet(nil, further...))
	return slices.DeleteFunc(further, func(u *project.Unit) bool { return !flow.isUnread[u] })
}

// upstreamOf returns the further units whose plans can carry a tag to some contracts, at any distance.
func (g *Graph) upstreamOf(units []*project.Unit) []*project.Unit {
	isMet := make(map[*project.Unit]bool, len(units))
	for _, u := range units {
		isMet[u] = true
	}
	isVisited := map[*writers]bool{}
	met := slices.Clone(units)
	for i := 0; i < len(met); i++ {
		for _, dataset := range met[i].Contract().Datasets() {
			place := g.recordedWriters(Declaration{Unit: met[i], Dataset: dataset})
			if isVisited[place] {
				continue
			}
			isVisited[place] = true
			for _, output := range place.outputs {
				if !isMet[output.Unit] {
					isMet[output.Unit] = true
					met = append(met, output.Unit)
				}
			}
		}
	}
	return met[len(units):]
}
