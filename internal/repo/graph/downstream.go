package graph

import (
	"slices"

	"github.com/invaract/invaract-lint/contract"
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

// Downstream returns, for each change, the other contracts that read its columns: directly, or through the
// columns that further jobs derive from them. The nearest come first.
func (g *Graph) Downstream(changes []Change) [][]Reader {
	web := &columnWeb{graph: g, nodes: map[nodeKey]*node{}, lineages: lineages{}}
	starts := make([][]*node, len(changes))
	for i, change := range changes {
		starts[i] = web.nodesOf(change.Columns, change.IsNew)
	}
	for len(web.unlinked) > 0 {
		web.link()
	}
	readers := make([][]Reader, len(changes))
	s := search{visited: map[*node]bool{}, listed: map[string]bool{}}
	for i := range changes {
		readers[i] = s.readersFrom(starts[i])
	}
	return readers
}

// columnWeb links columns to their readers. Each link is worked out once, however many changes pass along it.
type columnWeb struct {
	graph    *Graph
	nodes    map[nodeKey]*node
	lineages lineages
	// unlinked holds the nodes whose readers have not been looked up yet.
	unlinked []*node
}

type nodeKey struct {
	Column
	isNew bool
}

// node is a column that a change reaches.
type node struct {
	nodeKey
	// inputs holds those that read the column, and derived the columns that their jobs compute from it.
	inputs  []Declaration
	derived []*node
}

func (w *columnWeb) nodesOf(columns []Column, isNew bool) (nodes []*node) {
	for _, column := range columns {
		key := nodeKey{Column: column, isNew: isNew}
		if w.nodes[key] == nil {
			w.nodes[key] = &node{nodeKey: key}
			w.unlinked = append(w.unlinked, w.nodes[key])
		}
		nodes = append(nodes, w.nodes[key])
	}
	return nodes
}

// link takes all unlinked nodes one step further together, so that their readers' plans can be read in parallel.
func (w *columnWeb) link() {
	nodes := w.unlinked
	w.unlinked = nil
	var units []*project.Unit
	for _, n := range nodes {
		for _, input := range w.graph.Readers(n.Declaration) {
			if w.graph.reads(input, n.Field, n.isNew) {
				n.inputs = append(n.inputs, input)
				units = append(units, input.Unit)
			}
		}
	}
	w.lineages.read(units, w.graph)
	for _, n := range nodes {
		for _, input := range n.inputs {
			n.derived = append(n.derived, w.nodesOf(w.lineages.derivedFrom(input, n.Field), n.isNew)...)
		}
	}
}

// search follows one change at a time from reader to reader, breadth first.
type search struct {
	queue   []*node
	visited map[*node]bool
	// listed holds the ids of the readers, and that of the changed contract.
	listed map[string]bool
}

func (s *search) readersFrom(starts []*node) (readers []Reader) {
	clear(s.visited)
	clear(s.listed)
	s.queue = append(s.queue[:0], starts...)
	for _, n := range starts {
		s.listed[n.Unit.ID()] = true
	}
	for i := 0; i < len(s.queue); i++ {
		n := s.queue[i]
		if s.visited[n] {
			continue
		}
		s.visited[n] = true
		for _, input := range n.inputs {
			if id := input.Unit.ID(); !s.listed[id] {
				s.listed[id] = true
				readers = append(readers, Reader{Unit: input.Unit, Via: n.Unit})
			}
		}
		s.queue = append(s.queue, n.derived...)
	}
	return readers
}

// reads reports whether an input declares a field, or its plan uses it.
// An input with neither a schema nor a plan is taken to read every field that there was before.
func (g *Graph) reads(input Declaration, field string, isNew bool) bool {
	for path, f := range input.Dataset.AllFields() {
		if len(f.Properties) == 0 && overlaps(path, field) {
			return true
		}
	}
	if !g.Job(input.Unit).IsRecorded || field == "" {
		return len(input.Dataset.Fields) == 0 && !isNew
	}
	return slices.ContainsFunc(g.Uses(input.Unit), func(use plans.Use) bool {
		return use.Input == input.Dataset && overlaps(contract.FieldPath("", use.Name), field)
	})
}
