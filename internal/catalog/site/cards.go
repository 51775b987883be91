package site

import (
	"html/template"
	"slices"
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

// cardLine is a column on a card, or a remark below the columns.
type cardLine struct {
	*column
	Y                 int
	Label, Tag, Steps string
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
		Lines, Warnings []cardLine
		More            *cardLine
	}{place: p, Title: cutStart(p.Name, nameLetters), Subtitle: cutEnd(p.writtenBy(), smallLetters), Width: cardWidth}
	y := headHeight
	hidden := len(p.columns)
	for _, c := range columns {
		card.Lines = append(card.Lines, lineOf(c, y))
		y += lineHeight
		if !c.IsRows() {
			hidden--
		}
	}
	if hidden > 0 {
		card.More = &cardLine{Y: y, Label: count(hidden, "other column")}
		y += lineHeight
	}
	for _, warning := range p.warnings() {
		card.Warnings = append(card.Warnings, cardLine{Y: y, Label: warning})
		y += lineHeight
	}
	card.Height = y + footMargin
	var svg strings.Builder
	err := s.templates.ExecuteTemplate(&svg, "card", card)
	return cardBody{template.HTML(svg.String()), card.Height, err}
}

func lineOf(c *column, y int) cardLine {
	line := cardLine{column: c, Y: y, Label: cutEnd(c.Field, nameLetters)}
	if c.IsRows() {
		line.Label = "its rows"
	}
	if c.Tags != nil {
		line.Tag = cutEnd(strings.Join(c.Tags, ","), tagLetters)
		line.Label = cutEnd(c.Field, nameLetters-lettersIn(line.Tag)-1)
	}
	var steps []string
	for _, step := range c.Steps {
		if step.SQL != "" && !isPlainCopy(step) {
			steps = append(steps, step.SQL)
		}
	}
	line.Steps = cutEnd(strings.Join(steps, "; "), formulaLetters)
	return line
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
