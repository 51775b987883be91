package yamldoc

import (
	"fmt"

	"go.yaml.in/yaml/v4"
)

// builder turns the library's tree into Nodes, in the order of the text.
// An alias shares its anchor's children, so repeats cost no memory.
type builder struct {
	*cursor
	source   masked
	anchors  map[*yaml.Node]built
	repeated []*Error
}

// built is a node with its measures after aliases.
type built struct {
	Node
	size, depth int
}

func build(body *yaml.Node, source masked) (*Node, []*Error) {
	b := builder{cursor: newCursor(source.text), source: source, anchors: map[*yaml.Node]built{}}
	root, err := b.value(body)
	if err != nil {
		return nil, []*Error{err}
	}
	return &root.Node, b.repeated
}

// value reads a node, and leaves the cursor at its end.
func (b *builder) value(n *yaml.Node) (value built, err *Error) {
	if !isLeftOut(n) || n.Anchor != "" || n.Style&yaml.TaggedStyle != 0 {
		b.seek(n.Line, n.Column)
		if err := checkTag(n, b.at); err != nil {
			return value, err
		}
		b.skipProperties()
	}
	if !isLeftOut(n) {
		b.skipLayout()
	}
	start := b.at
	switch n.Kind {
	case yaml.MappingNode:
		value, err = b.mapping(n)
	case yaml.SequenceNode:
		value, err = b.sequence(n)
	case yaml.AliasNode:
		value, err = b.alias(n)
	default:
		value = b.scalar(n)
	}
	value.Line, value.Column = start.Line, start.Column
	value.Span = Span{start, b.at}
	if n.Anchor != "" {
		b.anchors[n] = value
	}
	return value, err
}

// writtenTag returns "" if the text gives a node no tag.
func writtenTag(n *yaml.Node) string {
	if n.Style&yaml.TaggedStyle == 0 && n.Tag != "!" {
		return ""
	}
	return n.Tag
}

func checkTag(n *yaml.Node, at Point) *Error {
	switch writtenTag(n) {
	case "", "!", "!!str", "!!int", "!!float", "!!bool", "!!timestamp", "!!null", "!!merge", "!!map", "!!seq":
		return nil
	}
	return errorAt(at, fmt.Sprintf("the tag '%s' is not supported", n.Tag), "Remove the tag, or quote the text if it starts with '!'.")
}

func (b *builder) alias(n *yaml.Node) (built, *Error) {
	value, isComplete := b.anchors[n.Alias]
	if !isComplete {
		return value, noAnchor(b.at, n.Value)
	}
	b.skipWords("*" + n.Value)
	return value, nil
}

func (b *builder) scalar(n *yaml.Node) built {
	isPlain := false
	switch {
	case n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		b.skipQuoted()
	case n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		b.skipBlockScalar(n.Value)
	default:
		b.skipWords(n.Value)
		isPlain = true
	}
	// With any other tag, even a bare "!", quoted text is a number, a boolean or a null again.
	if tag := writtenTag(n); tag != "" {
		isPlain = tag != "!!str"
	}
	if isPlain && isNull(n.Value) {
		return built{size: 1}
	}
	text := b.source.restore(n.Value, n.Style&yaml.DoubleQuotedStyle != 0)
	return built{Node: Node{Kind: Scalar, Text: text, Plain: isPlain}, size: 1}
}

func (parent *built) count(child built) *Error {
	parent.size += child.size
	parent.depth = max(parent.depth, child.depth+1)
	switch {
	case parent.size > maxNodes:
		return tooManyNodes(child.place())
	case parent.depth > maxDepth:
		return tooDeep(child.place())
	}
	return nil
}

func (n *Node) place() Point { return Point{n.Line, n.Column} }

func (b *builder) sequence(n *yaml.Node) (built, *Error) {
	list := built{Node: Node{Kind: List}, size: 1}
	hasBrackets := n.Style&yaml.FlowStyle != 0
	b.skipMark('[')
	for _, item := range n.Content {
		if !hasBrackets {
			b.skipMark('-')
		}
		child, err := b.value(item)
		if err == nil {
			err = list.count(child)
		}
		if err != nil {
			return list, err
		}
		list.Children = append(list.Children, child.Node)
	}
	if hasBrackets {
		b.skipMark(',')
		b.skipMark(']')
	}
	return list, nil
}

func (b *builder) mapping(n *yaml.Node) (built, *Error) {
	result := built{Node: Node{Kind: Map}, size: 1}
	hasBraces := b.peek() == '{' // the pair in [a: b] has none
	b.skipMark('{')
	index := make(map[string]int, min(len(n.Content)/2, maxKeys))
	var merged []Node
	for i := range len(n.Content) / 2 {
		child, isMerge, err := b.entry(n.Content[2*i], n.Content[2*i+1])
		if err == nil {
			err = result.count(child)
		}
		if err != nil {
			return result, err
		}
		earlier, isRepeated := index[child.Key]
		switch {
		case i == maxKeys:
			return result, tooManyKeys(child.place())
		case isMerge && child.Kind == List:
			merged = append(merged, child.Children...)
		case isMerge:
			merged = append(merged, child.Node)
		case isRepeated:
			reason := fmt.Sprintf("the key '%s' is repeated; it first stands on line %d", child.Key, result.Children[earlier].Line)
			b.repeated = append(b.repeated, errorAt(child.place(), reason, "Keep one of the two."))
			result.Children[earlier] = child.Node
		default:
			index[child.Key] = len(result.Children)
			result.Children = append(result.Children, child.Node)
		}
	}
	if hasBraces {
		b.skipMark(',')
		b.skipMark('}')
	}
	err := merge(&result.Node, index, merged)
	return result, err
}

// merge adds the keys that a map lacks. Its own keys win, then the earliest source. index holds those that it has.
func merge(into *Node, index map[string]int, sources []Node) *Error {
	for _, source := range sources {
		if source.Kind != Map {
			return errorAt(source.place(), "'<<' merges "+source.Kind.String()+", not a map", "Merge a map or a list of maps.")
		}
		for _, child := range source.Children {
			if _, taken := index[child.Key]; !taken {
				index[child.Key] = len(into.Children)
				into.Children = append(into.Children, child)
			}
		}
	}
	return nil
}

func (b *builder) entry(keyNode, valueNode *yaml.Node) (child built, isMerge bool, err *Error) {
	if isLeftOut(keyNode) {
		b.skipMark(',')
		b.skipMark('?')
	}
	key, err := b.value(keyNode)
	if err != nil {
		return key, false, err
	}
	if key.Kind == List || key.Kind == Map {
		return key, false, errorAt(key.place(), "a key is "+key.Kind.String(), "Use text as the key, and quote templates such as {{name}}.")
	}
	if key.Kind == Null {
		key.Text = keyNode.Value
	}
	b.skipMark(':')
	child, err = b.value(valueNode)
	child.Key = key.Text
	child.Line = key.Line
	child.Column = key.Column
	child.size++
	return child, key.Plain && key.Text == "<<", err
}
