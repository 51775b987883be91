package yamldoc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/token"
)

// correctColumns moves each plain scalar back to where it starts: goccy shifts it by the blanks that follow it.
func correctColumns(tokens token.Tokens, text string) {
	lines := strings.Split(text, "\n")
	var line []rune
	current := 0
	for _, t := range tokens {
		at := t.Position
		if t.Indicator != token.NotIndicator || t.Value == "" || at.Line < 1 || at.Line > len(lines) {
			continue
		}
		if at.Line != current {
			current, line = at.Line, []rune(lines[at.Line-1])
		}
		value := []rune(t.Value)
		const farthest = 500
		for start := min(at.Column-1, len(line)-len(value)); start >= max(0, at.Column-farthest); start-- {
			if slices.Equal(line[start:start+len(value)], value) {
				at.Column = start + 1
				break
			}
		}
	}
}

// oneDocument drops comments, directives and document markers, and refuses a second document.
func oneDocument(tokens token.Tokens) (token.Tokens, *Error) {
	kept := make(token.Tokens, 0, len(tokens))
	directiveLine, ended := 0, false
	for _, t := range tokens {
		switch {
		case t.Type == token.DirectiveType:
			directiveLine = t.Position.Line
		case t.Type == token.CommentType, t.Position.Line == directiveLine:
		case t.Type == token.DocumentHeaderType, t.Type == token.DocumentEndType:
			ended = len(kept) > 0
		case ended:
			return nil, errorAt(t, "the file holds a second YAML document", "Put each document in a file of its own.")
		default:
			kept = append(kept, t)
		}
	}
	if len(kept) == 0 {
		return nil, emptyFile()
	}
	return kept, nil
}

// checkSize applies the limits on depth and keys before goccy's parser, which is quadratic in both.
func checkSize(tokens token.Tokens) *Error {
	type level struct {
		column, keys int
		flow         bool
	}
	var open []level
	inFlow := func() bool { return len(open) > 0 && open[len(open)-1].flow }
	enterBlock := func(column int) {
		for len(open) > 0 && open[len(open)-1].column > column {
			open = open[:len(open)-1]
		}
		if len(open) == 0 || open[len(open)-1].column < column {
			open = append(open, level{column: column})
		}
	}
	var keyStart *token.Token
	for i, t := range tokens {
		if i == 0 || t.Position.Line != tokens[i-1].Position.Line || tokens[i-1].Type == token.SequenceEntryType {
			keyStart = t
		}
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			open = append(open, level{flow: true})
		case token.SequenceEndType, token.MappingEndType:
			if inFlow() {
				open = open[:len(open)-1]
			}
		case token.SequenceEntryType, token.MappingKeyType:
			if !inFlow() {
				enterBlock(t.Position.Column)
			}
		case token.MappingValueType:
			if !inFlow() {
				enterBlock(keyStart.Position.Column)
			}
			if open[len(open)-1].keys++; open[len(open)-1].keys > maxKeys {
				return errorAt(keyStart, fmt.Sprintf("a map has more than the limit of %d keys", maxKeys), "Split the map.")
			}
		}
		if len(open) > maxDepth {
			return tooDeep(t.Position.Line, t.Position.Column)
		}
	}
	return nil
}

// fillEmptyItems gives a bare dash its null, or goccy would take the next key for the item. It also relinks the tokens.
func fillEmptyItems(tokens token.Tokens) token.Tokens {
	filled := make(token.Tokens, 0, len(tokens))
	for i, t := range tokens {
		t.Prev, t.Next = nil, nil
		filled.Add(t)
		if t.Type != token.SequenceEntryType {
			continue
		}
		if i+1 == len(tokens) || tokens[i+1].Position.Line > t.Position.Line && tokens[i+1].Position.Column <= t.Position.Column {
			at := *t.Position
			at.Column++
			filled.Add(token.New("~", "~", &at))
		}
	}
	return filled
}
