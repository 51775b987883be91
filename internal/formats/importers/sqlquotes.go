package importers

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

var (
	dollarQuote = regexp.MustCompile(`^\$\w*\$`)
	// bracketedName leaves out the brackets of an array, which hold a value or nothing.
	// It is compiled on first use, since that would slow the start of every command.
	bracketedName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\[((?:[\pL_#@$]|\d+[\pL_ ])[^\]'\n]{0,200})\]`)
	})
	escape = regexp.MustCompile(`(?s)^\\(?:[0-3][0-7]{2}|u[[:xdigit:]]{4}|x[[:xdigit:]]{2}|[tnr])`)
)

// quoted reads the text or quoted name that comes next, if one does. The size is 0 if it is not closed.
func (s *scanner) quoted() (t token, size int, isQuoted bool) {
	escapes := s.speaks("spark", "snowflake", "bigquery", "mysql")
	t.kind = textToken
	switch first := s.rest[0]; {
	case escapes && s.sees(`"""`) && !s.speaks("snowflake"), s.speaks("bigquery") && s.sees("'''"):
		t.text, size = unquote(s.rest, 3, s.rest[:3], true)
	case first == '\'':
		t.text, size = unquote(s.rest, 1, "'", escapes)
	case s.sees("N'") || s.sees("n'"):
		t.text, size = unquote(s.rest, 2, "'", escapes)
	case s.sees("E'") || s.sees("e'"):
		t.text, size = unquote(s.rest, 2, "'", true)
	case s.speaks("oracle") && len(s.rest) > 2 && (s.sees("q'") || s.sees("Q'")):
		opening := s.rest[2:3]
		closing := cmp.Or(map[string]string{"[": "]", "(": ")", "{": "}", "<": ">"}[opening], opening)
		t.text, size = enclosed(s.rest, 3, closing+"'")
	case first == '$' && !s.speaks("mysql", "sqlserver", "oracle") && dollarQuote.MatchString(s.rest):
		tag := dollarQuote.FindString(s.rest)
		t.text, size = enclosed(s.rest, len(tag), tag)
	case first == '"' || first == '`':
		t = token{kind: nameToken, quote: first}
		t.text, size = unquote(s.rest, 1, s.rest[:1], escapes && first == '"' && !s.speaks("snowflake"))
	case first == '[' && (s.speaks("sqlserver") || bracketedName().MatchString(s.rest)):
		t = token{kind: nameToken, quote: first}
		t.text, size = unquote(s.rest, 1, "]", false)
	default:
		return t, 0, false
	}
	return t, size, true
}

// enclosed returns what stands between start and the closing, and the size of the whole.
func enclosed(text string, start int, closing string) (inside string, size int) {
	inside, _, isClosed := strings.Cut(text[start:], closing)
	if !isClosed {
		return "", 0
	}
	return inside, start + len(inside) + len(closing)
}

// unquote is enclosed for quotes in which the closing may be doubled, or escaped by a backslash.
func unquote(text string, start int, closing string, escapes bool) (inside string, size int) {
	var out strings.Builder
	for rest := text[start:]; rest != ""; {
		switch {
		case escapes && rest[0] == '\\' && len(rest) > 1:
			meaning, width := unescape(rest)
			out.WriteString(meaning)
			rest = rest[width:]
		case !strings.HasPrefix(rest, closing):
			out.WriteByte(rest[0])
			rest = rest[1:]
		case strings.HasPrefix(rest[len(closing):], closing):
			out.WriteString(closing)
			rest = rest[2*len(closing):]
		default:
			return out.String(), len(text) - len(rest) + len(closing)
		}
	}
	return "", 0
}

// unescape reads the escape that starts the text, such as \t or Hive's \001.
func unescape(text string) (meaning string, size int) {
	spelled := escape.FindString(text)
	if r, _, _, err := strconv.UnquoteChar(spelled, 0); err == nil {
		return string(r), len(spelled)
	}
	return text[1:2], 2
}
