package yamldoc

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// Unescape reads each backslash of a UTF-8 file as if it stood in double quotes, without parsing the file.
// Any word of a double-quoted scalar is in the result, in one piece. An escaped blank or line feed becomes a space.
func Unescape(data []byte) []byte {
	const longestEscape = len(`\U0000d83d\U0000de00`)
	unescaped := make([]byte, 0, len(data))
	for {
		at := bytes.IndexByte(data, '\\')
		if at < 0 {
			return append(unescaped, data...)
		}
		unescaped = append(unescaped, data[:at]...)
		data = data[at:]

		s := scanner{source: source{line: string(data[:min(len(data), longestEscape)])}}
		r, isEscape := s.escape()
		if !isEscape {
			// A backslash at the end of a line joins it to the next.
			data = bytes.TrimLeft(data[1:], " \t\r\n"+rareBreaks)
			continue
		}
		if unicode.IsSpace(r) {
			r = ' '
		}
		unescaped = utf8.AppendRune(unescaped, r)
		data = data[s.at:]
	}
}
