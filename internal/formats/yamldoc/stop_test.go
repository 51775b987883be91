package yamldoc

import (
	"strings"
	"testing"
)

// wrapped is good YAML of four lines, which goccy alone cannot read.
const wrapped = "w: {x: one\n    two, y: z}\nv: !!str\nu: !!null ''\n"

func TestAnErrorStandsAtItsMistake(t *testing.T) {
	for _, c := range []struct {
		text   string
		line   int
		reason string
	}{
		{"a: b\nc: {d: e\nf: g\nh: i\n", 2, "bracket is not closed"},
		{"a:\n- {b: c\n- {d: e}\n", 2, "bracket is not closed"},
		{"a: b\nc: [d,\nf:\n  g: h\n", 2, "bracket is not closed"},
		{"a: b\nc: [\n", 2, "bracket is not closed"},
		{"a: {\n\t\"b\": 1,\n\t\"c\": \"d\"\n\t\"e\": 2\n}", 4, "comma"},
		{"a: [one\n  two,\n  , b]\n", 3, "comma"},
		{"a: \"b\nc: d\n", 1, "quote is not closed"},
		{"a: \"b\nc: \"d\"\n", 1, "quote is not closed"},
		{"a: b\nc\nd: e\n", 2, "a key and"},
		{"a:\n  b\n  c: d\n", 2, "a key and"},
		{"a: b\n- c\n", 2, "a key and"},
		{"a:\n    b: 1\n  c: 2\n", 3, "does not continue"},
		{"a: b\n  c: d\n", 2, "': '"},
		{"a: b: c\n", 1, "': '"},
		{"a: 'b' c\n", 1, "text follows"},
		{"a: > b\n", 1, "text follows"},
		{"a: @b\n", 1, "cannot start"},
		{"a: \"\\d\"\n", 1, "escape"},
		{"a: \"\\ud83d\"\n", 1, "escape"},
		{"a:\n\tb: c\n", 2, "tab"},
		{"a: b\nc: d\u2028e\nf: g\n", 2, "U+2028"},
		{"a: b\nc:\u00a0d\ne: f\n", 2, "no-break space"},
		{"a: b\n<<<<<<< HEAD\nc: d\n=======\n", 2, "merge conflict"},
		{"a: 'b\u2028  c'\nd: *e\n", 2, "'*e' has no anchor"},
		{"a: &x b\nc: &y *x\n", 2, "alias cannot"},
		{"a: !t b\n", 1, "not supported"},
		{"a: !!str [b]\n", 1, "does not fit"},
		{"a: !!null b\n", 1, "does not fit"},
		{"a: {{b}}\n", 1, "a key is a map"},
		{"a: [?b]\n", 1, "'?'"},
		{"a: 1\na: 2\n", 2, "repeated"},
		{"a:\n  <<: b\n", 2, "merges text"},
		{"a: b\n: c\n", 2, "no key"},
		{"a: b\n---\nc: d\n", 3, "second"},
	} {
		if _, problems := Parse([]byte(c.text)); len(problems) != 1 || problems[0].Line != c.line {
			t.Errorf("%q: got %v, want one problem on line %d", c.text, problems, c.line)
		}
		// Past largeText, the words are the scanner's own.
		for _, padding := range []int{0, largeText} {
			_, problems := Parse([]byte("#" + strings.Repeat(" ", padding) + "\n" + wrapped + c.text))
			if len(problems) != 1 || problems[0].Line != c.line+5 || padding > 0 && !strings.Contains(problems[0].Reason, c.reason) {
				t.Errorf("%q: got %v, want %q on line %d", c.text, problems, c.reason, c.line+5)
			}
		}
	}
}

func TestGoccyWordsAnErrorThatBothFind(t *testing.T) {
	const text = "a: b: c\n"
	_, want := parseGeneral(text)
	if _, got := Parse([]byte(text)); *got[0] != *want[0] {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAliasesCountTowardsTheDepth(t *testing.T) {
	nested := func(depth int, inner string) string {
		return strings.Repeat("[", depth) + inner + strings.Repeat("]", depth)
	}
	anchor := "a: &x " + nested(50, "&y b") + "\n"
	eachReader(t, "at the limit", anchor+"c: "+nested(maxDepth-51, "*x"), func(t *testing.T, _ *Node, problems []*Error) {
		if problems != nil {
			t.Error(problems)
		}
	})
	eachReader(t, "over the limit", anchor+"c: "+nested(maxDepth-50, "*x"), func(t *testing.T, _ *Node, problems []*Error) {
		if len(problems) != 1 || !strings.Contains(problems[0].Reason, "deeper") {
			t.Errorf("got %v, want the limit named", problems)
		}
	})
}

func TestOnlyADirectiveMayStartWithAPercentSign(t *testing.T) {
	if root, problems := Parse([]byte("%YAML 1.1\n%TAG !e! tag:example.com,2000:\n---\na: b\n")); root.Get("a").String() != "b" {
		t.Errorf("got %v, want the directives to be skipped", problems)
	}
	for _, text := range []string{
		"%rules: [a]\nid: b\n", "%rules: [a]\n---\nid: b\n", "% a comment\nid: b\n", "%rules a\nid: b\n",
		"%TAG !e! tag:example.com,2000:\n---\na: [b, c}]\n",
	} {
		if root, _ := Parse([]byte(text)); root != nil {
			t.Errorf("%q was read as %s", text, dump(root))
		}
	}
}
