package yamldoc

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// blockHeaderForm matches the first line of a block scalar. Its group is the header proper, such as "|2-".
var blockHeaderForm = regexp.MustCompile(`^([|>](?:[1-9][-+]?|[-+][1-9]?)?)(?:[ \t]+(?:#.*)?)?$`)

// readBlock returns the text of the | or > scalar at a cursor, and its length up to its last word.
// Its lines must have at least leastMargin spaces.
func readBlock(start cursor, leastMargin int) (_ string, length int, _ *Error) {
	firstLine, rest, _ := strings.Cut(start.rest, "\n")
	match := blockHeaderForm.FindStringSubmatch(firstLine)
	if match == nil {
		const fix = "Start the text on the next line, or put it in quotes."
		return "", 0, start.errorHere(fmt.Sprintf("text follows '%c' on its line", firstLine[0]), fix)
	}
	header := match[1]
	length = len(header)
	margin := marginOf(header, rest, leastMargin)
	block := blockText{isFolded: header[0] == '>'}
	for lastEnd := "\n"; rest != ""; {
		line := rest[:lengthUntil(rest, lineBreaks)]
		offset := len(start.rest) - len(rest)
		isInside := lengthOfRun(line, " ") >= margin && !startsWithDocumentMarker(line)
		hasWords := strings.Trim(line, " \t") != ""
		if hasWords && !isInside && lastEnd != "\n" {
			start.advance(offset - len(lastEnd))
			return "", 0, start.errorHere(fmt.Sprintf("the invisible character %+q ends the line here", lastEnd), "Delete it.")
		}
		if hasWords && !isInside {
			break
		}
		if isInside && len(line) > margin {
			block.addLine(line[margin:])
		}
		if hasWords {
			length = offset + len(strings.TrimRight(line, " \t"))
		}
		_, size := utf8.DecodeRuneInString(rest[len(line):])
		lastEnd = rest[len(line):][:size]
		rest = rest[len(line)+size:]
		if size > 1 { // to goccy, such a line end is a word
			length = len(start.rest) - len(rest)
		}
		block.breaks.WriteString(onlyBreaks.Replace(lastEnd))
	}
	return block.finish(header), length, nil
}

// marginOf returns the spaces before each line: as the header gives them, or else as the first line with text has them.
func marginOf(header, body string, least int) int {
	if at := strings.IndexAny(header, "123456789"); at >= 0 {
		return max(least-1, 0) + int(header[at]-'0')
	}
	margin := least
	for line := range strings.Lines(body) {
		margin = max(margin, lengthOfRun(line, " "))
		if strings.Trim(line, " \n") != "" {
			break
		}
	}
	return margin
}

// blockText joins the lines of a block scalar.
type blockText struct {
	isFolded bool
	text     strings.Builder
	// breaks holds the line ends since the last line.
	breaks strings.Builder
	// mayFold is set after a line that is indented no further than the margin.
	mayFold bool
}

func (b *blockText) addLine(line string) {
	isFlush := !isBlank(rune(line[0]))
	breaks := b.breaks.String()
	if b.isFolded && b.mayFold && isFlush {
		breaks = foldBreaks(breaks)
	}
	b.text.WriteString(breaks)
	b.text.WriteString(line)
	b.breaks.Reset()
	b.mayFold = isFlush
}

// finish keeps all the last line ends for '+', none for '-', and else one.
func (b *blockText) finish(header string) string {
	breaks := b.breaks.String()
	switch {
	case strings.Contains(header, "+"):
		return b.text.String() + breaks
	case strings.Contains(header, "-") || b.text.Len() == 0:
		return b.text.String()
	}
	_, size := utf8.DecodeRuneInString(breaks)
	return b.text.String() + breaks[:size]
}
