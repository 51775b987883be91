package prove

import (
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/values"
	"github.com/invaract/invaract-lint/plans/internal/ir"
)

// cell is a value in a replay. The zero cell is NULL.
type cell struct {
	values.Value
	// parts holds a struct's members or an array's elements. Its Value is then present.
	parts []cell
	// unknown is set if the value cannot be worked out.
	unknown bool
	// free is set if the value comes from an input that declares no constraint, and overflow if from an overflow.
	free, overflow bool
}

var (
	present     = values.OfBool(true)
	unknownCell = cell{Value: present, unknown: true}
)

func (c cell) from(sources ...cell) cell {
	for _, source := range sources {
		c.free, c.overflow = c.free || source.free, c.overflow || source.overflow
	}
	return c
}

func (c cell) truths() truths {
	switch {
	case c.unknown:
		return isTrue | isFalse | isNull
	case c.IsNull():
		return isNull
	}
	return when(c.Int != 0, isTrue) | when(c.Int == 0, isFalse)
}

func (t truths) cell() cell {
	switch t {
	case isTrue, isFalse:
		return cell{Value: values.OfBool(t == isTrue)}
	case isNull:
		return cell{}
	}
	return unknownCell
}

// row is a row of a node's output, inside the row of an outer query.
type row struct {
	columns []*ir.Column
	cells   []cell
	outer   *row
	// group holds the rows that an aggregate or a window sees.
	group []*row
}

func (r *row) get(c *ir.Column) cell {
	for ; r != nil; r = r.outer {
		if c.Index < len(r.columns) && r.columns[c.Index] == c {
			return r.cells[c.Index]
		}
		if at := slices.Index(r.columns, c); at >= 0 {
			return r.cells[at]
		}
	}
	return unknownCell
}

// Constants evaluates expressions without rows, following columns to their definitions. It remembers each column.
type Constants struct {
	definitions map[*ir.Column]cell
	isSafe      func(*ir.Expr) bool
}

func (k *Constants) eval(e *ir.Expr) (c cell, failed bool) {
	if k.definitions == nil {
		k.definitions = map[*ir.Column]cell{}
	}
	x := &replay{definitions: k.definitions, isSafe: k.isSafe}
	c = x.eval(e, nil)
	return c, x.failed
}

// Value returns the value of an expression that depends on no row.
func (k *Constants) Value(e *ir.Expr) (v values.Value, ok bool) {
	c, failed := k.eval(e)
	return c.Value, !c.unknown && !failed && c.parts == nil
}

func (x *replay) definition(c *ir.Column) cell {
	found, known := x.definitions[c]
	if !known {
		found = unknownCell
		if source := c.Source(); source != nil {
			found = x.definition(source)
		} else if c.Node != nil && c.Node.Op == ir.Project {
			found = x.eval(c.Node.Exprs[c.Index], nil)
		} else if c.Node != nil && c.Node.Op == ir.Read && x.input != nil {
			found = x.input(c)
		}
		x.definitions[c] = found
	}
	return found
}

func (x *replay) list(exprs []*ir.Expr, r *row) []cell {
	cells := make([]cell, len(exprs))
	for i, e := range exprs {
		cells[i] = x.eval(e, r)
		if !suits(cells[i].Value, e.Type) {
			cells[i] = unknownCell
		}
	}
	return cells
}

func (x *replay) eval(e *ir.Expr, r *row) cell {
	x.steps++
	switch {
	case e.Kind == ir.Ref && x.definitions != nil:
		return x.definition(e.Column)
	case e.Kind == ir.Ref:
		return r.get(e.Column)
	case e.Kind == ir.Literal && e.Null:
		return cell{}
	case e.Kind == ir.Literal:
		if v, err := values.Parse(e.Value, e.Type); err == nil {
			return cell{Value: v}
		}
	case e.Is(ir.Case):
		return x.caseWhen(e, r)
	case e.Is("coalesce"):
		return x.coalesce(e, r)
	case e.Kind == ir.Call:
		return x.call(e, x.list(e.Args, r))
	case r == nil:
	case e.Kind == ir.Aggregate:
		return x.aggregate(e, r.group)
	case e.Kind == ir.Over:
		return x.window(e, r)
	case e.Kind == ir.Subquery:
		return x.subquery(e, r)
	}
	return unknownCell
}

func (x *replay) caseWhen(e *ir.Expr, r *row) cell {
	var overflowed cell
	for branch := range slices.Chunk(e.Args, 2) {
		first := x.eval(branch[0], r)
		if len(branch) == 1 || first.unknown {
			return first.from(overflowed)
		}
		overflowed.overflow = overflowed.overflow || first.overflow
		if first.truths() == isTrue {
			return x.eval(branch[1], r).from(overflowed)
		}
	}
	return overflowed
}

func (x *replay) coalesce(e *ir.Expr, r *row) (null cell) {
	for _, arg := range e.Args {
		c := x.eval(arg, r)
		if !c.IsNull() {
			return c.from(cell{overflow: null.overflow})
		}
		null = null.from(c)
	}
	return null
}

func isUnknown(c cell) bool { return c.unknown }

func isAbsent(c cell) bool { return c.IsNull() }

func (x *replay) call(e *ir.Expr, args []cell) cell {
	switch {
	case e.Is("and"):
		return args[0].truths().and(args[1].truths()).cell().from(args...)
	case e.Is("or"):
		return args[0].truths().or(args[1].truths()).cell().from(args...)
	case e.Is(ir.Struct, "array"):
		return cell{Value: present, parts: append([]cell{}, args...)}
	case e.Is(storedInAnyWidth):
		return args[0] // the plan's type is one of the widths, so it may serve for a witness
	case e.Is("raise_error", "assert_true"):
		x.failed = true
	case slices.ContainsFunc(args, isUnknown):
		x.failed = x.failed || x.couldFail(e, args)
	case functionOf(e) != nil:
		return x.strict(e, args)
	default:
		return x.lenient(e, args)
	}
	return unknownCell
}

func (x *replay) strict(e *ir.Expr, args []cell) cell {
	if at := slices.IndexFunc(args, isAbsent); at >= 0 {
		return args[at]
	}
	out, given := unknown, make([]values.Value, len(args))
	for i, arg := range args {
		given[i] = arg.Value
	}
	if f := functionOf(e); f.eval != nil && !slices.ContainsFunc(e.Args, func(arg *ir.Expr) bool { return !values.Supports(arg.Type) }) {
		out = f.eval(e, given)
	}
	if out.unknown || out.fails {
		x.failed = x.failed || out.fails || x.couldFail(e, args)
		return unknownCell
	}
	return cell{Value: out.value, overflow: out.overflow}.from(args...)
}

// lenient evaluates the calls that can give a value for a NULL argument.
func (x *replay) lenient(e *ir.Expr, args []cell) cell {
	switch {
	case len(args) == 0:
	case e.Is("isnull", "isnotnull"):
		return cell{Value: values.OfBool(args[0].IsNull() == e.Is("isnull"))}.from(args...)
	case e.Is("atleastnnonnulls") && requiredOf(e) > 0:
		missing := func(c cell) bool { return c.IsNull() || c.IsNaN() }
		return cell{Value: values.OfBool(len(slices.DeleteFunc(slices.Clone(args), missing)) >= requiredOf(e))}.from(args...)
	case e.Is(ir.Field) && args[0].IsNull():
		return args[0]
	case e.Is(ir.Field):
		return args[0].member(e.Args[0].Type, e.Member())
	case slices.ContainsFunc(e.Args, func(arg *ir.Expr) bool { return !values.Supports(arg.Type) }):
	case e.Is("isnan"):
		return cell{Value: values.OfBool(args[0].IsNaN())}.from(args...)
	case e.Is("<=>"):
		return cell{Value: values.OfBool(values.Compare(args[0].Value, args[1].Value) == 0)}.from(args...)
	case e.Is("in") && len(args) > 1:
		return isAmong(args[0], args[1:]).from(args...)
	case e.Is("greatest", "least"):
		return outermostCell(args, e.Is("greatest"))
	case e.Is("concat_ws") && !args[0].IsNull():
		var parts []string
		for _, arg := range slices.DeleteFunc(slices.Clone(args[1:]), isAbsent) {
			parts = append(parts, arg.Text)
		}
		return cell{Value: values.OfText(strings.Join(parts, args[0].Text))}.from(args...)
	}
	x.failed = x.failed || x.couldFail(e, args)
	return unknownCell
}

func (c cell) member(t contract.Type, name string) cell {
	if at, found := positionOf(t, name); found && at >= 0 && at < len(c.parts) {
		return c.parts[at]
	}
	return unknownCell
}

func isAmong(c cell, items []cell) cell {
	result := isFalse
	for _, item := range items {
		switch {
		case item.unknown || c.unknown:
			return unknownCell
		case item.IsNull() || c.IsNull():
			result = result.or(isNull)
		case values.Compare(c.Value, item.Value) == 0:
			result = isTrue
		}
	}
	return result.cell()
}

func outermostCell(cells []cell, greatest bool) (best cell) {
	for _, c := range cells {
		if c.IsNull() && best.IsNull() {
			best = best.from(c)
		} else if !c.IsNull() && (best.IsNull() || values.Compare(c.Value, best.Value) > 0 == greatest) {
			best = c.from(cell{overflow: best.overflow})
		}
		best.overflow = best.overflow || c.overflow
	}
	return best
}
