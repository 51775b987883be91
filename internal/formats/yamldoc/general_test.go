package yamldoc

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/invaract/invaract-lint/report"
)

func TestReadsWhatDumpersWrite(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"wrapped in braces", "a: {b: one\n    two, c: d}", `(a@1:1(b@1:5="one two")(c@2:10="d"))`},
		{"wrapped in brackets", "a: [one\n  - two\n\n  three, é, c]", `(a@1:1(@1:5="one - two\nthree")(@4:10="é")(@4:13="c"))`},
		{"question mark in braces", "a: {b: why? so}", `(a@1:1(b@1:5="why? so"))`},
		{"values left out in braces", "a: {b:, c: , d:}", `(a@1:1(b@1:5)(c@1:9)(d@1:14))`},
		{"canonical", "--- !!map {\n  ? !!str \"a\"\n  : !!null \"null\",\n}", `(a@2:11)`},
		{"tagged text", "a: !!str\nb: !!str null", `(a@1:1="")(b@2:1="null")`},
		{"tagged merge", "!!merge <<: {a: 1}", `(a@1:14="1")`},
		{"anchor on an item", "a:\n- &id001\n  b: c\n- *id001", `(a@1:1(@3:3(b@3:3="c"))(@4:3(b@3:3="c")))`},
		{"YAML 1.2", "# c\n%YAML 1.2\n---\na: b\n...\n", `(a@4:1="b")`},
		{"kept blank lines", "a: |2+\n   b\n\nc: d", `(a@1:1=" b\n\n")(c@4:1="d")`},
		{"anchors without values", "a: &x\nb:\n- &y\n- [&z, c]\nd: &w\n- e", `(a@1:1)(b@2:1(@3:5)(@4:3(@4:6)(@4:8="c")))(d@5:1(@6:3="e"))`},
		{"folded lines", "a: >\n  b\n  c\n\n   d\n  e\n# f\n", `(a@1:1="b c\n\n d\ne\n")`},
		{"escaped line end", "a: \"b\\\n  \\ c\"", `(a@1:1="b c")`},
		{"line separator", "a: 'b\u2028  c'\nd: e", `(a@1:1="b\u2028c")(d@2:1="e")`},
		{"control characters", "a: b\x1b\u0092c", `(a@1:1="b\x1b\u0092c")`},
		{"JSON", "{\n\t\"a\":\"\\ud83d\\ude00\\/\\\\ud83d\"\n}", `(a@2:2="😀/\\ud83d")`},
		{"no escape in single quotes", `a: '\ud83d'`, `(a@1:1="\\ud83d")`},
	} {
		eachReader(t, c.name, c.text, func(t *testing.T, root *Node, problems []*Error) {
			var got string
			for child := range root.All {
				got += "(" + dump(child) + ")"
			}
			if got != c.want || problems != nil {
				t.Errorf("got %s %v, want %s", got, problems, c.want)
			}
		})
	}
}

func TestTagsDecideTheTypeOfQuotedText(t *testing.T) {
	root, problems := Parse([]byte(`[!!int "1", ! '2', !!bool 'true', !!str 3, !!null '']`))
	if got, want := root.Value(), []any{int64(1), int64(2), true, "3", nil}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v %v, want %#v", got, problems, want)
	}
}

func TestSyntaxErrorsPointAtTheirCause(t *testing.T) {
	for _, c := range []struct {
		text         string
		line, column int
		reason       string
	}{
		{"a: b\nc: {d: e\nf: g\nh: i\n", 2, 8, "runs on into the key on line 3"},
		{"a: b\n  c: d\n", 1, 4, "runs on into the key on line 2"},
		{"a: b\nc: [\n", 2, 4, "']' not found"},
		{"a: \"b\nc: d\n", 1, 4, "quote is not closed"},
		{"a: \"\\d\"\n", 1, 5, "backslash"},
		{"a:\nb\nc: d\n", 2, 1, "neither a key"},
		{"a:\n[b]", 2, 1, "neither a key"},
		{"a: [b, - c]", 1, 8, "dashes cannot stand inside"},
		{"a: @b\n", 1, 4, "cannot start with '@'"},
		{"a: > 5\n", 1, 4, "text follows '>'"},
		{"a: |\n  b\u2028c: d\n", 2, 4, "U+2028 ends the line"},
		{"a: 'b\u2028  c'\nd: *e\n", 2, 4, "'*e' has no anchor"},
		{"a: b\nc:\u00a0d\ne: f\n", 2, 3, "no-break space"},
	} {
		_, problems := parseGeneral(c.text)
		if len(problems) != 1 || problems[0].Line != c.line || problems[0].Column != c.column || !strings.Contains(problems[0].Reason, c.reason) {
			t.Errorf("%q: got %v, want %q at %d:%d", c.text, problems, c.reason, c.line, c.column)
		}
	}
}

func TestAnEditAfterWrappedTextTouchesNoOtherByte(t *testing.T) {
	const saved = "{description: Größe of the\r\n    ship, note: 'a\u2028  b', version: 1.0.0, id: calls}\r\n"
	edit, ok := TextEdit("", Text([]byte(saved)), "version", "2.0.0")
	got, err := Apply([]byte(saved), []report.Edit{edit})
	if want := strings.Replace(saved, "1.0.0", "2.0.0", 1); !ok || string(got) != want {
		t.Errorf("got %q %v, want %q", got, err, want)
	}
}

// Text is wrapped at random, as dumpers do at any width. It must come back whole, with a span that holds just it.
func TestWrappedTextKeepsItsValueAndItsPlace(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 2000 {
		value, wrapped := "berth", "berth"
		for range random.IntN(6) {
			word := pick("é", "-", "- a", "?", "a:b", "a#b", "&a", "*a", "!a", "|", ">", "%", "@", "---", "1")
			value += " " + word
			wrapped += pick(" ", "\n    ", "  \n      ") + word
		}
		quote := pick("", "", "'", `"`)
		wrapped = quote + wrapped + quote
		text := fmt.Sprintf(pick("a: [%s, z]", "a: {b: %s, c: z}", "a:\n- %s\n- z", "a:\n  b: %s\n  c: z"), wrapped)
		root, problems := Parse([]byte(text))
		if problems != nil || root.Children[0].Children[0].Text != value {
			t.Fatalf("%q: got %s %v, want %q", text, dump(root), problems, value)
		}
		if got := written(t, text, root.Get("a")); !slices.Equal(got, []string{wrapped, "z"}) {
			t.Fatalf("%q: the spans hold %q", text, got)
		}
	}
}
