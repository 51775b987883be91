package site

import (
	"slices"
	"sync"

	"github.com/invaract/invaract-lint/internal/catalog"
)

// place is a table or a path, with its neighbours.
type place struct {
	*catalog.Place
	Name, Anchor string
	// Href leads to the page of its first writer, or to a page of its own if it has none.
	Href, ReadersHref string

	columns []*column
	rows    *column
	// before and after hold the places that it is made of, and those that are made of it.
	before, after []*place
	// unseen holds those before it from which a job without a fresh plan leads here.
	unseen map[*place]bool
	// whole is its card with every column, which many drawings share.
	whole struct {
		sync.Once
		cardBody
	}
}

// column is a column, or the rows of a place.
type column struct {
	*catalog.Column
	In *place
	// Name is the column as a target.
	Name, Anchor, Href string
	// GapBefore and GapAfter say why its trail may go on unseen. They are empty if it cannot.
	GapBefore, GapAfter string

	order int
	// declared holds the tags that any contract puts on it, in lower case.
	declared []string
}

func (s *site) addPlaces() {
	s.placeOf = map[*catalog.Place]*place{}
	s.columnOf = map[*catalog.Column]*column{}
	for _, each := range s.Catalog.Places() {
		p := &place{Place: each, Name: string(each.Location), unseen: map[*place]bool{}}
		p.Anchor = s.names.take("d-", p.Name)
		for _, c := range each.Columns() {
			p.columns = append(p.columns, s.newColumn(p, c, "c-"))
		}
		p.rows = s.newColumn(p, each.Rows, "r-")
		s.places = append(s.places, p)
		s.placeOf[each] = p
	}
	s.linkPlaces()
}

func (s *site) newColumn(in *place, of *catalog.Column, prefix string) *column {
	c := &column{Column: of, In: in, Name: of.String(), order: len(in.columns)}
	c.Anchor = s.names.take(prefix, c.Name)
	c.GapBefore = gapWords(of, catalog.Upstream)
	c.GapAfter = gapWords(of, catalog.Downstream)
	if of.IsRows() {
		c.Name = "the rows of " + c.Name
	}
	s.columnOf[of] = c
	return c
}

// linkPlaces goes by the plans, and by what a contract declares where its plan cannot be trusted.
func (s *site) linkPlaces() {
	isLinked := map[[2]*place]bool{}
	link := func(from, to *place) {
		if !isLinked[[2]*place{from, to}] {
			isLinked[[2]*place{from, to}] = true
			from.after = append(from.after, to)
			to.before = append(to.before, from)
		}
	}
	for _, each := range s.Catalog.Contracts {
		for _, step := range each.Steps() {
			for _, l := range step.Links {
				link(s.placeOf[l.From.Place], s.placeOf[step.Column.Place])
			}
		}
		if each.Plan() == catalog.PlanRecorded {
			continue
		}
		for _, output := range each.Writes {
			to := s.placeOf[output.Places[0]]
			for _, from := range s.declaredSources(output) {
				link(from, to)
				to.unseen[from] = true
			}
		}
	}
}

func (s *site) declaredSources(output *catalog.Dataset) (sources []*place) {
	inputs := output.Contract.InputsOf(output.Dataset)
	for _, input := range output.Contract.Reads {
		if !slices.Contains(inputs, input.Dataset) {
			continue
		}
		for _, from := range input.Places {
			sources = append(sources, s.placeOf[from])
		}
	}
	return sources
}

func (p *place) hasNeighbours() bool { return p.before != nil || p.after != nil }

// isOnATrail reports whether any plan writes or reads the column.
func (c *column) isOnATrail() bool { return c.Steps != nil || c.Uses != nil }

// allColumns returns the columns, and the rows if a plan has to do with them.
func (p *place) allColumns() []*column {
	if !p.rows.isOnATrail() {
		return p.columns
	}
	return append(slices.Clip(p.columns), p.rows)
}
