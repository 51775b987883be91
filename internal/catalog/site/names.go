package site

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// longestSlug keeps the name of a file within the limits of every system.
const longestSlug = 80

// names hands out names for files and anchors, and counts how often each was asked for.
type names map[string]int

// take returns a name that no other text has, even where letter case is ignored, and that needs no escaping in a URL.
// It depends on other texts only if the same one is repeated, so that links last.
func (n names) take(prefix, text string) string {
	name := prefix + slug(text)
	n[name]++
	if n[name] > 1 {
		return fmt.Sprintf("%s~%d", name, n[name])
	}
	return name
}

// slug returns a plain text as it is. Any other is made plain, and told from its like by a hash.
func slug(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		isPlain := 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '_' || r == '.' || r == '-'
		return !isPlain
	})
	plain := strings.Join(words, "-")
	plain = plain[max(len(plain)-longestSlug, 0):]
	if plain == text && text != "" {
		return plain
	}
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%s-%x", plain, sum[:4])
}
