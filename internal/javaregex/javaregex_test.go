package javaregex

import (
	"testing"
	"unicode/utf8"
)

func TestMatchesAsJavaDoes(t *testing.T) {
	for _, c := range []struct{ pattern, matches, differs string }{
		{`a|ab`, "ab", "abc"},
		{`[a-z]+`, "abc", "abc\n"},
		{`\d+`, "12", "٣"},
		{`\w+`, "a_1", "é"},
		{`.`, "😀", "\r"},
		{`\p{Lower}\p{Alnum}*`, "a1B", "A"},
		{`\Qa.b\E`, "a.b", "axb"},
		{`(?i)abc`, "ABC", "abd"},
		{`(?!tmp_).*`, "orders", "tmp_orders"},
		{`(a|b)\1`, "bb", "ab"},
		{`a{02}b{00,010}`, "aabbbbbbbbbb", "a{02}b{00,010}"},
		{`a*+b`, "aab", "aa"},
		{`(?<year>\d{4})-\k<year>`, "2027-2027", "2027-2028"},
	} {
		re, err := Compile(c.pattern)
		if err != nil {
			t.Errorf("%s: %v", c.pattern, err)
			continue
		}
		for text, want := range map[string]bool{c.matches: true, c.differs: false} {
			if got, err := re.Matches(text); got != want || err != nil {
				t.Errorf("%s on %q gives %t, %v", c.pattern, text, got, err)
			}
		}
	}
}

func TestInvalidPatternsAreRefused(t *testing.T) {
	for _, pattern := range []string{`(`, `[a-`, `*a`, `a)|(b`, `\`} {
		if _, err := Compile(pattern); err == nil {
			t.Errorf("%s compiles", pattern)
		}
	}
}

func FuzzBothEnginesAgree(f *testing.F) {
	for _, pattern := range []string{`(?i)[a-z&&[^b]]+\d{1,3}`, `^\Qa.\E|\p{Lower}\b.$`, `(?x) a #b`, `(?s:.*?)[\w\-]\u00e9\x41\012\R\h`} {
		f.Add(pattern, "aZ1\n")
	}
	f.Fuzz(func(t *testing.T, pattern, text string) {
		re, err := compile(pattern)
		if err != nil || re.linear == nil || !utf8.ValidString(text) {
			return
		}
		if matched, err := re.backtracking.MatchString(text); err == nil && matched != re.linear.MatchString(text) {
			t.Errorf("%q on %q: only one engine matches; the backtracking one: %t", pattern, text, matched)
		}
	})
}
