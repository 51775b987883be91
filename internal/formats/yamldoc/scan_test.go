package yamldoc

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// everyday holds texts that the scanner must read, and just as goccy does.
var everyday = []string{
	"# Orders.\n---\nid: orders\nversion: \"1.0.0\"  # pinned\n\noutputs:\n  - name: o\n    location: s3://lake/o\n    schema:\n      fields:\n        - {name: id, type: 'decimal(10,2)'}\n",
	"inputs:\n- name: a\n  tags:\n  - x\n  - y\n-   name: b\n    type:\noutputs: []\n",
	"a: [pii:email, 'it''s', \"\\\\d \\\"x\\\"\", -1, {b: [], c: {}}, [ ~ , null ]]",
	"größe: [é, 日本, x]\nb: {ü: ö, c: d}   \n",
	"a: Don't, [ever] {do} \"this\" - or a#b?\nb: ^[a-z]+$\nc: array<struct<x:int>>\n",
	"a: |\n  b: c\n\n    # d\n\nb: >-  # folded\n    e\n    f\n\n    g\n  # no more\nc:\n- d: >\n   h\n  e: |-\n   i\n",
	"a:\nb:   # nothing\n   # still nothing\nc: ~\nnull: 1.10\n010: yes\n",
	"a: one\n  two\nb: \"one\n  two\"\nc: [d,\n  e,]\nf:\n  text\n",
	"a: &x {b: 1}\nc:\n  <<: *x\n  'd e': !!str 2\n",
}

func spansOf(n *Node) []Span {
	if n == nil {
		return nil
	}
	spans := []Span{n.Span}
	for child := range n.All {
		spans = append(spans, spansOf(child)...)
	}
	return spans
}

// dump writes a tree on one line, with each node's position.
func dump(n *Node) string {
	if n == nil {
		return "no tree"
	}
	text := fmt.Sprintf("%s@%d:%d", n.Key, n.Line, n.Column)
	if n.Kind == Scalar {
		text += fmt.Sprintf("=%q", n.Text)
	}
	for child := range n.All {
		text += "(" + dump(child) + ")"
	}
	return text
}

func TestScannerReadsEverydayYAML(t *testing.T) {
	for _, text := range everyday {
		for _, saved := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")} {
			if !agree(t, []byte(saved)) {
				t.Errorf("%q was left to goccy", saved)
			}
		}
	}
}

func TestOrdinaryContractsTakeTheFastPath(t *testing.T) {
	files, err := filepath.Glob("../../../testdata/shop/contracts/*/*.yaml")
	if err != nil || len(files) == 0 {
		t.Fatalf("found no contracts: %v", err)
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if !agree(t, data) {
			t.Errorf("%s was left to goccy", file)
		}
		// goccy allocates several times for each token, so this shows that Parse asks the scanner first.
		if allocations := testing.AllocsPerRun(1, func() { Parse(data) }); allocations > float64(len(data)/10) {
			t.Errorf("%s took %.0f allocations", file, allocations)
		}
	}
}

func TestOnlyUnfoldingAllocates(t *testing.T) {
	const entry = "- 'a b': plain text\n\n  c d: [\"quoted\" ,\n    !!str 1,\n    {e: f}\n  ]\n  ? g\n  :\th\n"
	nodes := new(arena)
	allocations := func(text string) float64 {
		return testing.AllocsPerRun(10, func() {
			nodes.pending, nodes.closed = nodes.pending[:0], nodes.closed[:0]
			if _, _, stopped := scan(text, nodes); stopped != nil {
				t.Fatal(stopped.problem)
			}
		})
	}
	if many, one := allocations(strings.Repeat(entry, 100)), allocations(entry); many > one {
		t.Errorf("100 entries took %.0f allocations, and one took %.0f", many, one)
	}
}
