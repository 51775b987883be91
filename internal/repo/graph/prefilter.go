package graph

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/formats/odcs"
	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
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
	g.include(func(u *project.Unit) bool { return parsesAll || mayHold(u, fresh...) })
}

// unbrokenStart returns the start of a text that YAML writes in one piece. It may fold a line at a space, and it doubles a quote.
func unbrokenStart(text string) string {
	isBreak := func(r rune) bool { return r == '\'' || unicode.IsSpace(r) }
	if end := strings.IndexFunc(text, isBreak); end >= 0 {
		return text[:end]
	}
	return text
}

// mayHold reports whether a file could hold one of the words, which are in lower case.
// It is much cheaper than parsing. A file that cannot be read holds none.
func mayHold(u *project.Unit, words ...string) (may bool) {
	_ = u.WithText(func(text []byte) { may = textMayHold(text, words) })
	return may
}

// textMayHold is mayHold for a file's text, which it overwrites.
func textMayHold(text []byte, words []string) bool {
	if isUTF16 := bytes.IndexByte(text, 0) >= 0; isUTF16 {
		return true
	}
	if bytes.IndexByte(text, '\\') >= 0 {
		text = allReadings(text)
	}
	text = toLower(text)
	holds := func(word string) bool {
		if word == anyPattern {
			return holdsPattern(text)
		}
		return bytes.Contains(text, []byte(word))
	}
	return odcs.MayJoin(text, words) || slices.ContainsFunc(words, holds)
}

// allReadings returns the lines that have a backslash once for each thing that it can be:
// itself, an escape, or the slash of a location. The other lines come at least once.
func allReadings(text []byte) []byte {
	// An escape may join a line to the next, so all the rest is read again.
	lineStart := bytes.LastIndexByte(text[:bytes.IndexByte(text, '\\')], '\n') + 1
	rest := text[lineStart:]
	newline := []byte("\n")
	spelled := slices.Concat(rest, newline, yamldoc.Unescape(rest))
	return slices.Concat(text[:lineStart], spelled, newline, bytes.ReplaceAll(spelled, []byte(`\`), []byte("/")))
}

// holdsPattern reports whether the rest of a line has a pattern or a param after a slash.
func holdsPattern(text []byte) bool {
	for {
		_, rest, found := bytes.Cut(text, []byte("/"))
		if !found {
			return false
		}
		// A location in a flow map ends at a comma.
		end := bytes.IndexAny(rest, "*?[{,\n")
		if end < 0 {
			return false
		}
		if rest[end] != ',' && rest[end] != '\n' {
			return true
		}
		text = rest[end:]
	}
}

// searchAround makes the index cover each unit that could give tags to one of the names, or get them from there.
// A folder and a place inside it need not have a word in common, so for a path that is every unit with a tag or a plan.
func (g *Graph) searchAround(names []name) *index {
	if slices.ContainsFunc(names, func(n name) bool { return !n.isTable }) {
		g.includeTaggedOnce.Do(func() {
			g.lock.Lock()
			defer g.lock.Unlock()
			g.include(func(u *project.Unit) bool { return u.HasPlan() || mayHold(u, "tags", "classification") })
		})
	}
	return g.indexAt(names)
}

// lowerASCII maps each ASCII byte to lower case.
var lowerASCII = func() (table [256]byte) {
	for c := range byte(utf8.RuneSelf) {
		table[c] = byte(unicode.ToLower(rune(c)))
	}
	return table
}()

// toLower is bytes.ToLower, but overwrites its argument, since the hook lowers every contract of the repository.
func toLower(text []byte) []byte {
	for i := 0; i < len(text); i++ {
		if c := text[i]; c < utf8.RuneSelf {
			text[i] = lowerASCII[c]
			continue
		}
		r, size := utf8.DecodeRune(text[i:])
		if r == utf8.RuneError || unicode.ToLower(r) != r {
			return bytes.ToLower(text) // the length may change
		}
		i += size - 1
	}
	return text
}
