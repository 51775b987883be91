package yamldoc

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// wording is an Error without its place.
type wording struct{ reason, fix string }

func (w wording) at(p Point) *Error { return &Error{int(p.Line), int(p.Column), w.reason, w.fix} }

const checkSyntax = "Check the indentation, and quote text that holds ': ', ' #', brackets or commas."

// The scanner's reasons to stop.
var (
	strayLine      = wording{"this line does not continue the list or map above it", "Check the indentation."}
	noKey          = wording{"a key and ': ' are expected here", "Add the colon and a space after it, or check the indentation."}
	colonInText    = wording{"': ' stands inside a value", checkSyntax}
	textAfterValue = wording{"text follows the end of the value", "Put the whole value in quotes."}
	badStart       = wording{"a value cannot start with this character", "Put the value in quotes, or check the indentation."}
	badHeader      = wording{"text follows '|' or '>' on its line", "Start the text on the next line, or put the value in quotes."}
	badEscape      = wording{"this backslash starts no valid escape", "Double the backslash, or use single quotes."}
	openQuote      = wording{"this quote is not closed", "Close the quote, and escape any quote inside it."}
	openBracket    = wording{"this bracket is not closed", "Close the bracket, or put the value in quotes."}
	noComma        = wording{"a comma or the closing bracket is expected before this", "Add it, or quote text that holds ': ' or brackets."}
	strayComma     = wording{"no value stands before this comma", "Remove the comma."}
	questionMark   = wording{"inside brackets, YAML 1.1 takes this '?' for the mark of a key, and YAML 1.2 for text", "Put the text in quotes."}
	markedAlias    = wording{"an alias cannot have an anchor or a tag", "Remove the anchor or the tag."}
	tabIndent      = wording{"a tab is used for indentation, which YAML forbids", "Indent with spaces."}
	strayDirective = wording{"no '---' follows the directive", "Add a line with '---' below it, or remove the %."}
	badDirective   = wording{"a line that starts with % must be a directive, such as %YAML 1.1", "Remove the %, or start a comment with #."}
	emptyKey       = wording{"no key stands before this colon", "Add the key, or write an empty one as \"\"."}
)

func emptyFile() *Error {
	return &Error{1, 1, "the file is empty", "Fill it in, delete it, or list it under 'exclude' in the config."}
}

func secondDocument(at Point) *Error {
	return wording{"the file holds a second YAML document", "Put each document in a file of its own."}.at(at)
}

func noAnchor(at Point, name string) *Error {
	reason := fmt.Sprintf("the alias '*%s' has no anchor above it, or is inside its own anchor", name)
	return wording{reason, "Define the anchor first, or quote the text if it is no alias."}.at(at)
}

func keyIsNoText(at Point, kind Kind) *Error {
	return wording{"a key is " + kind.String(), "Use text as the key, and quote templates such as {{name}}."}.at(at)
}

const conflictMarker = "<<<<<<< "

func hasConflictMarker(text string) bool {
	return strings.HasPrefix(text, conflictMarker) || strings.Contains(text, "\n"+conflictMarker)
}

// withCause returns the likely cause of a syntax error in its place, if the text shows one.
func withCause(problem *Error, text string) *Error {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if strings.HasPrefix(line, conflictMarker) {
			return &Error{i + 1, 1, "the file has an unresolved merge conflict", "Resolve the conflict."}
		}
	}
	problem.Line = min(max(problem.Line, 1), len(lines))
	line := lines[problem.Line-1]
	after := func(before string) Point {
		return Point{int32(problem.Line), int32(utf8.RuneCountInString(before) + 1)}
	}
	isJSON := oneOf((strings.TrimSpace(text) + " ")[0], "{[") // tabs may indent that
	mayIndent := isJSON || problem.Reason == noComma.reason
	if before, _, found := strings.Cut(line, "\t"); found && strings.Trim(before, " ") == "" && !mayIndent {
		return tabIndent.at(after(before))
	}
	before, _, found := strings.Cut(line, "\u00a0")
	if found && (strings.TrimSpace(before) == "" || strings.HasSuffix(before, ":") || strings.HasSuffix(before, "-")) {
		const fix = "Type the space again; it was probably pasted from a web page."
		return wording{"a no-break space stands where YAML needs a plain one", fix}.at(after(before))
	}
	if i := strings.IndexAny(line, rareBreaks); i >= 0 {
		r, _ := utf8.DecodeRuneInString(line[i:])
		reason := fmt.Sprintf("the invisible character %U ends the line for YAML", r)
		return wording{reason, "Delete the character, or put the text in quotes."}.at(after(line[:i]))
	}
	return problem
}
