package prove

import (
	"regexp/syntax"
	"slices"
	"strings"
)

// sampleOf returns a short text that probably matches a pattern.
func sampleOf(regex string) string {
	parsed, err := syntax.Parse(regex, syntax.Perl)
	if err != nil {
		return ""
	}
	var sample func(re *syntax.Regexp) string
	sample = func(re *syntax.Regexp) (text string) {
		switch re.Op {
		case syntax.OpLiteral:
			return string(re.Rune)
		case syntax.OpAnyChar, syntax.OpAnyCharNotNL, syntax.OpCharClass:
			for ends := range slices.Chunk(re.Rune, 2) {
				if ends[1] >= '0' {
					return string(max(ends[0], '0'))
				}
			}
			return "a"
		case syntax.OpCapture, syntax.OpPlus, syntax.OpAlternate:
			return sample(re.Sub[0])
		case syntax.OpRepeat:
			return strings.Repeat(sample(re.Sub[0]), re.Min)
		case syntax.OpConcat:
			for _, part := range re.Sub {
				text += sample(part)
			}
		default:
		}
		return text
	}
	return sample(parsed)
}
