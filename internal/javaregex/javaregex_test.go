package javaregex

import "testing"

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
