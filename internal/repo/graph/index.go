package graph

import (
	"slices"
	"strings"
	"sync"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/repo/project"
)

// index holds some parsed units, and their valid contracts by id and by place. It never changes.
type index struct {
	parsed, contracts []*project.Unit
	byID              map[string][]*project.Unit
	hasID             map[string]bool
	outputs           *places
	// inputs is built on first use, since only a change or a plan needs it.
	inputs func() *places
}

func (g *Graph) newIndex(parsed []*project.Unit) *index {
	x := &index{parsed: parsed, byID: make(map[string][]*project.Unit, len(parsed)), hasID: make(map[string]bool, len(parsed))}
	for _, u := range parsed {
		if u.Contract() != nil {
			x.contracts = append(x.contracts, u)
		}
	}
	// Every check waits for the index, so its two parts are built side by side.
	var byPlace sync.WaitGroup
	byPlace.Go(func() { x.outputs = g.newPlaces(x.contracts, outputsOf) })
	for _, u := range parsed {
		x.hasID[u.ID()] = true
		if u.Contract() != nil {
			x.byID[u.ID()] = append(x.byID[u.ID()], u)
		}
	}
	byPlace.Wait()
	x.inputs = sync.OnceValue(func() *places { return g.newPlaces(x.contracts, inputsOf) })
	return x
}

func inputsOf(c *contract.Contract) []*contract.Dataset  { return c.Inputs }
func outputsOf(c *contract.Contract) []*contract.Dataset { return c.Outputs }

// places holds inputs, or outputs, by their names.
type places struct {
	// at goes by the location alone, and called by the names that catalogs give.
	at, called map[name][]Declaration
	// sorted lists all those names in the order of their sort keys.
	sorted func() []sortedName
	// hasPatterns is set if a name goes on below its root.
	hasPatterns bool
}

type sortedName struct {
	key string
	name
}

func (g *Graph) newPlaces(units []*project.Unit, datasetsOf func(*contract.Contract) []*contract.Dataset) *places {
	p := &places{at: make(map[name][]Declaration, len(units)), called: map[name][]Declaration{}}
	for _, u := range units {
		for _, dataset := range datasetsOf(u.Contract()) {
			d := Declaration{Unit: u, Dataset: dataset}
			names := g.namesOf(d)
			p.at[names[0]] = append(p.at[names[0]], d)
			for _, further := range names[1:] {
				p.called[further] = append(p.called[further], d)
			}
			p.hasPatterns = p.hasPatterns || slices.ContainsFunc(names, func(n name) bool { return n.below != "" })
		}
	}
	p.sorted = sync.OnceValue(p.sortNames)
	return p
}

// sortKey is the same for all names that can meet, and starts with that of the folder above.
func (n name) sortKey() string {
	if n.isTable {
		parts := strings.Split(n.root, ".")
		return "." + strings.Join(parts[max(len(parts)-2, 0):], ".") + "/"
	}
	return "/" + n.root + "/"
}

func (p *places) sortNames() []sortedName {
	sorted := make([]sortedName, 0, len(p.at)+len(p.called))
	for _, byName := range []map[name][]Declaration{p.at, p.called} {
		for n := range byName {
			sorted = append(sorted, sortedName{key: n.sortKey(), name: n})
		}
	}
	slices.SortFunc(sorted, func(a, b sortedName) int {
		if a.key != b.key {
			return strings.Compare(a.key, b.key)
		}
		return strings.Compare(a.root+"\x00"+a.below, b.root+"\x00"+b.below)
	})
	return slices.Compact(sorted)
}

// namesMeeting returns the names that meet one, and have its root or lie inside that.
func (p *places) namesMeeting(n name) []name {
	key := n.sortKey()
	return p.meetingFrom(n, key, func(each string) bool { return strings.HasPrefix(each, key) })
}

// namesAbove returns the names that meet one, and whose root is a folder above its own.
func (p *places) namesAbove(n name) (found []name) {
	key := n.sortKey()
	for end := 1; !n.isTable && end < len(key)-1; end++ {
		if folder := key[:end+1]; key[end] == '/' {
			found = append(found, p.meetingFrom(n, folder, func(each string) bool { return each == folder })...)
		}
	}
	return found
}

// namesAround returns all names that meet one: inside it, and above it.
func (p *places) namesAround(n name) []name { return append(p.namesMeeting(n), p.namesAbove(n)...) }

// namesMatching returns namesMeeting, and the names above whose patterns reach down to it, as lake/*/t does to lake/eu/t.
func (p *places) namesMatching(n name) []name {
	if !p.hasPatterns {
		return p.namesMeeting(n)
	}
	patterns := slices.DeleteFunc(p.namesAbove(n), func(above name) bool { return above.goesDownTo(n) })
	return append(p.namesMeeting(n), patterns...)
}

// meetingFrom looks at the names from a sort key on, for as long as their keys are wanted.
func (p *places) meetingFrom(n name, first string, isWanted func(key string) bool) (found []name) {
	sorted := p.sorted()
	at, _ := slices.BinarySearchFunc(sorted, first, func(each sortedName, key string) int { return strings.Compare(each.key, key) })
	for ; at < len(sorted) && isWanted(sorted[at].key); at++ {
		if n.meets(sorted[at].name) {
			found = append(found, sorted[at].name)
		}
	}
	return found
}

// named returns the declarations that have one of the names, each once.
func (p *places) named(names []name) (found []Declaration) {
	isListed := map[*contract.Dataset]bool{}
	for _, n := range names {
		for _, d := range slices.Concat(p.at[n], p.called[n]) {
			if !isListed[d.Dataset] {
				isListed[d.Dataset] = true
				found = append(found, d)
			}
		}
	}
	return found
}
