package site

import (
	"html/template"
	"strconv"
	"strings"
)

// markup writes the small parts that repeat for every column, at a fraction of a template's cost.
type markup struct{ strings.Builder }

// add writes a pattern with a text in place of each {}. The texts are escaped for an element or a quoted attribute.
// That does not make a URL safe, so a link must be one of the site's own names.
func (m *markup) add(pattern string, texts ...string) {
	for _, text := range texts {
		before, after, _ := strings.Cut(pattern, "{}")
		m.WriteString(before)
		m.WriteString(template.HTMLEscapeString(text))
		pattern = after
	}
	m.WriteString(pattern)
}

// addAttribute leaves out one that has no value.
func (m *markup) addAttribute(name, value string) {
	if value != "" {
		m.add(` {}="{}"`, name, value)
	}
}

// addCommand writes a command of an SVG path.
func (m *markup) addCommand(command byte, numbers ...int) {
	m.WriteByte(command)
	var digits [20]byte
	for i, n := range numbers {
		if i > 0 {
			m.WriteByte(' ')
		}
		m.Write(strconv.AppendInt(digits[:0], int64(n), 10))
	}
}

func (m *markup) html() template.HTML { return template.HTML(m.String()) }
