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

// clue is a word that a file must hold, with a second one that may be empty.
type clue struct{ word, also string }

// anyPattern is a clue that every path holds, if it has a pattern or a param below its first folder.
var anyPattern = clue{word: "/*"}

// textSearch finds the files that could hold one of some clues, in any letter case. It is much cheaper than parsing them.
type textSearch struct {
	clues []clue
	// words holds the word of each clue, and tails its rareTail.
	words, tails []string
}

// newTextSearch takes clues in lower case.
func newTextSearch(clues ...clue) textSearch {
	s := textSearch{clues: clues}
	for _, c := range clues {
		s.words = append(s.words, c.word)
		s.tails = append(s.tails, rareTail(c.word))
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
	holds := func(word string) bool { return bytes.Contains(text, []byte(word)) }
	for i, c := range s.clues {
		if c == anyPattern && holdsPattern(text) {
			return true
		}
		if c != anyPattern && holds(s.tails[i]) && holds(c.word) && holds(c.also) {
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
