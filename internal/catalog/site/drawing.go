package site

import (
	"html/template"

	"github.com/invaract/invaract-lint/internal/catalog"
)

// drawing is a selection, laid out. assets/graph.js lights it up.
type drawing struct {
	Width, Height int
	Cards         []*card
	Wires         template.HTML
	Stubs         []stub
	// Cuts names the places beyond which there are more, and Omitted counts those of a tag that found no room.
	Cuts    []cut
	Omitted int
}

type card struct {
	X, Y    int
	IsFocus bool

	box
	body    cardBody
	place   *place
	columns []*column
}

// SVG fails the page if the card could not be drawn.
func (c *card) SVG() (template.HTML, error) { return c.body.SVG, c.body.err }

// port is where a column stands. Its number counts the columns in the order of the page.
type port struct {
	card         *card
	number, line int
}

func (p port) y() int { return p.card.y + headHeight + p.line*lineHeight + lineHeight/2 }

// stub marks the links of a column that leave the drawing.
type stub struct {
	Column, X, Y, Count int
	Direction           catalog.Direction
}

type cut struct {
	Place         *place
	Before, After int
}

// draw returns nil if nothing is selected.
func (s *site) draw(sel *selection) *drawing {
	if sel.places == nil {
		return nil
	}
	d := &drawing{Omitted: sel.omitted}
	ports := make(map[*column]port, len(sel.isShown))
	var boxes []*box
	for _, p := range sel.places {
		c := &card{place: p, IsFocus: sel.isFocus[p], columns: sel.columnsOf(p)}
		c.body = s.bodyOf(p, c.columns)
		c.height = c.body.height
		for line, column := range c.columns {
			ports[column] = port{c, len(ports), line}
		}
		d.Cards = append(d.Cards, c)
		boxes = append(boxes, &c.box)
	}
	wires := s.wiresAmong(d.Cards, ports)
	d.Width, d.Height = arrange(boxes, wires.routes)
	d.Wires = wires.svg()
	for _, c := range d.Cards {
		c.X, c.Y = c.left(), c.y
		for _, column := range c.columns {
			s.addStubs(d, sel, column, ports[column])
		}
		if len(sel.isFocus) > 0 {
			d.addCut(sel, c.place)
		}
	}
	return d
}

func (s *site) addStubs(d *drawing, sel *selection, c *column, at port) {
	add := func(direction catalog.Direction, x int) {
		count := 0
		for _, other := range s.beyond(c, direction) {
			if !sel.isShown[other] && sel.isWanted(other) {
				count++
			}
		}
		if count > 0 {
			d.Stubs = append(d.Stubs, stub{at.number, x, at.y(), count, direction})
		}
	}
	add(catalog.Upstream, at.card.left())
	add(catalog.Downstream, at.card.right())
}

func (d *drawing) addCut(sel *selection, p *place) {
	missing := func(places []*place) int {
		count := 0
		for _, other := range places {
			if !sel.has(other) {
				count++
			}
		}
		return count
	}
	if c := (cut{p, missing(p.before), missing(p.after)}); c.Before+c.After > 0 {
		d.Cuts = append(d.Cuts, c)
	}
}
