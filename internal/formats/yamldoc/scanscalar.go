package yamldoc

import (
	"cmp"
	"strings"
	"unicode/utf8"
)

// inWord marks the bytes that never mean anything to YAML.
var inWord = func() (table [256]bool) {
	for c := range table {
		table[c] = 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c >= utf8.RuneSelf
	}
	return table
}()

// plain reads a scalar without quotes.
func (s *scanner) plain(n *Node, inFlow bool) bool {
	if c := s.peek(0); !inWord[c] && !oneOf(c, "/.$^(+~") && (c != '-' || !inWord[s.peek(1)]) {
		return false
	}
	n.Span.Start = s.here()
	start := s.at
	for ; s.at < len(s.line); s.at++ {
		c := s.line[s.at]
		if inWord[c] {
			continue
		}
		if c == '#' && s.line[s.at-1] == ' ' || inFlow && (c == ',' || c == ']' || c == '}') {
			break
		}
		// A colon is certainly text only inside a word, as in s3://lake or pii:email.
		insideWord := inWord[s.line[s.at-1]] && (inWord[s.peek(1)] || s.peek(1) == '/')
		if c == ':' && !insideWord || inFlow && oneOf(c, `[{#?"'`) {
			return false
		}
	}
	for s.line[s.at-1] == ' ' {
		s.at--
	}
	n.Span.End = s.here()
	if text := s.line[start:s.at]; !isNull(text) {
		n.Kind = Scalar
		n.Plain = true
		n.Text = text
	}
	return true
}

// quoting is one way to quote a scalar.
type quoting struct {
	quote, escape byte
	unescape      *strings.Replacer
}

var (
	doubleQuoting = quoting{'"', '\\', strings.NewReplacer(`\\`, `\`, `\"`, `"`)}
	singleQuoting = quoting{'\'', '\'', strings.NewReplacer(`''`, `'`)}
)

// quoted knows three escapes: \\ and \" between double quotes, and a doubled quote between single ones.
func (s *scanner) quoted(n *Node) bool {
	style := doubleQuoting
	if s.peek(0) == '\'' {
		style = singleQuoting
	}
	n.Span.Start = s.here()
	start := s.at + 1
	hasEscapes := false
	for s.at = start; s.at < len(s.line); s.at++ {
		switch c, next := s.peek(0), s.peek(1); {
		case c == style.escape && (next == style.quote || next == style.escape):
			s.at++
			hasEscapes = true
		case c == style.quote:
			n.Kind = Scalar
			n.Text = s.line[start:s.at]
			if hasEscapes {
				n.Text = style.unescape.Replace(n.Text)
			}
			s.at++
			n.Span.End = s.here()
			return true
		case c == style.escape:
			return false
		}
	}
	return false
}

// blockScalar reads the lines of a | or > scalar, whose key stands in the column.
// No line may end in a space, and folded lines must all have the same indentation.
func (s *scanner) blockScalar(n *Node, column int) bool {
	n.Span.Start = s.here()
	folded := s.peek(0) == '>'
	s.at++
	finalBreak := "\n"
	if s.peek(0) == '-' {
		s.at++
		finalBreak = ""
	}
	margin := s.rest[:len(s.rest)-len(strings.TrimLeft(s.rest, " "))]
	if !s.atLineEnd() || len(margin) <= column {
		return false
	}
	var text strings.Builder
	for breaks := 0; s.rest != ""; breaks++ {
		line, rest, hasBreak := strings.Cut(s.rest, "\n")
		content, inside := strings.CutPrefix(line, margin)
		if strings.HasSuffix(line, " ") && (inside || strings.Trim(line, " ") == "") {
			return false
		}
		if inside && (!hasBreak || folded && content[0] == ' ') {
			return false
		}
		if !inside && line != "" {
			break
		}
		s.rest = rest
		s.number++
		if inside {
			text.WriteString(separator(breaks, folded))
			text.WriteString(content)
			n.Span.End = Point{int32(s.number), int32(utf8.RuneCountInString(line) + 1)}
			breaks = 0
		}
	}
	n.Kind = Scalar
	n.Text = text.String() + finalBreak
	s.nextLine()
	return true
}

// separator returns what so many line breaks stand for.
func separator(breaks int, folded bool) string {
	if !folded || breaks == 0 {
		return strings.Repeat("\n", breaks)
	}
	return cmp.Or(strings.Repeat("\n", breaks-1), " ")
}
