package graph

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestAWordSetFindsWhatASearchForEachWordDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	letters := func(count int) string {
		text := make([]byte, count)
		for i := range text {
			text[i] = "ab"[random.IntN(2)]
		}
		return string(text)
	}
	longHeld := 0
	for range 2000 {
		words := []string{letters(random.IntN(7)), letters(7), letters(8), letters(9)}
		text := letters(random.IntN(60))
		isHeld := newWordSet(words).heldBy([]byte(text))
		for i, word := range words {
			want := strings.Contains(text, word)
			if got := isHeld != nil && isHeld[i]; got != want {
				t.Fatalf("%q in %q: got %v", word, text, got)
			}
			if want && i > 0 {
				longHeld++
			}
		}
	}
	if longHeld < 100 {
		t.Errorf("only %d long words stood in their text", longHeld)
	}
}
