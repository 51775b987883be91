package prove

import (
	"slices"

	"github.com/invaract/invaract-lint/internal/values"
	"github.com/invaract/invaract-lint/plans/internal/ir"
)

// maxRows bounds the rows of one step in a replay.
const maxRows = 64

// replay runs a plan on a few rows, as Spark would.
type replay struct {
	// table gives the rows of a read.
	table func(read *ir.Node) ([][]cell, bool)
	// definitions is set only when there are no rows, and columns stand for their definitions.
	definitions map[*ir.Column]cell
	// input then gives the values of the columns that are read, if it is set.
	input  func(*ir.Column) cell
	shared map[*ir.Node][]*row
	// isSafe reports whether a call in ANSI mode is known never to fail. It may be nil.
	isSafe func(*ir.Expr) bool
	// failed is set if the job would stop, or if it cannot be told which rows it writes.
	failed bool
	steps  int
}

func (x *replay) giveUp() []*row {
	x.failed = true
	return nil
}

func (x *replay) keeps(condition *ir.Expr, r *row) bool {
	if condition == nil {
		return true
	}
	c := x.eval(condition, r)
	x.failed = x.failed || c.unknown || c.overflow
	return c.truths() == isTrue
}

func (x *replay) run(n *ir.Node, outer *row) []*row {
	x.steps++
	if x.failed {
		return nil
	}
	var result []*row
	emit := func(cells ...[]cell) {
		result = append(result, &row{columns: n.Output, cells: slices.Concat(cells...), outer: outer})
	}
	input := func() []*row { return x.run(n.Inputs[0], outer) }
	switch n.Op {
	case ir.Read:
		table, known := x.table(n)
		x.failed = x.failed || !known
		for _, cells := range table {
			emit(cells)
		}
	case ir.Values:
		for _, exprs := range n.Rows {
			emit(x.list(exprs, outer))
		}
	case ir.Use:
		if _, done := x.shared[n.Inputs[0]]; !done {
			x.shared[n.Inputs[0]] = x.run(n.Inputs[0], nil)
		}
		for _, r := range x.shared[n.Inputs[0]] {
			emit(r.cells)
		}
	case ir.Union:
		for _, branch := range n.Inputs {
			for _, r := range x.run(branch, outer) {
				emit(r.cells)
			}
		}
	case ir.Join:
		x.join(n, outer, emit)
	case ir.Project:
		for _, r := range input() {
			emit(x.list(n.Exprs, r))
		}
	case ir.Group:
		for _, r := range x.groups(n, input(), outer) {
			emit(x.list(n.Exprs, r))
		}
	case ir.Window:
		all := input()
		for _, r := range all {
			r.group = all
			emit(r.cells, x.list(n.Exprs, r))
		}
	case ir.Expand:
		for _, r := range input() {
			for _, exprs := range n.Rows {
				emit(x.list(exprs, r))
			}
		}
	case ir.Generate:
		for _, r := range input() {
			x.generate(n, r, emit)
		}
	case ir.Filter, ir.Sort:
		x.filter(n, input(), emit)
	case ir.Distinct:
		x.filter(n, x.groups(n, input(), outer), emit)
	case ir.Limit:
		x.limit(n, input(), outer, emit)
	case ir.Unknown, ir.Sample, ir.Intersect, ir.Except, ir.Offset:
		return x.giveUp()
	default:
		// Guessing the rows of an op that is not listed could show a violation that cannot happen.
		return x.giveUp()
	}
	if len(result) > maxRows {
		return x.giveUp()
	}
	return result
}

// filter emits the rows that pass the node's condition, which are all of them if it has none.
func (x *replay) filter(n *ir.Node, input []*row, emit func(...[]cell)) {
	for _, r := range input {
		if x.keeps(n.Condition, r) {
			emit(r.cells)
		}
	}
}

// limit fails the replay if it would drop a row, since it cannot be told which.
func (x *replay) limit(n *ir.Node, input []*row, outer *row, emit func(...[]cell)) {
	limit := x.eval(n.Exprs[0], outer)
	if limit.unknown || limit.Int < int64(len(input)) {
		x.failed = true
	}
	x.filter(n, input, emit)
}

// groups returns the first row of each group, with all its rows.
func (x *replay) groups(n *ir.Node, input []*row, outer *row) (firsts []*row) {
	if len(n.Keys) == 0 && n.Op == ir.Group {
		return []*row{{outer: outer, group: input}}
	}
	var keys [][]cell
	for _, r := range input {
		key := x.list(n.Keys, r)
		at := slices.IndexFunc(keys, func(other []cell) bool {
			return slices.EqualFunc(key, other, func(a, b cell) bool {
				x.failed = x.failed || a.unknown || b.unknown || a.parts != nil
				return values.Compare(a.Value, b.Value) == 0
			})
		})
		if at < 0 {
			at = len(keys)
			keys = append(keys, key)
			firsts = append(firsts, &row{columns: r.columns, cells: r.cells, outer: r.outer})
		} else if n.Op == ir.Distinct && len(n.Keys) < len(n.Output) {
			x.failed = true // either row may be kept
		}
		firsts[at].group = append(firsts[at].group, r)
	}
	return firsts
}

func (x *replay) join(n *ir.Node, outer *row, emit func(...[]cell)) {
	lefts := x.run(n.Inputs[0], outer)
	var rights []*row
	if !n.Lateral {
		rights = x.run(n.Inputs[1], outer)
	}
	paired := map[*row]bool{}
	for _, left := range lefts {
		if n.Lateral {
			rights = x.run(n.Inputs[1], left)
		}
		for _, right := range rights {
			if x.keeps(n.Condition, &row{columns: right.columns, cells: right.cells, outer: left}) {
				paired[left], paired[right] = true, true
				if n.JoinType.KeepsRightColumns() {
					emit(left.cells, right.cells)
				}
			}
		}
		if n.JoinType == ir.Semi && paired[left] || n.JoinType == ir.Anti && !paired[left] {
			emit(left.cells)
		} else if n.NullsSide(1) && !paired[left] {
			emit(left.cells, make([]cell, len(n.Inputs[1].Output)))
		}
	}
	for _, right := range rights {
		if n.NullsSide(0) && !paired[right] {
			emit(make([]cell, len(n.Inputs[0].Output)), right.cells)
		}
	}
}

func (x *replay) generate(n *ir.Node, r *row, emit func(...[]cell)) {
	generator := n.Exprs[0]
	if !generator.Is("explode", "posexplode") || len(generator.Args) != 1 || generator.Args[0].Type.Name != "array" {
		x.giveUp()
		return
	}
	array := x.eval(generator.Args[0], r)
	x.failed = x.failed || array.unknown
	for i, element := range array.parts {
		emit(r.cells, []cell{{Value: values.OfInt(int64(i))}, element}[max(2-len(n.Columns), 0):])
	}
	if len(array.parts) == 0 && n.Outer {
		emit(r.cells, make([]cell, len(n.Columns)))
	}
}

func (x *replay) aggregate(e *ir.Expr, group []*row) cell {
	args, where := e.Filtered()
	if len(args) == 0 {
		return unknownCell
	}
	var cells []cell
	var skipped cell
	for _, r := range group {
		if x.keeps(where, r) {
			if c := x.eval(args[0], r); c.IsNull() {
				skipped = skipped.from(c)
			} else {
				cells = append(cells, c)
			}
		}
	}
	switch {
	case slices.ContainsFunc(cells, isUnknown) || !values.Supports(e.Type) || len(args) > 1:
	case e.Name == "count" && (!e.Distinct || len(cells) < 2):
		return cell{Value: values.OfInt(int64(len(cells)))}.from(skipped)
	case e.Name == "min" || e.Name == "max":
		return outermostCell(append(cells, skipped), e.Name == "max")
	case e.Name != "sum" && e.Name != "avg":
	case len(cells) == 0:
		return skipped
	case !suits(cells[0].Value, e.Type):
	case len(cells) == 1 && e.Type.IsFloating():
		return cell{Value: toFloat(cells[0].Value, e.Type)}.from(cells[0])
	case len(cells) == 1 && e.Name == "sum":
		return cells[0]
	}
	x.failed = x.failed || e.Mode == ir.ANSI && len(cells) > 1
	return unknownCell
}

// window answers only for a lone row.
func (x *replay) window(e *ir.Expr, r *row) cell {
	switch function := e.Args[0]; {
	case len(r.group) != 1:
	case function.Is(rankings...):
		return cell{Value: values.OfInt(1)}
	case function.Kind == ir.Aggregate && holdsCurrentRow.MatchString(e.Frame()):
		return x.aggregate(function, r.group)
	}
	return unknownCell
}

func (x *replay) subquery(e *ir.Expr, r *row) cell {
	found := x.run(e.Plan, r)
	if e.Form == ir.Exists {
		return cell{Value: values.OfBool(len(found) > 0)}
	}
	var cells []cell
	for _, each := range found {
		cells = append(cells, each.cells...)
	}
	switch {
	case e.Form == ir.In && len(e.Args) == 1 && values.Supports(e.Args[0].Type) && len(cells) > 0:
		return isAmong(x.eval(e.Args[0], r), cells)
	case e.Form == ir.In:
		return unknownCell
	case len(cells) > 1:
		x.failed = true
	}
	return append(cells, cell{})[0]
}
