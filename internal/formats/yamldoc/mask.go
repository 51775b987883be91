package yamldoc

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
)

// masked is a text without what the library would refuse, and people's files have. Every character keeps its place.
type masked struct {
	text string
	// hasStandIns is set if private characters stand in for some of the text's own.
	hasStandIns bool
}

// standIns is where the last 256 code points start, which are for private use. Each stands for the one of its last byte.
const standIns = 0x10FF00

const backslashStandIn = string(rune(standIns + '\\'))

var (
	// surrogateEscape is half of a character as JSON escapes it. An escaped backslash starts none.
	surrogateEscape = regexp.MustCompile(`\\\\|\\u[dD][89a-fA-F][[:xdigit:]]{2}`)
	maskedEscapes   = regexp.MustCompile(`(` + backslashStandIn + `u[[:xdigit:]]{4})+`)
)

// mask hides directives, control characters, and the escapes of surrogates.
func mask(text string) masked {
	text = withoutDirectives(text)
	if strings.ContainsFunc(text, isStandIn) {
		return masked{text: text}
	}
	hidden := strings.Map(hideControl, text)
	if strings.Contains(text, `\u`) {
		hidden = surrogateEscape.ReplaceAllStringFunc(hidden, func(escape string) string {
			return strings.Replace(escape, `\u`, backslashStandIn+"u", 1)
		})
	}
	return masked{text: hidden, hasStandIns: hidden != text}
}

// withoutDirectives makes comments of the directives at the top, since the library refuses "%YAML 1.2".
// %TAG stays, as it changes what a tag means.
func withoutDirectives(text string) string {
	var head strings.Builder
	for line := range strings.Lines(text) {
		if line[0] == '%' && !strings.HasPrefix(line, "%TAG") {
			line = "#" + line[1:]
		}
		if content := strings.TrimSpace(line); content != "" && content[0] != '#' && line[0] != '%' {
			break
		}
		head.WriteString(line)
	}
	if strings.HasPrefix(text, head.String()) {
		return text
	}
	return head.String() + text[head.Len():]
}

func isStandIn(r rune) bool { return r >= standIns }

func hideControl(r rune) rune {
	if (r < ' ' || 0x7F <= r && r < 0xA0) && !isBlank(r) {
		return standIns + r
	}
	return r
}

// restore gives a scalar its own characters back. Only between double quotes does a backslash start an escape.
func (m masked) restore(value string, hasEscapes bool) string {
	if !m.hasStandIns {
		return value
	}
	if hasEscapes {
		value = maskedEscapes.ReplaceAllStringFunc(value, decodeSurrogates)
	}
	return strings.Map(func(r rune) rune {
		if isStandIn(r) {
			return r - standIns
		}
		return r
	}, value)
}

func decodeSurrogates(escapes string) string {
	var units []uint16
	for _, digits := range strings.Split(escapes, backslashStandIn+"u")[1:] {
		unit, _ := strconv.ParseUint(digits, 16, 16) // they are four hex digits
		units = append(units, uint16(unit))
	}
	return string(utf16.Decode(units))
}
