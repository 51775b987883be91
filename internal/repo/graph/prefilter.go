package graph

import (
	"slices"
	"strings"
	"unicode"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/repo/project"
)

// maxClues is the number of clues above which parsing a file is cheaper than searching its text.
const maxClues = 200

// maxSearches is the number of searches, each of which reads every file, that cost as much as parsing them all.
const maxSearches = 4

func (g *Graph) cluesAround(units []*project.Unit, further []*contract.Contract) (clues []clue) {
	for _, u := range units {
		clues = append(clues, g.cluesOf(u.Contract())...)
	}
	for _, c := range further {
		clues = append(clues, g.cluesOf(c)...)
	}
	return clues
}

// cluesOf returns clues of which any neighbour of a contract must hold one. c may be nil.
func (g *Graph) cluesOf(c *contract.Contract) []clue {
	if c == nil {
		return nil
	}
	clues := []clue{{word: c.ID}}
	for _, pin := range c.Pins {
		clues = append(clues, clue{word: pin.ID})
	}
	for _, dataset := range c.Datasets() {
		clues = append(clues, g.cluesAt(namesOf(dataset, g.locations))...)
	}
	return clues
}

// cluesAt returns clues of which any contract must hold one, if its place meets one with these names.
func (g *Graph) cluesAt(names []name) (clues []clue) {
	for _, n := range names {
		clues = append(clues, n.clue())
		if !n.isTable {
			clues = append(clues, anyPattern) // a pattern or a param may stand for any part of it
		}
		for _, locations := range g.allLocations() {
			for id, target := range locations {
				if nameOf(contract.Location(target)).meets(n) {
					clues = append(clues, clue{word: id})
				}
			}
		}
	}
	return clues
}

// listLocations returns the graph's own ref:// map, and that of each upstream.
func (g *Graph) listLocations() []map[string]string {
	all := []map[string]string{g.locations}
	isListed := map[*project.View]bool{}
	for _, u := range g.units {
		if u.IsUpstream() && !isListed[u.View()] {
			isListed[u.View()] = true
			all = append(all, g.LocationsOf(u))
		}
	}
	return all
}

// searchFor makes the index cover the units that may hold one of the clues, in any letter case.
func (g *Graph) searchFor(clues []clue) {
	var fresh []clue
	for _, c := range clues {
		c.word = unbrokenStart(strings.ToLower(c.word))
		c.also = unbrokenStart(strings.ToLower(c.also))
		if !g.searched[c] {
			g.searched[c] = true
			fresh = append(fresh, c)
		}
	}
	if len(fresh) == 0 {
		return
	}
	g.searches++
	parsesAll := len(fresh) > maxClues || g.searches > maxSearches
	search := newTextSearch(fresh...)
	g.include(func(u *project.Unit) bool { return parsesAll || search.mayBeIn(u) })
}

// unbrokenStart returns the start of a text that YAML writes in one piece. It may fold a line at a space, and it doubles a quote.
// It also ends at a comma, beyond which a search sees no pattern.
func unbrokenStart(text string) string {
	isBreak := func(r rune) bool { return r == '\'' || r == ',' || unicode.IsSpace(r) }
	if end := strings.IndexFunc(text, isBreak); end >= 0 {
		return text[:end]
	}
	return text
}

// searchAround makes the index cover each unit that could give tags to one of the names, or get them from there.
// A folder and a place inside it need not have a word in common, so for a path that is every unit with a tag or a plan.
func (g *Graph) searchAround(names []name) *index {
	if slices.ContainsFunc(names, func(n name) bool { return !n.isTable }) {
		g.includeTaggedOnce.Do(func() {
			g.lock.Lock()
			defer g.lock.Unlock()
			search := newTextSearch(clue{word: "tags"}, clue{word: "classification"})
			g.include(func(u *project.Unit) bool { return u.HasPlan() || search.mayBeIn(u) })
		})
	}
	return g.indexAt(names)
}
