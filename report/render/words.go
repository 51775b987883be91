package render

import (
	"regexp"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// span is a run of words that changed, or that did not.
type span struct {
	text    string
	changed bool
}

var word = regexp.MustCompile(`\d+(?:\.\d+)*|[\pL\pN_]+|[<>=]+|(?s:.)`)

// changedWords splits two texts by whether the other has each word too.
func changedWords(before, after string) (old, now []span) {
	const firstCode = 0x10000 // above the surrogates, which go-diff cannot carry
	codes, words := map[string]rune{}, []string{}
	encode := func(text string) (encoded []rune) {
		for _, w := range word.FindAllString(text, -1) {
			if codes[w] == 0 {
				codes[w], words = firstCode+rune(len(words)), append(words, w)
			}
			encoded = append(encoded, codes[w])
		}
		return encoded
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // a deadline would make the result depend on the machine
	for _, diff := range differ.DiffCleanupSemantic(differ.DiffMainRunes(encode(before), encode(after), false)) {
		var text strings.Builder
		for _, code := range diff.Text {
			text.WriteString(words[code-firstCode])
		}
		s := span{text: text.String(), changed: diff.Type != diffmatchpatch.DiffEqual}
		if diff.Type != diffmatchpatch.DiffInsert {
			old = append(old, s)
		}
		if diff.Type != diffmatchpatch.DiffDelete {
			now = append(now, s)
		}
	}
	return old, now
}
