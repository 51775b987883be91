package yamldoc

import (
	"math/rand/v2"
	"reflect"
	"regexp"
	"testing"
)

// goccyFaults names the forms that goccy misplaces or refuses. forms_test.go has the right values.
var goccyFaults = map[string]*regexp.Regexp{
	"a bracket right after a colon":   regexp.MustCompile(`:[\[{]`),
	"a mark in the name of an anchor": regexp.MustCompile(`&\w*[^\w\s]`),
	"a bare ! with no space after it": regexp.MustCompile(`!($|[\n,\[\]{}])`),
	"a wrapped key without a value":   regexp.MustCompile(`\{([^}]*,)? *[^\s:,{}][^:,{}\n]*\n[^:,]*[,}]`),
	"an anchor or a tag on a key":     regexp.MustCompile(`[&!][^{\n]*:(\s|$)`),
	"an explicit key":                 regexp.MustCompile(`(^|[\s,\[{])\?`),
	"a rare line break":               regexp.MustCompile(`[\x{85}\x{2028}\x{2029}]`),
	"a value left out in brackets":    regexp.MustCompile(`:\s*[\]},]`),
}

func hasGoccyFault(text string) bool {
	for _, form := range goccyFaults {
		if form.MatchString(text) {
			return true
		}
	}
	return false
}

// agree fails if the scanner reads a file in any other way than goccy, down to its positions and spans.
// It reports whether the two were compared.
func agree(t *testing.T, data []byte) bool {
	t.Helper()
	text, err := decode(data)
	if err != nil {
		return false
	}
	fast, repeated, _ := scan(text, new(arena))
	if fast == nil || hasGoccyFault(text) {
		return false
	}
	if general, problems := parseGeneral(text); !reflect.DeepEqual(problems, repeated) || !reflect.DeepEqual(fast, general) {
		t.Errorf("%q\nscanner: %s %v %v\ngoccy:   %s %v %v", text, dump(fast), spansOf(fast), repeated, dump(general), spansOf(general), problems)
	}
	return true
}

// Mutated bytes are seldom YAML, so this builds documents from pieces that are near its edge.
func TestScannerAgreesOnGeneratedDocuments(t *testing.T) {
	const documents = 100_000
	random := rand.New(rand.NewPCG(1, 2))
	compared := 0
	for range documents {
		if agree(t, []byte(generate(random))) {
			compared++
		}
		if t.Failed() {
			return
		}
	}
	if compared < documents/20 {
		t.Errorf("only %d documents were compared", compared)
	}
}

func generate(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	key := func() string {
		word := pick("a", "b", "é", "1", "null", "true", "0x", "_") + pick("", "", "c", "d", "e", "-", ".", "/", "---", "...")
		return pick(word, word, word, word, word+" x", `"`+word+`"`, "'"+word+"' ", "<<") + ":"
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
		case shape == 3:
			return pick("&x "+text, "*x", "!!str "+text, `"\t\u00e9\x41"`, text+"\n     "+text, text+"\t", text)
		case shape == 1 && depth < 3:
			return "[" + pick("", " ") + value(depth+1) + pick("", pick(",", ", ", " , ", ",\n     ")+value(depth+1)) + "]"
		case shape == 2 && depth < 3:
			return "{" + key() + " " + value(depth+1) + pick("", pick(",", ", ")+key()+" "+value(depth+1)) + pick("}", " }")
		}
		return text
	}
	blockScalar := func() string {
		text, margin := pick(" |", " >", " |-", " >-", " |+", " >2")+pick("", "", "", " ", " # c", "#"), pick(" ", "  ", "     ")
		for range 1 + random.IntN(3) {
			text += pick("\n", "\n", "\n\n", "\n\n\n") + margin + pick("", "", "", " ") + value(0)
		}
		return text
	}
	text := pick("", "", "---\n", "# c\n") + key() + pick("", "", " "+value(0), blockScalar())
	for range random.IntN(5) {
		text += pick("\n", "\n", "\n", "\n\n", "  \n", " # c: d\n", "\n  #"+value(0)+"\n") + pick("", "", " ", "  ", "  ", "    ")
		text += pick(key(), key()+" "+value(0), key()+" x", "- "+value(0), "- "+key(), "-", "- - x", key()+" &x", "- "+key()+" "+value(0), key()+blockScalar())
	}
	return text + pick("", "\n", " ", " #")
}

func FuzzScannerAgreesWithGoccy(f *testing.F) {
	for _, text := range everyday {
		f.Add([]byte(text))
	}
	for _, c := range forms {
		f.Add([]byte(c.text))
	}
	f.Fuzz(func(t *testing.T, data []byte) { agree(t, data) })
}
