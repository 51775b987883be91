package lint

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/invaract/invaract-lint/contract"
)

// neighbours finds the contracts that share an id or a location. It parses only the files that could.
type neighbours struct {
	*settings
	known []*entry
	// unread holds the entries that are not parsed yet.
	unread []*entry
	byID   map[string][]*entry
	// producers and readers hold the outputs and the inputs at each location.
	producers, readers map[string][]declaration
	// readersKnown counts the known entries that readers covers. Only a change needs them.
	readersKnown int
	isSubject    map[*entry]bool
	searched     map[string]bool
}

type declaration struct {
	*entry
	dataset *contract.Dataset
}

func newNeighbours(s *settings, entries, subjects []*entry, earlier map[*entry]*entry) *neighbours {
	n := &neighbours{
		settings: s, searched: map[string]bool{},
		byID: make(map[string][]*entry, len(subjects)), isSubject: make(map[*entry]bool, len(subjects)),
		producers: make(map[string][]declaration, len(subjects)), readers: map[string][]declaration{},
	}
	for _, e := range subjects {
		n.isSubject[e] = true
		n.index(e)
	}
	if n.unread = slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return n.isSubject[e] }); len(n.unread) == 0 {
		return n
	}
	var words []string
	for _, e := range subjects {
		if words = append(words, n.wordsOf(e.contract)...); earlier[e] != nil {
			words = append(words, n.wordsOf(earlier[e].load().contract)...)
		}
	}
	n.search(words)
	return n
}

func (n *neighbours) key(location contract.Location) string {
	return location.Resolve(n.Locations).Identity()
}

func (n *neighbours) index(e *entry) {
	if e.load().contract == nil {
		return
	}
	n.known, n.byID[e.contract.ID] = append(n.known, e), append(n.byID[e.contract.ID], e)
	n.declare(n.producers, e, e.contract.Outputs)
}

func (n *neighbours) declare(byLocation map[string][]declaration, e *entry, datasets []*contract.Dataset) {
	for _, d := range datasets {
		key := n.key(d.Location)
		byLocation[key] = append(byLocation[key], declaration{e, d})
	}
}

// wordsOf returns texts of which any related contract must hold one. c may be nil.
func (n *neighbours) wordsOf(c *contract.Contract) []string {
	if c == nil {
		return nil
	}
	words := []string{c.ID}
	for _, pin := range c.Pins {
		words = append(words, pin.ID)
	}
	for _, d := range c.Datasets() {
		words = append(words, n.wordsAt(d.Location)...)
	}
	return words
}

func (n *neighbours) wordsAt(location contract.Location) []string {
	words := []string{path.Base(n.key(location))}
	for id, target := range n.Locations {
		if contract.Location(target).Identity() == n.key(location) {
			words = append(words, id)
		}
	}
	return words
}

// search parses the unread entries that hold one of the words, in any letter case.
func (n *neighbours) search(words []string) {
	const mostWords = 200
	var fresh []string
	for _, word := range words {
		// YAML may fold a line at a space, or double a quote.
		word, _, _ = strings.Cut(strings.NewReplacer("'", " ", "\t", " ").Replace(strings.ToLower(word)), " ")
		if !n.searched[word] {
			n.searched[word], fresh = true, append(fresh, word)
		}
	}
	if len(fresh) == 0 {
		return
	}
	found := make([]bool, len(n.unread))
	inParallel(len(n.unread), func(i int) {
		if found[i] = len(fresh) > mostWords || n.unread[i].mayHold(fresh...); found[i] {
			n.unread[i].load()
		}
	})
	var rest []*entry
	for i, e := range n.unread {
		if found[i] {
			n.index(e)
		} else {
			rest = append(rest, e)
		}
	}
	n.unread = rest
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
	for i, c := range text {
		if c >= utf8.RuneSelf {
			return bytes.ToLower(text)
		}
		text[i] = lowerASCII[c]
	}
	return text
}

// readersOf returns the inputs at a location.
func (n *neighbours) readersOf(location contract.Location) []declaration {
	if len(n.unread) > 0 {
		n.search(n.wordsAt(location))
	}
	for ; n.readersKnown < len(n.known); n.readersKnown++ {
		e := n.known[n.readersKnown]
		n.declare(n.readers, e, e.contract.Inputs)
	}
	return n.readers[n.key(location)]
}
