package yamldoc

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The scanner stays inside the document's limits, so that only parseGeneral has to word them.
const (
	scanDepth = maxDepth / 4
	// scanKeys also bounds the search for a repeated key, which is quadratic.
	scanKeys = 256
)

// scanner reads the YAML that most contracts are written in, many times faster than goccy: block maps
// and lists, keys that are single words, | and > scalars, and other scalars and flow collections that end on their line.
// It has no errors. Each method returns false for whatever is not certainly in that subset.
type scanner struct {
	// line is the current line, at is the place in it, and rest is the text below it.
	line, rest string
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
	if s.nextLine(); s.line == "---" {
		s.nextLine()
	}
	root := s.here()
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
		s.number, s.at = s.number+1, 0
		if !s.atLineEnd() {
			s.indent = s.at
			return
		}
	}
	s.line, s.at, s.indent = "", 0, -1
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

// here returns a null node at the current place.
func (s *scanner) here() Node {
	column := s.at
	if !s.ascii {
		column = utf8.RuneCountInString(s.line[:s.at])
	}
	return Node{Line: int32(s.number), Column: int32(column + 1)}
}

// open starts a collection. Its children are those pending from first on.
func (s *scanner) open() (first int, ok bool) {
	const longestUnicodeLine = 4096 // here counts its characters anew for each node
	s.depth++
	return len(s.pending), s.depth <= scanDepth && (s.ascii || len(s.line) <= longestUnicodeLine)
}

func (s *scanner) add(child *Node) bool {
	if len(s.pending) == cap(s.pending) {
		s.pending = slices.Grow(s.pending, len(s.pending)) // append alone would copy a long list five times over
	}
	s.pending, s.nodes = append(s.pending, *child), s.nodes+1
	return s.nodes < maxNodes
}

func (s *scanner) close(n *Node, kind Kind, first int) {
	n.Kind, n.Children, s.depth = kind, s.arena.close(first), s.depth-1
}

// inWord marks the bytes that never mean anything to YAML.
var inWord = func() (table [256]bool) {
	for c := range table {
		table[c] = 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c >= utf8.RuneSelf
	}
	return table
}()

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

// key reads a key that the map does not have yet.
func (s *scanner) key(child *Node, first int) bool {
	length, siblings := s.keyLength(), s.pending[first:]
	if length == 0 || len(siblings) == scanKeys {
		return false
	}
	child.Key = s.line[s.at : s.at+length]
	s.at, s.nodes = s.at+length+1, s.nodes+1
	for i := range siblings {
		if siblings[i].Key == child.Key {
			return false
		}
	}
	return true
}

// blockMap declares child outside its loop, as the other collections do: inside, each one would go on the heap.
func (s *scanner) blockMap(n *Node) bool {
	var child Node
	first, ok := s.open()
	// A line that is indented further than its map, such as the rest of a scalar, ends every open collection early.
	for column := s.at; ok; {
		child = s.here()
		if ok = s.key(&child, first) && s.blockValue(&child, column) && s.add(&child); s.indent != column {
			break
		}
	}
	s.close(n, Map, first)
	return ok
}

// blockValue reads what follows the key in a column.
func (s *scanner) blockValue(n *Node, column int) bool {
	if !s.atLineEnd() {
		if c := s.peek(0); c == '|' || c == '>' {
			return s.blockScalar(n, column)
		}
		return s.lastOnLine(n)
	}
	switch s.nextLine(); {
	case s.indent >= column && s.atDash():
		return s.blockList(n)
	case s.indent > column:
		return s.blockMap(n)
	}
	return true
}

// blockScalar reads the lines below a key. None may end in a space, and folded ones must be level.
func (s *scanner) blockScalar(n *Node, column int) bool {
	folded, end := s.peek(0) == '>', "\n"
	if s.at++; s.peek(0) == '-' {
		s.at, end = s.at+1, ""
	}
	margin := s.rest[:len(s.rest)-len(strings.TrimLeft(s.rest, " "))]
	if !s.atLineEnd() || len(margin) <= column {
		return false
	}
	var text strings.Builder
	for breaks := 0; s.rest != ""; breaks++ {
		line, rest, ended := strings.Cut(s.rest, "\n")
		content, inside := strings.CutPrefix(line, margin)
		if strings.HasSuffix(line, " ") && (inside || strings.Trim(line, " ") == "") || inside && (!ended || folded && content[0] == ' ') {
			return false
		}
		if !inside && line != "" {
			break
		}
		if s.rest, s.number = rest, s.number+1; inside {
			text.WriteString(separator(breaks, folded))
			text.WriteString(content)
			breaks = 0
		}
	}
	n.Kind, n.Text = Scalar, text.String()+end
	s.nextLine()
	return true
}

// separator returns what so many line breaks stand for.
func separator(breaks int, folded bool) string {
	if !folded || breaks == 0 {
		return strings.Repeat("\n", breaks)
	}
	return cmp.Or(strings.Repeat("\n", breaks-1), " ")
}

func (s *scanner) blockList(n *Node) bool {
	var child Node
	first, ok := s.open()
	for column := s.at; ok && s.indent == column && s.atDash(); {
		s.at++
		s.skipSpaces()
		child = s.here()
		if s.keyLength() > 0 {
			ok = s.blockMap(&child)
		} else {
			ok = s.lastOnLine(&child)
		}
		ok = ok && s.add(&child)
	}
	s.close(n, List, first)
	return ok
}

// lastOnLine reads a value that only a comment may follow, and moves to the next line.
func (s *scanner) lastOnLine(n *Node) bool {
	ok := s.inline(n, false) && s.atLineEnd()
	s.nextLine()
	return ok
}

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
	var child Node
	first, ok := s.open()
	s.at++
	for s.skipSpaces(); ok && s.peek(0) != closer; s.skipSpaces() {
		if len(s.pending) > first {
			if s.peek(0) != ',' {
				return false
			}
			s.at++
			s.skipSpaces()
		}
		child = s.here()
		if kind == Map && !s.key(&child, first) {
			return false
		}
		s.skipSpaces()
		ok = s.inline(&child, true) && s.add(&child)
	}
	s.at++
	s.close(n, kind, first)
	return ok
}

// quoted knows three escapes: \\ and \" between double quotes, and a doubled quote between single ones.
func (s *scanner) quoted(n *Node) bool {
	quote, escape, unescape := byte('"'), byte('\\'), doubleEscapes
	if s.peek(0) == '\'' {
		quote, escape, unescape = '\'', '\'', singleEscapes
	}
	start, escaped := s.at+1, false
	for s.at = start; s.at < len(s.line); s.at++ {
		switch c, next := s.peek(0), s.peek(1); {
		case c == escape && (next == quote || next == escape):
			s.at, escaped = s.at+1, true
		case c == quote:
			if n.Kind, n.Text = Scalar, s.line[start:s.at]; escaped {
				n.Text = unescape.Replace(n.Text)
			}
			s.at++
			return true
		case c == escape:
			return false
		}
	}
	return false
}

var (
	doubleEscapes = strings.NewReplacer(`\\`, `\`, `\"`, `"`)
	singleEscapes = strings.NewReplacer(`''`, `'`)
)

func (s *scanner) plain(n *Node, inFlow bool) bool {
	start := s.at
	if c := s.peek(0); !inWord[c] && !oneOf(c, "/.$^(+~") && (c != '-' || !inWord[s.peek(1)]) {
		return false
	}
	for ; s.at < len(s.line); s.at++ {
		c := s.line[s.at]
		if inWord[c] {
			continue
		}
		if c == '#' && s.line[s.at-1] == ' ' || inFlow && (c == ',' || c == ']' || c == '}') {
			break
		}
		// A colon is certainly text only inside a word, as in s3://lake or pii:email.
		insideWord := inWord[s.line[s.at-1]] && (inWord[s.peek(1)] || s.peek(1) == '/')
		if c == ':' && !insideWord || inFlow && oneOf(c, `[{#?"'`) {
			return false
		}
	}
	if text := strings.TrimRight(s.line[start:s.at], " "); !isNull(text) {
		n.Kind, n.Plain, n.Text = Scalar, true, text
	}
	return true
}
