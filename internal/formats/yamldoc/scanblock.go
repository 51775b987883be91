package yamldoc

// slot says where a value stands outside brackets.
type slot struct {
	// column is that of the value's key or dash. The value's own lines are indented further.
	column int
	// inMap lets a list stand in that very column.
	inMap bool
	// compact lets a list or a map start on the current line, as after a dash.
	compact bool
}

// blockNode reads a value with its anchor and tag, and moves to the line after it.
func (s *scanner) blockNode(n *Node, in slot) bool {
	if !in.compact && s.atSpacedWord() {
		s.at++
		return s.blockLeaf(n, in)
	}
	afterMark := s.here()
	var props properties
	for {
		if s.atLineEnd() {
			s.nextLine()
			if !s.startsValue(in) {
				*n = leftOut(afterMark)
				return s.apply(&props, n)
			}
			in.compact = true
		}
		switch {
		case in.compact && s.atMark('-'):
			return s.blockList(n) && s.apply(&props, n)
		case in.compact && s.atKey(): // an anchor or a tag on this line is the key's
			return s.blockMap(n) && s.apply(&props, n)
		case !s.atProperty():
			return s.mayFollow(&props) && s.blockLeaf(n, in) && s.apply(&props, n)
		case !s.property(&props):
			return false
		}
		afterMark = s.here()
		in.compact = false
	}
}

// startsValue reports whether a new line holds the value of a slot.
func (s *scanner) startsValue(in slot) bool {
	if s.indent != in.column || s.indent < 0 {
		return s.indent > in.column
	}
	return in.inMap && s.atMark('-') || s.atBlockScalar()
}

// blockLeaf reads any value but a block list or map.
func (s *scanner) blockLeaf(n *Node, in slot) bool {
	s.margin = in.column
	if s.atBlockScalar() {
		return s.blockScalar(n)
	}
	if !s.inline(n, false) {
		return false
	}
	if !s.atLineEnd() {
		return s.textAfter(n, in)
	}
	s.nextLine()
	return true
}

// textAfter stops at the cause of text that follows a whole value.
func (s *scanner) textAfter(n *Node, in slot) bool {
	switch {
	case s.peek(0) != ':':
		return s.mistake(s.here(), textAfterValue)
	case n.Kind != Scalar:
		return s.refuse(keyIsNoText(n.Span.Start, n.Kind))
	case in.compact && n.Span.Start.Line < n.Span.End.Line:
		// The first key of a map has lost its colon, and so runs on into the second.
		return s.mistake(n.Span.Start, noKey)
	}
	return s.mistake(s.here(), colonInText)
}

// blockList declares child outside its loop, as the other collections do: inside, each one would go on the heap.
func (s *scanner) blockList(n *Node) bool {
	list, ok := s.open(n, List)
	if !ok {
		return false
	}
	var child Node
	column := s.at
	for {
		s.at += len("-")
		if !s.blockNode(&child, slot{column: column, compact: true}) || !s.add("", &child, child.Span.Start) {
			return false
		}
		if s.indent != column || !s.atMark('-') {
			return s.close(n, &list, child.Span.End)
		}
	}
}

func (s *scanner) blockMap(n *Node) bool {
	entries, ok := s.open(n, Map)
	if !ok {
		return false
	}
	var key mapKey
	var child Node
	column := s.at
	for {
		if !s.blockEntry(&key, &child, column) || !s.addEntry(&entries, &key, &child) {
			return false
		}
		// A line that fits no open collection ends them all, and is then found to be left over.
		if s.indent != column {
			return s.close(n, &entries, child.Span.End)
		}
	}
}

func (s *scanner) blockEntry(key *mapKey, value *Node, column int) bool {
	switch {
	case s.wordKey(key):
		if s.lastWord(value, column) {
			s.nextLine()
			return true
		}
	case s.atMark('?'):
		return s.explicitEntry(key, value, column)
	case s.atMark(':'):
		return s.mistake(s.here(), emptyKey)
	case !s.atKey():
		return s.mistake(s.here(), noKey)
	case s.flowNode(value, false) && s.asKey(key, value):
		s.skipBlanks()
		s.at += len(":")
	default:
		return false
	}
	return s.blockNode(value, slot{column: column, inMap: true})
}

// explicitEntry reads "? key" and the ": value" below it, which dumpers write for a long key.
func (s *scanner) explicitEntry(key *mapKey, value *Node, column int) bool {
	in := slot{column: column, inMap: true, compact: true}
	s.at += len("?")
	if !s.blockNode(value, in) || !s.asKey(key, value) {
		return false
	}
	if s.indent != column || !s.atMark(':') {
		*value = leftOut(value.Span.End)
		return true
	}
	s.at += len(":")
	return s.blockNode(value, in)
}
