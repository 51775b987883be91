package yamldoc

// fewKeys bounds the search for a repeated key without an index, which is quadratic.
const fewKeys = 64

// mapKey is a key that waits for its value.
type mapKey struct {
	text    string
	at      Point
	isMerge bool
}

// wordKeyLength returns the length of a one-word key that stands here before its colon, or 0. Most keys are such.
func (s *scanner) wordKeyLength() int {
	length := s.wordEnd(s.at) - s.at
	if s.peek(length) != ':' || !s.blankAt(length+1) {
		return 0
	}
	return length
}

// wordKey reads a one-word key and its colon, if one stands here.
func (s *scanner) wordKey(key *mapKey) bool {
	length := s.wordKeyLength()
	if length == 0 {
		return false
	}
	*key = mapKey{text: s.line[s.at : s.at+length], at: s.here()}
	s.at += length + len(":")
	return true
}

// atKey reports whether an entry of a block map starts here.
func (s *scanner) atKey() bool {
	if c := s.peek(0); c == '{' || c == '[' {
		return false
	}
	if s.wordKeyLength() > 0 || s.atMark('?') {
		return true
	}
	start := s.at
	for s.atProperty() {
		s.name()
		s.skipBlanks()
	}
	switch c := s.peek(0); {
	case c == '"' || c == '\'':
		s.skipQuotedOnLine()
	case c == '*':
		s.name()
	case s.atPlain():
		s.plainOnLine(false)
	}
	s.skipBlanks()
	found := s.atMark(':')
	s.at = start
	return found
}

// asKey makes a key of a node.
func (s *scanner) asKey(key *mapKey, n *Node) bool {
	if n.Kind != Scalar {
		return s.refuse(keyIsNoText(n.Span.Start, n.Kind))
	}
	*key = mapKey{text: n.Text, at: n.Span.Start, isMerge: n.Plain && n.Text == "<<"}
	return true
}

// addEntry appends a value under its key to the innermost map.
func (s *scanner) addEntry(c *collection, key *mapKey, value *Node) bool {
	siblings := s.pending[c.first:]
	switch {
	case len(siblings) == maxKeys:
		return s.refuse(tooManyKeys(key.at))
	case key.isMerge:
		c.merges = append(c.merges, len(siblings))
	case len(siblings) > fewKeys:
		c.mayRepeat = true
	default:
		for i := range siblings {
			if siblings[i].Key == key.text {
				c.mayRepeat = true
			}
		}
	}
	s.nodes++
	return s.add(key.text, value, key.at)
}
