package site

import "testing"

func TestMarkupEscapesEachTextAndReadsNoneAsAPattern(t *testing.T) {
	var m markup
	m.add(`<a title="{}"`, `"><b>{}`)
	m.addAttribute("data-none", "")
	m.addAttribute("data-formula", `a < 'b' & "c"`)
	m.add(">{}</a>", "</a>")
	const want = `<a title="&#34;&gt;&lt;b&gt;{}" data-formula="a &lt; &#39;b&#39; &amp; &#34;c&#34;">&lt;/a&gt;</a>`
	if got := m.html(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
