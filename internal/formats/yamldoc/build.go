package yamldoc

import (
	"fmt"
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
	return &root.Node, b.repeated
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
			return value, errorAt(n.Start, fmt.Sprintf("the alias '*%s' has no anchor above it, or is inside its own anchor", name),
				"Define the anchor first, or quote the text if it is no alias.")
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
		return value, errorAt(n.Start, fmt.Sprintf("the tag '%s' is not supported", tag), "Remove the tag, or quote the text if it starts with '!'.")
	}
	return value, err
}

// shortTag writes YAML's own tags as "!!name".
func shortTag(tag string) string {
	if name, isLong := strings.CutPrefix(tag, "!<tag:yaml.org,2002:"); isLong {
		return "!!" + strings.TrimSuffix(name, ">")
	}
	return tag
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
	index := make(map[string]int, len(n.Values))
	var merged []Node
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
		earlier, repeated := index[child.Key]
		switch {
		case isMerge && child.Kind == List:
			merged = append(merged, child.Children...)
		case isMerge:
			merged = append(merged, child.Node)
		case repeated:
			b.repeated = append(b.repeated, &Error{int(child.Line), int(child.Column),
				fmt.Sprintf("the key '%s' is repeated; it first stands on line %d", child.Key, result.Children[earlier].Line), "Keep one of the two."})
			result.Children[earlier] = child.Node
		default:
			index[child.Key] = len(result.Children)
			result.Children = append(result.Children, child.Node)
		}
	}
	if hasBraces {
		result.Span = opening.through(b.spans.of(n.End))
	}
	// The map's own keys win, then the earliest merged map.
	for _, source := range merged {
		if source.Kind != Map {
			return result, &Error{int(source.Line), int(source.Column), "'<<' merges " + source.Kind.String() + ", not a map", "Merge a map or a list of maps."}
		}
		for _, child := range source.Children {
			if _, taken := index[child.Key]; !taken {
				index[child.Key] = len(result.Children)
				result.Children = append(result.Children, child)
			}
		}
	}
	return result, nil
}

func (b *builder) entry(entry *ast.MappingValueNode) (child built, isMerge bool, err *Error) {
	key, err := b.value(entry.Key)
	if err != nil {
		return key, false, err
	}
	if key.Kind == List || key.Kind == Map {
		return key, false, errorAt(entry.Start, "a key is "+key.Kind.String(), "Use text as the key, and quote templates such as {{name}}.")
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
