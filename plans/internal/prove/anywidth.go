package prove

import (
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/values"
	"github.com/invaract/invaract-lint/plans/internal/ir"
)

// A field of any width is a long or a double in the plan. The real column may be a byte, which wraps at 127,
// or a decimal, which exceeds a long and is NULL where it overflows. So its constraints hold for a copy of it,
// and little is known of what is computed from it, or of what a table of that field makes of a value.

const (
	// computedInAnyWidth is the call that stands for a result whose operands have any width.
	computedInAnyWidth = "computed in any width"
	// storedInAnyWidth is the call that stands for a value as an existing table's column of any width keeps it.
	storedInAnyWidth = "stored in any width"

	widthDoubt = "the contract leaves the width of a number open; declare its exact type, or cast it"
)

var (
	// widthBlindAggregates give one of their values, or a count.
	widthBlindAggregates = slices.Concat(picking, strings.Fields("count max_by min_by collect_list collect_set"))
	// neverOverflowing give a value for every number, in any type.
	neverOverflowing = strings.Fields("abs negate floor ceil signum")
	// These span the whole numbers that a double, and that a float, holds exactly.
	exactInDouble = between(values.OfInt(-1<<53), values.OfInt(1<<53))
	exactInFloat  = between(values.OfInt(-1<<24), values.OfInt(1<<24))
)

func init() {
	functions[computedInAnyWidth] = []function{{takes: "_", bound: boundComputed}}
	functions[storedInAnyWidth] = []function{{takes: "_", bound: boundStored}}
}

// widths follows the numbers of any width through a plan.
type widths struct {
	// anyWidth says of each column so far whether it holds such numbers. It is empty if none was read.
	anyWidth map[*ir.Column]bool
	// overflowing holds the expressions that may be NULL in another width, whatever Spark's schema says.
	overflowing map[*ir.Expr]bool
}

func isOfAnyWidth(f *contract.Field) bool {
	return f != nil && (f.AnyWidth || slices.ContainsFunc(f.Properties, isOfAnyWidth))
}

// hasAnyWidth reports whether an expression's real type may differ from the plan's.
func (w *widths) hasAnyWidth(e *ir.Expr) bool {
	switch {
	case len(w.anyWidth) == 0, !e.Type.IsNumeric() && !e.Type.IsContainer():
		return false
	case e.Is(ir.Cast) && !e.Implicit, e.Kind == ir.Aggregate && e.Name == "count":
		return false
	case e.Kind == ir.Over:
		return w.hasAnyWidth(e.Args[0])
	case e.Kind == ir.Subquery && len(e.Plan.Output) == 1:
		return w.hasAnyWidth(e.Plan.Output[0].Expr())
	case e.Kind != ir.Ref || e.Column.Node == nil:
		return slices.ContainsFunc(e.Args, w.hasAnyWidth)
	}
	has, isSeen := w.anyWidth[e.Column]
	if !isSeen {
		has = slices.ContainsFunc(e.Column.Definitions(), w.hasAnyWidth)
		w.anyWidth[e.Column] = has
	}
	return has
}

// forgetWidth returns the term for a call or an aggregate, which is the given one unless its result depends on an open width.
func (r *reader) forgetWidth(e *ir.Expr, t *term) *term {
	isBlind := e.Is(passingCalls...) || e.Is(comparingCalls...) || e.Is(storedInAnyWidth) ||
		e.Kind == ir.Aggregate && slices.Contains(widthBlindAggregates, e.Name)
	if isBlind || !slices.ContainsFunc(e.Args, r.hasAnyWidth) {
		return t
	}
	r.overflowing[e] = mayOverflow(e)
	return r.call(&ir.Expr{Kind: ir.Call, Name: computedInAnyWidth, Type: e.Type, Args: []*ir.Expr{e}}, t)
}

// mayOverflow reports whether an expression may be NULL because a decimal does not hold its result.
func mayOverflow(e *ir.Expr) bool {
	switch {
	case !e.Type.IsNumeric() || e.Mode == ir.ANSI || e.Is(neverOverflowing...):
		return false
	case e.Is(ir.Cast):
		return e.Type.Name == "decimal" || e.Mode == ir.Try
	}
	return true
}

func boundComputed(e *ir.Expr, args []facts) facts {
	computed, asPlanned := e.Args[0], args[0]
	// A cast goes by the value alone. A span this small does not come from the limits of a long or a double.
	if computed.Is(ir.Cast) && e.Type.IsNumeric() && asPlanned.span.inside(exactInDouble) {
		return asPlanned
	}
	known := anyValue(e.Type).doubting(widthDoubt)
	if mayOverflow(computed) {
		return known.orNull(computed.SQL() + " is NULL if a decimal overflows, and " + widthDoubt)
	}
	return known
}

// intoAnyWidth returns what a statement makes of a value by storing it in a field.
func intoAnyWidth(s *ir.Statement, f *contract.Field, value *ir.Expr) *ir.Expr {
	takesTableType := s.IntoExisting || s.Verb != ir.Write
	if !f.AnyWidth || !takesTableType || !value.Type.IsNumeric() {
		return value
	}
	// A whole number is kept as it is, or else the job fails.
	if s.StoreMode() == ir.ANSI && values.IsWhole(f.DeclaredType()) && isWholeBeforeStoring(value) {
		return value
	}
	return &ir.Expr{Kind: ir.Call, Name: storedInAnyWidth, Type: value.Type, Mode: s.StoreMode(), Args: []*ir.Expr{value}}
}

// isWholeBeforeStoring looks through the casts that Spark adds for the stand-in's type.
func isWholeBeforeStoring(e *ir.Expr) bool {
	if e.Is(ir.Cast) && e.Implicit {
		return isWholeBeforeStoring(e.Args[0])
	}
	if e.Kind == ir.Ref && e.Column.Node != nil && e.Column.Node.Op == ir.Project {
		return isWholeBeforeStoring(e.Column.Definitions()[0])
	}
	return values.IsWhole(e.Type) || e.Null
}

// boundStored covers rounding to any scale, down to whole numbers.
func boundStored(e *ir.Expr, args []facts) facts {
	const doubt = "the table may round it, since " + widthDoubt
	given := args[0].span
	switch {
	case e.Mode != ir.ANSI:
		return anyValue(e.Type).doubting(doubt).orNull("the table may not hold it, since " + widthDoubt)
	case e.Type.IsIntegral() && !isWholeBeforeStoring(e.Args[0]):
		// The plan has cut off a fraction that the table may round away from zero.
		return anyValue(e.Type).doubting(doubt)
	case given.inside(exactInFloat):
		down, up := roundedSpan(given, e.Type, 0, values.Floor), roundedSpan(given, e.Type, 0, values.Ceiling)
		return inSpan(e.Type, down.join(up)).doubting(doubt)
	case given.isNonNegative():
		known := inSpan(e.Type, grid{e.Type}.above(zero, false))
		known.span.nan = given.nan
		return known.doubting(doubt)
	}
	return anyValue(e.Type).doubting(doubt)
}

// leansOnWidth reports whether a constraint is met by a number of any width only because the plan's type ends where it does.
func (p *prover) leansOnWidth(t target, check *values.Check, known facts) bool {
	dataType := t.term.dataType
	if dataType.IsFloating() || !dataType.IsNumeric() {
		return false
	}
	isCastForStandIn := t.field.AnyWidth && t.term.is(ir.Cast) && t.term.expr.Implicit
	if !isCastForStandIn && !p.hasAnyWidth(t.column.Expr()) {
		return false
	}
	limits := wholeRange(dataType)
	isList := check.Kind != contract.Range
	boundsBelow, boundsAbove := isList || check.Min != nil, isList || check.Max != nil
	return boundsBelow && known.span.admits(limits.low) || boundsAbove && known.span.admits(limits.high)
}
