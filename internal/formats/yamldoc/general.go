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
	source, problem := mask(text)
	if problem != nil {
		return nil, []*Error{withCause(problem, text)}
	}
	tokens, spans, problem := tokenize(source)
	if problem == nil {
		problem = checkSize(tokens)
	}
	if problem != nil {
		return nil, []*Error{problem}
	}
	file, err := parser.Parse(mendTokens(tokens, spans, source), 0, parser.AllowDuplicateMapKey())
	if err != nil {
		return nil, []*Error{withCause(syntaxError(err), text)}
	}
	if len(file.Docs) == 0 || file.Docs[0].Body == nil {
		return nil, []*Error{emptyFile()}
	}
	if len(file.Docs) > 1 {
		return nil, []*Error{errorAt(file.Docs[1].GetToken(), "the text here is not part of the document above", "Check the indentation.")}
	}
	root, problems = build(file.Docs[0].Body, spans, source)
	if root == nil && problems[0].Fix == checkSyntax {
		problems[0] = withCause(problems[0], text)
	}
	return root, problems
}

const checkSyntax = "Check the indentation, and quote text that holds ': ', ' #', brackets or commas."

// tokenize returns the tokens of the only document.
func tokenize(source masked) (token.Tokens, tokenSpans, *Error) {
	all := lexer.Tokenize(source.text)
	spans := findSpans(all, source.text)
	tokens, problem := oneDocument(all)
	return tokens, spans, problem
}

func errorAt(at *token.Token, reason, fix string) *Error {
	return &Error{at.Position.Line, max(at.Position.Column, 1), reason, fix}
}

func emptyFile() *Error {
	return &Error{1, 1, "the file is empty", "Fill it in, delete it, or list it under 'exclude' in the config."}
}

func syntaxError(err error) *Error {
	if located := yaml.Error(nil); errors.As(err, &located) && located.GetToken() != nil {
		return errorAt(located.GetToken(), located.GetMessage(), checkSyntax)
	}
	return &Error{1, 1, err.Error(), checkSyntax}
}

// withCause returns the likely cause of a syntax error in its place, if the text shows one.
func withCause(problem *Error, text string) *Error {
	lines := strings.Split(text, "\n")
	problem.Line = min(max(problem.Line, 1), len(lines))
	for i, line := range lines {
		if strings.HasPrefix(line, "<<<<<<< ") {
			return &Error{i + 1, 1, "the file has an unresolved merge conflict", "Resolve the conflict."}
		}
	}
	line := lines[problem.Line-1]
	isJSON := oneOf((strings.TrimSpace(text) + " ")[0], "{[") // tabs may indent that
	if indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]; strings.Contains(indent, "\t") && !isJSON {
		return &Error{problem.Line, strings.Index(indent, "\t") + 1, "a tab is used for indentation, which YAML forbids", "Indent with spaces."}
	}
	if before, _, found := strings.Cut(line, "\u00a0"); found && (strings.TrimSpace(before) == "" || strings.HasSuffix(before, ":") || strings.HasSuffix(before, "-")) {
		return &Error{problem.Line, utf8.RuneCountInString(before) + 1, "a no-break space stands where YAML needs a plain one", "Type the space again; it was probably pasted from a web page."}
	}
	return problem
}
