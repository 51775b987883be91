package render

import (
	"strings"
	"testing"

	"github.com/invaract/invaract-lint/report"
)

// cmark-gfm renders each of these cells as the plain text that it came from.
func TestCellsHoldOnlyText(t *testing.T) {
	for text, want := range map[string]string{
		`a|b\|c`:                   "a&#124;b&#92;&#124;c",
		"`a` <img src=x> &amp;":    "&#96;a&#96; &lt;img src=x&gt; &amp;amp;",
		"a\n| b":                   "a&#92;n&#124; b",
		"**a** _b_ ~c~ $d$ [e](f)": "&#42;&#42;a&#42;&#42; &#95;b&#95; &#126;c&#126; &#36;d&#36; &#91;e&#93;(f)",
		"@team #1 GH-2 :tada:":     "@&#8203;team #&#8203;1 G&#8203;H-2 :&#8203;tada:",
		"HTTPS://www.example.org":  "H&#8203;TTPS://w&#8203;ww.example.org",
		":http://example.org":      ":h&#8203;ttp://example.org",
		// What people copy has no hidden character.
		"s3://lake/gold ref://crm a.yaml:12:3 order_day * 2": "s3://lake/gold ref://crm a.yaml:12:3 order_day * 2",
	} {
		if got := prose(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestMarkdownShowsALateDifference(t *testing.T) {
	long := strings.Repeat("größe + ", 200)
	text := written(t, "markdown", &report.Report{Changes: []report.Change{{Contract: "a", Before: long + "1.2 + " + long, After: long + "1.25 + " + long}}})
	mustHold(t, text, "<code>…", "größe + <del>1.2</del> + größe", "größe + <ins>1.25</ins> + größe")
}
