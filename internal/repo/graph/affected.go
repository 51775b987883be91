package graph

import (
	"slices"

	"github.com/invaract/invaract-lint/internal/repo/project"
)

// Affected returns the contracts with a plan whose verdicts can depend on some declarations: because they share a place
// with one, or because a tag can flow on to them from there. The declarations need not be in the graph.
func (g *Graph) Affected(changed []Declaration) (affected []*project.Unit) {
	isListed := map[*project.Unit]bool{}
	isReached := map[name]bool{}
	for len(changed) > 0 {
		var names []name
		for _, d := range changed {
			for _, n := range g.namesOf(d) {
				if !isReached[n] {
					isReached[n] = true
					names = append(names, n)
				}
			}
		}
		changed = nil
		for _, u := range g.recordedAt(names) {
			if !isListed[u] {
				isListed[u] = true
				affected = append(affected, u)
				changed = append(changed, g.TaggedOutputs(u)...)
			}
		}
	}
	return affected
}

// recordedAt returns the units with a plan whose datasets can meet one of the names.
func (g *Graph) recordedAt(names []name) (units []*project.Unit) {
	x := g.searchRecorded(names)
	for _, side := range []*places{x.inputs(), x.outputs} {
		for _, n := range names {
			for _, d := range side.named(side.namesAround(n)) {
				if d.Unit.HasPlan() {
					units = append(units, d.Unit)
				}
			}
		}
	}
	return units
}

// searchRecorded returns an index that covers each unit with a plan whose datasets can meet one of the names.
// A folder and a place inside it need not have a word in common, so for a path that is every unit with a plan.
func (g *Graph) searchRecorded(names []name) *index {
	hasPath := slices.ContainsFunc(names, func(n name) bool { return !n.isTable })
	if !hasPath && slices.ContainsFunc(g.units, (*project.Unit).HasPlan) {
		return g.indexAt(names)
	}
	g.lock.Lock()
	defer g.lock.Unlock()
	g.include((*project.Unit).HasPlan)
	return g.currentIndex()
}
