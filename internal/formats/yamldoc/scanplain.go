package yamldoc

import (
	"slices"
	"unicode/utf8"
)

// inWord marks the bytes that never mean anything to YAML.
var inWord = func() (table [256]bool) {
	for c := range table {
		table[c] = 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c >= utf8.RuneSelf
	}
	return table
}()

// atPlain reports whether a scalar without quotes can start here.
func (s *scanner) atPlain() bool {
	switch s.peek(0) {
	case '-', '?', ':':
		return !s.blankAt(1)
	case 0, ',', '[', ']', '{', '}', '#', '&', '*', '!', '|', '>', '\'', '"', '%', '@', '`':
		return false
	}
	return true
}

// atSpacedWord reports whether one space and a word come next, as after most keys. That needs no closer look.
func (s *scanner) atSpacedWord() bool { return s.peek(0) == ' ' && inWord[s.peek(1)] }

// lastWord reads one space and a word, if those end both the line and the value of a key in some column. Most values are such.
func (s *scanner) lastWord(n *Node, column int) bool {
	start := s.at + len(" ")
	s.margin = column
	if !s.atSpacedWord() || s.wordEnd(start) < len(s.line) || s.mayWrap() {
		return false
	}
	*n = Node{Kind: Scalar, Plain: true, Text: s.line[start:]}
	s.at = start
	n.Span.Start = s.here()
	s.at = len(s.line)
	n.Span.End = s.here()
	return true
}

// wordEnd returns where the word ends that starts at a byte of the line.
func (s *scanner) wordEnd(start int) int {
	line, end := s.line, start
	for end < len(line) && inWord[line[end]] {
		end++
	}
	return end
}

// plain reads a scalar without quotes.
func (s *scanner) plain(n *Node, inFlow bool) {
	*n = Node{Kind: Scalar, Plain: true}
	n.Span.Start = s.here()
	text, endsLine := s.plainOnLine(inFlow)
	if endsLine && (inFlow || s.mayWrap()) {
		text = s.unfoldPlain(text, inFlow)
	}
	n.Text = text
	n.Span.End = s.here()
}

// plainOnLine reads the part of a plain scalar that is on this line, and reports whether only blanks follow it.
func (s *scanner) plainOnLine(inFlow bool) (text string, endsLine bool) {
	line, start, end := s.line, s.at, s.at
	for ; end < len(line); end++ {
		c := line[end]
		if inWord[c] || c == ' ' {
			continue
		}
		isComment := c == '#' && (end == start || isSpaceOrTab(line[end-1]))
		endsKey := c == ':' && (end+1 == len(line) || isSpaceOrTab(line[end+1]) || inFlow && isFlowMark(line[end+1]))
		if isComment || endsKey || inFlow && isFlowMark(c) {
			break
		}
	}
	endsLine = end == len(line)
	for end > start && isSpaceOrTab(line[end-1]) {
		end--
	}
	s.at = end
	return line[start:end], endsLine
}

// mayWrap is a quick first test of whether the next line is indented beyond the margin.
func (s *scanner) mayWrap() bool {
	if s.margin < 0 || s.hasRareBreaks {
		return true
	}
	return s.margin < len(s.rest) && s.rest[s.margin] <= ' '
}

// unfoldPlain joins the first line of a plain scalar with those that continue it, if any do.
func (s *scanner) unfoldPlain(first string, inFlow bool) string {
	text := append(s.buffer[:0], first...)
	for endsLine := true; endsLine; {
		before, length := s.source, len(text)
		var indent int
		text, indent = s.appendBreaks(text)
		part := ""
		if indent > s.margin || inFlow && indent >= 0 {
			s.noteOutdent()
			part, endsLine = s.plainOnLine(inFlow)
		}
		if part == "" {
			s.source, text = before, text[:length]
			break
		}
		text = append(fold(text, length), part...)
	}
	s.buffer = text
	if len(text) == len(first) {
		return first
	}
	return string(text)
}

// appendBreaks moves to the first character of the next line that is not blank, and appends each line break on the way.
// It returns the indentation of that line, or -1 at the end of the document.
func (s *scanner) appendBreaks(text []byte) (_ []byte, indent int) {
	for {
		text = append(text, s.lineBreak...)
		if !s.advance() || s.atDocumentMarker() {
			return text, -1
		}
		s.skipSpaces()
		indent = s.at
		s.skipBlanks()
		if s.at < len(s.line) {
			return text, indent
		}
	}
}

// fold applies YAML's rule to the line breaks from start on: a lone one becomes a space, and the first of several goes.
func fold(text []byte, start int) []byte {
	switch {
	case text[start] != '\n': // a rare break stays
		return text
	case len(text) == start+1:
		return append(text[:start], ' ')
	}
	return slices.Delete(text, start, start+1)
}
