package site

import (
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/catalog"
)

// wiring is the lines of a drawing, and the routes between cards that they share.
type wiring struct {
	wires  []*wire
	routes []*route
	// unseen holds the routes of jobs without a fresh plan.
	unseen  []*route
	routeOf map[[2]*card]*route
}

// wire stands for all the links from one column to another.
type wire struct {
	from, to port
	route    *route
	isDirect bool
	roles    []string
}

func (s *site) wiresAmong(cards []*card, ports map[*column]port) *wiring {
	w := &wiring{routeOf: map[[2]*card]*route{}}
	for _, to := range cards {
		for _, c := range to.columns {
			s.addWiresTo(w, c, ports)
		}
		for _, from := range cards {
			if to.place.unseen[from.place] {
				w.unseen = append(w.unseen, w.needRoute(from, to))
			}
		}
	}
	return w
}

func (s *site) addWiresTo(w *wiring, c *column, ports map[*column]port) {
	to := ports[c]
	wireFrom := map[port]*wire{}
	for _, step := range c.Steps {
		for _, l := range step.Links {
			from, isShown := ports[s.columnOf[l.From]]
			if !isShown {
				continue
			}
			if wireFrom[from] == nil {
				wireFrom[from] = &wire{from: from, to: to, route: w.needRoute(from.card, to.card)}
				w.wires = append(w.wires, wireFrom[from])
			}
			wireFrom[from].add(l)
		}
	}
}

func (w *wire) add(l *catalog.Link) {
	w.isDirect = w.isDirect || l.Role.IsDirect()
	if !slices.Contains(w.roles, l.Describe()) {
		w.roles = append(w.roles, l.Describe())
	}
}

func (w *wiring) needRoute(from, to *card) *route {
	ends := [2]*card{from, to}
	if w.routeOf[ends] == nil {
		w.routeOf[ends] = &route{from: &from.box, to: &to.box}
		w.routes = append(w.routes, w.routeOf[ends])
	}
	return w.routeOf[ends]
}

// svg needs the cards to be arranged. Wires are the bulk of a site and hold no user's text, so they skip the templates.
func (w *wiring) svg() template.HTML {
	var svg strings.Builder
	for _, r := range w.unseen {
		svg.WriteString(`<path class="unseen" d="`)
		r.trace(&svg, r.from.y+headHeight/2, r.to.y+headHeight/2)
		svg.WriteString("\"/>\n")
	}
	for _, each := range w.wires {
		class := "indirect"
		if each.isDirect {
			class = "direct"
		}
		roles := template.HTMLEscapeString(strings.Join(each.roles, "; "))
		fmt.Fprintf(&svg, `<path class="%s" data-link="%d %d %s" d="`, class, each.from.number, each.to.number, roles)
		each.route.trace(&svg, each.from.y(), each.to.y())
		svg.WriteString("\"/>\n")
	}
	return template.HTML(svg.String())
}

// trace writes the path along a route, from one height to another.
func (r *route) trace(path *strings.Builder, fromY, toY int) {
	const rightwards, leftwards = layerGap / 2, -layerGap / 2
	x, y, heading := r.from.right(), fromY, rightwards
	curveTo := func(nextX, nextY, nextHeading int) {
		fmt.Fprintf(path, "C%d %d %d %d %d %d", x+heading, y, nextX-nextHeading, nextY, nextX, nextY)
		x, y, heading = nextX, nextY, nextHeading
	}
	fmt.Fprintf(path, "M%d %d", x, y)
	for _, lane := range r.lanes {
		if r.turnsBack() {
			curveTo(lane.right(), lane.y, leftwards)
			x = lane.left()
		} else {
			curveTo(lane.left(), lane.y, rightwards)
			x = lane.right()
		}
		fmt.Fprintf(path, "H%d", x)
	}
	curveTo(r.to.left(), toY, rightwards)
}
