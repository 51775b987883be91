package rows

import (
	"fmt"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/invaract/invaract-lint/contract"
)

// column is a node of a Parquet schema. It puts the values of its leaves together, in the form of JSON.
type column struct {
	name     string
	node     parquet.Node
	children []*column
	// start and end bound the indexes of its leaves.
	start, end int
	// definition and repetition are the levels of a value that has this node.
	definition, repetition int
	// scalar and decode are set on a leaf.
	scalar contract.Type
	decode leafDecoder
}

// leafList hands out the footer's leaves, in the order of the schema.
type leafList struct {
	elements []format.SchemaElement
	next     int
}

func newColumn(name string, node parquet.Node, parent *column, leaves *leafList) *column {
	c := &column{name: name, node: node, start: leaves.next, definition: parent.definition, repetition: parent.repetition}
	if parent.node != nil && !node.Required() {
		c.definition++
	}
	if parent.node != nil && node.Repeated() {
		c.repetition++
	}
	if node.Leaf() {
		c.scalar, c.decode = scalarOf(&leaves.elements[leaves.next])
		leaves.next++
	} else {
		for _, child := range node.Fields() {
			c.children = append(c.children, newColumn(child.Name(), child, c, leaves))
		}
	}
	c.end = leaves.next
	return c
}

func logicalOf(t parquet.Type) any {
	if logical := t.LogicalType(); logical != nil {
		return logical.Value
	}
	return nil
}

// entries returns the repeated child of a list or map, and which of the two it is.
func (c *column) entries() (repeated *column, kind string) {
	if len(c.children) != 1 || !c.children[0].node.Repeated() {
		return nil, ""
	}
	switch repeated = c.children[0]; logicalOf(c.node.Type()).(type) {
	case *format.ListType:
		return repeated, "array"
	case *format.MapType:
		if len(repeated.children) == 2 {
			return repeated, "map"
		}
	}
	return nil, ""
}

// wrapsElement is false in the two-level lists of older writers, where the repeated node is the element.
func (c *column) wrapsElement(list *column) bool {
	return len(c.children) == 1 && c.name != "array" && c.name != list.name+"_tuple"
}

// dataType is the type of one occurrence.
func (c *column) dataType() contract.Type {
	switch repeated, kind := c.entries(); {
	case c.decode != nil:
		return c.scalar
	case kind == "map":
		return contract.Type{Name: kind, Elements: []contract.Type{repeated.children[0].fullType(), repeated.children[1].fullType()}}
	case kind == "array" && repeated.wrapsElement(c):
		return contract.Type{Name: kind, Elements: []contract.Type{repeated.children[0].fullType()}}
	case kind == "array":
		return repeated.fullType()
	}
	t := contract.Type{Name: "struct"}
	for _, child := range c.children {
		t.Members = append(t.Members, contract.Member{Name: child.name, Type: child.fullType()})
	}
	return t
}

func (c *column) fullType() contract.Type {
	if c.node.Repeated() {
		return contract.Type{Name: "array", Elements: []contract.Type{c.dataType()}}
	}
	return c.dataType()
}

// take consumes the node's values: NULL, one occurrence, or a list of them if it is repeated.
func (c *column) take(leaves [][]parquet.Value) any {
	if leaves[c.start][0].DefinitionLevel() < c.definition {
		for i := c.start; i < c.end; i++ {
			leaves[i] = leaves[i][1:]
		}
		if c.node.Repeated() {
			return []any{}
		}
		return nil
	}
	first := c.one(leaves)
	if !c.node.Repeated() {
		return first
	}
	all := []any{first}
	for len(leaves[c.start]) > 0 && leaves[c.start][0].RepetitionLevel() == c.repetition {
		all = append(all, c.one(leaves))
	}
	return all
}

// one consumes one occurrence that is not NULL.
func (c *column) one(leaves [][]parquet.Value) any {
	if c.decode != nil {
		value := leaves[c.start][0]
		leaves[c.start] = leaves[c.start][1:]
		return c.decode(value)
	}
	object := map[string]any{}
	repeated, kind := c.entries()
	if repeated == nil {
		for _, child := range c.children {
			object[child.name] = child.take(leaves)
		}
		return object
	}
	list, _ := repeated.take(leaves).([]any)
	for i, each := range list {
		if entry, _ := each.(map[string]any); kind == "map" {
			object[fmt.Sprint(entry[repeated.children[0].name])] = entry[repeated.children[1].name]
		} else if repeated.wrapsElement(c) {
			list[i] = entry[repeated.children[0].name]
		}
	}
	if kind == "map" {
		return object
	}
	return list
}
