package ir

import (
	"iter"
	"slices"
)

// Expressions returns the node's own expressions.
func (n *Node) Expressions() []*Expr {
	if n.Keys == nil && n.Rows == nil && n.Condition == nil {
		return slices.Clip(n.Exprs)
	}
	all := make([]*Expr, 0, len(n.Exprs)+len(n.Keys)+len(n.Rows)*len(n.Columns)+1)
	all = append(all, n.Exprs...)
	all = append(all, n.Keys...)
	for _, row := range n.Rows {
		all = append(all, row...)
	}
	if n.Condition != nil {
		all = append(all, n.Condition)
	}
	return all
}

// Expressions returns the statement's own expressions.
func (s *Statement) Expressions() []*Expr {
	all := []*Expr{s.Condition}
	for _, clause := range s.Clauses {
		all = append(all, clause.Condition)
		for _, set := range clause.Set {
			all = append(all, set.Value)
		}
	}
	return slices.DeleteFunc(all, func(e *Expr) bool { return e == nil })
}

// Nodes visits each node of the statement once, parents first, with subqueries.
func (s *Statement) Nodes() iter.Seq[*Node] { return slices.Values(s.allNodes()) }

func (s *Statement) allNodes() []*Node {
	if s.nodes != nil {
		return s.nodes
	}
	return nodesOf([]*Node{s.Query, s.Existing}, s.Expressions())
}

// Nodes visits the node and each one below it once, parents first, with subqueries.
func (n *Node) Nodes() iter.Seq[*Node] { return slices.Values(nodesOf([]*Node{n}, nil)) }

func nodesOf(roots []*Node, exprs []*Expr) (found []*Node) {
	shared := map[*Node]bool{}
	var visit func(nodes []*Node, exprs []*Expr)
	visit = func(nodes []*Node, exprs []*Expr) {
		for _, n := range nodes {
			if n == nil {
				continue
			}
			found = append(found, n)
			if n.Op != Use {
				visit(n.Inputs, n.Expressions())
			} else if !shared[n.Inputs[0]] {
				shared[n.Inputs[0]] = true
				visit(n.Inputs, nil)
			}
		}
		for _, e := range exprs {
			if e.Plan != nil {
				visit([]*Node{e.Plan}, nil)
			}
			visit(nil, e.Args)
		}
	}
	visit(roots, exprs)
	return found
}

// Source returns the column that c merely passes on, or nil if c is computed or read.
func (c *Column) Source() *Column {
	switch n := c.Node; {
	case n == nil:
		return nil
	case n.Op == Use:
		return n.Inputs[0].Output[c.Index]
	case n.Op == Project || n.Op == Group:
		return n.Exprs[c.Index].Column
	}
	return nil
}

// Root follows Source as far as it goes.
func (c *Column) Root() *Column {
	for source := c.Source(); source != nil; source = c.Source() {
		c = source
	}
	return c
}

// Definitions returns the expressions that the column takes its values from. A column that is read has none.
func (c *Column) Definitions() (all []*Expr) {
	n := c.Node
	switch n.Op {
	case Read:
		return nil
	case Project, Group, Window:
		return n.Exprs[c.Index : c.Index+1]
	case Use:
		return []*Expr{c.Source().Expr()}
	case Union:
		return slices.Collect(c.EachDefinition())
	case Values, Expand:
		for _, row := range n.Rows {
			all = append(all, row[c.Index])
		}
		return all
	case Generate:
		return slices.Clone(n.Exprs)
	case Filter, Join, Intersect, Except, Distinct, Sort, Limit, Offset, Sample:
		return nil // these define no column
	case Unknown:
		return append(slices.Clone(n.Exprs), n.inputColumns()...)
	}
	// A column of an op that is not listed may come from anything that the step sees.
	return append(n.Expressions(), n.inputColumns()...)
}

// EachDefinition visits the Definitions. Those of a union, which may be very many, are made one by one.
func (c *Column) EachDefinition() iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) {
		if c.Node.Op != Union {
			for _, e := range c.Definitions() {
				if !yield(e) {
					return
				}
			}
			return
		}
		for _, branch := range c.Node.Branches() {
			if !yield(branch.Output[c.Index].Expr()) {
				return
			}
		}
	}
}

// inputColumns returns a reference to each column of each input.
func (n *Node) inputColumns() (all []*Expr) {
	for _, input := range n.Inputs {
		for _, c := range input.Output {
			all = append(all, c.Expr())
		}
	}
	return all
}

// Branches returns the inputs of a union, with each union among them replaced by its own.
func (n *Node) Branches() []*Node { return n.appendBranches(nil) }

func (n *Node) appendBranches(all []*Node) []*Node {
	for _, input := range n.Inputs {
		if input.Op == Union {
			all = input.appendBranches(all)
		} else {
			all = append(all, input)
		}
	}
	return all
}

// IsBlind reports whether the node's rows come from somewhere that the plan does not show.
func (n *Node) IsBlind() bool {
	return n.Op.IsOpaque() && len(n.Inputs) == 0 && n.EngineName != "LocalRelation" && n.EngineName != "UnionLoopRef"
}

// HasRow reports whether the node gives a row whatever its inputs hold.
func (n *Node) HasRow() bool {
	for n.Op == Project || n.Op == Use {
		n = n.Inputs[0]
	}
	return n.Op == Values && len(n.Rows) > 0 || n.Op == Group && len(n.Keys) == 0
}

// ReadPlaces names the places that are read at or below the node, once each.
func (n *Node) ReadPlaces() (places []string) {
	seen := map[string]bool{}
	for each := range n.Nodes() {
		if place := each.Dataset.String(); each.Op == Read && !seen[place] {
			seen[place], places = true, append(places, place)
		}
	}
	return places
}
