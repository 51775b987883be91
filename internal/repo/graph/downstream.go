package graph

import (
	"slices"
	"strings"
	"sync"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/parallel"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/plans"
)

// Change is some columns of one contract that have changed together.
type Change struct {
	Columns []Column
	// IsNew says that the columns were added, so that only a contract that names them can be reading them.
	IsNew bool
}

// Reader is a contract that a change reaches. It reads an output of Via.
type Reader struct{ Unit, Via *project.Unit }

// Downstream finds, for each change, the other contracts that read its columns: directly, or through the
// columns that further jobs derive from them. The nearest come first.
// It hands them to found, from several goroutines. Together they can be very many, so found may change a list but not keep it.
func (g *Graph) Downstream(changes []Change, found func(change int, readers []Reader)) {
	web := &columnWeb{graph: g, nodes: map[nodeKey]*node{}, lineages: lineages{}, numbers: map[string]int{}}
	starts := make([][]write, len(changes))
	for i, change := range changes {
		starts[i] = web.writesOf(change.Columns, change.IsNew)
	}
	for len(web.unlinked) > 0 {
		web.link()
	}
	searches := sync.Pool{New: func() any {
		return &search{visited: map[*node]bool{}, numbers: web.numbers, isListed: make([]bool, len(web.numbers))}
	}}
	parallel.For(len(changes), func(i int) {
		s, _ := searches.Get().(*search)
		defer searches.Put(s)
		found(i, s.readersFrom(starts[i]))
	})
}

// columnWeb links columns to their readers. Each link is worked out once, however many changes pass along it.
type columnWeb struct {
	graph    *Graph
	nodes    map[nodeKey]*node
	lineages lineages
	// unlinked holds the nodes whose readers have not been looked up yet.
	unlinked []*node
	// numbers counts off the readers' ids. Each change may reach every reader, so to look one up has to be cheap.
	numbers map[string]int
}

// nodeKey is the same for all the writers of a column, since they have the same readers.
type nodeKey struct {
	place, field string
	isNew        bool
}

// node is a column of a place that a change reaches.
type node struct {
	nodeKey
	// output is any of those at the place.
	output Declaration
	// inputs holds those that read the column, and derived what their jobs compute from it.
	inputs  []reading
	derived []write
}

// reading is an input, with the number of its contract's id.
type reading struct {
	Declaration
	number int
}

func (w *columnWeb) readingOf(input Declaration) reading {
	id := input.Unit.ID()
	if _, isKnown := w.numbers[id]; !isKnown {
		w.numbers[id] = len(w.numbers)
	}
	return reading{Declaration: input, number: w.numbers[id]}
}

// write is a column, with a unit that writes it.
type write struct {
	by *project.Unit
	to *node
}

func (w *columnWeb) writesOf(columns []Column, isNew bool) (writes []write) {
	for _, column := range columns {
		key := nodeKey{place: keyOf(w.graph.namesOf(column.Declaration)), field: column.Field, isNew: isNew}
		if w.nodes[key] == nil {
			w.nodes[key] = &node{nodeKey: key, output: column.Declaration}
			w.unlinked = append(w.unlinked, w.nodes[key])
		}
		writes = append(writes, write{by: column.Unit, to: w.nodes[key]})
	}
	return writes
}

// link takes all unlinked nodes one step further together, so that their readers' plans can be read in parallel.
func (w *columnWeb) link() {
	nodes := w.unlinked
	w.unlinked = nil
	var units []*project.Unit
	for _, n := range nodes {
		for _, input := range w.graph.Readers(n.output) {
			if w.graph.reads(input, n.field, n.isNew) {
				n.inputs = append(n.inputs, w.readingOf(input))
				units = append(units, input.Unit)
			}
		}
	}
	w.lineages.read(units, w.graph)
	for _, n := range nodes {
		for _, input := range n.inputs {
			n.derived = append(n.derived, w.writesOf(w.lineages.derivedFrom(input.Declaration, n.field), n.isNew)...)
		}
		n.derived = firstToEach(n.derived)
		// Reports list readers by id, and what is sorted here need not be sorted again for each change.
		slices.SortStableFunc(n.inputs, func(a, b reading) int { return strings.Compare(a.Unit.ID(), b.Unit.ID()) })
	}
}

// firstToEach drops the later writes to a column, to which a search would never come.
func firstToEach(writes []write) []write {
	isWritten := map[*node]bool{}
	return slices.DeleteFunc(writes, func(w write) bool {
		isRepeated := isWritten[w.to]
		isWritten[w.to] = true
		return isRepeated
	})
}

// search follows one change at a time from reader to reader, breadth first. It keeps its memory for the next.
type search struct {
	queue   []write
	visited map[*node]bool
	readers []Reader
	numbers map[string]int
	// isListed is set at the numbers of the readers, and at that of the changed contract.
	isListed []bool
}

func (s *search) readersFrom(starts []write) []Reader {
	clear(s.visited)
	clear(s.isListed)
	s.readers = s.readers[:0]
	s.queue = append(s.queue[:0], starts...)
	for _, start := range starts {
		if number, isReader := s.numbers[start.by.ID()]; isReader {
			s.isListed[number] = true
		}
	}
	for i := 0; i < len(s.queue); i++ {
		if next := s.queue[i]; !s.visited[next.to] {
			s.visit(next)
		}
	}
	return s.readers
}

func (s *search) visit(w write) {
	s.visited[w.to] = true
	for _, input := range w.to.inputs {
		if !s.isListed[input.number] {
			s.isListed[input.number] = true
			s.readers = append(s.readers, Reader{Unit: input.Unit, Via: w.by})
		}
	}
	s.queue = append(s.queue, w.to.derived...)
}

// reads reports whether an input declares a field, or its plan uses it.
// An input with neither a schema nor a plan is taken to read every field that there was before.
func (g *Graph) reads(input Declaration, field string, isNew bool) bool {
	for path, f := range input.Dataset.AllFields() {
		if len(f.Properties) == 0 && Overlaps(path, field) {
			return true
		}
	}
	if !g.Job(input.Unit).IsRecorded || field == "" {
		return len(input.Dataset.Fields) == 0 && !isNew
	}
	return slices.ContainsFunc(g.Uses(input.Unit), func(use plans.Use) bool {
		return use.Input == input.Dataset && Overlaps(contract.FieldPath("", use.Name), field)
	})
}
