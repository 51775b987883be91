package importers

import (
	"slices"
	"strings"
)

type tokenKind uint8

const (
	wordToken tokenKind = iota
	// nameToken is a name in quotes or brackets.
	nameToken
	textToken
	markToken
)

type token struct {
	kind tokenKind
	// quote is the character that opens a quoted name.
	quote byte
	// glued is set if no space stands before the token.
	glued bool
	text  string
	line  int
	// remark is the comment that ends the token's line.
	remark string
}

// cursor is the tokens that are left.
type cursor []token

func (t token) is(words ...string) bool {
	return (t.kind == wordToken || t.kind == markToken) && slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, t.text) })
}

func (c cursor) peek() token {
	if len(c) == 0 {
		return token{kind: markToken}
	}
	return c[0]
}

// at looks ahead. Past the end it gives an empty mark.
func (c cursor) at(i int) token { return c[min(i, len(c)):].peek() }

func (c *cursor) next() token {
	t := c.peek()
	*c = (*c)[min(len(*c), 1):]
	return t
}

// take moves past the words, if they come next.
func (c *cursor) take(phrase string) bool {
	rest := *c
	for word := range strings.SplitSeq(phrase, " ") {
		if !rest.next().is(word) {
			return false
		}
	}
	*c = rest
	return true
}

// takeAny moves past the first of the phrases that comes next.
func (c *cursor) takeAny(phrases ...string) bool { return slices.ContainsFunc(phrases, c.take) }

// startsWith reports whether one of the phrases comes next.
func (c cursor) startsWith(phrases ...string) bool { return c.takeAny(phrases...) }

// has reports whether the phrase stands anywhere.
func (c cursor) has(phrase string) bool {
	for i := range c {
		if c[i:].startsWith(phrase) {
			return true
		}
	}
	return false
}

// until moves on to the next of the phrases that is outside parentheses, and returns what it passed.
func (c *cursor) until(phrases ...string) cursor {
	start := *c
	for depth := 0; len(*c) > 0 && (depth > 0 || !c.startsWith(phrases...)); {
		depth += c.next().nesting()
	}
	return start[:len(start)-len(*c)]
}

// nesting is 1 for a parenthesis that opens, and -1 for one that closes.
func (t token) nesting() int {
	switch {
	case t.is("("):
		return 1
	case t.is(")"):
		return -1
	}
	return 0
}

// group moves past a group in parentheses, and returns what is inside. ok is false if none comes next, or it is not closed.
func (c *cursor) group() (inside cursor, ok bool) {
	depth := 0
	for i, t := range *c {
		depth += t.nesting()
		if depth <= 0 {
			if i > 0 {
				inside, *c = (*c)[1:i], (*c)[i+1:]
			}
			return inside, i > 0
		}
	}
	return nil, false
}

// split cuts at a separator that is outside parentheses and brackets, including those of a type.
func (c cursor) split(separator string) (parts []cursor) {
	depth := 0
	angles := 0
	start := 0
	for i, t := range c {
		switch {
		case t.is("(", "["):
			depth++
		case t.is(")", "]"):
			depth--
		case t.is("<") && i > 0 && depth == 0 && c[i-1].is("struct", "array", "map", "uniontype", "range"):
			angles++
		case t.is(">") && depth == 0 && angles > 0:
			angles--
		case t.is(separator) && depth == 0 && angles == 0:
			if i > start && t.remark != "" {
				c[i-1].remark = t.remark
			}
			parts, start = append(parts, c[start:i]), i+1
		}
	}
	return slices.DeleteFunc(append(parts, c[start:]), func(part cursor) bool { return len(part) == 0 })
}

var tightMarks = strings.NewReplacer("( ", "(", " )", ")", " ,", ",", " . ", ".", " :: ", "::")

// String quotes the start of the tokens, for a message.
func (c cursor) String() string {
	const shown = 16
	var words []string
	for _, t := range c[:min(len(c), shown)] {
		word, _, _ := strings.Cut(strings.TrimSpace(t.text), "\n")
		if t.kind == textToken {
			word = "'" + word + "'"
		}
		words = append(words, word)
	}
	if len(c) > shown {
		words = append(words, "...")
	}
	return tightMarks.Replace(strings.Join(words, " "))
}

// firstWords returns the first token of each item of a list.
func (c cursor) firstWords() (names []string) {
	for _, item := range c.split(",") {
		names = append(names, item[0].text)
	}
	return names
}
