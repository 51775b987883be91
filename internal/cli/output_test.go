package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/invaract/invaract-lint/report"
	"github.com/invaract/invaract-lint/report/render"
)

func TestTheTextIsTheSameWithoutTheReadersThatAreLeftOut(t *testing.T) {
	textWith := func(readers int) string {
		change := report.Change{File: "a.yaml", Contract: "a", Readers: slices.Repeat([]report.Reader{{Contract: "b", Via: "a"}}, readers)}
		var text strings.Builder
		if err := render.Write(&text, "text", &report.Report{Base: &report.Base{}, Changes: []report.Change{change}}, render.Options{}); err != nil {
			t.Fatal(err)
		}
		return text.String()
	}
	if text := textWith(mostReadersInText); !strings.Contains(text, "affects b, b") || text != textWith(2*mostReadersInText) {
		t.Errorf("the text changes with further readers:\n%s", text)
	}
}
