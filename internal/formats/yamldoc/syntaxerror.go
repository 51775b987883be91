package yamldoc

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

const checkSyntax = "Check the indentation, and quote text that holds ': ', ' #', brackets or commas."

// unfinished words the errors that are noticed only far below their cause. The key is what the library was reading.
var unfinished = map[string]string{
	"while parsing a flow mapping":  "this '{' is not closed, or a comma is missing in it",
	"while parsing a flow sequence": "this '[' is not closed, or a comma is missing in it",
	"while scanning a simple key":   "this line is neither a key with ': ' after it, nor indented as part of the line above",
}

func errorAt(at Point, reason, fix string) *Error {
	return &Error{int(at.Line), int(at.Column), reason, fix}
}

func syntaxError(err error, text string) *Error {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if strings.HasPrefix(line, "<<<<<<< ") {
			return &Error{i + 1, 1, "the file has an unresolved merge conflict", "Resolve the conflict."}
		}
	}
	failure, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return &Error{1, 1, err.Error(), checkSyntax}
	}
	noticed := locate(text, failure.Mark.Line, failure.Mark.Column)
	if strings.HasSuffix(failure.Message, errTooDeep.Error()) {
		return tooDeep(noticed)
	}
	if rest, found := strings.CutPrefix(failure.Message, "unknown anchor '"); found {
		return noAnchor(noticed, strings.TrimSuffix(rest, "' referenced"))
	}
	if last := lastMark(text); failure.Message == "did not find expected node content" && noticed.Line > last.Line {
		return errorAt(last, "the file ends inside a '[' or a '{'", "Close it.")
	}
	problem := reword(failure, noticed, locate(text, failure.ContextMark.Line, failure.ContextMark.Column))
	for _, number := range []int{problem.Line, int(noticed.Line), max(int(noticed.Line)-1, 1)} {
		if cause := invisibleCause(lines[number-1], number, failure); cause != nil {
			return cause
		}
	}
	return problem
}

// lastMark returns the place of the last character that is not blank.
func lastMark(text string) Point {
	c := newCursor(strings.TrimRightFunc(text, isBlank))
	for c.rest != "" {
		c.step()
	}
	return Point{c.at.Line, max(c.at.Column-1, 1)}
}

// reword places an error where it was noticed, or where the part began that it is about.
func reword(failure *yaml.LoadError, noticed, began Point) *Error {
	if reason, found := unfinished[failure.ContextMsg]; found {
		return errorAt(began, reason, checkSyntax)
	}
	switch failure.Message {
	case "found unexpected end of stream", "found unexpected document indicator":
		return errorAt(began, "this quote is not closed", "Close it, or put the whole text in the other kind of quotes.")
	case "found unknown escape character", "did not find expected hexadecimal number":
		return errorAt(noticed, "a backslash between double quotes starts no escape", "Double the backslash, or use single quotes.")
	case "mapping values are not allowed in this context":
		return errorAt(noticed, "a ': ' stands where no key can: inside text without quotes, or on a line that is indented too far", checkSyntax)
	case "did not find expected key", "did not find expected '-' indicator":
		const reason = "the text here does not continue the map or list that starts on line %d"
		return errorAt(noticed, fmt.Sprintf(reason, began.Line), checkSyntax)
	}
	return errorAt(noticed, failure.Message, checkSyntax)
}

// invisibleCause finds a character that breaks a line of YAML, and that an editor does not show.
func invisibleCause(line string, number int, failure *yaml.LoadError) *Error {
	errorAfter := func(before, reason, fix string) *Error {
		return &Error{number, utf8.RuneCountInString(before) + 1, reason, fix}
	}
	// Inside brackets, as in JSON, tabs may indent.
	mayBeTab := !strings.Contains(failure.ContextMsg, "flow")
	if before, _, found := strings.Cut(line, "\t"); found && mayBeTab && strings.Trim(before, " ") == "" {
		return errorAfter(before, "a tab is used for indentation, which YAML forbids", "Indent with spaces.")
	}
	before, _, found := strings.Cut(line, "\u00a0")
	if found && (strings.TrimSpace(before) == "" || strings.HasSuffix(before, ":") || strings.HasSuffix(before, "-")) {
		const fix = "Type the space again; it was probably pasted from a web page."
		return errorAfter(before, "a no-break space stands where YAML needs a plain one", fix)
	}
	if at := strings.IndexFunc(line, isUnicodeBreak); at >= 0 {
		separator, _ := utf8.DecodeRuneInString(line[at:])
		reason := fmt.Sprintf("the invisible character %U ends the line here, for Invaract too", separator)
		return errorAfter(line[:at], reason, "Delete it; it was probably pasted from a document.")
	}
	return nil
}

func noAnchor(at Point, alias string) *Error {
	reason := fmt.Sprintf("the alias '*%s' has no anchor above it, or is inside its own anchor", alias)
	return errorAt(at, reason, "Define the anchor first, or quote the text if it is no alias.")
}
