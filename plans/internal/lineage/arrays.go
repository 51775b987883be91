package lineage

import (
	"slices"

	"github.com/invaract/invaract-lint/plans/internal/ir"
)

// This file follows single members through the functions of an array of structs, so that a tag on one does not mark the others.

// binding is the array whose elements a lambda's variable takes.
type binding struct {
	scope
	array *ir.Expr
}

// asksOnlyForPresence reports whether a call looks at no member of its argument.
func asksOnlyForPresence(e *ir.Expr) bool {
	if !e.Is("isnull", "isnotnull", "size", "array_size") || len(e.Args) != 1 {
		return false
	}
	t := e.Args[0].Type
	return t.Name != "map" && t.Nested() != nil
}

// overElements covers a call that applies a lambda to each element of an array.
func (s scope) overElements(e *ir.Expr, path []string) Lineage {
	array, lambda := e.Args[0], e.Args[1]
	s.bound[lambda.Variables()[0]] = binding{s, array}
	if e.Is("filter") && s.options.skipsTests {
		return s.of(array, path...)
	}
	if e.Is("filter") {
		return joined(s.of(array, path...), s.of(lambda.Args[0]))
	}
	// The result depends on which elements there are, even if the body ignores them.
	body := s.of(lambda.Args[0], path...)
	elements := s.of(array, presence)
	isImplied := func(source *Source) bool { return slices.ContainsFunc(body.Sources, source.isImpliedBy) }
	elements.Sources = slices.DeleteFunc(slices.Clone(elements.Sources), isImplied)
	return joined(body, elements)
}

// isImpliedBy reports whether the source only says that a field is there, and the other is that field or a part of it.
func (s *Source) isImpliedBy(other *Source) bool {
	last := len(s.Path) - 1
	if last < 0 || s.Path[last] != presence || s.Dataset != other.Dataset || s.Place != other.Place {
		return false
	}
	return len(other.Path) >= last && slices.Equal(other.Path[:last], s.Path[:last])
}
