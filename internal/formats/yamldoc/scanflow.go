package yamldoc

func isFlowMark(c byte) bool { return c == ',' || c == '[' || c == ']' || c == '{' || c == '}' }

// atFlowColon reports whether the colon after a key in brackets stands here.
func (s *scanner) atFlowColon() bool {
	return s.peek(0) == ':' && (s.blankAt(1) || isFlowMark(s.peek(1)))
}

// inline reads a value of a kind that may stand inside brackets.
func (s *scanner) inline(n *Node, inFlow bool) bool {
	switch s.peek(0) {
	case '[':
		return s.flow(n, List, ']')
	case '{':
		return s.flow(n, Map, '}')
	case '"', '\'':
		return s.quoted(n)
	case '*':
		return s.alias(n)
	}
	if !s.atPlain() {
		return s.mistake(s.here(), badStart)
	}
	s.plain(n, inFlow)
	return true
}

// flowNode reads an inline value, which may be left out, with its anchor and tag.
func (s *scanner) flowNode(n *Node, inFlow bool) bool {
	if s.atSpacedWord() {
		s.at++
		s.plain(n, inFlow)
		return true
	}
	afterMark := s.here()
	var props properties
	for s.skipLayout(); s.atProperty(); s.skipLayout() {
		if !s.property(&props) {
			return false
		}
		afterMark = s.here()
	}
	if c := s.peek(0); c == ',' || c == ']' || c == '}' || c == 0 || s.atMark(':') {
		*n = leftOut(afterMark)
	} else if !s.mayFollow(&props) || !s.inline(n, inFlow) {
		return false
	}
	return s.apply(&props, n)
}

// skipLayout passes blanks, comments and line breaks. If the document ends first, it stays at the end of a line.
func (s *scanner) skipLayout() {
	if s.atLineEnd() {
		s.skipLines()
	}
}

func (s *scanner) skipLines() {
	for s.advance() && !s.atDocumentMarker() {
		if !s.atLineEnd() {
			s.noteOutdent()
			return
		}
	}
	s.at = len(s.line)
	s.rest = ""
}

// noteOutdent remembers a line that looks as if it were outside the brackets. SnakeYAML allows one inside them.
func (s *scanner) noteOutdent() {
	if c := s.peek(0); s.at <= s.margin && c != ']' && c != '}' {
		s.outdented = s.number
	}
}

// flow reads a list or a map in brackets.
func (s *scanner) flow(n *Node, kind Kind, closer byte) bool {
	children, ok := s.open(n, kind)
	if !ok {
		return false
	}
	s.at++
	for s.skipLayout(); s.peek(0) != closer; s.skipLayout() {
		switch {
		case s.peek(0) == ',':
			return s.mistake(s.here(), strayComma)
		case kind == Map:
			ok = s.flowEntry(&children)
		default:
			ok = s.flowItem()
		}
		if !ok {
			return s.blameOpenBracket(n)
		}
		s.skipLayout()
		if s.peek(0) == ',' {
			s.at++
		} else if s.peek(0) != closer {
			s.mistake(s.here(), noComma)
			return s.blameOpenBracket(n)
		}
	}
	s.at++
	return s.close(n, &children, s.here())
}

// blameOpenBracket moves a mistake to the bracket of n, if the lines after it show that it was meant to be closed.
func (s *scanner) blameOpenBracket(n *Node) bool {
	ranOut := s.rest == "" && s.peek(0) == 0
	if s.stop.kind == syntaxStop && (ranOut || s.outdented > int(n.Span.Start.Line)) {
		s.stop = &stop{openBracket.at(n.Span.Start), finalStop}
	}
	return false
}

// flowEntry reads a key and its value, and adds them to the innermost map.
func (s *scanner) flowEntry(entries *collection) bool {
	var key mapKey
	var value Node
	if s.wordKey(&key) {
		return s.flowNode(&value, true) && s.addEntry(entries, &key, &value)
	}
	switch {
	case s.atFlowColon():
		return s.mistake(s.here(), emptyKey)
	case s.atMark('?'):
		s.at++
	case s.peek(0) == '?':
		return s.refuse(questionMark.at(s.here()))
	}
	return s.flowNode(&value, true) && s.flowValue(entries, &value)
}

// flowValue reads the colon and the value that may follow a key, and adds the entry to the innermost map.
func (s *scanner) flowValue(entries *collection, keyNode *Node) bool {
	var key mapKey
	if !s.asKey(&key, keyNode) {
		return false
	}
	value := leftOut(keyNode.Span.End)
	s.skipLayout()
	if s.peek(0) == ':' {
		s.at++
		if !s.flowNode(&value, true) {
			return false
		}
	}
	return s.addEntry(entries, &key, &value)
}

// flowItem reads an item, and adds it to the innermost list. The item of [a: b] is a map without braces.
func (s *scanner) flowItem() bool {
	var item, pair Node
	isEntry := s.peek(0) == '?' || s.atFlowColon()
	if !isEntry {
		if !s.flowNode(&item, true) {
			return false
		}
		s.skipBlanks()
		if s.peek(0) != ':' || int(item.Span.Start.Line) != s.number {
			return s.add("", &item, item.Span.Start)
		}
	}
	entries, ok := s.open(&pair, Map)
	if isEntry {
		ok = ok && s.flowEntry(&entries)
	} else {
		pair.Span.Start = item.Span.Start
		ok = ok && s.flowValue(&entries, &item)
	}
	return ok && s.close(&pair, &entries, s.pending[entries.first].Span.End) && s.add("", &pair, pair.Span.Start)
}
