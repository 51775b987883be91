package yamldoc

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// lineBreaks holds those of YAML 1.1, by which Invaract reads and PyYAML writes. Only the first counts for positions.
const lineBreaks = "\n" + rareBreaks

// readQuoted returns the text of the quoted scalar at a cursor, and its length as it is written.
func readQuoted(start cursor) (_ string, length int, _ *Error) {
	quote := start.rest[0]
	rest := start.rest[1:]
	var text strings.Builder
	for rest != "" {
		gap := rest[:lengthOfRun(rest, " \t"+lineBreaks)]
		used := 1
		switch {
		case gap != "":
			used = len(gap)
			if strings.HasSuffix(gap, "\n") && startsWithDocumentMarker(rest[used:]) {
				used = len(rest)
			}
			text.WriteString(foldGap(gap))
		case quote == '\'' && strings.HasPrefix(rest, "''"):
			used = 2
			text.WriteByte('\'')
		case rest[0] == quote:
			return text.String(), len(start.rest) - len(rest) + 1, nil
		case quote == '"' && rest[0] == '\\':
			var meant string
			meant, used = readEscape(rest)
			if used == 0 {
				start.advance(len(start.rest) - len(rest))
				return "", 0, start.errorHere("a backslash between double quotes starts no escape", "Double it, or use single quotes.")
			}
			text.WriteString(meant)
		default:
			text.WriteByte(rest[0])
		}
		rest = rest[used:]
	}
	return "", 0, start.errorHere("this quote is not closed", "Close it, or put the whole text in the other kind of quotes.")
}

var onlyBreaks = strings.NewReplacer(" ", "", "\t", "", "\u0085", "\n")

// foldGap returns what the blanks between two words stand for.
func foldGap(gap string) string {
	if !strings.ContainsAny(gap, lineBreaks) {
		return gap
	}
	return foldBreaks(onlyBreaks.Replace(gap))
}

// foldBreaks makes a space of one line end, and drops the first of several.
func foldBreaks(breaks string) string {
	if breaks == "\n" {
		return " "
	}
	return strings.TrimPrefix(breaks, "\n")
}

// readEscape returns what the escape at the start of a text means, and its length. That is 0 if it is none.
func readEscape(text string) (meant string, length int) {
	letter, size := utf8.DecodeRuneInString(text[1:])
	if r, isKnown := escapes[letter]; isKnown {
		return string(r), 2
	}
	if strings.ContainsRune(lineBreaks, letter) {
		below := text[1+size:]
		gap := below[:lengthOfRun(below, " \t"+lineBreaks)]
		return onlyBreaks.Replace(gap), 1 + size + len(gap)
	}
	r, length := hexEscape(text)
	// JSON writes a rare character as two halves.
	if low, more := hexEscape(text[length:]); utf16.IsSurrogate(r) && utf16.IsSurrogate(low) {
		return string(utf16.DecodeRune(r, low)), length + more
	}
	return string(r), length
}
