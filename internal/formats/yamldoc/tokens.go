package yamldoc

import (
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
