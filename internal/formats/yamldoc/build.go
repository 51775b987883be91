package yamldoc

import (
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"
)

// builder turns goccy's syntax tree into Nodes. An alias shares its anchor's children, so repeats cost no memory.
type builder struct {
	spans    tokenSpans
	source   masked
	anchors  map[string]built
	repeated []*Error
}

// built is a node with its measures after aliases.
type built struct {
	Node
	size, depth int
}

func build(body ast.Node, spans tokenSpans, source masked) (*Node, []*Error) {
	b := builder{spans: spans, source: source, anchors: map[string]built{}}
	root, err := b.value(body)
	if err != nil {
		return nil, []*Error{err}
	}
	return &root.Node, inTextOrder(b.repeated)
}

// leaf returns a node without children that stands at a token.
func (b *builder) leaf(kind Kind, at *token.Token) built {
	node := Node{Kind: kind, Line: int32(at.Position.Line), Column: int32(max(at.Position.Column, 1)), Span: b.spans.of(at)}
	return built{Node: node, size: 1}
}

func (b *builder) value(n ast.Node) (built, *Error) {
	switch n := n.(type) {
	case *ast.MappingNode:
		return b.mapping(n)
	case *ast.MappingValueNode:
		return b.mapping(&ast.MappingNode{Start: n.Start, Values: []*ast.MappingValueNode{n}})
	case *ast.MappingKeyNode:
		return b.value(n.Value)
	case *ast.SequenceNode:
		return b.sequence(n)
	case *ast.AnchorNode:
		name := n.Name.GetToken().Value
		delete(b.anchors, name) // an alias inside would be a cycle
		value, err := b.value(n.Value)
		b.anchors[name] = value
		return value, err
	case *ast.AliasNode:
		name := n.Value.GetToken().Value
		value, ok := b.anchors[name]
		if !ok {
			return value, noAnchor(placeOf(n.Start), name)
		}
		here := b.leaf(value.Kind, n.Start)
		value.Line, value.Column = here.Line, here.Column
		value.Span = here.Span.through(b.spans.of(n.Value.GetToken()))
		return value, nil
	case *ast.TagNode:
		return b.tagged(n)
	case *ast.NullNode:
		null := b.leaf(Null, n.GetToken())
		if at := (Point{null.Line, null.Column}); b.source.leftOut[at] {
			null.Span = Span{at, at}
		}
		return null, nil
	}
	return b.scalar(n.GetToken())
}

func (b *builder) scalar(word *token.Token) (built, *Error) {
	value := b.leaf(Scalar, word)
	scalar, found := b.source.scalarAt(value.Span.Start)
	// goccy joins two words that nothing stands between.
	if !found || strings.ContainsAny(word.Value, " \n:") {
		return value, errorAt(word, "the text here is followed by more, with no ',' or ': ' between", checkSyntax)
	}
	value.Span = scalar.Span
	if scalar.isPlain && isNull(scalar.text) {
		value.Kind = Null
		return value, nil
	}
	value.Text = scalar.text
	value.Plain = scalar.isPlain
	return value, nil
}

func (b *builder) tagged(n *ast.TagNode) (built, *Error) {
	value, err := b.value(n.Value)
	tag := n.Start.Origin // as mendTokens left it
	switch shortTag(tag) {
	case "!!str":
		if value.Kind == Null {
			value.Kind = Scalar
			value.Text = b.nullAsWritten(value)
		}
		value.Plain = false
	case "!", "!!int", "!!float", "!!bool", "!!timestamp", "!!null", "!!merge":
		// With these, even with a bare "!", quoted text is a number, a boolean or a null again.
		if value.Kind == Scalar && isNull(value.Text) {
			value.Kind = Null
			value.Text = ""
		}
		value.Plain = value.Kind == Scalar
	case "!!map", "!!seq":
	default:
		return value, unknownTag(placeOf(n.Start), tag)
	}
	return value, err
}

func (b *builder) nullAsWritten(null built) string {
	scalar, _ := b.source.scalarAt(null.Span.Start) // one that is left out has no text
	return scalar.text
}

func (parent *built) count(child built) *Error {
	parent.size += child.size
	parent.depth = max(parent.depth, child.depth+1)
	switch {
	case parent.size > maxNodes:
		return tooManyNodes(int(child.Line), int(child.Column))
	case parent.depth > maxDepth:
		return tooDeep(int(child.Line), int(child.Column))
	}
	return nil
}

func (b *builder) sequence(n *ast.SequenceNode) (built, *Error) {
	list := b.leaf(List, n.Start)
	opening := list.Span
	for i, item := range n.Values {
		child, err := b.value(item)
		if err == nil {
			err = list.count(child)
		}
		if err != nil {
			return list, err
		}
		if child.Span == (Span{}) && child.Kind == Null && i < len(n.Entries) {
			child.Span = b.spans.of(n.Entries[i].Start).after()
		}
		list.Span = opening.through(child.Span)
		list.Children = append(list.Children, child.Node)
	}
	if n.IsFlowStyle {
		list.Span = opening.through(b.spans.of(n.End))
	}
	return list, nil
}

func (b *builder) mapping(n *ast.MappingNode) (built, *Error) {
	result := b.leaf(Map, n.Start)
	var merges []int
	opening := result.Span
	hasBraces := n.End != nil
	if !hasBraces && len(n.Values) > 0 {
		opening = b.spans.of(n.Values[0].Key.GetToken())
	}
	for i, entry := range n.Values {
		child, isMerge, err := b.entry(entry)
		if err == nil {
			err = result.count(child)
		}
		if err != nil {
			return result, err
		}
		if i == 0 && !n.IsFlowStyle {
			result.Line, result.Column = child.Line, child.Column
		}
		result.Span = opening.through(child.Span)
		result.Children = append(result.Children, child.Node)
		if isMerge {
			merges = append(merges, i)
		}
	}
	if hasBraces {
		result.Span = opening.through(b.spans.of(n.End))
	}
	children, repeated, err := resolveKeys(result.Children, merges)
	result.Children = children
	b.repeated = append(b.repeated, repeated...)
	return result, err
}

func (b *builder) entry(entry *ast.MappingValueNode) (child built, isMerge bool, err *Error) {
	key, err := b.value(entry.Key)
	if err != nil {
		return key, false, err
	}
	if key.Kind == List || key.Kind == Map {
		return key, false, keyIsNoText(placeOf(entry.Start), key.Kind)
	}
	if key.Kind == Null {
		key.Text = b.nullAsWritten(key)
	}
	child, err = b.value(entry.Value)
	child.Key = key.Text
	child.Line = key.Line
	child.Column = key.Column
	if child.Span == (Span{}) && child.Kind == Null {
		child.Span = b.spans.of(entry.Start).after()
	}
	child.size++
	return child, key.Plain && key.Text == "<<", err
}
