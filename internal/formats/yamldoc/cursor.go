package yamldoc

import (
	"strings"
	"unicode/utf8"
)

// cursor reads a text alongside the library's nodes, which say where they start but not where they end.
// It only moves forward.
type cursor struct {
	rest string
	// at is the place as an editor shows it. parserAt is the same place to the library, for which more characters end a line.
	at, parserAt Point
}

func newCursor(text string) *cursor {
	return &cursor{rest: text, at: Point{1, 1}, parserAt: Point{1, 1}}
}

// locate turns one of the library's positions into a place in the text.
func locate(text string, line, column int) Point {
	c := newCursor(text)
	c.seek(line, column)
	return c.at
}

// isUnicodeBreak reports whether a character ends a line in YAML 1.1, but not in Git or an editor.
func isUnicodeBreak(r rune) bool { return r == '\u0085' || r == '\u2028' || r == '\u2029' }

func isBreak(r rune) bool { return r == '\n' || isUnicodeBreak(r) }

func isBlank(r rune) bool { return r == ' ' || r == '\t' || isBreak(r) }

// peek returns the next character, or 0 at the end.
func (c *cursor) peek() rune {
	if c.rest == "" {
		return 0
	}
	r, _ := utf8.DecodeRuneInString(c.rest)
	return r
}

// step passes one character.
func (c *cursor) step() {
	if c.rest == "" {
		return
	}
	r, size := utf8.DecodeRuneInString(c.rest)
	c.rest = c.rest[size:]
	c.at.Column++
	c.parserAt.Column++
	if r == '\n' {
		c.at = Point{c.at.Line + 1, 1}
	}
	if isBreak(r) {
		c.parserAt = Point{c.parserAt.Line + 1, 1}
	}
}

// seek moves to one of the library's positions, unless that is behind.
func (c *cursor) seek(line, column int) {
	for c.rest != "" && (int(c.parserAt.Line) < line || int(c.parserAt.Line) == line && int(c.parserAt.Column) < column) {
		c.step()
	}
}

func (c *cursor) skipUntil(stop func(rune) bool) {
	for c.rest != "" && !stop(c.peek()) {
		c.step()
	}
}

func (c *cursor) skipBlanks() { c.skipUntil(func(r rune) bool { return !isBlank(r) }) }

// skipLayout passes blanks and comments.
func (c *cursor) skipLayout() {
	for c.skipBlanks(); c.peek() == '#'; c.skipBlanks() {
		c.skipUntil(isBreak)
	}
}

// skipMark passes the layout and then the mark, if that is what comes next.
func (c *cursor) skipMark(mark rune) {
	ahead := *c
	ahead.skipLayout()
	if ahead.peek() == mark {
		ahead.step()
		*c = ahead
	}
}

// skipProperties passes the anchor and the tag that stand here, if any.
func (c *cursor) skipProperties() {
	for ahead := *c; ahead.peek() == '&' || ahead.peek() == '!'; ahead.skipLayout() {
		if strings.HasPrefix(ahead.rest, "!<") {
			ahead.skipUntil(func(r rune) bool { return r == '>' })
		}
		ahead.skipUntil(func(r rune) bool { return isBlank(r) || strings.ContainsRune(",[]{}", r) })
		*c = ahead
	}
}

// skipWords passes the words of a scalar. The blanks between them may differ, since YAML folds and indents lines.
func (c *cursor) skipWords(value string) {
	for word := range strings.FieldsFuncSeq(value, isBlank) {
		c.skipBlanks()
		for range word {
			c.step()
		}
	}
}

// skipBlockScalar passes a header such as "|-", and the lines below it.
func (c *cursor) skipBlockScalar(value string) {
	c.skipUntil(func(r rune) bool { return isBlank(r) || r == '#' })
	if strings.TrimFunc(value, isBlank) != "" {
		c.skipUntil(isBreak)
		c.skipWords(value)
	}
}

func (c *cursor) skipQuoted() {
	quote := c.peek()
	for c.step(); c.rest != ""; c.step() {
		switch {
		case quote == '"' && c.peek() == '\\', quote == '\'' && strings.HasPrefix(c.rest, "''"):
			c.step() // the next character is escaped
		case c.peek() == quote:
			c.step()
			return
		}
	}
}
