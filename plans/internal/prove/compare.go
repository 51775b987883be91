package prove

import (
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/values"
	"github.com/invaract/invaract-lint/plans/internal/ir"
)

var comparison = function{takes: "__", eval: compare, bound: func(e *ir.Expr, args []facts) facts {
	var possible []values.Value
	for _, holds := range []bool{false, true} {
		if comparedWith(args[0].notNull(), e.Args[0].Type, operatorFor(e.Name, holds), args[1]).mayBeValue {
			possible = append(possible, values.OfBool(holds))
		}
	}
	return exactly(e.Type, possible...)
}}

func compare(e *ir.Expr, args []values.Value) outcome {
	order := values.Compare(args[0], args[1])
	return gives(values.OfBool(order == 0 && strings.Contains(e.Name, "=") || order < 0 && e.Name[0] == '<' || order > 0 && e.Name[0] == '>'))
}

func operatorFor(operator string, holds bool) string {
	if holds {
		return operator
	}
	return negated[operator]
}

var (
	negated  = map[string]string{"=": "<>", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
	mirrored = map[string]string{"=": "=", "<>": "<>", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
)

// comparedWith keeps the values of f that stand in the relation to some value of other. NULL is kept.
func comparedWith(f facts, t contract.Type, operator string, other facts) facts {
	if !values.Supports(t) || !other.mayBeValue {
		return f
	}
	g := grid{t}
	switch {
	case operator == "<>" && len(other.set) == 1 && suits(other.set[0], t):
		return f.without(other.set[0], g)
	case operator == "=" && t.Name == "string":
		return f.meet(other.orNull("").by(""))
	case operator == "<>" || !f.span.ordered || !other.span.ordered:
		return f
	case operator == "=":
		f.span = f.span.meet(g.within(other.span))
		if f.set != nil || other.set != nil && (other.set[0].Kind == values.Floating) == t.IsFloating() {
			f.set = f.set.meet(other.set)
		}
	case operator[0] == '<':
		f.span = f.span.meet(g.below(other.span.greatest(), operator == "<"))
	default:
		f.span = f.span.meet(g.above(other.span.least(), operator == ">"))
	}
	return f.normal()
}
