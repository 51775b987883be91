package lineage

import (
	"slices"

	"github.com/invaract/invaract-lint/plans/internal/ir"
)

// Written is a value that a statement stores.
type Written struct {
	// Path leads from the column to the member that is assigned.
	Path  []string
	Value *ir.Expr

	// tests decide, as those of a CASE do, whether a row gets this value or another.
	tests []*ir.Expr
	// rows holds the steps on whose rows a clause is evaluated.
	rows []*ir.Node
}

// WrittenBy lists a write's columns, or the assignments of a MERGE or UPDATE.
func WrittenBy(s *ir.Statement) (all []Written) {
	if s.Verb == ir.Write {
		all = slices.Grow(all, len(s.Query.Output))
		for _, c := range s.Query.Output {
			all = append(all, Written{Path: []string{c.Name}, Value: c.Expr()})
		}
	}
	for i, clause := range s.Clauses {
		tests := testsOf(s, i)
		rows := slices.DeleteFunc([]*ir.Node{s.Existing, s.Query}, func(n *ir.Node) bool { return n == nil })
		for _, set := range clause.Set {
			if column, members := set.Field.Path(); !set.KeepsValue() {
				all = append(all, Written{append([]string{column.Name}, members...), set.Value, tests, rows})
			}
		}
	}
	return all
}

// testsOf returns the conditions that choose between a clause's values and others for a row that is there either way.
func testsOf(s *ir.Statement, index int) (tests []*ir.Expr) {
	own := s.Clauses[index]
	if s.Verb == ir.Update {
		return s.Condition.Conjuncts()
	}
	isRival := func(other ir.Clause) bool { return other.When == own.When && other.Then == own.Then }
	if own.Then == ir.InsertRow && !slices.ContainsFunc(s.Clauses[:index], isRival) && !slices.ContainsFunc(s.Clauses[index+1:], isRival) {
		return nil // the row is inserted or not
	}
	for _, clause := range s.Clauses[:index+1] {
		if isRival(clause) {
			tests = appendTests(tests, clause.Condition, s.Existing)
		}
	}
	return tests
}

// appendTests leaves out each equality between the target and the source. Like the ON, it only pairs their rows or finds the changed ones.
func appendTests(tests []*ir.Expr, e *ir.Expr, target *ir.Node) []*ir.Expr {
	switch {
	case e == nil:
		return tests
	case e.Is("and", "or", "not"):
		for _, arg := range e.Args {
			tests = appendTests(tests, arg, target)
		}
		return tests
	case e.Is("=", "<=>") && refersToColumn(e.Args[0]) && refersToColumn(e.Args[1]) && refersTo(e.Args[0], target) != refersTo(e.Args[1], target):
		return tests
	}
	return append(tests, e)
}

func refersTo(e *ir.Expr, n *ir.Node) bool {
	for part := range e.All() {
		if part.Kind == ir.Ref && slices.Contains(n.Output, part.Column) {
			return true
		}
	}
	return false
}

func (t *Tracer) written(w Written, path []string) Lineage {
	s := t.over(w.rows)
	if t.options.ArgumentsOnly || w.tests == nil {
		return s.of(w.Value, path...)
	}
	return joined(s.of(w.Value, path...), s.all(w.tests))
}
