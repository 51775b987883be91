package graph

import (
	"strings"
	"testing"
)

func TestToLower(t *testing.T) {
	for _, text := range []string{"", "Sales.ORDERS_2 @[`{", "AZ \u00C4\u0130 AZ", "A\xFFZ", "A\u2013\u00E4Z"} {
		if got, want := string(toLower([]byte(text))), strings.ToLower(text); got != want {
			t.Errorf("got %q, want %q", got, want)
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

func TestTextMayHoldReadsEscapes(t *testing.T) {
	for _, c := range []struct {
		text, word string
		want       bool
	}{
		{`location: "lake/\x4Frders"`, "orders", true},
		{`location: "lake/\U000000C4pfel"`, "äpfel", true},
		{"location: \"lake/ord\\\r\n  ers\"", "orders", true},
		{`location: lake\names`, "names", true},
		{`id: 'a\nb'`, `a\nb`, true},
		{`location: lake\*`, anyPattern, true},
		{`location: "lake\u002F\x2A"`, anyPattern, true},
		{`location: "lake\x5C\x2A"`, anyPattern, true},
		{`"\x61piVersion": v3.0.0` + "\nname: orders", "gold.orders", true},
		{`description: "One.\nTwo \u2013 three."`, "orders", false},
		{`description: "One.\nTwo \u2013 three."`, anyPattern, false},
	} {
		if got := textMayHold([]byte(c.text), []string{c.word}); got != c.want {
			t.Errorf("%q in %q: got %v", c.word, c.text, got)
		}
	}
}
