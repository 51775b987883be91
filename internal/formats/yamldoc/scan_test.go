package yamldoc

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// inSubset holds texts that the scanner must read itself.
var inSubset = []string{
	"# Orders.\n---\nid: orders\nversion: \"1.0.0\"  # pinned\n\noutputs:\n  - name: o\n    location: s3://lake/o\n    schema:\n      fields:\n        - {name: id, type: 'decimal(10,2)'}\n",
	"inputs:\n- name: a\n  tags:\n  - x\n  - y\n-   name: b\n    type:\noutputs: []\n",
	"a: [pii:email, 'it''s', \"\\\\d \\\"x\\\"\", -1, {b: [], c: {}}, [ ~ , null ]]",
	"größe: [é, 日本, x]\nb: {ü: ö, c: d}   \n",
	"a: Don't, [ever] {do} \"this\" - or a#b?\nb: ^[a-z]+$\nc: array<struct<x:int>>\n",
	"a: |\n  b: c\n\n    # d\n\nb: >-  # folded\n    e\n    f\n\n    g\n  # no more\nc:\n- d: >\n   h\n  e: |-\n   i\n",
	"a:\nb:   # nothing\n   # still nothing\nc: ~\nnull: 1.10\n010: yes\n",
}

// outsideSubset holds texts that are errors, or that look simpler than they are.
var outsideSubset = []string{
	"", "# only\n", "- a\n", "text\n", " a: b\n", "a: 1\na: 2\n", "a: {b: 1, b: 2}\n",
	"a: one\n  two\n", "a:\n  - one\n    two\n", "a: \"one\n  two\"\n", "a: [b,\n  c]\n", "a:\n  text\n",
	"a: |+\n  b\n", "a: |2\n  b\n", "a: |\nb: c\n", "a: |\n\n  b\n", "a: |\n  b", "a: |\n  b \n", "a: |\n  b\n \n  # c\n", "a: >\n  b\n   c\n", "a:\n- |\n  b\n",
	"a: &x 1\nb: *x\n", "a: !!str 1\n", "a:\n  <<: {b: c}\n", "? a\n: b\n",
	"a: b: c\n", "a: b:\n", "a: 'b' c\n", "a: \"b\"#c\n", "a: \"\\n\"\n", "a: [b: c]\n", "a: [b,]\n", "a: {b}\n", "a: [b #c]\n",
	"a:\n-\nb: c\n", "a:\n  - - b\n", "a:\n    b: 1\n  c: 2\n", "a:\n  - b\n  c: d\n", "a: b\n- c\n",
	"a: b\n---\nc: d\n", "a: b\n...\n", "a:\tb\n", "a: b\u0085c\n", "a: b\u00a0\n",
	"a: " + strings.Repeat("[", maxDepth) + strings.Repeat("]", maxDepth),
}

// agree fails if the scanner reads a file in any other way than goccy, down to its positions and spans.
// It reports whether the scanner read it.
func agree(t *testing.T, data []byte) bool {
	t.Helper()
	text, err := decode(data)
	if err != nil {
		return false
	}
	fast := scan(text, new(arena))
	if fast == nil {
		return false
	}
	if general, problems := parseGeneral(text); problems != nil || !reflect.DeepEqual(fast, general) {
		t.Errorf("%q\nscanner: %s %v\ngoccy:   %s %v %v", text, dump(fast), spansOf(fast), dump(general), spansOf(general), problems)
	}
	return true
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

func TestScannerReadsItsSubset(t *testing.T) {
	for _, text := range inSubset {
		for _, saved := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")} {
			if !agree(t, []byte(saved)) {
				t.Errorf("%q was left to goccy", saved)
			}
		}
	}
}

func TestScannerLeavesTheRest(t *testing.T) {
	for _, text := range outsideSubset {
		if root := scan(text, new(arena)); root != nil {
			t.Errorf("%q was read as %s", text, dump(root))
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

// Mutated bytes seldom stay inside the subset, so this builds documents from pieces that are near its edge.
func TestScannerAgreesOnGeneratedDocuments(t *testing.T) {
	const documents = 100_000
	random := rand.New(rand.NewPCG(1, 2))
	read := 0
	for range documents {
		if agree(t, []byte(generate(random))) {
			read++
		}
		if t.Failed() {
			return
		}
	}
	if read < documents/20 {
		t.Errorf("the scanner read only %d documents", read)
	}
}

func generate(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	key := func() string {
		return pick("a", "b", "é", "1", "null", "true", "0x", "_") + pick("", "", "c", "d", "e", "-", ".", "/", "---", "...") + ":"
	}
	var value func(depth int) string
	value = func(depth int) string {
		text := pick("a", "a", "1", "é", "", "", "null", "-1", ".")
		for range random.IntN(4) {
			const marks = " :#-,[]{}'\"\\&*!|>%@`?<=~./$^(+"
			text += pick("a", "1", " ", " ", string(marks[random.IntN(len(marks))]), string(marks[random.IntN(len(marks))]), pick("---", "...", "<<", "- ", "''", ": "))
		}
		switch shape := random.IntN(8); {
		case shape == 0:
			quote := pick(`"`, `'`)
			return quote + text + quote
		case shape == 1 && depth < 3:
			return "[" + pick("", " ") + value(depth+1) + pick("", pick(",", ", ", " , ")+value(depth+1)) + "]"
		case shape == 2 && depth < 3:
			return "{" + key() + " " + value(depth+1) + pick("", pick(",", ", ")+key()+" "+value(depth+1)) + pick("}", " }")
		}
		return text
	}
	blockScalar := func() string {
		text, margin := pick(" |", " >", " |-", " >-")+pick("", "", "", " ", " # c", "#"), pick(" ", "  ", "     ")
		for range 1 + random.IntN(3) {
			text += pick("\n", "\n", "\n\n", "\n\n\n") + margin + pick("", "", "", " ") + value(0)
		}
		return text
	}
	text := pick("", "", "---\n", "# c\n") + key() + pick("", "", " "+value(0), blockScalar())
	for range random.IntN(5) {
		text += pick("\n", "\n", "\n", "\n\n", "  \n", " # c: d\n", "\n  #"+value(0)+"\n") + pick("", "", " ", "  ", "  ", "    ")
		text += pick(key(), key()+" "+value(0), key()+" x", "- "+value(0), "- "+key(), "- "+key()+" "+value(0), key()+blockScalar())
	}
	return text + pick("", "\n", " ", " #")
}

func FuzzScannerAgreesWithGoccy(f *testing.F) {
	for _, text := range append(inSubset, outsideSubset...) {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) { agree(t, data) })
}
