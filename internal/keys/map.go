package keys

import (
	"slices"

	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
)

// Map reads a YAML map by the declaration of its keys. Asking for a required key that is absent reports an error.
type Map struct {
	reader *yamldoc.Reader
	node   *yamldoc.Node
	keys   List
}

// Read returns a reader for a map that should have these keys.
func (l List) Read(r *yamldoc.Reader, n *yamldoc.Node) Map { return Map{reader: r, node: n, keys: l} }

// key panics for a name that is not declared. That is a mistake in the program, and no input can cause it.
func (m Map) key(name string) Key {
	for _, key := range m.keys {
		if key.Name == name {
			return key
		}
	}
	panic("the key '" + name + "' is read, but not declared")
}

// Get returns a key's value, or nil if it is absent or null.
func (m Map) Get(name string) *yamldoc.Node {
	if m.key(name).Required {
		return m.reader.Need(m.node, name)
	}
	return m.node.Get(name)
}

// Entry is like Get, but returns the null value of an optional key too.
func (m Map) Entry(name string) *yamldoc.Node {
	if m.key(name).Required {
		return m.reader.Need(m.node, name)
	}
	return m.node.Entry(name)
}

// Text returns a key's text, or "" if it is absent. A required one must not be blank.
func (m Map) Text(name string) string {
	if m.key(name).Required {
		return m.reader.NeedText(m.node, name)
	}
	return m.reader.Text(m.node.Get(name))
}

// Choice returns the value of a key whose type is a Choice of texts, or else the fallback.
func (m Map) Choice(name, fallback string) string {
	choices, _ := m.key(name).Type["enum"].([]string) // a key of another type accepts no choice
	return m.reader.Choice(m.Get(name), fallback, choices...)
}

// WarnUnknown reports a warning for each key that is neither declared nor one of the common ones.
func (m Map) WarnUnknown(common ...Key) {
	isUnknown := func(n yamldoc.Node) bool { return !m.keys.has(n.Key) && !List(common).has(n.Key) }
	if m.node == nil || !slices.ContainsFunc(m.node.Children, isUnknown) {
		return
	}
	all := slices.Concat(List(common), m.keys)
	suggested := all.namesWhere(func(key Key) bool { return !key.NotSuggested })
	m.reader.WarnUnknownKeys(m.node, suggested, all.Names()...)
}

// RefuseUnknown reports an error for each key that is not declared.
func (m Map) RefuseUnknown() { m.reader.RefuseUnknownKeys(m.node, m.keys.Names()...) }
