package render

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// This file makes text fit for a cell of a Markdown table.

const (
	longestCell    = 700
	zeroWidthSpace = "\u200b"
)

// active matches the start of a mention, reference or link, and then of an emoji. No escape disarms them.
// Only these get a zero-width space, because it spoils a location or a command that is copied.
var active = []*regexp.Regexp{regexp.MustCompile(`(?i)@|#\d|\bgh-\d|(?:https?|ftp)://|www\.`), regexp.MustCompile(`:[a-z][\w+-]*:`)}

// inert leaves no markup. A star between spaces is none, and stays readable.
var inert = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", "|", "&#124;", "`", "&#96;", " * ", " * ", "*", "&#42;", "[", "&#91;", "]", "&#93;",
	`\`, "&#92;", "~", "&#126;", "$", "&#36;", zeroWidthSpace, "&#8203;",
)

// underscores matches each run with the characters beside it. Inside a word, a run is no markup and stays readable.
var underscores = regexp.MustCompile(`[\pL\pN]*(?:_+[\pL\pN]*)+`)

func escaped(text string) string {
	for _, pattern := range active {
		text = pattern.ReplaceAllStringFunc(text, func(found string) string { return found[:1] + zeroWidthSpace + found[1:] })
	}
	return underscores.ReplaceAllStringFunc(inert.Replace(text), func(word string) string {
		if strings.Trim(word, "_") == word {
			return word
		}
		return strings.ReplaceAll(word, "_", "&#95;")
	})
}

func prose(text string) string { return escaped(cut(Plain(text), longestCell)) }

func code(text string) string {
	if text == "" {
		return ""
	}
	return "<code>" + prose(text) + "</code>"
}

func highlighted(spans []span, element string) string {
	var text string
	for _, s := range spans {
		if s.changed && len(spans) > 1 {
			text += "<" + element + ">" + escaped(s.text) + "</" + element + ">"
		} else {
			text += escaped(s.text)
		}
	}
	if text == "" {
		return ""
	}
	return "<code>" + text + "</code>"
}

// cutAtDifference shortens two texts to a cell each. It drops the start that they share, if their difference would be cut off.
func cutAtDifference(before, after string) (string, string) {
	const context = 100
	shared := 0
	for shared < min(len(before), len(after)) && before[shared] == after[shared] {
		shared++
	}
	if start := shared - context; shared > longestCell/2 && max(len(before), len(after)) > longestCell {
		for !utf8.RuneStart(before[start]) {
			start--
		}
		before, after = "…"+before[start:], "…"+after[start:]
	}
	return cut(before, longestCell), cut(after, longestCell)
}
