package prove

import (
	"slices"
	"strconv"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/values"
	"github.com/invaract/invaract-lint/plans/internal/ir"
)

// longestList is the most values that a oneOf can have and still be read.
const longestList = 24

// Suggestion is what seems to hold for a field, and is worth reading. Only Prove can confirm it.
type Suggestion struct {
	NotNull     bool
	Constraints []contract.Constraint
}

// Suggest returns a suggestion for each field of an output that the plan writes.
func Suggest(p *ir.Plan, c *contract.Contract, places *ir.Places, output *contract.Dataset) map[*contract.Field]Suggestion {
	in := newInputs(p, c, places)
	in.followsStorage = true
	seen := map[*contract.Field]facts{}
	observe := func(f *contract.Field, known facts) { seen[f] = seen[f].join(known) }
	verdicts := newLedger()
	for _, s := range p.Statements {
		target := places.Best(s.Target, ir.Target).Dataset
		in.observe = nil
		if target == output {
			in.observe = observe
		}
		if target != nil {
			in.judgeStatement(s, target, verdicts)
		}
		in.follow(s)
	}
	stated := statedNumbers(p, c)
	suggestions := map[*contract.Field]Suggestion{}
	for f, known := range seen {
		// Of a field without values, anything can be proved.
		if known.mayBeValue {
			suggestions[f] = Suggestion{NotNull: !known.mayBeNull, Constraints: constraintsFor(known, f.DeclaredType(), stated)}
		}
	}
	return suggestions
}

// observed returns the facts of a field as it is written.
func (p *prover) observed(t target) facts {
	known := p.stateOf(t).facts(t.term)
	if t.notNull {
		known.mayBeNull = false
	}
	return known
}

// statedNumbers returns, as decimal text, the numbers that stand in the job or in its inputs' constraints.
func statedNumbers(p *ir.Plan, c *contract.Contract) (numbers []string) {
	for _, s := range p.Statements {
		for n := range s.Nodes() {
			for e := range n.Parts() {
				numbers = appendLiteral(numbers, e)
			}
		}
		for _, whole := range s.Expressions() {
			for e := range whole.All() {
				numbers = appendLiteral(numbers, e)
			}
		}
	}
	for _, input := range c.Inputs {
		for _, f := range input.AllFields() {
			for _, constraint := range f.Constraints {
				numbers = appendBounds(numbers, constraint)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(numbers)))
}

func appendLiteral(numbers []string, e *ir.Expr) []string {
	if e.Kind == ir.Literal && !e.Null && e.Type.IsNumeric() && values.Number(e.Value) != nil {
		return append(numbers, e.Value)
	}
	return numbers
}

func appendBounds(numbers []string, c contract.Constraint) []string {
	for _, bound := range []*contract.Bound{c.Min, c.Max} {
		if bound != nil && c.Kind != contract.FieldRange && values.Number(bound.Value) != nil {
			numbers = append(numbers, bound.Value)
		}
	}
	return numbers
}

func constraintsFor(known facts, t contract.Type, stated []string) []contract.Constraint {
	isText := t.Name == "string"
	if listed := listedValues(known, t); listed != nil {
		kind := contract.OneOf
		if len(listed) == 1 {
			kind = contract.Equals
		}
		return []contract.Constraint{{Kind: kind, Values: listed}}
	}
	var c contract.Constraint
	switch {
	case t.IsNumeric() && known.span.hasNumbers():
		c = statedRange(known.span, t, stated)
	case isText:
		c = statedLength(known.length.meet(known.measured().length), stated)
	}
	if c.Min == nil && c.Max == nil {
		return nil
	}
	return []contract.Constraint{c}
}

// listedValues returns nil unless the values are few, and say more than the type does.
func listedValues(known facts, t contract.Type) (listed []string) {
	most := longestList
	switch {
	case t.Name == "boolean":
		most = 1
	case t.Name != "string" && !t.IsNumeric():
		return nil
	}
	if len(known.set) > most {
		return nil
	}
	for _, v := range known.set {
		if t.IsNumeric() && v.Exact() == nil {
			return nil
		}
		listed = append(listed, v.Format(t))
	}
	return listed
}

// statedRange keeps each end of an interval that is a stated number, or the type's next value beside one.
func statedRange(span interval, t contract.Type, stated []string) contract.Constraint {
	c := contract.Constraint{Kind: contract.Range}
	whole := wholeRange(t)
	if values.IsWhole(t) {
		// A fraction from elsewhere in the job would make a true bound, but an odd one.
		stated = slices.DeleteFunc(slices.Clone(stated), func(number string) bool { return !values.Number(number).IsInt() })
	}
	for _, strict := range []bool{false, true} {
		for _, number := range stated {
			bound := &contract.Bound{Value: number, Strict: strict}
			above := spanAllowedBy(contract.Constraint{Kind: contract.Range, Min: bound}, t)
			if c.Min == nil && above.hasNumbers() && isSame(above.low, span.low) && !isSame(span.low, whole.low) {
				c.Min = bound
			}
			below := spanAllowedBy(contract.Constraint{Kind: contract.Range, Max: bound}, t)
			if c.Max == nil && !span.nan && below.hasNumbers() && isSame(below.high, span.high) && !isSame(span.high, whole.high) {
				c.Max = bound
			}
		}
	}
	// A multiple of a positive number starts at no round one, and is still positive.
	isZero := func(number string) bool { return values.Number(number).Sign() == 0 }
	if c.Min == nil && values.Compare(span.low, zero) > 0 && slices.ContainsFunc(stated, isZero) {
		c.Min = &contract.Bound{Value: "0", Strict: true}
	}
	return c
}

func isSame(a, b values.Value) bool { return values.Compare(a, b) == 0 }

func spanAllowedBy(c contract.Constraint, t contract.Type) interval {
	check, err := values.Compile(c, t)
	if err != nil {
		return interval{}
	}
	return allowedBy(check, t).span
}

// statedLength keeps a fixed length, and each end that is a stated number. That a text is not empty is mostly chance.
func statedLength(known lengths, stated []string) contract.Constraint {
	c := contract.Constraint{Kind: contract.Length}
	bound := func(length int64, applies bool) *contract.Bound {
		text := strconv.FormatInt(length, 10)
		if known.min == known.max || applies && slices.Contains(stated, text) {
			return &contract.Bound{Value: text}
		}
		return nil
	}
	c.Min = bound(known.min, known.min > 1)
	c.Max = bound(known.max, known.max < longestText)
	return c
}
