package site

import (
	"html/template"
	"slices"
	"strconv"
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

// svg needs the cards to be arranged.
func (w *wiring) svg() template.HTML {
	const usualLength = 112
	var svg markup
	svg.Grow(usualLength * len(w.wires))
	for _, r := range w.unseen {
		svg.add(`<path class="unseen" d="`)
		r.trace(&svg, r.from.y+headHeight/2, r.to.y+headHeight/2)
		svg.add("\"/>\n")
	}
	for _, each := range w.wires {
		class := "indirect"
		if each.isDirect {
			class = "direct"
		}
		from, to := strconv.Itoa(each.from.number), strconv.Itoa(each.to.number)
		svg.add(`<path class="{}" data-link="{} {} {}" d="`, class, from, to, strings.Join(each.roles, "; "))
		each.route.trace(&svg, each.from.y(), each.to.y())
		svg.add("\"/>\n")
	}
	return svg.html()
}

// trace writes the path along a route, from one height to another.
func (r *route) trace(path *markup, fromY, toY int) {
	const rightwards, leftwards = layerGap / 2, -layerGap / 2
	x, y, heading := r.from.right(), fromY, rightwards
	curveTo := func(nextX, nextY, nextHeading int) {
		path.addCommand('C', x+heading, y, nextX-nextHeading, nextY, nextX, nextY)
		x, y, heading = nextX, nextY, nextHeading
	}
	path.addCommand('M', x, y)
	for _, lane := range r.lanes {
		if r.turnsBack() {
			curveTo(lane.right(), lane.y, leftwards)
			x = lane.left()
		} else {
			curveTo(lane.left(), lane.y, rightwards)
			x = lane.right()
		}
		path.addCommand('H', x)
	}
	curveTo(r.to.left(), toY, rightwards)
}
