package yamldoc

import (
	"regexp"
	"slices"
)

// scanner reads the YAML that people and dumpers write, many times faster than goccy.
// Where YAML 1.1 and 1.2 differ it follows SnakeYAML, as Invaract does.
// A method that returns false has set stop, and the scanner is of no more use after that.
type scanner struct {
	source
	*arena
	// indent is that of the current line, or -1 at the end of the document.
	indent int
	// margin is the column of the key or dash that the current scalar or brackets belong to, or -1 at the root.
	margin int
	// outdented is the last line inside brackets that was not indented beyond the margin.
	outdented int
	// nodes and deepest count what aliases repeat.
	nodes, depth, deepest int
	anchors               map[string]*built
	repeated              []*Error
	stop                  *stop
}

// scan returns a tree and its repeated keys, or else why it stopped.
func scan(text string, nodes *arena) (*Node, []*Error, *stop) {
	s := scanner{source: newSource(text), arena: nodes}
	var root Node
	if !s.document(&root) || s.stop != nil {
		return nil, nil, s.stop
	}
	settle(&root, root.Span.Start)
	return &root, inTextOrder(s.repeated), nil
}

func (s *scanner) document(root *Node) bool {
	s.nextLine()
	if !s.directives() {
		return false
	}
	onMarkerLine := s.skipDocumentMarkers()
	if s.line == "" {
		return s.refuse(emptyFile())
	}
	if !s.blockNode(root, slot{column: -1, compact: !onMarkerLine}) {
		return false
	}
	if s.indent >= 0 {
		return s.mistake(s.here(), strayLine)
	}
	s.skipDocumentMarkers()
	return s.line == "" || s.refuse(secondDocument(s.here()))
}

// directive matches a line such as %YAML 1.1, and not one such as %rules: [], in which the % is a slip.
var directive = regexp.MustCompile(`^%[\w-]+([ \t]|$)`)

// directives passes the lines that start with %. None of them changes what a contract means.
func (s *scanner) directives() bool {
	if s.peek(0) != '%' {
		return true
	}
	first := s.here()
	for s.indent == 0 && s.peek(0) == '%' {
		if !directive.MatchString(s.line) {
			return s.refuse(badDirective.at(s.here()))
		}
		s.nextLine()
	}
	return s.atDocumentMarker() || s.refuse(strayDirective.at(first))
}

// skipDocumentMarkers passes each --- and ..., and reports whether it ended on the line of one.
func (s *scanner) skipDocumentMarkers() bool {
	for s.atDocumentMarker() {
		s.at += len("---")
		if !s.atLineEnd() {
			return true
		}
		s.nextLine()
	}
	return false
}

// nextLine moves to the next line that is neither blank nor a comment. At the end of the text, the line is empty.
func (s *scanner) nextLine() {
	for s.advance() {
		s.skipSpaces()
		s.indent = s.at
		switch {
		case s.atLineEnd():
			continue
		case s.at > s.indent:
			s.mistake(s.here(), tabIndent)
			s.indent = -1
		case s.indent == 0 && s.atDocumentMarker():
			s.indent = -1
		}
		return
	}
	s.line = ""
	s.at, s.counted = 0, 0
	s.indent = -1
}

// collection is a list or a map whose end has not come yet.
type collection struct {
	// first indexes its first child among the pending nodes.
	first int
	// merges indexes the children whose key is <<.
	merges []int
	// mayRepeat is set unless the keys are known to differ.
	mayRepeat bool
}

// open makes n a collection that starts here.
func (s *scanner) open(n *Node, kind Kind) (collection, bool) {
	*n = Node{Kind: kind}
	n.Span.Start = s.here()
	s.depth++
	return collection{first: len(s.pending)}, s.reach(s.depth, n.Span.Start)
}

// reach notes a depth of nesting, and holds it to the limit.
func (s *scanner) reach(depth int, at Point) bool {
	s.deepest = max(s.deepest, depth)
	return depth <= maxDepth || s.refuse(tooDeep(int(at.Line), int(at.Column)))
}

// add appends a child, which stands at a place, to the innermost collection. In a list, the key is empty.
func (s *scanner) add(key string, child *Node, at Point) bool {
	if len(s.pending) == cap(s.pending) {
		s.pending = slices.Grow(s.pending, len(s.pending)) // append alone would copy a long list five times over
	}
	s.pending = append(s.pending, *child)
	// The copy comes first: the processor stalls on copying what it has only just changed.
	added := &s.pending[len(s.pending)-1]
	added.Key = key
	settle(added, at)
	s.nodes++
	return s.nodes < maxNodes || s.refuse(tooManyNodes(int(at.Line), int(at.Column)))
}

// settle gives a value its place, and finds whether it is null. Until then a null is text, for a tag or a key to use.
func settle(n *Node, at Point) {
	n.Line, n.Column = at.Line, at.Column
	if n.Plain && isNull(n.Text) {
		n.Kind, n.Plain, n.Text = Null, false, ""
	}
}

// leftOut returns the value that is not written at a place.
func leftOut(at Point) Node { return Node{Kind: Scalar, Plain: true, Span: Span{at, at}} }

// close gives a collection its children and its end.
func (s *scanner) close(n *Node, c *collection, end Point) bool {
	if c.mayRepeat || c.merges != nil {
		children, repeated, problem := resolveKeys(s.pending[c.first:], c.merges)
		if problem != nil {
			return s.refuse(problem)
		}
		s.pending = append(s.pending[:c.first], children...)
		s.repeated = append(s.repeated, repeated...)
	}
	n.Children = s.arena.close(c.first)
	n.Span.End = end
	s.depth--
	return true
}
