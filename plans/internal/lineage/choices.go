package lineage

import (
	"slices"

	"github.com/invaract/invaract-lint/internal/role"
	"github.com/invaract/invaract-lint/plans/internal/ir"
)

// Choice is a step that decides which rows a statement stores, or their order.
type Choice struct {
	// Node is nil for the conditions of the statement itself.
	Node     *ir.Node
	Parts    []Part
	IsOpaque bool
}

// ChoicesOf returns the steps of a statement that read or choose rows, from its own conditions down to its reads.
// Of a subquery, only the reads are listed. Its other steps count as sources of the value or the condition that holds it.
func (r *Roles) ChoicesOf(s *ir.Statement) (choices []Choice) {
	add := func(n *ir.Node, l Lineage, as role.Role) {
		choice := Choice{Node: n, IsOpaque: l.Opaque}
		for _, source := range r.choosers.resolved(l).Sources {
			choice.Parts = append(choice.Parts, Part{Source: source, Role: as})
		}
		if choice.Parts != nil {
			choices = append(choices, choice)
		}
	}
	add(nil, r.ownConditions(s), roleOfConditions(s))
	for _, n := range append(stepsBelow(s.Query), readsInSubqueries(s)...) {
		if n.Op == ir.Read {
			add(n, r.choosers.source(r.Best(n.Dataset, ir.Declared).Dataset, n.Dataset.String(), nil), role.Rows)
		} else {
			add(n, r.choosers.chosenBy(n), roleOf(n))
		}
	}
	return choices
}

// ownConditions returns what the ON or WHERE of a statement and the conditions of its clauses look at.
func (r *Roles) ownConditions(s *ir.Statement) Lineage {
	conditions := s.Condition.Conjuncts()
	for _, clause := range s.Clauses {
		conditions = append(conditions, clause.Condition.Conjuncts()...)
	}
	rows := slices.DeleteFunc([]*ir.Node{s.Existing, s.Query}, func(n *ir.Node) bool { return n == nil })
	return r.choosers.over(rows).all(conditions)
}

func roleOfConditions(s *ir.Statement) role.Role {
	if s.Verb == ir.Merge {
		return role.Join
	}
	return role.Filter
}

func roleOf(n *ir.Node) role.Role {
	//exhaustive:ignore // Whatever else looks at a field to make its rows filters by it.
	switch n.Op {
	case ir.Join:
		return role.Join
	case ir.Group, ir.Distinct:
		return role.GroupBy
	case ir.Sort:
		return role.Sort
	default:
		return role.Filter
	}
}

// readsInSubqueries returns those that feed neither a statement's query nor its target. A count of their rows names no field.
func readsInSubqueries(s *ir.Statement) (reads []*ir.Node) {
	isOutside := map[*ir.Node]bool{}
	for _, n := range slices.Concat(stepsBelow(s.Query), stepsBelow(s.Existing)) {
		isOutside[n] = true
	}
	for n := range s.Nodes() {
		if n.Op == ir.Read && !isOutside[n] {
			reads = append(reads, n)
		}
	}
	return reads
}

// stepsBelow returns a node, which may be nil, and all that feed it, each once.
func stepsBelow(top *ir.Node) (steps []*ir.Node) {
	isMet := map[*ir.Node]bool{nil: true}
	var visit func(n *ir.Node)
	visit = func(n *ir.Node) {
		if isMet[n] {
			return
		}
		isMet[n] = true
		steps = append(steps, n)
		for _, input := range n.Inputs {
			visit(input)
		}
	}
	visit(top)
	return steps
}
