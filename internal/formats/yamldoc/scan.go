package yamldoc

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The scanner stays inside the document's limits, so that only parseGeneral has to report them.
const (
	scanDepth = maxDepth / 4
	// scanKeys also bounds the search for a repeated key, which is quadratic.
	scanKeys = 256
	// scanUnicodeLine bounds a line with characters outside ASCII, whose columns are counted anew for each node.
	scanUnicodeLine = 4096
)

// scanner reads the YAML that most contracts are written in, many times faster than goccy: block maps and lists,
// keys that are single words, | and > scalars, and other scalars and flow collections that end on their line.
// It has no errors. Each method returns false for whatever is not certainly in that subset,
// and the scanner is of no more use after that.
type scanner struct {
	// line is the current line, and rest is the text below it.
	line, rest string
	// at is the current byte of the line, and number is the line's number.
	at, number int
	// indent is that of the current line, or -1 at the end of the text.
	indent int
	ascii  bool
	*arena
	depth, nodes int
}

// scan returns the tree that parseGeneral would, or nil to leave the text to it.
func scan(text string, nodes *arena) *Node {
	printable, ascii := characters(text)
	if !printable || len(text) > largeText && roughNodeCount(text) > maxNodes {
		return nil
	}
	s := scanner{rest: text, ascii: ascii, arena: nodes}
	s.nextLine()
	if s.line == "---" {
		s.nextLine()
	}
	var root Node
	s.begin(&root)
	if s.indent != 0 || !s.blockMap(&root) || s.indent >= 0 {
		return nil
	}
	return &root
}

// characters finds tabs, controls and unusual spaces, each of which has rules of its own.
func characters(text string) (printable, ascii bool) {
	for i := range len(text) {
		if c := text[i]; (c < ' ' || c > '~') && c != '\n' {
			return !strings.ContainsFunc(text[i:], func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }), false
		}
	}
	return true, true
}

// nextLine moves to the next line that is neither blank nor a comment.
func (s *scanner) nextLine() {
	for s.rest != "" {
		s.line, s.rest, _ = strings.Cut(s.rest, "\n")
		s.number++
		s.at = 0
		if !s.atLineEnd() {
			s.indent = s.at
			return
		}
	}
	s.line = ""
	s.at = 0
	s.indent = -1
}

// peek returns the byte so far ahead, or 0 beyond the line.
func (s *scanner) peek(ahead int) byte {
	if s.at+ahead < len(s.line) {
		return s.line[s.at+ahead]
	}
	return 0
}

func (s *scanner) skipSpaces() {
	line, at := s.line, s.at
	for at < len(line) && line[at] == ' ' {
		at++
	}
	s.at = at
}

// atLineEnd skips spaces, and reports whether at most a comment is left.
func (s *scanner) atLineEnd() bool {
	s.skipSpaces()
	return s.at == len(s.line) || s.line[s.at] == '#' && (s.at == 0 || s.line[s.at-1] == ' ')
}

func (s *scanner) atDash() bool { return s.peek(0) == '-' && s.peek(1) == ' ' }

// here returns the current place.
func (s *scanner) here() Point {
	column := s.at
	if !s.ascii {
		column = utf8.RuneCountInString(s.line[:s.at])
	}
	return Point{int32(s.number), int32(column + 1)}
}

// begin makes n a null node at the current place.
func (s *scanner) begin(n *Node) {
	at := s.here()
	*n = Node{}
	n.Line, n.Column = at.Line, at.Column
}

// open starts a collection. Its children will be the pending nodes from first on.
func (s *scanner) open(n *Node, kind Kind) (first int, ok bool) {
	n.Kind = kind
	n.Span.Start = s.here()
	s.depth++
	return len(s.pending), s.depth <= scanDepth && (s.ascii || len(s.line) <= scanUnicodeLine)
}

// add appends a child to the open collection.
func (s *scanner) add(child *Node) bool {
	if len(s.pending) == cap(s.pending) {
		s.pending = slices.Grow(s.pending, len(s.pending)) // append alone would copy a long list five times over
	}
	s.pending = append(s.pending, *child)
	s.nodes++
	return s.nodes < maxNodes
}

// close gives a collection its children and its end.
func (s *scanner) close(n *Node, first int, end Point) {
	n.Children = s.arena.close(first)
	n.Span.End = end
	s.depth--
}

// keyLength returns the length of the key that stands here before its colon, or 0.
func (s *scanner) keyLength() int {
	length := 0
	for c := s.peek(0); inWord[c] || length > 0 && (c == '-' || c == '.' || c == '/'); c = s.peek(length) {
		length++
	}
	if after := s.peek(length + 1); s.peek(length) != ':' || after != ' ' && after != 0 {
		return 0
	}
	return length
}

// key reads a key that the map does not have yet, and its colon.
func (s *scanner) key(child *Node, first int) bool {
	length := s.keyLength()
	siblings := s.pending[first:]
	if length == 0 || len(siblings) == scanKeys {
		return false
	}
	child.Key = s.line[s.at : s.at+length]
	s.at += length + len(":")
	s.nodes++
	for i := range siblings {
		if siblings[i].Key == child.Key {
			return false
		}
	}
	return true
}

// blockMap declares child outside its loop, as the other collections do: inside, each one would go on the heap.
func (s *scanner) blockMap(n *Node) bool {
	first, ok := s.open(n, Map)
	if !ok {
		return false
	}
	var child Node
	column := s.at
	for {
		s.begin(&child)
		if !s.key(&child, first) || !s.blockValue(&child, column) || !s.add(&child) {
			return false
		}
		// A line that is indented further, such as the rest of a scalar, ends every open collection.
		// scan then finds text left over, and gives up.
		if s.indent != column {
			break
		}
	}
	s.close(n, first, child.Span.End)
	return true
}

// blockValue reads what follows the key in a column.
func (s *scanner) blockValue(n *Node, column int) bool {
	afterColon := s.here()
	if !s.atLineEnd() {
		if c := s.peek(0); c == '|' || c == '>' {
			return s.blockScalar(n, column)
		}
		return s.lastOnLine(n)
	}
	s.nextLine()
	switch {
	case s.indent >= column && s.atDash():
		return s.blockList(n)
	case s.indent > column:
		return s.blockMap(n)
	}
	n.Span = Span{afterColon, afterColon}
	return true
}

func (s *scanner) blockList(n *Node) bool {
	first, ok := s.open(n, List)
	if !ok {
		return false
	}
	var child Node
	column := s.at
	for s.indent == column && s.atDash() {
		s.at++
		s.skipSpaces()
		s.begin(&child)
		if !s.blockItem(&child) || !s.add(&child) {
			return false
		}
	}
	s.close(n, first, child.Span.End)
	return true
}

func (s *scanner) blockItem(n *Node) bool {
	if s.keyLength() > 0 {
		return s.blockMap(n)
	}
	return s.lastOnLine(n)
}

// lastOnLine reads a value that only a comment may follow, and moves to the next line.
func (s *scanner) lastOnLine(n *Node) bool {
	ok := s.inline(n, false) && s.atLineEnd()
	s.nextLine()
	return ok
}

// inline reads a value that ends on its line.
func (s *scanner) inline(n *Node, inFlow bool) bool {
	switch s.peek(0) {
	case '[':
		return s.flow(n, List, ']')
	case '{':
		return s.flow(n, Map, '}')
	case '"', '\'':
		return s.quoted(n)
	}
	return s.plain(n, inFlow)
}

func (s *scanner) flow(n *Node, kind Kind, closer byte) bool {
	first, ok := s.open(n, kind)
	if !ok {
		return false
	}
	var child Node
	s.at++
	s.skipSpaces()
	for s.peek(0) != closer {
		if len(s.pending) > first {
			if s.peek(0) != ',' {
				return false
			}
			s.at++
			s.skipSpaces()
		}
		s.begin(&child)
		if kind == Map && !s.key(&child, first) {
			return false
		}
		s.skipSpaces()
		if !s.inline(&child, true) || !s.add(&child) {
			return false
		}
		s.skipSpaces()
	}
	s.at++
	s.close(n, first, s.here())
	return true
}
