package yamldoc

import (
	"errors"
	"fmt"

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

// tokenize returns the tokens of the only document.
func tokenize(source masked) (token.Tokens, tokenSpans, *Error) {
	all := lexer.Tokenize(source.text)
	spans := findSpans(all, source.text)
	tokens, problem := oneDocument(all)
	return tokens, spans, problem
}

func placeOf(t *token.Token) Point {
	return Point{int32(t.Position.Line), int32(max(t.Position.Column, 1))}
}

func errorAt(at *token.Token, reason, fix string) *Error { return wording{reason, fix}.at(placeOf(at)) }

func syntaxError(err error) *Error {
	if located := yaml.Error(nil); errors.As(err, &located) && located.GetToken() != nil {
		return errorAt(located.GetToken(), located.GetMessage(), checkSyntax)
	}
	return &Error{1, 1, err.Error(), checkSyntax}
}
