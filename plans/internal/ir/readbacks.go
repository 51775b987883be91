package ir

import (
	"iter"
	"slices"
)

// Parts visits the node's own expressions and all that are in them.
func (n *Node) Parts() iter.Seq[*Expr] { return partsOf(n.Expressions()) }

func partsOf(roots []*Expr) iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) {
		for _, root := range roots {
			if !root.walk(yield) {
				return
			}
		}
	}
}

// ReadBacks returns the queries whose results the job put into the statement, once each.
func (s *Statement) ReadBacks() (queries []*Node) {
	add := func(parts iter.Seq[*Expr]) {
		for e := range parts {
			for _, query := range e.From() {
				if !slices.Contains(queries, query) {
					queries = append(queries, query)
				}
			}
		}
	}
	add(partsOf(s.Expressions()))
	for n := range s.Nodes() {
		add(n.Parts())
	}
	return queries
}
