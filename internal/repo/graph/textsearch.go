package graph

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/invaract/invaract-lint/internal/formats/odcs"
	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/internal/repo/project"
)

// textSearch finds the files that could hold one of some words, in any letter case. It is much cheaper than parsing them.
type textSearch struct {
	words []string
	// tails holds the rareTail of each word.
	tails []string
}

// newTextSearch takes words in lower case.
func newTextSearch(words ...string) textSearch {
	s := textSearch{words: words}
	for _, word := range words {
		s.tails = append(s.tails, rareTail(word))
	}
	return s
}

// commonBytes lists the bytes that contracts have most of, the commonest last.
const commonBytes = "kvwhbgf/-_ulcdpmso:ryinate "

// rareTail returns the end of a word, from its rarest byte on. A search stops at each place that has the first byte
// of what it looks for, so the tail is ruled out many times faster than the word.
func rareTail(word string) string {
	const shortestTail = 4
	best := 0
	for i := 1; i+shortestTail <= len(word); i++ {
		if strings.IndexByte(commonBytes, word[i]) < strings.IndexByte(commonBytes, word[best]) {
			best = i
		}
	}
	return word[best:]
}

// mayBeIn is false for a file that cannot be read.
func (s textSearch) mayBeIn(u *project.Unit) (may bool) {
	_ = u.WithText(func(text []byte) { may = s.mayBeInText(text) })
	return may
}

// mayBeInText overwrites the text.
func (s textSearch) mayBeInText(text []byte) bool {
	if isUTF16 := bytes.IndexByte(text, 0) >= 0; isUTF16 {
		return true
	}
	if bytes.IndexByte(text, '\\') >= 0 {
		text = allReadings(text)
	}
	text = toLower(text)
	for i, word := range s.words {
		if word == anyPattern && holdsPattern(text) {
			return true
		}
		if word != anyPattern && bytes.Contains(text, []byte(s.tails[i])) && bytes.Contains(text, []byte(word)) {
			return true
		}
	}
	return odcs.MayJoin(text, s.words)
}

// allReadings returns the lines that have a backslash once for each thing that it can be:
// itself, an escape, or the slash of a location. The other lines come at least once.
func allReadings(text []byte) []byte {
	// An escape may join a line to the next, so all the rest is read again.
	lineStart := bytes.LastIndexByte(text[:bytes.IndexByte(text, '\\')], '\n') + 1
	rest := text[lineStart:]
	newline := []byte("\n")
	spelled := slices.Concat(rest, newline, yamldoc.Unescape(rest))
	return slices.Concat(text[:lineStart], spelled, newline, bytes.ReplaceAll(spelled, []byte(`\`), []byte("/")))
}

// holdsPattern reports whether the rest of a line has a pattern or a param after a slash.
func holdsPattern(text []byte) bool {
	for {
		_, rest, found := bytes.Cut(text, []byte("/"))
		if !found {
			return false
		}
		// A location in a flow map ends at a comma.
		end := bytes.IndexAny(rest, "*?[{,\n")
		if end < 0 {
			return false
		}
		if rest[end] != ',' && rest[end] != '\n' {
			return true
		}
		text = rest[end:]
	}
}

// toLower is bytes.ToLower, but overwrites its argument, since the hook lowers every contract of the repository.
func toLower(text []byte) []byte {
	for rest := lowerASCII(text); len(rest) > 0; rest = lowerASCII(rest) {
		r, size := utf8.DecodeRune(rest)
		lower := unicode.ToLower(r)
		if r == utf8.RuneError || utf8.RuneLen(lower) != size {
			return bytes.ToLower(text)
		}
		utf8.EncodeRune(rest, lower)
		rest = rest[size:]
	}
	return text
}

// lowerASCII lowers a text eight bytes at a time, for as long as they are all ASCII, and returns the rest.
func lowerASCII(text []byte) (rest []byte) {
	const each, highBits = 0x0101010101010101, 0x8080808080808080
	for ; len(text) >= 8; text = text[8:] {
		eight := binary.LittleEndian.Uint64(text)
		if eight&highBits != 0 {
			break
		}
		// Each sum sets the high bit of the bytes from one letter on. Shifted, that bit is the one of lower case.
		fromA := eight + (0x80-'A')*each
		afterZ := eight + (0x80-'Z'-1)*each
		isUpper := fromA &^ afterZ & highBits
		binary.LittleEndian.PutUint64(text, eight|isUpper>>2)
	}
	return text
}
