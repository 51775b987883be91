package site

import (
	"cmp"
	"slices"

	"github.com/invaract/invaract-lint/internal/catalog"
)

// The limits of a drawing. What they cut is named below it.
const (
	mostPlaces = 30
	// mostSteps is how far a neighbourhood reaches in each direction, and placesPerStep how wide it is.
	mostSteps     = 4
	placesPerStep = 6
	// A card has all its columns if they are few. Otherwise it has those on the trails, up to a limit.
	fewColumns  = 12
	mostColumns = 80
)

// selection is what a drawing shows: some places, and some columns of each.
type selection struct {
	places  []*place
	isFocus map[*place]bool
	columns map[*place][]*column
	isShown map[*column]bool
	// isWanted tells the columns that are cut from those that the drawing is not about.
	isWanted func(*column) bool
	// omitted counts the places that the drawing is about, and has no room for.
	omitted int
}

func newSelection() *selection {
	return &selection{
		isFocus:  map[*place]bool{},
		columns:  map[*place][]*column{},
		isShown:  map[*column]bool{},
		isWanted: func(*column) bool { return true },
	}
}

func (sel *selection) has(p *place) bool {
	_, has := sel.columns[p]
	return has
}

func (sel *selection) addPlace(p *place) {
	if !sel.has(p) {
		sel.places = append(sel.places, p)
		sel.columns[p] = nil
	}
}

// addColumn reports whether the column is shown, which needs its place and some room. The rows always find that.
func (sel *selection) addColumn(c *column) bool {
	hasRoom := c.IsRows() || len(sel.columns[c.In]) < mostColumns
	if !sel.isShown[c] && sel.has(c.In) && hasRoom {
		sel.isShown[c] = true
		sel.columns[c.In] = append(sel.columns[c.In], c)
	}
	return sel.isShown[c]
}

func (sel *selection) addAllColumns(p *place) {
	for _, c := range p.allColumns() {
		sel.addColumn(c)
	}
}

// columnsOf returns those that are shown, in the order of the schema.
func (sel *selection) columnsOf(p *place) []*column {
	return slices.SortedFunc(slices.Values(sel.columns[p]), func(a, b *column) int { return cmp.Compare(a.order, b.order) })
}

func (s *site) fitsOneDrawing() bool {
	isWide := func(p *place) bool { return len(p.columns) > mostColumns }
	isHub := func(p *place) bool { return max(len(p.before), len(p.after)) > 2*placesPerStep }
	return len(s.places) <= mostPlaces && !slices.ContainsFunc(s.places, isWide) && !slices.ContainsFunc(s.places, isHub)
}

func (s *site) wholeMap() *selection {
	sel := newSelection()
	for _, p := range s.places {
		sel.addPlace(p)
		sel.addAllColumns(p)
	}
	return sel
}

// reachOf selects the columns that have a tag. It goes from place to place, so that what fits hangs together.
func (s *site) reachOf(t *tag) *selection {
	sel := newSelection()
	sel.isWanted = func(c *column) bool { return c.HasTag(t.Name) }
	isTagged := map[*place]bool{}
	for _, c := range t.Columns {
		isTagged[c.In] = true
	}
	for _, c := range t.Columns {
		for queue := []*place{c.In}; len(queue) > 0 && len(sel.places) < mostPlaces/2; queue = queue[1:] {
			if p := queue[0]; isTagged[p] && !sel.has(p) {
				sel.addPlace(p)
				queue = slices.Concat(queue, p.before, p.after)
			}
		}
		sel.addColumn(c)
	}
	sel.omitted = len(isTagged) - len(sel.places)
	return sel
}

// neighbourhood selects the columns of a sheet, and what lies a few steps before and after them.
func (s *site) neighbourhood(of *subject, sheet *sheet) *selection {
	sel := newSelection()
	var starts []*column
	for _, t := range sheet.tables {
		sel.addPlace(t.Place)
		sel.isFocus[t.Place] = true
		for _, f := range t.fields {
			if f.column != nil && !f.column.IsRows() {
				starts = append(starts, f.column)
			}
		}
		if t.Place.rows.isOnATrail() {
			starts = append(starts, t.Place.rows)
		}
	}
	if sheet.tables == nil {
		for _, input := range of.Contract.Reads[:min(len(of.Contract.Reads), placesPerStep)] {
			sel.addPlace(s.placeOf[input.Places[0]])
		}
	}
	for _, c := range starts {
		sel.addColumn(c)
	}
	s.addPlacesAround(sel, starts)
	s.follow(sel, starts, catalog.Upstream)
	s.follow(sel, starts, catalog.Downstream)
	for _, p := range sel.places {
		if len(p.columns) <= fewColumns {
			sel.addAllColumns(p)
		}
	}
	return sel
}

// addPlacesAround takes a step each way in turn. The first prefers the places that the columns themselves lead to.
func (s *site) addPlacesAround(sel *selection, starts []*column) {
	var before, after []*place
	for _, c := range starts {
		for _, other := range s.beyond(c, catalog.Upstream) {
			before = append(before, other.In)
		}
		for _, other := range s.beyond(c, catalog.Downstream) {
			after = append(after, other.In)
		}
	}
	lastBefore, lastAfter := sel.places, sel.places
	for range mostSteps {
		for _, p := range lastBefore {
			before = append(before, p.before...)
		}
		for _, p := range lastAfter {
			after = append(after, p.after...)
		}
		lastBefore = sel.addSome(before)
		lastAfter = sel.addSome(after)
		before, after = nil, nil
	}
}

func (sel *selection) addSome(places []*place) (added []*place) {
	for _, p := range places {
		if len(added) == placesPerStep || len(sel.places) >= mostPlaces {
			break
		}
		if !sel.has(p) {
			sel.addPlace(p)
			added = append(added, p)
		}
	}
	return added
}

// follow adds the columns on the trails, the nearest first, as far as these stay among the selected places.
func (s *site) follow(sel *selection, starts []*column, direction catalog.Direction) {
	isMet := map[*column]bool{}
	for queue := slices.Clone(starts); len(queue) > 0; queue = queue[1:] {
		for _, other := range s.beyond(queue[0], direction) {
			if !isMet[other] && sel.addColumn(other) {
				isMet[other] = true
				queue = append(queue, other)
			}
		}
	}
}

// beyond returns the column at the other end of each of a column's links.
func (s *site) beyond(c *column, direction catalog.Direction) (others []*column) {
	if direction == catalog.Downstream {
		for _, l := range c.Uses {
			others = append(others, s.columnOf[l.To()])
		}
		return others
	}
	for _, step := range c.Steps {
		for _, l := range step.Links {
			others = append(others, s.columnOf[l.From])
		}
	}
	return others
}
