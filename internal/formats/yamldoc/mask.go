package yamldoc

import (
	"strings"
	"unicode/utf8"
)

// mask swaps two characters for private ones that the text lacks, and returns
// the function that swaps them back. goccy drops a tab inside a plain scalar,
// and takes the colon of {t: [pii:email]} for the start of a value.
func mask(text string) (string, func(string) string) {
	colon := unusedRune(text, '\U000F0000')
	tab := unusedRune(text, colon+1)
	var masked strings.Builder
	masked.Grow(len(text))
	for line := range strings.Lines(text) {
		content := strings.TrimLeft(line, " \t")
		if indent := line[:len(line)-len(content)]; strings.Contains(indent, "\t") && (content == "" || content[0] == '\n' || content[0] == '#') {
			// YAML allows tabs on blank and comment lines; goccy does not.
			line = strings.ReplaceAll(indent, "\t", " ") + content
		}
		maskLine(&masked, line, colon, tab)
	}
	return masked.String(), strings.NewReplacer(string(colon), ":", string(tab), "\t").Replace
}

func maskLine(masked *strings.Builder, line string, colon, tab rune) {
	// lastMark is the last character that is not blank; nextMark indexes the next one.
	lastMark, nextMark := byte('\n'), 0
	for i := range len(line) {
		c := line[i]
		for nextMark <= i || nextMark < len(line) && (line[nextMark] == ' ' || line[nextMark] == '\t') {
			nextMark++
		}
		switch {
		case c == ':' && i+1 < len(line) && !oneOf(line[i+1], " \t\n,[]{}") && !oneOf(lastMark, "\"']}"):
			masked.WriteRune(colon)
		case c == '\t' && nextMark < len(line) && !oneOf(line[nextMark], "\n#:,]}") && !oneOf(lastMark, "\n:-?,[{\\"):
			masked.WriteRune(tab)
		default:
			masked.WriteByte(c)
		}
		if c != ' ' && c != '\t' {
			lastMark = c
		}
	}
}

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

func unusedRune(text string, from rune) rune {
	if !strings.ContainsRune(text, from) {
		return from
	}
	used := map[rune]bool{}
	for _, r := range text {
		if r >= from {
			used[r] = true
		}
	}
	for used[from] && from < utf8.MaxRune {
		from++
	}
	return from
}
