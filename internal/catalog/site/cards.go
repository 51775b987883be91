package site

import (
	"html/template"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/invaract/invaract-lint/internal/catalog"
)

// The measures of a card: its heights in pixels, and its widths in letters.
const (
	headHeight   = 46
	lineHeight   = 22
	footMargin   = 6
	nameLetters  = 24
	smallLetters = 30
	tagLetters   = 8
	// formulaLetters cuts a formula in the drawing. The column's own line has all of it.
	formulaLetters = 240
)

// cardBody is the picture of a place, wherever it stands.
type cardBody struct {
	SVG    template.HTML
	height int
	err    error
}

// remark is a line on a card, below its columns.
type remark struct {
	Y     int
	Label string
}

// bodyOf draws a card with all its columns only once, since it stands on the page of each neighbour.
func (s *site) bodyOf(p *place, columns []*column) cardBody {
	if len(columns) < len(p.allColumns()) {
		return s.drawCard(p, columns)
	}
	p.whole.Do(func() { p.whole.cardBody = s.drawCard(p, columns) })
	return p.whole.cardBody
}

func (s *site) drawCard(p *place, columns []*column) cardBody {
	card := struct {
		*place
		Title, Subtitle string
		Width, Height   int
		Lines           template.HTML
		More            *remark
		Warnings        []remark
	}{place: p, Title: cutStart(p.Name, nameLetters), Subtitle: cutEnd(p.writtenBy(), smallLetters), Width: cardWidth}
	y := headHeight
	hidden := len(p.columns)
	var lines markup
	for _, c := range columns {
		c.drawLine(&lines, y)
		y += lineHeight
		if !c.IsRows() {
			hidden--
		}
	}
	card.Lines = lines.html()
	if hidden > 0 {
		card.More = &remark{Y: y, Label: count(hidden, "other column")}
		y += lineHeight
	}
	for _, warning := range p.warnings() {
		card.Warnings = append(card.Warnings, remark{Y: y, Label: warning})
		y += lineHeight
	}
	card.Height = y + footMargin
	var svg strings.Builder
	err := s.templates.ExecuteTemplate(&svg, "card", card)
	return cardBody{template.HTML(svg.String()), card.Height, err}
}

// drawLine draws a column on its card. assets/graph.js reads the data attributes.
func (c *column) drawLine(svg *markup, y int) {
	class, label, tag := "column", cutEnd(c.Field, nameLetters), ""
	switch {
	case c.IsRows():
		class = "column rows"
		label = "its rows"
	case c.Tags != nil:
		tag = cutEnd(strings.Join(c.Tags, ","), tagLetters)
		label = cutEnd(c.Field, nameLetters-lettersIn(tag)-1)
	}
	svg.add("\n"+`<a class="{}" href="{}" transform="translate(0 {})"`, class, c.Href, strconv.Itoa(y))
	svg.addAttribute("data-formula", c.shortFormula())
	svg.addAttribute("data-upstream", c.GapBefore)
	svg.addAttribute("data-downstream", c.GapAfter)
	svg.add(`><title>{}</title><rect x="3" width="198" height="22" rx="4"/><text x="12" y="15">{}</text>`, c.Name, label)
	if tag != "" {
		svg.add(`<text class="tag" x="194" y="15">{}</text>`, tag)
	}
	svg.add("</a>")
}

func (c *column) shortFormula() string {
	var steps []string
	for _, step := range c.Steps {
		if step.SQL != "" && !isPlainCopy(step) {
			steps = append(steps, step.SQL)
		}
	}
	return cutEnd(strings.Join(steps, "; "), formulaLetters)
}

// warnings says on which side of a place a trail may end for want of a plan.
func (p *place) warnings() (warnings []string) {
	lacksPlan := func(d *catalog.Dataset) bool { return d.Contract.Plan() != catalog.PlanRecorded }
	if i := slices.IndexFunc(p.Writers, lacksPlan); i >= 0 {
		warnings = append(warnings, "its writer: "+planWords[p.Writers[i].Contract.Plan()])
	}
	if i := slices.IndexFunc(p.Readers, lacksPlan); i >= 0 {
		warnings = append(warnings, "a reader: "+planWords[p.Readers[i].Contract.Plan()])
	}
	return warnings
}

// cutEnd shortens a text to the width of some letters, since SVG neither wraps nor clips it.
func cutEnd(text string, letters int) string {
	if len(text) <= letters || lettersIn(text) <= letters {
		return text
	}
	for i, r := range text {
		letters -= widthOf(r)
		if letters < 1 {
			return text[:i] + "…"
		}
	}
	return text
}

// cutStart is cutEnd for a location, whose end says most.
func cutStart(text string, letters int) string {
	return reversed(cutEnd(reversed(text), letters))
}

func reversed(text string) string {
	runes := []rune(text)
	slices.Reverse(runes)
	return string(runes)
}

func lettersIn(text string) (letters int) {
	for _, r := range text {
		letters += widthOf(r)
	}
	return letters
}

func widthOf(r rune) int {
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}
