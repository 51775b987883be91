package yamldoc

import (
	"slices"
	"testing"

	"github.com/goccy/go-yaml/lexer"
)

// written returns the text in the span of each node below n, depth first.
func written(t *testing.T, text string, n *Node) []string {
	t.Helper()
	var texts []string
	for child := range n.All {
		own, err := between(text, child.Span.Start.in(""), child.Span.End.in(""))
		if err != nil {
			t.Fatalf("%q: %s has the span %v: %v", text, dump(child), child.Span, err)
		}
		texts = append(texts, own)
		texts = append(texts, written(t, text, child)...)
	}
	return texts
}

func TestSpansCoverValuesAsWritten(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       []string
	}{
		{"plain", "a:   one two   # c\nb: ~", []string{"one two", "~"}},
		{"quoted", `a: ["x\"", 'it''s' , ""]`, []string{`["x\"", 'it''s' , ""]`, `"x\""`, `'it''s'`, `""`}},
		{"escapes", `a: ["\u00e9\x41\\", b]`, []string{`["\u00e9\x41\\", b]`, `"\u00e9\x41\\"`, "b"}},
		{"outside ASCII", "größe: {é: 日本😀, b: c}", []string{"{é: 日本😀, b: c}", "日本😀", "c"}},
		{"block map", "a:\n  b: 1\n  c: 2  # two\n\nd: 3", []string{"b: 1\n  c: 2", "1", "2", "3"}},
		{"block list", "a:\n- x\n- y: z\n", []string{"- x\n- y: z", "x", "y: z", "z"}},
		{"values left out", "a:\n  b:  # none\nc:\n-\n", []string{"b:", "", "-", ""}},
		{"block scalar", "a: | # c\n  x\n\n  # y\n\nb: 1\n", []string{"| # c\n  x\n\n  # y", "1"}},
		{"empty block scalar", "a: >-\n\nb: 1\n", []string{">-", "1"}},
		{"plain on two lines", "a: one\n  two\nb: 1", []string{"one\n  two", "1"}},
		{"quoted on two lines", "a: \"one\\\n  two\"\nb: 1", []string{"\"one\\\n  two\"", "1"}},
		{"flow on two lines", "a: [b, # c\n  {}\n ]", []string{"[b, # c\n  {}\n ]", "b", "{}"}},
		{"pair in a flow list", "a: [b: c]", []string{"[b: c]", "b: c", "c"}},
		{"anchor and alias", "a: &x [1]\nb: *x", []string{"[1]", "1", "*x", "1"}},
		{"merge", "a:\n  <<: {b: 1}", []string{"<<: {b: 1}", "1"}},
		{"tags", "a: [!!str 1, !!str '2']", []string{"[!!str 1, !!str '2']", "1", "'2'"}},
		{"tabs", "a:\tp\tq\t# c\nb: [\"x\ty\",\tz]", []string{"p\tq", "[\"x\ty\",\tz]", "\"x\ty\"", "z"}},
		{"directive", "%YAML 1.1\n---\na: b\n...\n", []string{"b"}},
		{"explicit key", "? a\n: b\n", []string{"b"}},
	} {
		eachReader(t, c.name, c.text, func(t *testing.T, root *Node, problems []*Error) {
			if got := written(t, c.text, root); problems != nil || !slices.Equal(got, c.want) {
				t.Errorf("got %q %v, want %q", got, problems, c.want)
			}
		})
	}
}

func TestATokenThatIsNotInTheTextHasNoSpan(t *testing.T) {
	const text = "a: b\n"
	tokens := lexer.Tokenize(text)
	spans := findSpans(tokens, text)
	if got, want := spans.of(tokens[2]), (Span{Point{1, 4}, Point{1, 5}}); got != want {
		t.Errorf("the value has the span %v, want %v", got, want)
	}
	if got := spans.of(tokens[2].Clone()); got != (Span{}) {
		t.Errorf("a copy of the value has the span %v, want none", got)
	}
}

func TestTokensAfterAMismatchGetNoSpan(t *testing.T) {
	tokens := lexer.Tokenize("a: b\nc: d\n")
	got := findSpans(tokens, "a: x\nc: d\n").spans
	want := make([]Span, len(tokens))
	want[0] = Span{Point{1, 1}, Point{1, 2}}
	want[1] = Span{Point{1, 2}, Point{1, 3}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want only the spans of the first key and its colon", got)
	}
}
