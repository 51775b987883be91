package graph

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestToLower(t *testing.T) {
	var allASCII string
	for c := range rune(utf8.RuneSelf) {
		allASCII += string(c)
	}
	for _, text := range []string{"", allASCII, "AZ \u00C4\u0130 AZ", "A\xFFZ", "A\u2013\u00E4\u00C4Z", "\u212AELVIN"} {
		// Eight bytes are lowered at once, so each character has to stand at each of their places.
		for shift := range 9 {
			shifted := strings.Repeat("X", shift) + text + "AND A TAIL"
			if got, want := string(toLower([]byte(shifted))), strings.ToLower(shifted); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}

func TestASearchNeedsTheWholeOfOneClue(t *testing.T) {
	search := newTextSearch(clue{word: "late_events"}, clue{word: "id"}, clue{word: "v1", also: "orders"})
	for text, want := range map[string]bool{
		"name: LATE_Events": true,
		"at: orders//v1":    true,
		"at: parcels/v1":    false,
		"name: paid":        true,
		"name: all_events":  false,
		"name: late_event":  false,
	} {
		if got := search.mayBeInText([]byte(text)); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestHoldsPattern(t *testing.T) {
	for text, want := range map[string]bool{
		"location: lake/people_*.csv\n":                  true,
		"a: x/y\nlocation: s3://lake/${region}/t\n":      true,
		"location: lake/t\nschema: *shared\n":            false,
		"{location: lake/t, schema: {fields: [*first]}}": false,
		"location: lake/t":                               false,
	} {
		if got := holdsPattern([]byte(text)); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestASearchReadsEscapes(t *testing.T) {
	for _, c := range []struct {
		text, word string
		want       bool
	}{
		{`location: "lake/\x4Frders"`, "orders", true},
		{`location: "lake/\U000000C4pfel"`, "äpfel", true},
		{"location: \"lake/ord\\\r\n  ers\"", "orders", true},
		{`location: lake\names`, "names", true},
		{`id: 'a\nb'`, `a\nb`, true},
		{`location: lake\*`, anyPattern.word, true},
		{`location: "lake\u002F\x2A"`, anyPattern.word, true},
		{`location: "lake\x5C\x2A"`, anyPattern.word, true},
		{`"\x61piVersion": v3.0.0` + "\nname: orders", "gold.orders", true},
		{"version: 1.0.0\napiVersion: v3.0.0\nname: orders", "gold.orders", true},
		{"version: 1.0.0\nname: orders", "gold.orders", false},
		{`description: "One.\nTwo \u2013 three."`, "orders", false},
		{`description: "One.\nTwo \u2013 three."`, anyPattern.word, false},
	} {
		if got := newTextSearch(clue{word: c.word}).mayBeInText([]byte(c.text)); got != c.want {
			t.Errorf("%q in %q: got %v", c.word, c.text, got)
		}
	}
}
