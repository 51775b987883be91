package yamldoc

import (
	"strings"
	"unicode/utf8"
)

// readPlain returns the text of the scalar without quotes that starts here, and its length as it is written.
func (m *masker) readPlain() (_ string, length int) {
	length = m.plainLength(m.rest)
	var text strings.Builder
	text.WriteString(m.rest[:length])
	for {
		gap := m.rest[length:][:lengthOfRun(m.rest[length:], " \t\n")]
		next := m.rest[length+len(gap):]
		lastBreak := strings.LastIndexByte(gap, '\n')
		if lastBreak < 0 || next == "" || next[0] == '#' {
			break
		}
		margin := gap[lastBreak+1:]
		isOutdented := m.brackets == 0 && int32(lengthOfRun(margin, " ")) < m.indent()
		if isOutdented || margin == "" && startsWithDocumentMarker(next) {
			break
		}
		more := m.plainLength(next)
		if more == 0 {
			break
		}
		text.WriteString(foldGap(gap))
		text.WriteString(next[:more])
		length += len(gap) + more
	}
	return text.String(), length
}

// plainLength measures what a line gives to a scalar without quotes.
func (m *masker) plainLength(text string) (length int) {
	for i, r := range text {
		switch {
		case r == '\n', r == '#' && i > length, r == ':' && m.endsWord(text[i+1:]):
			return length
		case m.brackets > 0 && strings.ContainsRune(",[]{}", r):
			return length
		case !isBlank(r):
			length = i + utf8.RuneLen(r)
		}
	}
	return length
}
