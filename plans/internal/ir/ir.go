// Package ir is the engine-neutral form of a recorded job, and its file format.
package ir

import (
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
)

// Plan is all that the jobs of one contract would do to data.
type Plan struct {
	// Version is the format of the file that the plan was read from, or 0.
	Version int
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
	// Define creates a table or alters its columns. Its query has the columns, no rows, and in its options their further clauses.
	Define Verb = "define"
	// ReadBack runs a query, and gives its rows to the job's own code. It has no target.
	ReadBack Verb = "read back"
	// Other is a command that may change data in a way that is not known here.
	Other Verb = "other"
)

// ReplaceWhere is the option with which Delta overwrites only the rows that meet a condition.
const ReplaceWhere = "replacewhere"

// EvolvesSchema is the setting under which a MERGE adds columns to its target. A MERGE that asks for that itself has it too.
const EvolvesSchema = "spark.databricks.delta.schema.autoMerge.enabled"

// PivotColumns is the name of the one column that stands for all that a pivot makes of its values.
const PivotColumns = "*"

// Statement is one command.
type Statement struct {
	Verb Verb
	// EngineName is what the engine calls the command of an Other.
	EngineName string
	// DropsPartitions marks a Delete that removes whole partitions, as ALTER TABLE ... DROP PARTITION does.
	DropsPartitions bool
	Target          Dataset
	// Mode is a write's append, overwrite, ignore or error.
	Mode string
	// Stream is the output mode of the stream whose one batch this is: append, update or complete.
	Stream string
	// IntoExisting is set if the table's other columns get NULL.
	IntoExisting bool
	PartitionBy  []string
	// Dynamic is set if an overwrite replaces only the partitions that it writes.
	Dynamic bool
	// VaryingFolder is set if the folder below the target may be named after a value of the run, such as the day.
	VaryingFolder bool
	// Settings holds all that the job made and that are not known to be harmless. See IsHidden for their values.
	Settings map[string]string

	// Query gives a write's columns under their stored names, a MERGE's source, or the rows that are read back.
	Query *Node
	// NotNull names the written columns that the engine knows to be never null.
	NotNull []string
	// Existing gives the rows that a MERGE, UPDATE, DELETE or partial overwrite acts on.
	Existing *Node
	// Condition is the ON or WHERE. It is nil if there is none.
	Condition *Expr
	// Replaced is the condition of an overwrite that the engine's plan does not hold as one: the option ReplaceWhere,
	// or a constant. It is a Filter over a Read of the target, and is not among the statement's Nodes.
	Replaced *Node
	// Clauses holds a MERGE's clauses, or an UPDATE as one clause.
	Clauses []Clause

	// nodes is set in a statement that was read from a file, which nothing changes afterwards.
	nodes []*Node
}

// StoresRows reports whether the statement writes or changes rows one by one, which makes its target an output.
func (s *Statement) StoresRows() bool {
	return s.Verb == Write || s.Verb == Merge || s.Verb == Update || s.Verb == Delete && !s.DropsPartitions
}

// StoreMode returns the mode of the casts to a table's types.
func (s *Statement) StoreMode() Mode {
	if strings.EqualFold(s.Settings["spark.sql.storeAssignmentPolicy"], "legacy") {
		return Legacy
	}
	return ANSI
}

// When names the rows to which a clause applies.
type When string

// The rows to which a clause can apply.
const (
	Matched            When = "matched"
	NotMatched         When = "not matched"
	NotMatchedBySource When = "not matched by source"
)

// Action is what a clause does to its rows.
type Action string

// The actions.
const (
	InsertRow Action = "insert"
	UpdateRow Action = "update"
	DeleteRow Action = "delete"
)

// Clause is one WHEN of a MERGE.
type Clause struct {
	When      When
	Then      Action
	Condition *Expr
	Set       []Assignment
}

// Assignment gives a value to a column of the target, or to a member of one.
type Assignment struct {
	Field, Value *Expr
}

// Op is the kind of a node.
type Op string

// The ops, with the fields that each one uses.
// After adding one, run golangci-lint: it lists the switches that need a case for it.
const (
	Read      Op = "read"      // Dataset, Columns, GivenSchema
	Values    Op = "values"    // Columns, Rows
	Project   Op = "project"   // Columns, Exprs
	Filter    Op = "filter"    // Condition
	Join      Op = "join"      // JoinType, Condition, Lateral
	Group     Op = "aggregate" // Keys, Columns, Exprs
	Window    Op = "window"    // adds Columns, Exprs
	Generate  Op = "generate"  // adds Columns, from one of Exprs; Outer
	Expand    Op = "expand"    // Columns, and each of Rows for each input row
	Union     Op = "union"     // Columns
	Intersect Op = "intersect" // All
	Except    Op = "except"    // All
	Distinct  Op = "distinct"  // Keys
	Sort      Op = "sort"      // Keys, WithinPartitions
	Limit     Op = "limit"     // one of Exprs
	Offset    Op = "offset"    // one of Exprs
	Sample    Op = "sample"    // Options
	Use       Op = "use"       // Columns, by position from an input that other Use nodes share
	Unknown   Op = "unknown"   // EngineName, Columns, Exprs, Options
)

// IsOpaque reports whether nothing is known of how the op makes its rows. That holds for any op that is not listed.
func (op Op) IsOpaque() bool {
	switch op {
	case Read, Values, Project, Filter, Join, Group, Window, Generate, Expand,
		Union, Intersect, Except, Distinct, Sort, Limit, Offset, Sample, Use:
		return false
	case Unknown:
	}
	return true
}

// JoinType says which rows a join keeps.
type JoinType string

// The join types.
const (
	Inner JoinType = "inner"
	Left  JoinType = "left"
	Right JoinType = "right"
	Full  JoinType = "full"
	Semi  JoinType = "semi"
	Anti  JoinType = "anti"
	Cross JoinType = "cross"
)

// KeepsRightColumns is false for the joins that only test whether a row of the left side has a match.
func (t JoinType) KeepsRightColumns() bool { return t != Semi && t != Anti }

// Node is a step of a query. Nodes form a tree, except below Use.
type Node struct {
	Op Op
	// Aliases lists the names that the job gave to the result, innermost first.
	Aliases   []string
	Inputs    []*Node
	Dataset   Dataset
	Columns   []*Column
	Exprs     []*Expr
	Keys      []*Expr
	Condition *Expr
	Rows      [][]*Expr
	Options   map[string]string

	// EngineName is what the engine calls an Unknown step.
	EngineName string
	JoinType   JoinType
	// GivenSchema marks a Read of plain files whose columns and types the job gave, so that Spark infers none.
	GivenSchema bool
	// Lateral marks a Join whose right side may refer to the columns of its left side.
	Lateral bool
	// Outer marks a Generate that keeps a row, with NULLs, for which the generator gives nothing.
	Outer bool
	// All marks an Intersect or Except that keeps duplicates.
	All bool
	// WithinPartitions marks a Sort that orders each partition by itself.
	WithinPartitions bool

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

	// reference is the one expression that stands for the column wherever a file names it.
	reference *Expr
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
	case Read, Values, Project, Group, Expand, Union, Use, Unknown:
		// These define all their columns.
	}
	return false
}

// sealOver appends the node's further columns to those that it keeps. Output gets no spare capacity, and the result does.
func (n *Node) sealOver(kept []*Column) []*Column {
	for i, c := range n.Columns {
		c.Node, c.Index = n, i
	}
	added := n.Columns
	if n.Op == Join && n.JoinType.KeepsRightColumns() {
		added = n.Inputs[1].Output
	}
	output := slices.Clip(added)
	if kept != nil {
		output = append(kept, added...)
	}
	n.Output = slices.Clip(output)
	return output
}

// NullsSide reports whether a join fills its input 0 or 1 with NULL for an unmatched row of the other.
func (n *Node) NullsSide(side int) bool {
	return n.JoinType == Full || n.JoinType == Left && side == 1 || n.JoinType == Right && side == 0
}
