package graph

import (
	"bytes"
	"encoding/binary"
)

const (
	// pieceSize is the length of the pieces that a text is cut into. A word of twice that, less one, has a whole piece in it.
	pieceSize = 4
	// longestWord bounds the work for each piece. Only so much of a word is looked for.
	longestWord = 64
	filterBits  = 14
)

// wordSet finds many words in one pass over a text, which the hook makes for every contract of the repository.
type wordSet struct {
	words [][]byte
	// short holds the indexes of the words that need not have a whole piece of the text in them.
	short []int
	// places holds, for a piece, where the other words have it. mayHave is a faster first test of that.
	places  map[uint32][]placeInWord
	mayHave [1 << filterBits]bool
}

type placeInWord struct{ word, offset int }

func newWordSet(words []string) *wordSet {
	s := &wordSet{places: map[uint32][]placeInWord{}}
	for i, text := range words {
		word := []byte(text[:min(len(text), longestWord)])
		s.words = append(s.words, word)
		if len(word) < 2*pieceSize-1 {
			s.short = append(s.short, i)
			continue
		}
		// Wherever the word stands in a text, a piece starts at one of these offsets.
		for offset := range pieceSize {
			piece := binary.LittleEndian.Uint32(word[offset:])
			s.places[piece] = append(s.places[piece], placeInWord{word: i, offset: offset})
			s.mayHave[slotOf(piece)] = true
		}
	}
	return s
}

// slotOf is Knuth's multiplicative hash.
func slotOf(piece uint32) uint32 { return piece * 2654435761 >> (32 - filterBits) }

// heldBy says for each word whether a text holds it. It returns nil if that is so for none.
func (s *wordSet) heldBy(text []byte) (isHeld []bool) {
	found := func(word int) {
		if isHeld == nil {
			isHeld = make([]bool, len(s.words))
		}
		isHeld[word] = true
	}
	for _, word := range s.short {
		if bytes.Contains(text, s.words[word]) {
			found(word)
		}
	}
	for at := 0; at+pieceSize <= len(text); at += pieceSize {
		piece := binary.LittleEndian.Uint32(text[at:])
		if !s.mayHave[slotOf(piece)] {
			continue
		}
		for _, place := range s.places[piece] {
			if start := at - place.offset; start >= 0 && bytes.HasPrefix(text[start:], s.words[place.word]) {
				found(place.word)
			}
		}
	}
	return isHeld
}
