package prove

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/values"
	"github.com/invaract/invaract-lint/plans/internal/ir"
)

// A number of any width may be a decimal. That has values beyond the last long, and between two neighbouring doubles,
// and it is rounded when it meets a double. So no proof may rest on the very end of a long, or on a double's last digit.

const (
	// roughly is the call that stands for a value as a number of any width is compared with it.
	roughly = "roughly"
	// asDouble is the call that stands for a fraction of any width once it is rounded to a double.
	asDouble = "as a double"

	// sureDigits is the most digits with which two numbers are never the same double.
	sureDigits = 15
)

// clearOfEnds spans the longs that are far from the type's limits.
var clearOfEnds = between(values.OfInt(-1<<62), values.OfInt(1<<62))

func init() {
	functions[roughly] = []function{{takes: "_", bound: boundRoughly}}
	functions[asDouble] = []function{{takes: "_", bound: func(e *ir.Expr, args []facts) facts {
		return widenedTo(args[0], e.Type, withRoundEnds(args[0].span))
	}}}
}

// blurDigits takes the terms of a call's arguments, and hides what only the plan's own width makes true of them.
func (r *reader) blurDigits(e *ir.Expr, args []*term) []*term {
	if !slices.ContainsFunc(e.Args, r.hasAnyWidth) {
		return args
	}
	for i, arg := range e.Args {
		var name string
		switch {
		case e.Is(ir.Cast) && arg.Type.IsFloating():
			name = asDouble
		case e.Is("=", "<=>", "<", "<=", ">", ">=", "in") && isRoughConstant(arg):
			name = roughly
		case e.Is("<", "<=", ">", ">=") && r.isFixedLong(arg):
			name = roughly // being below a number of any width does not keep it from being the last long
		default:
			continue
		}
		args[i] = r.call(&ir.Expr{Kind: ir.Call, Name: name, Type: arg.Type, Args: []*ir.Expr{arg}}, args[i])
	}
	return args
}

// isFixedLong reports whether an expression is a long in production too, and no literal.
func (r *reader) isFixedLong(e *ir.Expr) bool {
	own := e.Uncast()
	return e.Type.Name == "long" && own.Type.Name == "long" && own.Kind != ir.Literal && !r.hasAnyWidth(e)
}

// isRoughConstant is false for a column, and for a literal that is known to compare alike in every width.
func isRoughConstant(e *ir.Expr) bool {
	literal := e
	for literal.Is(ir.Cast) && literal.Implicit {
		literal = literal.Args[0]
	}
	if literal.Kind == ir.Literal && !literal.Type.IsFloating() && !isTooFine(literal.Value) && literal.Type.IsNumeric() {
		return false
	}
	for part := range e.All() {
		if part.Kind == ir.Ref {
			return false
		}
	}
	return e.Type.IsFloating() || e.Type.Name == "long"
}

func boundRoughly(e *ir.Expr, args []facts) facts {
	span := args[0].span
	switch {
	case !span.hasNumbers():
	case e.Type.IsFloating():
		// No decimal but 0 is rounded to 0.
		if span.low.Float != 0 {
			span = span.with(nextDouble(span.low, -1))
		}
		if span.high.Float != 0 {
			span = span.with(nextDouble(span.high, 1))
		}
	default:
		span = span.with(lower(span.low, clearOfEnds.high)).with(higher(span.high, clearOfEnds.low))
	}
	return widenedTo(args[0], e.Type, span)
}

// widenedTo returns the facts as they are, unless the span is wider than theirs.
func widenedTo(known facts, t contract.Type, span interval) facts {
	if span.inside(known.span) {
		return known
	}
	return inSpan(t, span).doubting(widthDoubt)
}

// withRoundEnds gives a span of doubles back the values that a strict bound has cut off: x > 1 may be rounded to 1.
func withRoundEnds(span interval) interval {
	if !span.hasNumbers() {
		return span
	}
	low, high := span.low, span.high
	if isTooFine(strconv.FormatFloat(low.Float, 'e', -1, 64)) {
		span = span.with(nextDouble(low, -1))
	}
	if isTooFine(strconv.FormatFloat(high.Float, 'e', -1, 64)) {
		span = span.with(nextDouble(high, 1))
	}
	return span
}

func nextDouble(v values.Value, direction int) values.Value {
	return values.OfFloat(math.Nextafter(v.Float, math.Inf(direction)))
}

// isTooFine reports whether a number has more digits than a double is sure to keep.
func isTooFine(number string) bool {
	digits, _, _ := strings.Cut(strings.ToLower(number), "e")
	digits = strings.Replace(digits, ".", "", 1)
	return len(strings.Trim(digits, "+-0")) > sureDigits
}

func hasTooFineNumber(c contract.Constraint) bool {
	isTooFineBound := func(b *contract.Bound) bool { return b != nil && c.Kind == contract.Range && isTooFine(b.Value) }
	return isTooFineBound(c.Min) || isTooFineBound(c.Max) || slices.ContainsFunc(c.Values, isTooFine)
}

// leansOnDigits reports whether a fraction of any width meets a constraint only as the plan's double.
func (p *prover) leansOnDigits(t target, check *values.Check, known facts) bool {
	dataType := t.term.dataType
	switch {
	case !dataType.IsFloating() || !p.hasAnyWidth(t.column.Expr()):
		return false
	case hasTooFineNumber(check.Constraint):
		return true
	case check.Kind != contract.Range || isCopy(t.column.Expr()):
		return false
	}
	// A CASE or a UNION with a double rounds it.
	return !withRoundEnds(known.span).inside(allowedBy(check, dataType).span)
}

// isCopy reports whether an expression is one column of a read, or a member of one, under any name.
func isCopy(e *ir.Expr) bool {
	if e.Is(ir.Field, storedInAnyWidth) {
		return isCopy(e.Args[0])
	}
	if e.Kind != ir.Ref || e.Column.Node == nil {
		return false
	}
	definitions := e.Column.Definitions()
	return len(definitions) == 0 || len(definitions) == 1 && isCopy(definitions[0])
}
