package graph

import (
	"slices"
	"strings"
	"unicode"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/repo/project"
)

// maxWords is the number of words above which parsing a file is cheaper than searching its text.
const maxWords = 200

// maxSearches is the number of searches, each of which reads every file, that cost as much as parsing them all.
const maxSearches = 4

// anyPattern is a word that every path holds, if it has a pattern or a param below its first folder.
const anyPattern = "/*"

// wordsOf returns texts of which any neighbour of a contract must hold one. c may be nil.
func (g *Graph) wordsOf(c *contract.Contract) []string {
	if c == nil {
		return nil
	}
	words := []string{c.ID}
	for _, pin := range c.Pins {
		words = append(words, pin.ID)
	}
	for _, dataset := range c.Datasets() {
		words = append(words, g.wordsAt(namesOf(dataset, g.locations))...)
	}
	return words
}

// wordsAt returns texts of which any contract must hold one, if its place meets one with these names.
func (g *Graph) wordsAt(names []name) (words []string) {
	for _, n := range names {
		words = append(words, n.word())
		if !n.isTable {
			words = append(words, anyPattern) // a pattern or a param may stand for any part of it
		}
		for _, locations := range g.allLocations() {
			for id, target := range locations {
				if nameOf(contract.Location(target)).meets(n) {
					words = append(words, id)
				}
			}
		}
	}
	return words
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

// searchFor makes the index cover the units that may hold one of the words, in any letter case.
func (g *Graph) searchFor(words []string) {
	var fresh []string
	for _, word := range words {
		word = unbrokenStart(strings.ToLower(word))
		if !g.searched[word] {
			g.searched[word] = true
			fresh = append(fresh, word)
		}
	}
	if len(fresh) == 0 {
		return
	}
	g.searches++
	parsesAll := len(fresh) > maxWords || g.searches > maxSearches
	search := newTextSearch(fresh...)
	g.include(func(u *project.Unit) bool { return parsesAll || search.mayBeIn(u) })
}

// unbrokenStart returns the start of a text that YAML writes in one piece. It may fold a line at a space, and it doubles a quote.
func unbrokenStart(text string) string {
	isBreak := func(r rune) bool { return r == '\'' || unicode.IsSpace(r) }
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
			search := newTextSearch("tags", "classification")
			g.include(func(u *project.Unit) bool { return u.HasPlan() || search.mayBeIn(u) })
		})
	}
	return g.indexAt(names)
}
