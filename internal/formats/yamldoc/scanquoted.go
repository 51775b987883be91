package yamldoc

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// escapes holds what each character stands for after a backslash.
var escapes = map[rune]rune{
	'0': 0, 'a': '\a', 'b': '\b', 't': '\t', '\t': '\t', 'n': '\n', 'v': '\v', 'f': '\f', 'r': '\r', 'e': '\x1b',
	' ': ' ', '"': '"', '/': '/', '\\': '\\', 'N': '\u0085', '_': '\u00a0', 'L': '\u2028', 'P': '\u2029',
}

// hexDigits holds the length of the number after each letter that takes one.
var hexDigits = map[byte]int{'x': 2, 'u': 4, 'U': 8}

// quoted reads a scalar in single or double quotes.
func (s *scanner) quoted(n *Node) bool {
	*n = Node{Kind: Scalar}
	n.Span.Start = s.here()
	quote := s.peek(0)
	s.at++
	n.Text = s.literalRun(quote)
	if !s.atClosingQuote(quote) && !s.unfoldQuoted(n, quote) {
		return false
	}
	s.at++
	n.Span.End = s.here()
	// A quote that was left open seems to be closed by the next one that opens.
	if n.Span.End.Line > n.Span.Start.Line && !s.atLineEnd() && !oneOf(s.peek(0), ",]}:") {
		return s.mistake(n.Span.Start, openQuote)
	}
	return true
}

// literalRun reads up to a quote, an escape or the end of the line.
func (s *scanner) literalRun(quote byte) string {
	line, start, end := s.line, s.at, s.at
	for end < len(line) && line[end] != quote && (line[end] != '\\' || quote == '\'') {
		end++
	}
	s.at = end
	return line[start:end]
}

func (s *scanner) atClosingQuote(quote byte) bool {
	return s.peek(0) == quote && (quote == '"' || s.peek(1) != quote)
}

// skipQuotedOnLine passes a quoted scalar, or the rest of the line if it does not end there.
func (s *scanner) skipQuotedOnLine() {
	quote := s.peek(0)
	s.at++
	for s.literalRun(quote); s.at < len(s.line) && !s.atClosingQuote(quote); s.literalRun(quote) {
		s.at = min(s.at+2, len(s.line))
	}
	s.at = min(s.at+1, len(s.line))
}

// unfoldQuoted reads on to the closing quote, through escapes and line breaks. n holds the text before the first of them.
func (s *scanner) unfoldQuoted(n *Node, quote byte) bool {
	text, run := s.buffer[:0], n.Text
	for ; !s.atClosingQuote(quote); run = s.literalRun(quote) {
		indent := 0
		switch {
		case s.at == len(s.line):
			text = append(text, strings.TrimRight(run, " \t")...)
			length := len(text)
			if text, indent = s.appendBreaks(text); indent >= 0 {
				text = fold(text, length)
			}
		case quote == '\'':
			text = append(append(text, run...), quote)
			s.at += len("''")
		case s.at+1 == len(s.line): // a backslash takes away the break after it
			text = append(text, run...)
			length, dropped := len(text), len(s.lineBreak)
			text, indent = s.appendBreaks(text)
			text = append(text[:length], text[length+dropped:]...)
		default:
			r, ok := s.escape()
			if !ok {
				return s.mistake(s.here(), badEscape)
			}
			text = utf8.AppendRune(append(text, run...), r)
		}
		if indent < 0 {
			return s.mistake(n.Span.Start, openQuote)
		}
	}
	s.buffer = append(text, run...)
	n.Text = string(s.buffer)
	return true
}

// escape reads a backslash and what belongs to it. It does not move if that is no character.
func (s *scanner) escape() (rune, bool) {
	if r, ok := escapes[rune(s.peek(1))]; ok {
		s.at += 2
		return r, true
	}
	r, length := hexEscape(s.line[s.at:])
	if utf16.IsSurrogate(r) { // JSON writes a character above U+FFFF as two halves
		low, lowLength := hexEscape(s.line[s.at+length:])
		if r = utf16.DecodeRune(r, low); r == utf8.RuneError {
			return 0, false
		}
		length += lowLength
	}
	s.at += length
	return r, length > 0
}

// hexEscape returns the number and the length of the escape, such as \u00e9, that the text starts with, or zeros.
func hexEscape(text string) (r rune, length int) {
	if len(text) < 2 || text[0] != '\\' {
		return 0, 0
	}
	length = 2 + hexDigits[text[1]]
	if length > len(text) {
		return 0, 0
	}
	number, err := strconv.ParseUint(text[2:length], 16, 32)
	if err != nil || number > utf8.MaxRune {
		return 0, 0
	}
	return rune(number), length
}
