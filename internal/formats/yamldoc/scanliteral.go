package yamldoc

import "strings"

// blockHeader is the first line of a | or > scalar.
type blockHeader struct {
	folded bool
	// chomp is '-' to drop the last line break, '+' to keep the blank lines after it too, or 0.
	chomp byte
	// indent is that of the text, or -1 if the text itself shows it.
	indent int
}

func (s *scanner) atBlockScalar() bool { return s.peek(0) == '|' || s.peek(0) == '>' }

func (s *scanner) blockHeader() blockHeader {
	header := blockHeader{folded: s.peek(0) == '>', indent: -1}
	for s.at++; ; s.at++ {
		switch c := s.peek(0); {
		case (c == '-' || c == '+') && header.chomp == 0:
			header.chomp = c
		case '1' <= c && c <= '9' && header.indent < 0:
			header.indent = max(s.margin, 0) + int(c-'0')
		default:
			return header
		}
	}
}

// blockScalar reads a | or > scalar, and moves to the line after it.
func (s *scanner) blockScalar(n *Node) bool {
	*n = Node{Kind: Scalar}
	n.Span.Start = s.here()
	header := s.blockHeader()
	n.Span.End = s.here()
	if !s.blankAt(0) || !s.atLineEnd() {
		return s.mistake(n.Span.Start, badHeader)
	}
	if header.indent < 0 {
		header.indent = s.findIndent()
	}
	text := s.buffer[:0]
	// The last line of text ends at end, and its line break at afterBreak.
	end, afterBreak := 0, 0
	lastFolds := false
	for s.nextBlockLine(header.indent) {
		content := s.line[s.at:]
		if content == "" {
			text = append(text, s.lineBreak...)
			continue
		}
		folds := header.folded && !isSpaceOrTab(content[0])
		if folds && lastFolds {
			text = fold(text, end)
		}
		lastFolds = folds
		text = append(text, content...)
		end = len(text)
		text = append(text, s.lineBreak...)
		afterBreak = len(text)
		if visible := strings.TrimRight(content, " \t"); visible != "" {
			s.at += len(visible)
			n.Span.End = s.here()
		}
	}
	s.buffer = text
	switch header.chomp {
	case '-':
		text = text[:end]
	case 0:
		text = text[:afterBreak]
	}
	n.Text = string(text)
	s.nextLine()
	return true
}

// findIndent returns the indentation of a block scalar: the deepest up to its first line of text.
func (s *scanner) findIndent() int {
	indent := s.margin + 1
	for ahead := s.source; ahead.advance(); {
		ahead.skipSpaces()
		indent = max(indent, ahead.at)
		if ahead.at < len(ahead.line) {
			break
		}
	}
	return indent
}

// nextBlockLine moves past the indentation of the next line, if that belongs to the block scalar.
func (s *scanner) nextBlockLine(indent int) bool {
	next := s.source
	if !next.advance() || next.atDocumentMarker() {
		return false
	}
	next.skipSpaces()
	if next.at >= indent {
		next.at = indent
	} else if next.skipBlanks(); next.at < len(next.line) {
		return false
	}
	s.source = next
	return true
}
