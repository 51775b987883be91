package lineage

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans/internal/ir"
)

// Use is a field of an input that a plan refers to.
type Use struct {
	Input *contract.Dataset
	Name  string
	// Type is the field's as the job read it, less the members that this use does not need.
	Type contract.Type
	// Idle is set if the field changes nothing that is stored. The plan cannot tell whether the job named it or said *.
	Idle bool
	// Position is the place in a line of CSV, from 1, that the job takes the field from. It is 0 if it goes by the name.
	Position int
}

// Uses returns the fields of the inputs that a plan refers to, in the order of the inputs' and the fields' names.
func Uses(p *ir.Plan, declarations *Declarations) (uses []Use) {
	t := New(p, declarations, Options{})
	clear(t.firstRanks) // such a rank has no lineage, but its keys choose the rows
	for _, s := range p.Statements {
		t.traceAll(s)
	}
	// Whatever a trace has come to is remembered, so the memo lists the reads that matter.
	matters := map[*ir.Column]bool{}
	for asked := range t.columns {
		if isRead(asked.column) {
			matters[asked.column] = true
			uses = append(uses, t.usesOf(asked.column, narrowed(asked.column.Type, asked.path), false)...)
		}
	}
	for c := range referredColumns(p) {
		if !matters[c] {
			uses = append(uses, t.usesOf(c, narrowed(c.Type, presence), true)...)
		}
	}
	slices.SortFunc(uses, compareUses)
	return slices.CompactFunc(uses, func(a, b Use) bool { return compareUses(a, b) == 0 })
}

func compareUses(a, b Use) int {
	if order := cmp.Or(strings.Compare(a.Input.Name, b.Input.Name), strings.Compare(a.Name, b.Name)); order != 0 {
		return order
	}
	return slices.Compare(a.details(), b.details())
}

// details tells two uses of one field apart. One that matters sorts before an idle one.
func (u Use) details() []string {
	return []string{strconv.FormatBool(u.Idle), u.Type.String(), strconv.Itoa(u.Position)}
}

func isRead(c *ir.Column) bool { return c.Node != nil && c.Node.Op == ir.Read }

// narrowed returns a type with only the member at the joined path of a question.
func narrowed(t contract.Type, path string) contract.Type {
	if path == "" {
		return t
	}
	if last := len(t.Elements) - 1; last >= 0 {
		t.Elements = slices.Clone(t.Elements)
		t.Elements[last] = narrowed(t.Elements[last], path)
		return t
	}
	name, rest, _ := strings.Cut(path, presence)
	at := ir.MemberIndex(t.Members, name)
	if at < 0 {
		t.Members = nil // only its presence is asked for
		return t
	}
	member := t.Members[at]
	member.Type = narrowed(member.Type, rest)
	t.Members = []contract.Member{member}
	return t
}

// traceAll follows each value that a statement stores, and all that chooses its rows.
func (t *Tracer) traceAll(s *ir.Statement) {
	for _, w := range WrittenBy(s) {
		t.written(w, nil)
	}
	t.over(nil).all(s.Expressions())
	for n := range s.Nodes() {
		if n.Op != ir.Generate {
			t.chosenBy(n)
			continue
		}
		// To explode an array takes none of its members.
		for _, generator := range n.Exprs {
			t.over(n.Inputs).of(generator, presence)
		}
	}
}

// referredColumns returns the columns of reads that any step mentions, or that a query gives to the job's code.
func referredColumns(p *ir.Plan) map[*ir.Column]bool {
	referred := map[*ir.Column]bool{}
	add := func(c *ir.Column) {
		if root := c.Root(); isRead(root) {
			referred[root] = true
		}
	}
	for _, s := range p.Statements {
		for n := range s.Nodes() {
			for _, c := range columnsIn(n.Expressions()) {
				add(c)
			}
		}
		if s.Verb == ir.ReadBack {
			for _, c := range s.Query.Output {
				add(c)
			}
		}
	}
	return referred
}

func columnsIn(exprs []*ir.Expr) (columns []*ir.Column) {
	for _, e := range exprs {
		for part := range e.All() {
			if part.Kind == ir.Ref {
				columns = append(columns, part.Column)
			}
		}
	}
	return columns
}

// usesOf returns the fields that a column of a read is filled from. One that holds whole records names none.
func (t *Tracer) usesOf(c *ir.Column, used contract.Type, idle bool) (uses []Use) {
	input := t.Best(c.Node.Dataset, ir.Input).Dataset
	if input == nil {
		return nil
	}
	read := t.reads.Of(c.Node, input)
	held := read.MayHold(c)
	position := read.Position(c)
	if held.Unlisted && position == 0 || read.IsAdded(c) {
		return nil
	}
	for _, name := range held.Names {
		uses = append(uses, Use{Input: input, Name: name, Type: used, Idle: idle, Position: position})
	}
	return uses
}
