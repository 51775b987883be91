package yamldoc

import (
	"encoding/binary"
	"strings"
	"unicode/utf8"
)

// rareBreaks also end a line in YAML 1.1, which Invaract reads and PyYAML writes.
// Editors do not break a line at them, so positions do not either.
const rareBreaks = "\u0085\u2028\u2029"

// source is the scanner's place in a text. To look ahead, keep a copy and put it back.
type source struct {
	// line is the current line, lineBreak is what ends it, and rest is the text below it.
	line, lineBreak, rest string
	// at is the current byte of the line, and number is the line's number.
	at, number int
	// The byte counted has so many columns before it. Counting on from there keeps a long line's cost linear.
	counted, columns                      int
	ascii, hasRareBreaks, endsInRareBreak bool
}

// newSource stands before the first line.
func newSource(text string) source {
	s := source{rest: text, lineBreak: "\n", ascii: isASCII(text)}
	if !s.ascii {
		for _, r := range rareBreaks {
			s.hasRareBreaks = s.hasRareBreaks || strings.Contains(text, string(r))
		}
	}
	return s
}

func isASCII(text string) bool {
	const highBits = 0x8080808080808080
	for ; len(text) >= 8; text = text[8:] {
		if binary.LittleEndian.Uint64([]byte(text[:8]))&highBits != 0 {
			return false
		}
	}
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// advance moves to the start of the next line, if there is one.
func (s *source) advance() bool {
	if s.rest == "" {
		return false
	}
	if s.hasRareBreaks {
		s.advanceToAnyBreak()
		return true
	}
	s.number++
	s.at, s.counted, s.columns = 0, 0, 0
	if end := strings.IndexByte(s.rest, '\n'); end >= 0 {
		s.line, s.rest = s.rest[:end], s.rest[end+1:]
	} else {
		s.line, s.lineBreak, s.rest = s.rest, "", ""
	}
	return true
}

func (s *source) advanceToAnyBreak() {
	const nextLine = "\u0085"
	if s.endsInRareBreak {
		s.columns += utf8.RuneCountInString(s.line[s.counted:]) + 1
	} else {
		s.number++
		s.columns = 0
	}
	s.at, s.counted = 0, 0
	end := strings.IndexAny(s.rest, "\n"+rareBreaks)
	if end < 0 {
		end = len(s.rest)
	}
	_, size := utf8.DecodeRuneInString(s.rest[end:])
	s.line, s.lineBreak, s.rest = s.rest[:end], s.rest[end:end+size], s.rest[end+size:]
	s.endsInRareBreak = size > 1
	if s.lineBreak == nextLine {
		s.lineBreak = "\n"
	}
}

// here returns the current place.
func (s *source) here() Point {
	if s.ascii {
		return Point{int32(s.number), int32(s.at + 1)}
	}
	return s.countColumns()
}

func (s *source) countColumns() Point {
	if s.at >= s.counted {
		s.columns += utf8.RuneCountInString(s.line[s.counted:s.at])
	} else {
		s.columns -= utf8.RuneCountInString(s.line[s.at:s.counted])
	}
	s.counted = s.at
	return Point{int32(s.number), int32(s.columns + 1)}
}

// peek returns the byte so far ahead, or 0 beyond the line.
func (s *source) peek(ahead int) byte {
	if s.at+ahead < len(s.line) {
		return s.line[s.at+ahead]
	}
	return 0
}

func isSpaceOrTab(c byte) bool { return c == ' ' || c == '\t' }

// blankAt reports whether a space, a tab or the end of the line is so far ahead.
func (s *source) blankAt(ahead int) bool {
	c := s.peek(ahead)
	return c == ' ' || c == 0 || c == '\t'
}

// atMark reports whether a mark such as the dash of a list item stands here, with a blank after it.
func (s *source) atMark(mark byte) bool { return s.peek(0) == mark && s.blankAt(1) }

// atDocumentMarker reports whether the line starts or ends a document.
func (s *source) atDocumentMarker() bool {
	return s.at == 0 && (strings.HasPrefix(s.line, "---") || strings.HasPrefix(s.line, "...")) && s.blankAt(3)
}

func (s *source) skipSpaces() {
	line, at := s.line, s.at
	for at < len(line) && line[at] == ' ' {
		at++
	}
	s.at = at
}

func (s *source) skipBlanks() {
	line, at := s.line, s.at
	for at < len(line) && isSpaceOrTab(line[at]) {
		at++
	}
	s.at = at
}

// atLineEnd skips blanks, and reports whether at most a comment is left.
func (s *source) atLineEnd() bool {
	s.skipBlanks()
	return s.at == len(s.line) || s.line[s.at] == '#'
}
