// Package lineage finds the input fields that each written value derives from.
//
// A field counts if it can change a value in a row that is written either way: as an argument, in a CASE's test,
// in a window's keys, or inside a subquery. It does not count if it only chooses which rows there are,
// as in a filter, a join's condition or a grouping.
package lineage

import (
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/plans/internal/reads"
)

// presence is the path that asks only whether a struct is NULL, or how long an array is. No member has this name.
const presence = "\x00"

// Source is a field that the job reads.
type Source struct {
	// Dataset is nil for a place that only the job itself wrote.
	Dataset *contract.Dataset
	Place   string
	// Path leads from the column to one of its members. It is empty if any field may be meant.
	Path []string
	// Why says why any field may be meant.
	Why  string
	Tags []string
	// Origins says where each tag is declared that the contract itself does not give to the field.
	Origins map[string]string

	id int
	// stored is set on a placeholder for what the job stores in a column. No caller sees one.
	stored *storedColumn
}

// Lineage is what a value derives from.
type Lineage struct {
	Sources []*Source
	// Opaque is set if a UDF or an unknown step is on the way.
	Opaque bool
}

// Options narrow what a Tracer follows.
type Options struct {
	// StopAt names the functions through which nothing flows.
	StopAt []string
	// ArgumentsOnly leaves out the keys of windows, the conditions of subqueries and clauses, and the order of rows.
	ArgumentsOnly bool
	// Tags holds those that the places have beyond what the contract declares.
	Tags []Tag

	// skipsTests leaves out the conditions of a CASE, and the FILTER of an aggregate.
	skipsTests bool
	// ends, if set, names further expressions through which nothing flows.
	ends func(*ir.Expr) bool
}

// Tracer follows values back through one plan. It is not safe for concurrent use.
type Tracer struct {
	*Declarations
	options Options
	plan    *ir.Plan
	reads   *reads.Model
	storage storage
	// placeTags holds the tags of the options, by dataset and then by the column's name in lower case.
	placeTags map[*contract.Dataset]map[string][]Tag
	// firstRanks holds the ranks that a filter lets through only where they are 1.
	firstRanks map[*ir.Column]bool
	// laterals holds the columns of each lateral subquery that gives a value to every row, as a scalar one does.
	laterals map[*ir.Column]*ir.Node

	sources    map[sourceKey]*Source
	columns    map[question]Lineage
	properties map[property]Lineage
	bound      map[*ir.Column]binding
}

type sourceKey struct {
	dataset     *contract.Dataset
	place, path string
	stored      *storedColumn
}

type question struct {
	column *ir.Column
	path   string
}

// New returns a tracer for a plan.
func New(p *ir.Plan, declarations *Declarations, options Options) *Tracer {
	t := &Tracer{
		Declarations: declarations, options: options, plan: p, reads: reads.New(p),
		firstRanks: map[*ir.Column]bool{}, laterals: map[*ir.Column]*ir.Node{},
		properties: map[property]Lineage{}, bound: map[*ir.Column]binding{},
	}
	t.storage = newStorage(t)
	t.placeTags = indexTags(options.Tags)
	var columns, readColumns int
	for _, s := range p.Statements {
		for n := range s.Nodes() {
			t.noteFirstRanks(n)
			t.noteLateral(n)
			columns += len(n.Columns)
			if n.Op == ir.Read {
				readColumns += len(n.Columns)
			}
		}
	}
	// Most traces come to most columns, and to grow a map costs more than to fill it. In a huge plan they may come to few.
	const mostRoom = 512
	t.columns = make(map[question]Lineage, min(columns, mostRoom))
	t.sources = make(map[sourceKey]*Source, min(readColumns, mostRoom))
	return t
}

// Of returns the lineage of a written value, or of the member at a path inside it.
func (t *Tracer) Of(w Written, path ...string) Lineage {
	return t.resolved(t.written(w, path))
}

// joined sorts once, however many parts there are.
func joined(parts ...Lineage) (l Lineage) {
	mixed := false
	for _, part := range parts {
		l.Opaque = l.Opaque || part.Opaque
		if len(l.Sources) == 0 {
			l.Sources = slices.Clip(part.Sources)
		} else if len(part.Sources) > 0 && !slices.Equal(l.Sources, part.Sources) {
			l.Sources, mixed = append(l.Sources, part.Sources...), true
		}
	}
	if mixed {
		slices.SortFunc(l.Sources, func(a, b *Source) int { return a.id - b.id })
		l.Sources = slices.Compact(l.Sources)
	}
	return l
}

func (t *Tracer) column(c *ir.Column, path []string) Lineage {
	key := question{c, strings.Join(path, presence)}
	l, known := t.columns[key]
	if known {
		return l
	}
	switch n := c.Node; {
	case n == nil:
		if b, isBound := t.bound[c]; isBound {
			l = b.of(b.array, path...)
		}
	case n.Op == ir.Read:
		l = t.read(c, path)
	case n.IsBlind():
		l = t.anyInput("the step " + n.EngineName + " cannot be seen into")
	case !t.firstRanks[c]:
		l = t.computed(c, path)
	}
	if subquery := t.laterals[c]; subquery != nil {
		l = joined(l, t.ofRows(subquery, choice))
	}
	t.columns[key] = l
	return l
}

func (t *Tracer) computed(c *ir.Column, path []string) Lineage {
	n := c.Node
	parts := append(make([]Lineage, 0, 4), Lineage{Opaque: n.Op.IsOpaque()})
	for definition := range c.EachDefinition() {
		inner := path
		// A union pairs members by position, whatever their names.
		if n.Op.IsOpaque() || n.Op != ir.Generate && len(path) > 0 && !c.Type.Accepts(definition.Type) {
			inner = nil
		}
		switch {
		case n.Op != ir.Generate:
		case definition.Is("inline") && len(definition.Args) == 1 && c.Index < len(definition.Args[0].Type.Nested()):
			definition, inner = definition.Args[0], append([]string{definition.Args[0].Type.Nested()[c.Index].Name}, path...)
		case definition.Is("stack"):
			// After their count, the arguments fill the rows in turn.
			column := *definition
			column.Args = nil
			for i := 1 + c.Index; i < len(definition.Args); i += len(n.Columns) {
				column.Args = append(column.Args, definition.Args[i])
			}
			definition = &column
		}
		parts = append(parts, t.over(n.Inputs).of(definition, inner...))
	}
	return joined(parts...)
}
