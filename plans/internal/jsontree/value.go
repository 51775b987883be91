// Package jsontree reads JSON several times faster than encoding/json makes maps of it, and in a fraction of the memory.
// It only notes where each value stands in the text.
package jsontree

import "iter"

// Kind is the JSON type of a value.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Object
)

// Value is a JSON value. The zero Value is null.
type Value struct {
	Kind Kind
	// at is the number of the value's token.
	at uint32
	// Text is a string's content, or a number or flag as it was written.
	Text string
	doc  *document
}

// document is a text with a token for each key and each value, in the order in which they start.
type document struct {
	text string
	// unescaped holds the content of the strings that differs from how they are written.
	unescaped string
	tokens    []token
}

type token struct {
	// start and end bound the text of a scalar. For a list or an object, they bound the tokens in it.
	start, end uint32
	kind       Kind
	// escaped is set if the text stands in document.unescaped.
	escaped bool
	// taken marks a key that Members has given out.
	taken bool
}

func (d *document) value(at uint32) Value {
	v := Value{Kind: d.tokens[at].kind, at: at, doc: d}
	if v.Kind < List {
		v.Text = d.textOf(at)
	}
	return v
}

func (d *document) textOf(scalar uint32) string {
	t := &d.tokens[scalar]
	if t.escaped {
		return d.unescaped[t.start:t.end]
	}
	return d.text[t.start:t.end]
}

// after returns the token that follows a value and all that is in it.
func (d *document) after(at uint32) uint32 {
	if t := &d.tokens[at]; t.kind >= List {
		return t.end
	}
	return at + 1
}

// findKey returns the token of the first such key among an object's tokens, or end.
func (d *document) findKey(key string, start, end uint32) uint32 {
	for at := start; at < end; at = d.after(at + 1) {
		if t := &d.tokens[at]; int(t.end-t.start) == len(key) && d.textOf(at) == key {
			return at
		}
	}
	return end
}

// inside bounds the tokens in the value. There are none unless it is of the kind.
func (v Value) inside(kind Kind) (start, end uint32) {
	if v.Kind != kind {
		return 0, 0
	}
	t := &v.doc.tokens[v.at]
	return t.start, t.end
}

// Items visits the items of a list. Any other value has none.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		at, end := v.inside(List)
		for at < end && yield(v.doc.value(at)) {
			at = v.doc.after(at)
		}
	}
}

// Len counts the Items.
func (v Value) Len() (count int) {
	for at, end := v.inside(List); at < end; at = v.doc.after(at) {
		count++
	}
	return count
}

// Entries visits the keys and values of an object. Any other value has none.
func (v Value) Entries() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		at, end := v.inside(Object)
		for at < end && yield(v.doc.textOf(at), v.doc.value(at+1)) {
			at = v.doc.after(at + 1)
		}
	}
}

// Get returns the first value of a key in an object, or null.
func (v Value) Get(key string) Value {
	start, end := v.inside(Object)
	if at := v.doc.findKey(key, start, end); at < end {
		return v.doc.value(at + 1)
	}
	return Value{}
}
