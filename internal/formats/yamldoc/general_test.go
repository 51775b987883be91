package yamldoc

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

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
		{"a: b\nc: {d: e\nf: g\nh: i\n", 2, 4, "'{' is not closed"},
		{"a: b\nc: [d\nf: g\n", 2, 4, "'[' is not closed"},
		{"a: b\nc: [\n", 2, 4, "ends inside"},
		{"{\n\t\"a\": 1\n\t\"b\": 2\n}", 1, 1, "comma is missing"},
		{"a: \"b\nc: d\n", 1, 4, "quote is not closed"},
		{"a: b\nc\nd: e\n", 2, 1, "neither a key"},
		{"a:\n    b: 1\n  c: 2\n", 3, 3, "does not continue"},
		{"a: b: c\n", 1, 5, "': '"},
		{"a: \"\\d\"\n", 1, 5, "backslash"},
		{"a: b\nc: d\u2028e\nf: g\n", 2, 5, "U+2028"},
		{"a: 'b\u2028  c'\nd: *e\n", 2, 4, "'*e' has no anchor"},
		{"a: b\nc:\u00a0d\ne: f\n", 2, 3, "no-break space"},
	} {
		_, problems := Parse([]byte(c.text))
		if len(problems) != 1 || problems[0].Line != c.line || problems[0].Column != c.column || !strings.Contains(problems[0].Reason, c.reason) {
			t.Errorf("%q: got %#v, want %q at %d:%d", c.text, *problems[0], c.reason, c.line, c.column)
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

// Each value must come back, and its span must hold just the text that gives it.
func TestReadsBackDumpedValuesAtTheirPlaces(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := strings.Split("berth|berth| | | |: |:| #|- |?|,|[|}|'|\"|\\|\n|é|😀|&|*|!|>|%|---", "|")
	styles := []yaml.Style{0, 0, yaml.SingleQuotedStyle, yaml.DoubleQuotedStyle}
	for range 2000 {
		list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle * yaml.Style(random.IntN(2))}
		var want []any
		for range 4 {
			text := "a"
			for range random.IntN(12) {
				text += pieces[random.IntN(len(pieces))]
			}
			want = append(want, text)
			list.Content = append(list.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: text, Style: styles[random.IntN(len(styles))]})
		}
		saved, err := yaml.Dump(list, yaml.WithLineWidth(10+random.IntN(30)))
		if err != nil {
			t.Fatal(err)
		}
		root, problems := Parse(saved)
		if !reflect.DeepEqual(root.Value(), want) {
			t.Fatalf("%q: got %q %v, want %q", saved, root.Value(), problems, want)
		}
		for i, own := range written(t, string(saved), root) {
			alone, _ := Parse([]byte("- " + own))
			if alone == nil || strings.TrimSpace(alone.Children[0].Text) != strings.TrimSpace(root.Children[i].Text) {
				t.Fatalf("%q: the span of item %d holds %q", saved, i, own)
			}
		}
	}
}
