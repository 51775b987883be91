// Package plantest generates random, well-typed plans for property tests.
package plantest

import (
	"fmt"
	"math/rand/v2"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans/internal/ir"
)

var (
	integer = contract.Type{Name: "integer"}
	long    = contract.Type{Name: "long"}
	double  = contract.Type{Name: "double"}
	money   = decimal(9, 2)
	text    = contract.Type{Name: "string"}
	boolean = contract.Type{Name: "boolean"}

	columnTypes = []contract.Type{integer, long, double, money, text}
)

func decimal(precision, scale int) contract.Type {
	return contract.Type{Name: "decimal", Precision: precision, Scale: scale}
}

// Plan returns a job that writes the columns a and b of gold.out. It reads raw.src, which has the columns
// i (integer), n (long), d (double), m (decimal(9,2)) and s (string). Equal seeds give equal plans.
func Plan(seed uint64, ansi bool) *ir.Plan {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	if ansi {
		g.mode = ir.ANSI
	}
	return &ir.Plan{
		Origin:     ir.Origin{ANSI: ansi, Jobs: []ir.Job{{Path: "job.sql"}}},
		Statements: []*ir.Statement{{Verb: ir.Write, Target: ir.Dataset{Table: "gold.out"}, Mode: "append", Query: g.query()}},
	}
}

type generator struct {
	*rand.Rand
	mode ir.Mode
	// columns are those that an expression may refer to.
	columns []*ir.Column
}

func oneOf[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g generator) over(inputs ...*ir.Node) generator {
	g.columns = nil
	for _, input := range inputs {
		g.columns = append(g.columns, input.Output...)
	}
	return g
}

func (g generator) query() *ir.Node {
	input := g.relation(g.IntN(3))
	g = g.over(input)
	var n *ir.Node
	switch g.IntN(8) {
	case 0:
		n = computing(ir.Group, input, g.aggregate(), g.aggregate())
		if g.IntN(3) > 0 {
			n.Keys = []*ir.Expr{g.value(1)}
		}
	case 1:
		window := computing(ir.Window, input, g.window(), g.window())
		n = computing(ir.Project, window, window.Columns[0].Expr(), window.Columns[1].Expr())
	case 2:
		// b derives from a, so that there is an order between them to prove.
		t := oneOf(g, integer, long, double)
		a := g.column(t)
		n = computing(ir.Project, input, a, oneOf(g, g.checked("+", t, a, g.expr(t, 1)), call("greatest", t, a, g.expr(t, 1))))
	default:
		n = computing(ir.Project, input, g.value(1+g.IntN(2)), g.value(1+g.IntN(2)))
	}
	n.Columns[0].Name, n.Columns[1].Name = "a", "b"
	return n
}

func computing(op ir.Op, input *ir.Node, exprs ...*ir.Expr) *ir.Node {
	n := &ir.Node{Op: op, Inputs: []*ir.Node{input}, Exprs: exprs}
	for i, e := range exprs {
		n.Columns = append(n.Columns, &ir.Column{Name: fmt.Sprint("c", i), Type: e.Type})
	}
	return n.Seal()
}

func sourceColumns() (columns []*ir.Column) {
	for i, name := range []string{"i", "n", "d", "m", "s"} {
		columns = append(columns, &ir.Column{Name: name, Type: columnTypes[i]})
	}
	return columns
}

// relation returns a step that has one column of each of columnTypes.
func (g generator) relation(depth int) *ir.Node {
	if depth == 0 {
		source := ir.Dataset{Table: "raw.src", Options: map[string]string{"mergeschema": oneOf(g, "true", "false")}}
		return (&ir.Node{Op: ir.Read, Dataset: source, Columns: sourceColumns()}).Seal()
	}
	input := g.relation(depth - 1)
	n := &ir.Node{Inputs: []*ir.Node{input}}
	g = g.over(input)
	switch g.IntN(12) {
	case 0, 1:
		return g.projection(input)
	case 2, 3:
		n.Op, n.JoinType = ir.Join, oneOf(g, ir.Inner, ir.Left, ir.Right, ir.Full, ir.Semi, ir.Anti)
		n.Inputs = append(n.Inputs, g.relation(depth-1))
		n.Condition = g.over(n.Inputs...).condition(1)
		return g.projection(n.Seal())
	case 4:
		n.Op = ir.Union
		n.Columns = sourceColumns()
		n.Inputs = append(n.Inputs, g.relation(depth-1))
	case 5:
		n.Op = ir.Union
		n.Columns = sourceColumns()
		n.Inputs = []*ir.Node{ir.NewUse(input), g.projection(ir.NewUse(input))}
	case 6:
		n.Op, n.Exprs = ir.Limit, []*ir.Expr{literal(integer, "10")}
	default:
		n.Op, n.Condition = ir.Filter, g.condition(1+g.IntN(2))
	}
	return n.Seal()
}

func (g generator) projection(input *ir.Node) *ir.Node {
	var exprs []*ir.Expr
	for _, t := range columnTypes {
		g = g.over(input)
		if g.IntN(2) == 0 {
			exprs = append(exprs, g.column(t))
		} else {
			exprs = append(exprs, g.expr(t, 1))
		}
	}
	return computing(ir.Project, input, exprs...)
}

func (g generator) aggregate() *ir.Expr {
	e := &ir.Expr{Kind: ir.Aggregate, Name: oneOf(g, "min", "max", "count", "sum"), Args: []*ir.Expr{g.expr(oneOf(g, long, double), 1)}}
	e.Type = e.Args[0].Type
	switch e.Name {
	case "count":
		e.Type = long
	case "sum":
		e.Mode = g.mode
	}
	if g.IntN(4) == 0 {
		e.Args = append(e.Args, ir.NewCall(ir.Where, "", g.condition(1)))
	}
	return e
}

func (g generator) window() *ir.Expr {
	function := oneOf(g, g.aggregate(), call("row_number", integer))
	frame := &ir.Details{Frame: "ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW"}
	return &ir.Expr{Kind: ir.Over, Details: frame, Type: function.Type, Args: []*ir.Expr{
		function, ir.NewCall(ir.PartitionBy, "", g.column(text)), ir.NewCall(ir.OrderBy, "", ir.NewCall("asc nulls first", "", g.value(0))),
	}}
}
