package yamldoc

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestUnescapeKeepsEachWordOfAQuotedScalar(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 3000 {
		// The backslashes before the scalar are no escapes, and must not put the reading out of step.
		text := pick("", "# \\\n", "a: b\\\n", "a: '\\x'\n", "a: \\\\\\u00\n") + `k: "`
		for range 1 + random.IntN(8) {
			text += pick("o", "x41", "é", " ", `\\`, `\"`, `\/`, `\n`, `\ `, `\_`, `\x41`, `\u00e9`, `\U0001F600`, `\ud83d\ude00`,
				"\\\n  ", "\\\r\n\t", "\\\r  ", "\\\n\n  ", "\\\u0085 ", "\n  ")
		}
		text += "\"\n"
		root, problems := Parse([]byte(text))
		if problems != nil {
			t.Fatalf("%q: %v", text, problems)
		}
		got := string(Unescape([]byte(text)))
		for word := range strings.FieldsSeq(root.Get("k").Text) {
			if !strings.Contains(got, word) {
				t.Fatalf("%q: %q is not in %q", text, word, got)
			}
		}
	}
}
