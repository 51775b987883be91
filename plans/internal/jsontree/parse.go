package jsontree

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

const (
	// deepest is encoding/json's own limit.
	deepest = 10_000
	// longest keeps every offset within a token's 32 bits, even where unescaping makes three bytes of one.
	longest = 1 << 30
)

type parser struct {
	data      []byte
	at        int
	depth     int
	tokens    []token
	unescaped strings.Builder
}

// Parse reads one value, after an optional byte order mark. An error names the line.
func Parse(data []byte) (Value, error) {
	if len(data) > longest {
		return Value{}, errors.New("a JSON value is larger than 1 GiB")
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	p := parser{data: data, tokens: make([]token, 0, mostTokens(data))}
	ok := p.value()
	p.peek()
	if ok && p.at == len(data) {
		doc := &document{text: string(data), unescaped: p.unescaped.String(), tokens: p.tokens}
		return doc.value(0), nil
	}
	// The slow reader is better at saying what is wrong.
	line := 1 + bytes.Count(data[:p.at], []byte("\n"))
	return Value{}, fmt.Errorf("line %d: %w", line, json.Unmarshal(data, new(any)))
}

// mostTokens is an upper bound, so that the list of tokens is never copied to grow.
// Each token but the first follows a mark, and takes two bytes or more.
func mostTokens(data []byte) int {
	marks := 0
	for _, mark := range []byte("[{,:") {
		marks += bytes.Count(data, []byte{mark})
	}
	return 1 + min(marks, len(data)/2+deepest)
}

// peek skips white space, and returns 0 at the end.
func (p *parser) peek() byte {
	for ; p.at < len(p.data); p.at++ {
		if c := p.data[p.at]; c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

func (p *parser) skip(mark byte) bool {
	found := p.peek() == mark
	if found {
		p.at++
	}
	return found
}

func (p *parser) add(kind Kind, start, end int) {
	p.tokens = append(p.tokens, token{kind: kind, start: uint32(start), end: uint32(end)})
}

func (p *parser) value() bool {
	switch p.peek() {
	case '"':
		return p.quoted()
	case '[':
		return p.container(List, ']')
	case '{':
		return p.container(Object, '}')
	}
	return p.word()
}

func (p *parser) word() bool {
	start := p.at
	for p.at < len(p.data) && !endsWord(p.data[p.at]) {
		p.at++
	}
	word := p.data[start:p.at]
	switch string(word) {
	case "null":
		p.add(Null, start, start)
	case "true", "false":
		p.add(Bool, start, p.at)
	default:
		p.add(Number, start, p.at)
		return isCount(word) || json.Valid(word)
	}
	return true
}

func endsWord(c byte) bool {
	switch c {
	case ',', ':', ']', '}', '[', '{', '"':
		return true
	}
	return c <= ' '
}

// isCount reports whether a word is the commonest kind of number: digits, with no zero to spare.
func isCount(word []byte) bool {
	for _, c := range word {
		if c < '0' || c > '9' {
			return false
		}
	}
	return len(word) == 1 || len(word) > 1 && word[0] != '0'
}

func (p *parser) quoted() bool {
	data, start := p.data, p.at
	plain, ascii := true, true
	for end := start + 1; end < len(data); end++ {
		switch c := data[end]; {
		case c == '"':
			p.at = end + 1
			if plain && (ascii || utf8.Valid(data[start:end])) {
				p.add(String, start+1, end)
				return true
			}
			return p.unescape(data[start:p.at])
		case c == '\\':
			plain = false
			end++
		case c < ' ':
			plain = false
		case c >= utf8.RuneSelf:
			ascii = false
		}
	}
	return false
}

func (p *parser) unescape(quoted []byte) bool {
	var content string
	if json.Unmarshal(quoted, &content) != nil {
		return false
	}
	start := p.unescaped.Len()
	p.unescaped.WriteString(content)
	p.add(String, start, p.unescaped.Len())
	p.tokens[len(p.tokens)-1].escaped = true
	return true
}

func (p *parser) container(kind Kind, closing byte) bool {
	p.at++
	p.depth++
	if p.depth > deepest {
		return false
	}
	own := len(p.tokens)
	first := own + 1
	p.add(kind, first, first)
	for !p.skip(closing) {
		if len(p.tokens) > first && !p.skip(',') {
			return false
		}
		if kind == Object && !p.key() {
			return false
		}
		if !p.value() {
			return false
		}
	}
	p.tokens[own].end = uint32(len(p.tokens))
	p.depth--
	return true
}

func (p *parser) key() bool { return p.peek() == '"' && p.quoted() && p.skip(':') }
