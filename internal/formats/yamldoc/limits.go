package yamldoc

import (
	"fmt"
	"strings"

	"github.com/goccy/go-yaml/token"
)

// Limits on one document.
const (
	MaxBytes = 8 << 20
	maxDepth = 100
	maxKeys  = 20_000
	maxNodes = 1_000_000
)

// maxFindings bounds the findings of one code in one document. Each takes a hundred times the memory of its cause.
const maxFindings = 10_000

// largeText is the size beyond which goccy gets no text, since it needs some 400 bytes for each token.
const largeText = 256 << 10

// roughNodeCount counts each kind of mark that becomes a token, and returns the most nodes that one kind stands for.
func roughNodeCount(text string) int {
	count := func(marks ...string) (n int) {
		for _, mark := range marks {
			n += strings.Count(text, mark)
		}
		return n
	}
	return max(count(",", "[", "{", "- ", "-\n", "? "), 2*max(count(": ", ":\n"), count(`":`, "':")), count("]", "}"), count("&", "*", "!", "#"), count(`"`, "'")/2)
}

func roughlyTooManyNodes() *Error {
	const reason = "going by its brackets, commas, dashes, keys and comments, the document is over the limit of %d nodes"
	return &Error{1, 1, fmt.Sprintf(reason, maxNodes), "Split the file."}
}

func tooManyKeys(at Point) *Error {
	return wording{fmt.Sprintf("a map has more than the limit of %d keys", maxKeys), "Split the map."}.at(at)
}

func tooManyNodes(line, column int) *Error {
	return &Error{line, column, fmt.Sprintf("the document is over the limit of %d nodes, counting what aliases repeat", maxNodes), "Split the file, or use fewer aliases."}
}

func tooDeep(line, column int) *Error {
	return &Error{line, column, fmt.Sprintf("the nesting is deeper than the limit of %d", maxDepth), "Flatten the structure."}
}

// checkSize applies the limits on depth and keys before goccy's parser, which is quadratic in both.
func checkSize(tokens token.Tokens) *Error {
	type level struct {
		column, keys int
		// flow is the bracket that opened the level, if any.
		flow token.Type
	}
	var open []level
	inFlow := func() bool { return len(open) > 0 && open[len(open)-1].flow != token.UnknownType }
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
			open = append(open, level{flow: t.Type, keys: 1})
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
				open[len(open)-1].keys++
			}
		case token.CollectEntryType:
			// Inside { } a key needs no colon, and a comma may follow the last.
			if inFlow() && open[len(open)-1].flow == token.MappingStartType && i+1 < len(tokens) && tokens[i+1].Type != token.MappingEndType {
				open[len(open)-1].keys++
			}
		}
		if len(open) > 0 && open[len(open)-1].keys > maxKeys {
			return tooManyKeys(placeOf(keyStart))
		}
		if len(open) > maxDepth {
			return tooDeep(t.Position.Line, t.Position.Column)
		}
	}
	return nil
}
