package graph

import (
	"bytes"
	"encoding/binary"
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
	// words holds the word of each clue.
	words []string
	set   *wordSet
	// wantsPattern is set if anyPattern was among the clues.
	wantsPattern bool
}

// newTextSearch takes clues in lower case.
func newTextSearch(clues ...clue) (s textSearch) {
	for _, c := range clues {
		if c == anyPattern {
			s.wantsPattern = true
			continue
		}
		s.clues = append(s.clues, c)
		s.words = append(s.words, c.word)
	}
	s.set = newWordSet(s.words)
	return s
}

// mayBeIn is false for a file that cannot be read.
func (s textSearch) mayBeIn(u *project.Unit) (may bool) {
	_ = u.WithText(func(text []byte) { may = s.mayBeInText(text) })
	return may
}

// mayBeInText overwrites the text, and the room after it.
func (s textSearch) mayBeInText(text []byte) bool {
	if isUTF16 := bytes.IndexByte(text, 0) >= 0; isUTF16 {
		return true
	}
	if bytes.IndexByte(text, '\\') >= 0 {
		text = appendReadings(text)
	}
	text = toLower(text)
	for i, isHeld := range s.set.heldBy(text) {
		if isHeld && bytes.Contains(text, []byte(s.clues[i].also)) {
			return true
		}
	}
	return s.wantsPattern && holdsPattern(text) || odcs.MayJoin(text, s.words)
}

// appendReadings makes a text hold the lines that have a backslash once for each thing that it can be:
// itself, an escape, or the slash of a location.
func appendReadings(text []byte) []byte {
	// An escape may join a line to the next, so all the rest is read again.
	lineStart := bytes.LastIndexByte(text[:bytes.IndexByte(text, '\\')], '\n') + 1
	unescaped := yamldoc.Unescape(text[lineStart:])
	text = append(text, '\n')
	text = append(text, unescaped...)
	// An escape can spell a backslash too, so both readings so far get their slashes.
	bothReadings := text[lineStart:]
	slashed := bytes.ReplaceAll(bothReadings, []byte(`\`), []byte("/"))
	text = append(text, '\n')
	return append(text, slashed...)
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
