package prove

import (
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/values"
	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/plans/internal/stores"
)

// proofBudget bounds the steps of one proof. Once it is spent, nothing more is known of any term.
const proofBudget = 50_000

// state is what is assumed of a row, on top of its parent's assumptions.
type state struct {
	parent   *state
	narrowed map[*term]*facts
	orders   []order
	// oldest is the lowest id that was narrowed here. No older term can be affected.
	oldest     int
	impossible bool
	memo       map[*term]*facts
	// remembered lists the keys of memo by their ids, so that the newer ones are forgotten at no cost to the rest.
	remembered []*term
	steps      *int
	// orderSteps counts the steps of the searches that sharpen facts. searching is set within one.
	orderSteps *int
	searching  bool
	// source names what is being assumed, for reasons.
	source string
}

func newState(premises []premise) *state {
	s := &state{steps: new(int), orderSteps: new(int), source: "the filter"}
	// The second pass carries what one premise says across an equality that came before it.
	for range min(len(premises), 2) {
		s.orders = nil
		s.assumeAll(premises)
	}
	return s
}

func (s *state) child(source string) *state {
	return &state{
		parent: s, oldest: math.MaxInt, source: source, impossible: s.impossible,
		steps: s.steps, orderSteps: s.orderSteps, searching: s.searching,
	}
}

func (s *state) isSpent() bool { return *s.steps > proofBudget }

func (s *state) facts(t *term) facts {
	if s.parent != nil && t.id < s.oldest {
		return s.parent.facts(t)
	}
	if known := s.memo[t]; known != nil {
		return *known
	}
	var f facts
	*s.steps++
	if s.isSpent() {
		return anything(t.dataType)
	}
	if s.parent != nil && t.id == s.oldest {
		f = s.parent.facts(t)
	} else {
		f = s.derive(t)
	}
	for each := s; each != nil; each = each.parent {
		if narrowed, ok := each.narrowed[t]; ok {
			f = f.meet(*narrowed)
			break
		}
	}
	if !f.suit(t.dataType) {
		f = f.forgotten(t.dataType)
	}
	if s.memo == nil {
		s.memo = map[*term]*facts{}
	}
	at, _ := slices.BinarySearchFunc(s.remembered, t.id, func(known *term, id int) int { return known.id - id })
	s.memo[t], s.remembered = new(f), slices.Insert(s.remembered, at, t)
	return f
}

// forget drops what was worked out for the terms from an id on.
func (s *state) forget(id int) {
	for last := len(s.remembered) - 1; last >= 0 && s.remembered[last].id >= id; last-- {
		delete(s.memo, s.remembered[last])
		s.remembered = s.remembered[:last]
	}
}

// branches visits the terms that a CASE, coalesce or choice can stand for, each with what holds if it does.
func (s *state) branches(t *term) iter.Seq2[*term, *state] {
	return func(yield func(*term, *state) bool) {
		rest := s.child("the " + strings.ToUpper(t.name()))
		for i := 0; i < len(t.args) && !rest.impossible; i++ {
			inside := rest.child(rest.source)
			switch last := i == len(t.args)-1; {
			case t.choice != nil:
				inside.source = "the filter"
				inside.narrow(t.choice.selector, exactly(t.choice.selector.dataType, values.OfInt(int64(i))))
				inside.assumeAll(t.choice.premises[i])
			case last:
			case t.is(ir.Case):
				inside.assume(t.args[i], isTrue)
				rest = rest.child(rest.source)
				rest.assume(t.args[i], isFalse|isNull)
				i++
			default:
				inside.narrow(t.args[i], anyValue(t.args[i].dataType))
				rest = rest.child(rest.source)
				rest.narrow(t.args[i], onlyNull(""))
			}
			if !inside.impossible && !yield(t.args[i], inside) {
				return
			}
		}
	}
}

func (t *term) branches() bool { return t.choice != nil || t.is(ir.Case, "coalesce") }

func (t *term) name() string {
	if t.choice != nil {
		return t.choice.name
	}
	return t.expr.Name
}

// derive works a term's facts out from those of its arguments.
func (s *state) derive(t *term) (result facts) {
	switch {
	case t.branches():
		each := make([]facts, 0, len(t.args))
		for branch, inside := range s.branches(t) {
			each = append(each, inside.facts(branch))
		}
		return joinAll(each).by("the " + strings.ToUpper(t.name()))
	case t.expr == nil:
		return t.given
	}
	args := make([]facts, len(t.args))
	for i, arg := range t.args {
		args[i] = s.facts(arg)
	}
	switch f := functionOf(t.expr); {
	case f == nil:
		return nonStrict(t.expr, args)
	case t.shifted:
		result = s.sharpen(t, f.inAnyCalendar(t.expr, args))
	default:
		result = s.sharpen(t, f.apply(t.expr, args))
	}
	for _, arg := range args {
		result = result.doubting(arg.doubt).nullWith(arg)
	}
	if t.is(ir.Cast) && t.expr.Implicit || t.expr.Is(anySize, computedInAnyWidth, storedInAnyWidth, roughly, asDouble) || stores.IsOwn(t.expr) {
		return result.by(args[0].because)
	}
	return result.by(t.expr.SQL())
}
