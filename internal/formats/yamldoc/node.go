// Package yamldoc reads one YAML document into a tree with positions. It is the
// only importer of goccy/go-yaml, and hides the places where that library
// misreads, crashes or takes quadratic time.
package yamldoc

import "fmt"

// Kind is the shape of a node.
type Kind uint8

// The kinds of node.
const (
	Null Kind = iota
	Scalar
	List
	Map
)

func (k Kind) String() string { return [...]string{"nothing", "text", "a list", "a map"}[k] }

// Node is a value, with aliases and merge keys already applied.
type Node struct {
	Kind Kind
	// Plain is set for an unquoted scalar, which YAML may take for a number, boolean or date.
	Plain bool
	// Line and Column place the node's key if it has one, else its first character.
	Line, Column int32
	// Span is the value as it is written, with its quotes or brackets, and without its key, anchor or tag.
	// For an alias it is the alias itself, and for a value that is left out it is empty.
	Span Span
	// Key is set on the children of a map.
	Key      string
	Text     string
	Children []Node
}

// Entry returns the child with this key, even if its value is null. It is safe on a nil node.
func (n *Node) Entry(key string) *Node {
	if n == nil || n.Kind != Map {
		return nil
	}
	for i := range n.Children {
		if n.Children[i].Key == key {
			return &n.Children[i]
		}
	}
	return nil
}

// Get returns the child with this key, or nil if it is absent or null.
func (n *Node) Get(key string) *Node {
	if child := n.Entry(key); child != nil && child.Kind != Null {
		return child
	}
	return nil
}

// All iterates over the node's children. It is safe on a nil node.
func (n *Node) All(yield func(*Node) bool) {
	if n == nil {
		return
	}
	for i := range n.Children {
		if !yield(&n.Children[i]) {
			return
		}
	}
}

// String returns a scalar as typed, and "" for any other node or nil.
func (n *Node) String() string {
	if n == nil || n.Kind != Scalar {
		return ""
	}
	return n.Text
}

// Error says why a document cannot be read, where, and how to mend it.
type Error struct {
	Line, Column int
	Reason, Fix  string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Reason) }

// Parse reads a document. Repeated keys come back as problems beside the tree,
// which keeps the last of each; after any other problem the tree is nil.
func Parse(data []byte) (*Node, []*Error) {
	_, root, problems := parse(data, new(arena))
	return root, problems
}

func parse(data []byte, nodes *arena) (text string, root *Node, problems []*Error) {
	text, err := decode(data)
	if err != nil {
		return "", nil, []*Error{err}
	}
	root, problems = parseText(text, nodes)
	return text, root, problems
}

// parseText reads a document that is already decoded.
func parseText(text string, nodes *arena) (*Node, []*Error) {
	if len(text) > largeText && roughNodeCount(text) > maxNodes {
		return nil, []*Error{roughlyTooManyNodes()}
	}
	root, repeated, stopped := scan(text, nodes)
	if stopped != nil {
		return nil, stopped.problems(text)
	}
	return root, repeated
}
