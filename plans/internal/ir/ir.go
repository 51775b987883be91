// Package ir is the engine-neutral form of a recorded job, and its file format.
package ir

import (
	"iter"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
)

// Plan is all that the jobs of one contract would do to data.
type Plan struct {
	Origin
	Statements []*Statement
}

// Verb is the kind of a statement.
type Verb string

// The verbs.
const (
	Write    Verb = "write"
	Merge    Verb = "merge"
	Update   Verb = "update"
	Delete   Verb = "delete"
	Truncate Verb = "truncate"
	Drop     Verb = "drop"
	// Define creates a table or alters its columns. Its query has the columns and no rows.
	Define Verb = "define"
	// Other is a command that may change data in a way that is not known here.
	Other Verb = "other"
)

// Statement is one command.
type Statement struct {
	Verb Verb
	// Name is the engine's name for an Other.
	Name   string
	Target Dataset
	// Mode is a write's append, overwrite, ignore or error.
	Mode string
	// IntoExisting is set if the table's other columns get NULL.
	IntoExisting bool
	PartitionBy  []string
	// Dynamic is set if an overwrite replaces only the partitions that it writes.
	Dynamic bool
	// Settings holds the session's settings that change what a plan means.
	Settings map[string]string

	// Query gives a write's columns under their stored names, or a MERGE's source.
	Query *Node
	// NotNull names the written columns that the engine knows to be never null.
	NotNull []string
	// Existing gives the rows that a MERGE, UPDATE, DELETE or partial overwrite acts on.
	Existing *Node
	// Condition is the ON or WHERE. It is nil if there is none.
	Condition *Expr
	// Clauses holds a MERGE's clauses, or an UPDATE as one clause.
	Clauses []Clause

	// nodes is set in a statement that was read from a file, which nothing changes afterwards.
	nodes []*Node
}

// StoreMode returns the mode of the casts to a table's types.
func (s *Statement) StoreMode() string {
	if strings.EqualFold(s.Settings["spark.sql.storeAssignmentPolicy"], "legacy") {
		return ""
	}
	return ANSI
}

// The rows to which a clause applies, and what it does to them.
const (
	Matched            = "matched"
	NotMatched         = "not matched"
	NotMatchedBySource = "not matched by source"

	InsertRow = "insert"
	UpdateRow = "update"
	DeleteRow = "delete"
)

// Clause is one WHEN of a MERGE.
type Clause struct {
	When, Then string
	Condition  *Expr
	Set        []Assignment
}

// Assignment gives a value to a column of the target, or to a member of one.
type Assignment struct {
	Field, Value *Expr
}

// Op is the kind of a node.
type Op string

// The ops, with the fields that each one uses.
const (
	Read      Op = "read"      // Dataset, Columns
	Values    Op = "values"    // Columns, Rows
	Project   Op = "project"   // Columns, Exprs
	Filter    Op = "filter"    // Condition
	Join      Op = "join"      // Name is the type; Condition, Lateral
	Group     Op = "aggregate" // Keys, Columns, Exprs
	Window    Op = "window"    // adds Columns, Exprs
	Generate  Op = "generate"  // adds Columns, from one of Exprs; Name may be "outer"
	Expand    Op = "expand"    // Columns, and each of Rows for each input row
	Union     Op = "union"     // Columns
	Intersect Op = "intersect" // Name may be "all"
	Except    Op = "except"    // Name may be "all"
	Distinct  Op = "distinct"  // Keys
	Sort      Op = "sort"      // Keys
	Limit     Op = "limit"     // one of Exprs
	Offset    Op = "offset"    // one of Exprs
	Sample    Op = "sample"    // Options
	Use       Op = "use"       // Columns, by position from an input that other Use nodes share
	Unknown   Op = "unknown"   // Name, Columns, Exprs, Options
)

// The join types.
const (
	Inner = "inner"
	Left  = "left"
	Right = "right"
	Full  = "full"
	Semi  = "semi"
	Anti  = "anti"
	Cross = "cross"
)

// Node is a step of a query. Nodes form a tree, except below Use.
type Node struct {
	Op   Op
	Name string
	// Aliases lists the names that the job gave to the result, innermost first.
	Aliases   []string
	Inputs    []*Node
	Dataset   Dataset
	Columns   []*Column
	Exprs     []*Expr
	Keys      []*Expr
	Condition *Expr
	Rows      [][]*Expr
	Lateral   bool
	Options   map[string]string

	// Output is set by Seal.
	Output []*Column
}

// Column is defined by one node or lambda, and is compared by pointer.
type Column struct {
	Name string
	Type contract.Type
	// Node.Columns[Index] is this column. Node is nil for a lambda's variable.
	Node  *Node
	Index int
}

// Seal completes a node whose inputs and columns are in place.
func (n *Node) Seal() *Node {
	var kept []*Column
	if n.keepsInput() {
		kept = n.Inputs[0].Output
	}
	n.sealOver(kept)
	return n
}

// keepsInput reports whether the output starts with the columns of the first input.
func (n *Node) keepsInput() bool {
	switch n.Op {
	case Filter, Intersect, Except, Distinct, Sort, Limit, Offset, Sample, Window, Generate, Join:
		return true
	}
	return false
}

// sealOver appends the node's further columns to those that it keeps. Output gets no spare capacity, and the result does.
func (n *Node) sealOver(kept []*Column) []*Column {
	for i, c := range n.Columns {
		c.Node, c.Index = n, i
	}
	added := n.Columns
	if n.Op == Join && n.Name != Semi && n.Name != Anti {
		added = n.Inputs[1].Output
	}
	output := slices.Clip(added)
	if kept != nil {
		output = append(kept, added...)
	}
	n.Output = slices.Clip(output)
	return output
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
	return n.Op == Unknown && len(n.Inputs) == 0 && n.Name != "LocalRelation" && n.Name != "UnionLoopRef"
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

// NullsSide reports whether a join fills its input 0 or 1 with NULL for an unmatched row of the other.
func (n *Node) NullsSide(side int) bool {
	return n.Name == Full || n.Name == Left && side == 1 || n.Name == Right && side == 0
}

// Expressions returns the node's own expressions.
func (n *Node) Expressions() []*Expr {
	if n.Keys == nil && n.Rows == nil && n.Condition == nil {
		return slices.Clip(n.Exprs)
	}
	all := slices.Concat(n.Exprs, n.Keys, slices.Concat(n.Rows...))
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
			if found = append(found, n); n.Op != Use {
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
	case Project, Group, Window:
		return n.Exprs[c.Index : c.Index+1]
	case Use:
		return []*Expr{c.Source().Expr()}
	case Union:
		for _, branch := range n.Branches() {
			all = append(all, branch.Output[c.Index].Expr())
		}
	case Values, Expand:
		for _, row := range n.Rows {
			all = append(all, row[c.Index])
		}
	default:
		all = slices.Clone(n.Exprs)
		for _, input := range n.Inputs {
			for _, each := range input.Output {
				if n.Op == Unknown {
					all = append(all, each.Expr())
				}
			}
		}
	}
	return all
}
