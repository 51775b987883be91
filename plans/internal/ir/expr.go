package ir

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
)

// Kind is the kind of an expression. In a file, it is the key that holds the label.
type Kind string

// The kinds, with the fields that each one uses beside Type.
const (
	Ref       Kind = "column"    // Column
	Literal   Kind = "literal"   // Value, unless Null
	Param     Kind = "param"     // Value, with ${NAME} for each of the job's params in it
	Varying   Kind = "varying"   // From, MayBeNull; Name is a digest of the job's code for it, and Args may have what the dry run saw
	Call      Kind = "call"      // Name, Args
	UDF       Kind = "udf"       // Name, Args; Options has the digest
	Aggregate Kind = "aggregate" // Name, Args, of which the last may be a call of Where
	Over      Kind = "over"      // Frame; Args are the function, PartitionBy and OrderBy
	Subquery  Kind = "subquery"  // Form, Plan; Args are the values that an In looks for
	Lambda    Kind = "lambda"    // Variables, and the body in Args
)

// Calls that are syntax rather than functions.
const (
	Cast        = "cast"
	Case        = "case"   // condition, value, ..., and perhaps an else
	Field       = "field"  // Options has the member's name
	Struct      = "struct" // Type has the names
	Where       = "where"
	PartitionBy = "partition by"
	OrderBy     = "order by"
	// FitLength is what a CHAR or VARCHAR column does to a text, given its length.
	FitLength = "fit_length"
)

// SubqueryForm says what an expression makes of a subquery's rows.
type SubqueryForm string

// The forms of subquery.
const (
	Scalar SubqueryForm = "scalar"
	Exists SubqueryForm = "exists"
	In     SubqueryForm = "in"
)

// Mode is the way in which an expression treats overflow and bad input.
type Mode string

// The modes.
const (
	Legacy Mode = ""     // wraps around or gives NULL
	ANSI   Mode = "ansi" // fails the job
	Try    Mode = "try"  // gives NULL
)

// Expr is an expression.
type Expr struct {
	Kind Kind
	Type contract.Type
	// Name is the name of a function or operator.
	Name string
	Args []*Expr

	// Value is a constant, as text.
	Value string
	Form  SubqueryForm

	Column *Column
	Plan   *Node
	// Details is nil for most kinds.
	Details *Details

	Mode    Mode
	Options map[string]string
	// Spelled is the job's name for the function, where the engine knows it by another or rewrote it.
	Spelled string
	// Rewritten is set if this is what the engine made of a call of Spelled.
	Rewritten bool
	// Implicit marks a cast that the engine added.
	Implicit bool
	// Null marks the literal NULL.
	Null bool
	// MayBeNull marks a Varying that can be NULL, whatever the dry run saw.
	MayBeNull bool
	// Distinct marks an aggregate that counts each value once.
	Distinct bool
	// Volatile marks a call whose value does not follow from its arguments.
	Volatile bool
	// NullOnlyForNull marks a call that the engine knows to give a value whenever all its arguments have one.
	// It follows from the rest, so it is no part of what the call means.
	NullOnlyForNull bool
}

// Details holds what only a few kinds of expression have. It stands apart, since a plan may have millions of the others.
type Details struct {
	// Frame is a window's frame, as SQL.
	Frame string
	// Variables are those of a Lambda.
	Variables []*Column
	// From holds the queries of the ReadBack statements that a Varying may come from. With none, it comes from the clock or the like.
	From []*Node
	// around is set only in a Phrase.
	around *surroundings
}

var noDetails = &Details{}

func (e *Expr) details() *Details {
	if e.Details == nil {
		return noDetails
	}
	return e.Details
}

// Frame returns the frame of an Over, and otherwise "".
func (e *Expr) Frame() string { return e.details().Frame }

// Variables returns those of a Lambda.
func (e *Expr) Variables() []*Column { return e.details().Variables }

// From returns the queries that a Varying may come from.
func (e *Expr) From() []*Node { return e.details().From }

// Expr returns a reference to the column.
func (c *Column) Expr() *Expr { return &Expr{Kind: Ref, Column: c, Type: c.Type} }

// NewCall returns a call that has a type of this name.
func NewCall(name, typeName string, args ...*Expr) *Expr {
	return &Expr{Kind: Call, Name: name, Type: contract.Type{Name: typeName}, Args: args}
}

// Is reports whether e is a call of one of the names.
func (e *Expr) Is(names ...string) bool { return e.Kind == Call && slices.Contains(names, e.Name) }

// IsTrue reports whether e is the literal true.
func (e *Expr) IsTrue() bool {
	return e.Kind == Literal && e.Type.Name == "boolean" && e.Value == "true"
}

// IsRandom reports whether each call gives a value of its own. The clock has one for a whole run.
func (e *Expr) IsRandom() bool {
	return e.Volatile && (e.Kind != Call || !strings.HasPrefix(e.Name, "current_") && e.Name != "now" && e.Name != "localtimestamp")
}

// IsRank reports whether e is a window function whose arguments only repeat its window's order.
func (e *Expr) IsRank() bool { return e.Is("rank", "dense_rank", "percent_rank") }

// Member returns the name that a call of Field selects.
func (e *Expr) Member() string { return e.Options["name"] }

// Filtered splits an aggregate's arguments from its FILTER condition, which may be nil.
func (e *Expr) Filtered() (args []*Expr, where *Expr) {
	if last := len(e.Args) - 1; last >= 0 && e.Args[last].Is(Where) {
		return e.Args[:last], e.Args[last].Args[0]
	}
	return e.Args, nil
}

// Uncast returns e without the casts that the engine put around it.
func (e *Expr) Uncast() *Expr {
	for e.Is(Cast) && e.Implicit {
		e = e.Args[0]
	}
	return e
}

// Path splits a column or a chain of its members. The column is nil for any other expression.
func (e *Expr) Path() (*Column, []string) {
	if !e.Is(Field) {
		return e.Column, nil
	}
	column, members := e.Args[0].Path()
	return column, append(members, e.Member())
}

// Conjuncts returns the operands of nested ANDs, in order. It is safe on nil.
func (e *Expr) Conjuncts() []*Expr { return e.AppendOperands(nil, "and") }

// AppendOperands appends the operands of nested calls of one operator, in order. It is safe on nil.
func (e *Expr) AppendOperands(all []*Expr, operator string) []*Expr {
	switch {
	case e == nil:
		return all
	case e.Is(operator):
		return e.Args[1].AppendOperands(e.Args[0].AppendOperands(all, operator), operator)
	}
	return append(all, e)
}

// All visits e and the expressions in it, but not those of a subquery's plan.
func (e *Expr) All() iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) { e.walk(yield) }
}

func (e *Expr) walk(yield func(*Expr) bool) bool {
	return yield(e) && !slices.ContainsFunc(e.Args, func(arg *Expr) bool { return !arg.walk(yield) })
}

// FieldPath returns the dotted path of the field that is assigned.
func (a Assignment) FieldPath() string {
	column, members := a.Field.Path()
	path := contract.FieldPath("", column.Name)
	for _, member := range members {
		path = contract.FieldPath(path, member)
	}
	return path
}

// KeepsValue reports whether the field is assigned to itself.
func (a Assignment) KeepsValue() bool {
	target, targetMembers := a.Field.Path()
	value, members := a.Value.Uncast().Path()
	return target == value && slices.Equal(targetMembers, members)
}

// MemberOf returns the expression for a member of a struct.
func MemberOf(parent *Expr, member contract.Member) *Expr {
	return &Expr{Kind: Call, Name: Field, Type: member.Type, Args: []*Expr{parent}, Options: map[string]string{"name": member.Name}}
}

// Equal reports whether two expressions in one scope must have the same value.
func (e *Expr) Equal(other *Expr) bool {
	return e.Kind == other.Kind && e.Label() == other.Label() && e.Column == other.Column && e.Plan == other.Plan && e.Null == other.Null &&
		slices.Equal(e.From(), other.From()) &&
		e.Mode == other.Mode && e.Distinct == other.Distinct && !e.IsRandom() && maps.Equal(e.Options, other.Options) &&
		e.Type.String() == other.Type.String() && slices.EqualFunc(e.Args, other.Args, (*Expr).Equal)
}

// Definition returns the expression that computes a column, or e itself.
func (e *Expr) Definition() *Expr {
	if e.Kind != Ref {
		return e
	}
	c := e.Column.Root()
	if c.Node != nil && computesColumns(c.Node.Op) {
		return c.Node.Exprs[c.Index]
	}
	return c.Expr()
}
