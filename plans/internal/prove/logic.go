package prove

import (
	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/values"
	"github.com/invaract/invaract-lint/plans/internal/ir"
)

// truths is a set of SQL's three truth values.
type truths uint8

const (
	isTrue truths = 1 << iota
	isFalse
	isNull
)

func when(condition bool, t truths) truths {
	if condition {
		return t
	}
	return 0
}

func (t truths) has(any truths) bool { return t&any != 0 }

func (t truths) negated() truths {
	return when(t.has(isTrue), isFalse) | when(t.has(isFalse), isTrue) | t&isNull
}

func (t truths) and(other truths) truths {
	return t&other&isTrue | (t|other)&isFalse | when((t|other).has(isNull) && t.has(isTrue|isNull) && other.has(isTrue|isNull), isNull)
}

func (t truths) or(other truths) truths { return t.negated().and(other.negated()).negated() }

func (f facts) truths() truths {
	return when(f.admits(values.OfBool(true)), isTrue) | when(f.admits(values.OfBool(false)), isFalse) | when(f.mayBeNull, isNull)
}

func (t truths) facts(boolean contract.Type) facts {
	var all []values.Value
	if t.has(isFalse) {
		all = append(all, values.OfBool(false))
	}
	if t.has(isTrue) {
		all = append(all, values.OfBool(true))
	}
	f := exactly(boolean, all...)
	if t.has(isNull) {
		return f.orNull("a condition on a NULL is NULL")
	}
	return f
}

func logic(e *ir.Expr, args []facts) truths {
	null := when(args[0].mayBeNull, isTrue) | when(args[0].mayBeValue, isFalse)
	switch e.Name {
	case "and":
		return args[0].truths().and(args[1].truths())
	case "or":
		return args[0].truths().or(args[1].truths())
	case "isnull":
		return null
	}
	return null.negated()
}

func membership(e *ir.Expr, args []facts) truths {
	value, t := args[0].notNull(), e.Args[0].Type
	result, unlisted := when(args[0].mayBeNull, isNull), value
	for _, item := range args[1:] {
		result |= when(item.mayBeNull, isNull) | when(comparedWith(value, t, "=", item).mayBeValue, isTrue)
		if !item.mayBeNull {
			unlisted = comparedWith(unlisted, t, "<>", item)
		}
	}
	return result | when(unlisted.mayBeValue || len(args) == 1, isFalse)
}
