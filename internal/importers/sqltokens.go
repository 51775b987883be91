package importers

import (
	"regexp"
	"slices"
	"strings"
)

type tokenKind uint8

const (
	wordToken tokenKind = iota
	nameToken
	textToken
	markToken
)

type token struct {
	kind tokenKind
	text string
	line int
	// remark is the -- comment that ends the token's line.
	remark string
}

var sqlToken = regexp.MustCompile(`^(?s)(?:(\s+|/\*.*?\*/)|(--[^\n]*)|[NnEe]?'((?:[^'\\]|\\.|'')*)'|"((?:[^"]|"")*)"|` + "`([^`]*)`" +
	`|\[([^\]\d][^\]]*)\]|\$\$(.*?)\$\$|(\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|[\pL_#@][\pL\pN_$#]*)|(::|<=|>=|<>|!=|[^'"` + "`" + `]))`)

func (im *importer) tokenize(text string) (tokens []token) {
	for line := 1; text != ""; {
		found := sqlToken.FindStringSubmatchIndex(text)
		if found == nil || strings.HasPrefix(text, "/*") && found[2] < 0 {
			im.fail("line %d: a quote or comment is not closed", line)
			return nil
		}
		group := slices.IndexFunc(found[2:], func(at int) bool { return at >= 0 })/2 + 1
		part := text[found[2*group]:found[2*group+1]]
		switch group {
		case 1:
		case 2:
			if last := len(tokens) - 1; last >= 0 && tokens[last].line == line {
				tokens[last].remark = strings.TrimSpace(part[2:])
			}
		case 3, 7:
			tokens = append(tokens, token{kind: textToken, text: strings.NewReplacer("''", "'", `\'`, "'").Replace(part), line: line})
		case 4, 5, 6:
			tokens = append(tokens, token{kind: nameToken, text: strings.ReplaceAll(part, `""`, `"`), line: line})
		default:
			tokens = append(tokens, token{kind: map[int]tokenKind{8: wordToken, 9: markToken}[group], text: part, line: line})
		}
		line, text = line+strings.Count(text[:found[1]], "\n"), text[found[1]:]
	}
	return tokens
}

// cursor is the tokens that are left.
type cursor []token

func (t token) is(words ...string) bool {
	return (t.kind == wordToken || t.kind == markToken) && slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, t.text) })
}

func (c cursor) peek() token {
	return append(c[:min(len(c), 1):min(len(c), 1)], token{kind: markToken})[0]
}

func (c *cursor) next() token {
	t := c.peek()
	*c = (*c)[min(len(*c), 1):]
	return t
}

// take moves past the words, if they come next.
func (c *cursor) take(phrase string) bool {
	words := strings.Fields(phrase)
	for i, word := range words {
		if i >= len(*c) || !(*c)[i].is(word) {
			return false
		}
	}
	*c = (*c)[len(words):]
	return true
}

// group moves past a group in parentheses, and returns what is inside. ok is false if none comes next, or it is not closed.
func (c *cursor) group() (inside cursor, ok bool) {
	depth := 0
	for i, t := range *c {
		if t.is("(") {
			depth++
		} else if t.is(")") {
			depth--
		}
		if depth <= 0 {
			if i > 0 {
				inside, *c = (*c)[1:i], (*c)[i+1:]
			}
			return inside, i > 0
		}
	}
	return nil, false
}

// split cuts at a separator that is outside parentheses and the brackets of a type.
func (c cursor) split(separator string) (parts []cursor) {
	depth, angles, start := 0, 0, 0
	for i, t := range c {
		switch {
		case t.is("("):
			depth++
		case t.is(")"):
			depth--
		case t.is("<") && i > 0 && c[i-1].is("struct", "array", "map"):
			angles++
		case t.is(">") && angles > 0:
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

// name reads a dotted name.
func (c *cursor) name() []string {
	parts := strings.Split(c.next().text, ".")
	for c.take(".") {
		parts = append(parts, c.next().text)
	}
	return parts
}

func (c cursor) String() string {
	var words []string
	for _, t := range c[:min(len(c), 16)] {
		words = append(words, t.text)
	}
	return strings.Join(words, " ")
}

// firstWords returns the first token of each item of a list.
func (c cursor) firstWords() (names []string) {
	for _, item := range c.split(",") {
		names = append(names, item[0].text)
	}
	return names
}
