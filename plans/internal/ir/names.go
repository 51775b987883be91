package ir

import (
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
)

// shortList is the length up to which a search costs less than an index.
const shortList = 32

// Names finds items by name as Spark does: in any letter case, but the exact one first.
// It indexes each long list once, so the lists must not change. It is not safe for concurrent use.
type Names[T any] struct {
	nameOf  func(*T) string
	indexes map[listID[T]]map[string][]*T
}

type listID[T any] struct {
	first  **T
	length int
}

// FieldNames returns a finder of declared fields.
func FieldNames() *Names[contract.Field] {
	return &Names[contract.Field]{nameOf: func(f *contract.Field) string { return f.Name }}
}

// ColumnNames returns a finder of columns.
func ColumnNames() *Names[Column] {
	return &Names[Column]{nameOf: func(c *Column) string { return c.Name }}
}

// Find returns nil if no item has the name.
func (n *Names[T]) Find(items []*T, name string) (found *T) {
	if len(items) > shortList {
		items = n.index(items)[strings.ToLower(name)]
	}
	for _, item := range items {
		if own := n.nameOf(item); own == name {
			return item
		} else if found == nil && strings.EqualFold(own, name) {
			found = item
		}
	}
	return found
}

func (n *Names[T]) index(items []*T) map[string][]*T {
	id := listID[T]{&items[0], len(items)}
	if n.indexes == nil {
		n.indexes = map[listID[T]]map[string][]*T{}
	}
	if n.indexes[id] == nil {
		index := make(map[string][]*T, len(items))
		for i, item := range items {
			addByName(index, strings.ToLower(n.nameOf(item)), items[i:i+1])
		}
		n.indexes[id] = index
	}
	return n.indexes[id]
}

// addByName adds the one item of a slice to an index. The first of each name takes no memory of its own.
func addByName[T any](index map[string][]T, name string, item []T) {
	if earlier := index[name]; earlier != nil {
		index[name] = append(earlier, item...)
	} else {
		index[name] = slices.Clip(item)
	}
}

// MemberIndex finds a member in any letter case. It returns -1 if there is none.
func MemberIndex(members []contract.Member, name string) int {
	return slices.IndexFunc(members, func(m contract.Member) bool { return strings.EqualFold(m.Name, name) })
}
