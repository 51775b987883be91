package yamldoc

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// parseGeneral reads any YAML with goccy, after mending what goccy would misread.
func parseGeneral(text string) (root *Node, problems []*Error) {
	defer func() {
		if crash := recover(); crash != nil {
			root, problems = nil, []*Error{{1, 1, fmt.Sprint("the YAML parser failed: ", crash), "Simplify the file's YAML."}}
		}
	}()
	if len(text) > largeText {
		oneLargeText.Lock()
		defer oneLargeText.Unlock()
		if problem := refuseEarly(text); problem != nil {
			return nil, []*Error{problem}
		}
	}
	masked, unmask := mask(text)
	allTokens := tokenize(masked)
	tokens, problem := oneDocument(allTokens)
	if problem == nil {
		problem = checkSize(tokens)
	}
	if problem != nil {
		return nil, []*Error{problem}
	}
	spans := findSpans(allTokens, masked)
	file, err := parser.Parse(fillEmptyItems(tokens), 0, parser.AllowDuplicateMapKey())
	if err != nil {
		return nil, []*Error{syntaxError(err, text, unmask)}
	}
	if len(file.Docs) == 0 || file.Docs[0].Body == nil {
		return nil, []*Error{emptyFile()}
	}
	if len(file.Docs) > 1 {
		return nil, []*Error{errorAt(file.Docs[1].GetToken(), "the text here is not part of the document above", "Check the indentation.")}
	}
	return build(file.Docs[0].Body, spans, unmask)
}

func tokenize(masked string) token.Tokens {
	tokens := lexer.Tokenize(masked)
	correctColumns(tokens, masked)
	return tokens
}

func errorAt(at *token.Token, reason, fix string) *Error {
	return &Error{at.Position.Line, max(at.Position.Column, 1), reason, fix}
}

func emptyFile() *Error {
	return &Error{1, 1, "the file is empty", "Fill it in, delete it, or list it under 'exclude' in the config."}
}

func syntaxError(err error, text string, unmask func(string) string) *Error {
	problem := &Error{1, 1, err.Error(), "Check the indentation, and quote text that holds ': ', ' #', brackets or commas."}
	if located := yaml.Error(nil); errors.As(err, &located) && located.GetToken() != nil {
		problem = errorAt(located.GetToken(), unmask(located.GetMessage()), problem.Fix)
	}
	lines := strings.Split(text, "\n")
	problem.Line = min(max(problem.Line, 1), len(lines))
	for i, line := range lines {
		if strings.HasPrefix(line, "<<<<<<< ") {
			return &Error{i + 1, 1, "the file has an unresolved merge conflict", "Resolve the conflict."}
		}
	}
	line := lines[problem.Line-1]
	if indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]; strings.Contains(indent, "\t") {
		return &Error{problem.Line, strings.Index(indent, "\t") + 1, "a tab is used for indentation, which YAML forbids", "Indent with spaces."}
	}
	if before, _, found := strings.Cut(line, "\u00a0"); found && (strings.TrimSpace(before) == "" || strings.HasSuffix(before, ":") || strings.HasSuffix(before, "-")) {
		return &Error{problem.Line, utf8.RuneCountInString(before) + 1, "a no-break space stands where YAML needs a plain one", "Type the space again; it was probably pasted from a web page."}
	}
	return problem
}
