// Package keys declares the keys of a YAML map: the name, type and help of each, and whether it is required.
// A file's reader and its JSON Schema are both built from that declaration, so they cannot drift apart.
package keys

import "slices"

// Key is one key of a map.
type Key struct {
	Name     string
	Type     Type
	Required bool
	// Help is what an editor shows when the pointer rests on the key.
	Help string
	// NotSuggested is set for a key that is accepted, but never offered as the fix for an unknown one.
	NotSuggested bool
}

// List is the keys of one kind of map, in the order in which a message offers them.
type List []Key

// Names returns the name of each key.
func (l List) Names() []string {
	return l.namesWhere(func(Key) bool { return true })
}

// Required returns the names of the required keys.
func (l List) Required() []string {
	return l.namesWhere(func(key Key) bool { return key.Required })
}

func (l List) has(name string) bool {
	return slices.ContainsFunc(l, func(key Key) bool { return key.Name == name })
}

func (l List) namesWhere(keep func(Key) bool) []string {
	names := make([]string, 0, len(l))
	for _, key := range l {
		if keep(key) {
			names = append(names, key.Name)
		}
	}
	return names
}

// Object is the type of a map that has these keys and no others.
func (l List) Object() Type {
	properties := Type{}
	for _, key := range l {
		properties[key.Name] = key.Type.Help(key.Help)
	}
	return Object(properties, l.Required()...)
}
