package importers

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// batch is a stretch of a script that a client sends at once.
type batch struct {
	tokens cursor
	// isClosed is set if GO, a slash or a DELIMITER of its own ends it. A routine then lasts to its end.
	isClosed bool
}

// scanner cuts a script into tokens and batches.
type scanner struct {
	rest    string
	dialect string
	line    int
	// atLineStart is set while the line has had only spaces, and glued while no space has followed the last token.
	atLineStart, glued bool
	// flatComments is set if /* means nothing inside a comment.
	flatComments bool
	// delimiter is what MySQL's DELIMITER has put in place of the semicolon, or "".
	delimiter string

	tokens  cursor
	batches []batch
}

// scan returns, with an error, what stands before the fault.
func scan(text, dialect string) ([]batch, error) {
	s := &scanner{rest: text, dialect: dialect, line: 1, atLineStart: true}
	s.flatComments = !s.speaks("postgres", "sqlserver")
	var err error
	for s.rest != "" && err == nil {
		if !s.step() {
			err = fmt.Errorf("line %d: a quote or comment is not closed", s.line)
		}
	}
	s.endBatch(false)
	return s.batches, err
}

// tokenize is scan for a text whose batches do not matter.
func tokenize(text, dialect string) (tokens cursor, _ error) {
	batches, err := scan(text, dialect)
	for _, b := range batches {
		tokens = append(tokens, b.tokens...)
	}
	return tokens, err
}

func (s *scanner) speaks(dialects ...string) bool { return slices.Contains(dialects, s.dialect) }

func (s *scanner) sees(prefix string) bool { return strings.HasPrefix(s.rest, prefix) }

func (s *scanner) restOfLine() string {
	line, _, _ := strings.Cut(s.rest, "\n")
	return line
}

func (s *scanner) skip(size int) {
	s.line += strings.Count(s.rest[:size], "\n")
	s.rest = s.rest[size:]
	s.glued = false
}

func (s *scanner) emit(t token, size int) {
	t.line = s.line
	t.glued = s.glued
	s.tokens = append(s.tokens, t)
	s.skip(size)
	s.glued = true
}

func (s *scanner) endBatch(isClosed bool) {
	if len(s.tokens) > 0 {
		s.batches = append(s.batches, batch{s.tokens, isClosed})
	}
	s.tokens = nil
}

// step moves past one space, comment or token. It returns false if that is not closed.
func (s *scanner) step() bool {
	first, size := utf8.DecodeRuneInString(s.rest)
	if unicode.IsSpace(first) || first == '\uFEFF' || first == '\u200B' {
		s.atLineStart = s.atLineStart || first == '\n'
		s.skip(size)
		return true
	}
	startsLine := s.atLineStart
	s.atLineStart = false
	switch {
	case s.delimiter != "" && s.sees(s.delimiter):
		s.skip(len(s.delimiter))
		s.endBatch(true)
	case startsLine && s.clientCommand():
	case s.seesLineComment(startsLine):
		s.lineComment()
	case s.sees("/*"):
		return s.blockComment()
	case s.sees("{#"):
		return s.skipPast("#}")
	default:
		return s.token()
	}
	return true
}

func (s *scanner) seesLineComment(startsLine bool) bool {
	switch {
	case s.sees("//"):
		return startsLine || s.speaks("snowflake") && !s.glued
	case s.sees("#"):
		// Elsewhere it is an operator, or starts the name of a temporary table.
		return s.speaks("mysql", "bigquery") && !s.sees("#{") || startsLine && (s.sees("# ") || s.sees("###"))
	}
	return s.sees("--")
}

func (s *scanner) lineComment() {
	comment := s.restOfLine()
	if last := len(s.tokens) - 1; last >= 0 && s.tokens[last].line == s.line {
		s.tokens[last].remark = strings.TrimSpace(strings.TrimLeft(comment, comment[:1]))
	}
	s.skip(len(comment))
}

// blockComment also passes MySQL's /*! ... */, which holds settings, routines and the stand-ins for views.
func (s *scanner) blockComment() bool {
	depth := 0
	for i := 0; !s.flatComments && i < len(s.rest)-1; i++ {
		switch s.rest[i : i+2] {
		case "/*":
			depth++
			i++
		case "*/":
			depth--
			i++
		}
		if depth == 0 {
			s.skip(i + 1)
			return true
		}
	}
	s.flatComments = true
	return s.skipPast("*/")
}

// skipPast moves past an opening of two characters and its closing.
func (s *scanner) skipPast(closing string) bool {
	end := strings.Index(s.rest[2:], closing)
	if end >= 0 {
		s.skip(2 + end + len(closing))
	}
	return end >= 0
}

func (s *scanner) token() bool {
	if t, size, isQuoted := s.quoted(); isQuoted {
		if size > 0 {
			s.emit(t, size)
		}
		return size > 0
	}
	if size := s.wordSize(); size > 0 {
		s.emit(token{kind: wordToken, text: s.rest[:size]}, size)
		return true
	}
	_, size := utf8.DecodeRuneInString(s.rest)
	if slices.ContainsFunc([]string{"::", "<=", ">=", "<>", "!=", "{%", "%}"}, s.sees) {
		size = 2
	}
	s.emit(token{kind: markToken, text: s.rest[:size]}, size)
	if s.tokens[len(s.tokens)-1].is(";") {
		s.skipCopiedRows()
	}
	return true
}

// wordSize measures the keyword, number or name that comes next, with the placeholders in it.
func (s *scanner) wordSize() (size int) {
	isNumber := isDigit(s.rest[0])
	for size < len(s.rest) {
		rest := s.rest[size:]
		if s.delimiter != "" && strings.HasPrefix(rest, s.delimiter) {
			break
		}
		r, width := utf8.DecodeRuneInString(rest)
		found := ""
		if strings.ContainsRune("{$&#@%<", r) {
			found = placeholderAtHead.FindString(rest)
		}
		switch {
		case found != "":
			width = len(found)
		case unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || strings.ContainsRune("_$@", r):
		case r == '#' && !s.speaks("mysql", "bigquery"):
		case isNumber && len(rest) > 1 && isDigit(rest[1]) && continuesNumber(s.rest[size-1], r):
		default:
			return size
		}
		size += width
	}
	return size
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// continuesNumber reports whether a mark before a digit is the point of 1.5, or the sign of 1e-5.
func continuesNumber(before byte, mark rune) bool {
	return mark == '.' && isDigit(before) || (mark == '-' || mark == '+') && (before == 'e' || before == 'E')
}
