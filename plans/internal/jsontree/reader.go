package jsontree

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
)

// Reader keeps the first error in a tree, and goes on with harmless values.
type Reader struct{ Err error }

// Fail notes an error, unless there is one.
func (r *Reader) Fail(format string, args ...any) {
	if r.Err == nil {
		r.Err = fmt.Errorf(format, args...)
	}
}

// As returns the value if it is of the kind, and else null. what names it in the error.
func (r *Reader) As(v Value, kind Kind, what string) Value {
	if v.Kind != kind {
		r.Fail("%s has the wrong JSON type", what)
		return Value{}
	}
	return v
}

// Each visits the items of a list until there is an error, so that nothing more is built of a damaged file.
func (r *Reader) Each(list Value) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for item := range list.Items() {
			if r.Err != nil || !yield(item) {
				return
			}
		}
	}
}

// Members is an object from which keys are taken, so that what is left is unknown.
type Members struct {
	*Reader
	doc *document
	// start and end bound the object's tokens.
	start, end uint32
}

// Members opens an object.
func (r *Reader) Members(v Value, what string) Members {
	start, end := r.As(v, Object, what).inside(Object)
	return Members{r, v.doc, start, end}
}

// Has reports whether a key is present, even as null.
func (m Members) Has(key string) bool { return m.doc.findKey(key, m.start, m.end) < m.end }

// Take returns null for an absent key, and the last value of a repeated one.
func (m Members) Take(key string) (v Value) {
	for at := m.start; at < m.end; at = m.doc.after(at + 1) {
		t := &m.doc.tokens[at]
		if int(t.end-t.start) == len(key) && !t.taken && m.doc.textOf(at) == key {
			t.taken = true
			v = m.doc.value(at + 1)
		}
	}
	return v
}

// Typed takes a key that is absent, null or of the kind.
func (m Members) Typed(key string, kind Kind) Value {
	v := m.Take(key)
	if v.Kind != Null && v.Kind != kind {
		return m.As(v, kind, "'"+key+"'")
	}
	return v
}

// Text takes a string.
func (m Members) Text(key string) string { return m.Typed(key, String).Text }

// Flag takes true or false.
func (m Members) Flag(key string) bool { return m.Typed(key, Bool).Text == "true" }

// List takes a list.
func (m Members) List(key string) Value { return m.Typed(key, List) }

// Int takes a whole number.
func (m Members) Int(key string) int {
	text := m.Typed(key, Number).Text
	if text == "" {
		return 0
	}
	n, err := strconv.Atoi(text)
	if err != nil {
		m.Fail("'%s' is not a whole number", key)
	}
	return n
}

// Texts takes a list of strings.
func (m Members) Texts(key string) []string {
	list := m.List(key)
	for item := range list.Items() {
		if item.Kind != String {
			m.As(item, String, "an item of '"+key+"'")
			return nil
		}
	}
	all := slices.Grow([]string(nil), list.Len())
	for item := range list.Items() {
		all = append(all, item.Text)
	}
	return all
}

// TextMap takes an object of strings.
func (m Members) TextMap(key string) map[string]string {
	given := m.Typed(key, Object)
	if given.Kind == Null {
		return nil
	}
	entries := map[string]string{}
	for name, item := range given.Entries() {
		if item.Kind != String {
			m.As(item, String, "a value of '"+key+"'")
			return nil
		}
		entries[name] = item.Text
	}
	return entries
}

// Close fails if a key was not taken.
func (m Members) Close() {
	for at := m.start; at < m.end; at = m.doc.after(at + 1) {
		if !m.doc.tokens[at].taken {
			m.Fail("the key '%s' is unknown", m.doc.textOf(at))
			return
		}
	}
}
