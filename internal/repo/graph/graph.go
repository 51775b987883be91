// Package graph relates contracts to each other: by their ids, by the locations that they write and read,
// and by the lineage of their columns.
package graph

import (
	"slices"
	"sync"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/parallel"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/plans"
)

// Graph answers questions about some units, which may come from several views. It parses only the files whose text
// could hold the answer, which is what keeps the hook fast. Answers list valid contracts, in the order of the units,
// and must not be changed. A Graph is safe for concurrent use.
type Graph struct {
	locations map[string]string
	units     []*project.Unit
	// allLocations also has the maps of the upstreams.
	allLocations func() []map[string]string
	// summaries is shared with the parts of the graph.
	summaries *summaries

	contracts once[*project.Unit, *contract.Contract]
	promises  once[string, *contract.Dataset]
	declared  once[name, []plans.Tag]
	writers   once[string, *writers]
	// flows goes by the functions that end a flow.
	flows once[string, *tagFlow]

	includeTaggedOnce sync.Once

	lock sync.Mutex
	// isIndexed says for each unit whether the index covers it. unindexed counts those that it does not.
	isIndexed []bool
	unindexed int
	searched  map[clue]bool
	searches  int
	// index is nil while it has to be rebuilt.
	index *index
}

// Of returns the graph of a view under its own settings. It also holds the named units, wherever they stand.
func Of(view *project.View, named ...*project.Unit) *Graph {
	return New(view.Settings.Locations, view.Related(project.Union(view.Units(), named), view.Settings))
}

// New returns the graph of some units. locations maps each ref:// id to its location, for all but the upstream ones.
func New(locations map[string]string, units []*project.Unit) *Graph {
	g := &Graph{
		locations: locations,
		units:     units,
		summaries: &summaries{},
		isIndexed: make([]bool, len(units)),
		unindexed: len(units),
		searched:  map[clue]bool{},
	}
	g.allLocations = sync.OnceValue(g.listLocations)
	return g
}

// Contracts returns all units that are valid contracts.
func (g *Graph) Contracts() []*project.Unit {
	g.lock.Lock()
	defer g.lock.Unlock()
	g.include(func(*project.Unit) bool { return true })
	return g.currentIndex().contracts
}

// Invalid returns the units that are meant as contracts and have errors.
func (g *Graph) Invalid() []*project.Unit {
	g.Contracts()
	return slices.DeleteFunc(slices.Clone(g.units), func(u *project.Unit) bool { return u.Document().Kind != project.InvalidContract })
}

// ByID returns the contracts that have an id. There should be only one.
func (g *Graph) ByID(id string) []*project.Unit {
	return g.indexWith(func() []clue { return []clue{{word: id}} }).byID[id]
}

// HasID reports whether any file has an id, even if it is no valid contract.
func (g *Graph) HasID(id string) bool {
	return g.indexWith(func() []clue { return []clue{{word: id}} }).hasID[id]
}

// Around returns the part of the graph that holds some of its units and their neighbours: all that share an id,
// a pin or a place with them, or with one of the further contracts. It may hold other units too.
// The part answers for those units and places alone.
func (g *Graph) Around(units []*project.Unit, further func() []*contract.Contract) *Graph {
	isCentral := make(map[*project.Unit]bool, len(units))
	for _, u := range units {
		isCentral[u] = true
	}
	g.lock.Lock()
	defer g.lock.Unlock()
	g.include(func(u *project.Unit) bool { return isCentral[u] })
	if g.unindexed == 0 {
		return g
	}
	g.searchFor(g.cluesAround(units, further()))
	part := New(g.locations, g.currentIndex().parsed)
	part.summaries = g.summaries
	part.Contracts() // all of them are parsed, so no question needs to search their text again
	return part
}

// Expect prepares for questions on the neighbours of some units, which need not be in the graph, and of further contracts.
// It changes no answer. One search of every file then serves them all.
func (g *Graph) Expect(units []*project.Unit, further []*contract.Contract) {
	g.indexWith(func() []clue { return g.cluesAround(units, further) })
}

// LocationsOf returns what the ref:// ids of a unit stand for.
func (g *Graph) LocationsOf(u *project.Unit) map[string]string {
	if u.IsUpstream() {
		return u.View().Settings.Locations
	}
	return g.locations
}

// indexWith returns an index that covers each unit whose text may hold one of the clues.
func (g *Graph) indexWith(clues func() []clue) *index {
	g.lock.Lock()
	defer g.lock.Unlock()
	if g.unindexed > 0 {
		g.searchFor(clues())
	}
	return g.currentIndex()
}

// include parses the wanted units, and makes the index cover them. wanted is called from several goroutines.
func (g *Graph) include(wanted func(*project.Unit) bool) {
	if g.unindexed == 0 {
		return
	}
	parallel.For(len(g.units), func(i int) {
		if !g.isIndexed[i] && wanted(g.units[i]) {
			g.units[i].Document()
			g.isIndexed[i] = true
		}
	})
	unindexed := 0
	for _, isIndexed := range g.isIndexed {
		if !isIndexed {
			unindexed++
		}
	}
	if unindexed != g.unindexed {
		g.unindexed = unindexed
		g.index = nil
	}
}

func (g *Graph) currentIndex() *index {
	if g.index != nil {
		return g.index
	}
	var parsed []*project.Unit
	for i, u := range g.units {
		if g.isIndexed[i] {
			parsed = append(parsed, u)
		}
	}
	g.index = g.newIndex(slices.Clip(parsed))
	return g.index
}
