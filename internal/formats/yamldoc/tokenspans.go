package yamldoc

import (
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml/token"
)

// tokenSpans holds the span of each of goccy's tokens.
type tokenSpans struct {
	tokens token.Tokens
	spans  []Span
}

// findSpans finds each token in a masked text, and corrects its position. goccy gives a token no end,
// and its columns drift after a tag or before blanks, so this reads the text alongside the tokens.
// If a token is not where it should be, it and those after it get no span.
func findSpans(tokens token.Tokens, text string) tokenSpans {
	spans := make([]Span, len(tokens))
	c := cursor{rest: text, at: Point{1, 1}}
	for i, t := range tokens {
		// goccy's parser never reads Offset, so it can hold the token's index. That is faster than a map of tokens.
		t.Position.Offset = i
		c.skipBlanks()
		start := c.at
		written := t.Value
		if t.Type == token.SingleQuoteType || t.Type == token.DoubleQuoteType {
			written = strings.TrimFunc(t.Origin, isBlank)
		}
		t.Position.Line, t.Position.Column = int(start.Line), int(start.Column)
		if !c.skipText(written) {
			break
		}
		spans[i] = Span{start, c.at}
	}
	return tokenSpans{tokens, spans}
}

// of returns a token's span. A token that is not in the text, such as the null of a value that is left out, has none.
func (s tokenSpans) of(t *token.Token) Span {
	if t == nil {
		return Span{}
	}
	// Such a token may have copied its position from a neighbour, so the index alone is not enough.
	i := t.Position.Offset
	if i < 0 || i >= len(s.tokens) || s.tokens[i] != t {
		return Span{}
	}
	return s.spans[i]
}

// cursor moves through a text, and counts its lines and columns.
type cursor struct {
	rest string
	at   Point
}

// advance moves forward by a number of bytes.
func (c *cursor) advance(length int) {
	passed := c.rest[:length]
	c.rest = c.rest[length:]
	if lastBreak := strings.LastIndexByte(passed, '\n'); lastBreak >= 0 {
		c.at = Point{Line: c.at.Line + int32(strings.Count(passed, "\n")), Column: 1}
		passed = passed[lastBreak+1:]
	}
	c.at.Column += int32(utf8.RuneCountInString(passed))
}

func (c *cursor) skipBlanks() {
	length := 0
	for length < len(c.rest) && isBlank(rune(c.rest[length])) {
		length++
	}
	c.advance(length)
}

func isBlank(r rune) bool { return r == ' ' || r == '\t' || r == '\n' }

// skipText passes the text if it comes next, exactly as it is.
func (c *cursor) skipText(text string) bool {
	if !strings.HasPrefix(c.rest, text) {
		return false
	}
	c.advance(len(text))
	return true
}

func (c *cursor) errorHere(reason, fix string) *Error {
	return &Error{int(c.at.Line), int(c.at.Column), reason, fix}
}
