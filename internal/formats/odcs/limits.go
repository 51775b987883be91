package odcs

import (
	"cmp"
	"math/big"
	"strings"

	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
)

// limits is what a quality rule's operators and unit allow of a count.
type limits struct {
	// low and high are nil where the rule sets no bound.
	low, high *bound
	inPercent bool
}

type bound struct {
	value    *node
	isStrict bool
}

// limitsOf fails for a rule whose operators are not one range of numbers, in rows or percent.
func limitsOf(rule *node) (l limits, ok bool) {
	unit := strings.ToLower(cmp.Or(rule.Get("unit").String(), "rows"))
	l.inPercent = unit == "percent" || unit == "%"
	if !l.inPercent && unit != "rows" {
		return l, false
	}
	for operator := range rule.All {
		if !strings.HasPrefix(operator.Key, "must") {
			continue
		}
		low, high := boundsOf(operator)
		isRepeated := low != nil && l.low != nil || high != nil && l.high != nil
		if low == nil && high == nil || isRepeated || !low.isNumber() || !high.isNumber() {
			return l, false
		}
		l.low = cmp.Or(l.low, low)
		l.high = cmp.Or(l.high, high)
	}
	return l, l.low != nil || l.high != nil
}

// boundsOf returns neither bound for an operator that is no range.
func boundsOf(operator *node) (low, high *bound) {
	inclusive, strict := &bound{value: operator}, &bound{value: operator, isStrict: true}
	switch operator.Key {
	case "mustBe":
		return inclusive, inclusive
	case "mustBeGreaterThan":
		return strict, nil
	case "mustBeGreaterOrEqualTo":
		return inclusive, nil
	case "mustBeLessThan":
		return nil, strict
	case "mustBeLessOrEqualTo":
		return nil, inclusive
	case "mustNotBe":
		if value := number(operator); value != nil && value.Sign() == 0 { // no count is below 0
			return strict, nil
		}
	case "mustBeBetween":
		if ends := operator.Children; operator.Kind == yamldoc.List && len(ends) == 2 {
			return &bound{value: &ends[0]}, &bound{value: &ends[1]}
		}
	}
	return nil, nil
}

// isNumber is also true of no bound.
func (b *bound) isNumber() bool { return b == nil || number(b.value) != nil }

// first returns the first whole number inside a bound. inward is 1 for a lower bound, and -1 for an upper one.
func (b *bound) first(inward int) *big.Int {
	exact := number(b.value)
	whole := new(big.Int).Quo(exact.Num(), exact.Denom())
	if order := new(big.Rat).SetInt(whole).Cmp(exact) * inward; order < 0 || order == 0 && b.isStrict {
		whole.Add(whole, big.NewInt(int64(inward)))
	}
	return whole
}

// allowOnlyZero reports whether no bad row is tolerated.
func (l limits) allowOnlyZero() bool {
	switch {
	case l.high == nil || l.low != nil && l.low.first(1).Sign() > 0:
		return false
	case l.inPercent:
		return number(l.high.value).Sign() == 0 && !l.high.isStrict
	}
	return l.high.first(-1).Sign() == 0
}

// threshold returns one that holds a metric of the fields to the limits.
func (l limits) threshold(rule *node, metric string, fields ...*field) *node {
	var names *node
	for _, f := range fields {
		names = names.Append(asText(f.name))
	}
	threshold := yamldoc.NewMap().At(rule)
	threshold.Set("metric", yamldoc.NewText(metric))
	threshold.Set("fields", names)
	if !l.allowOnlyZero() {
		l.low.setIn(threshold, "gt", "gte")
	}
	l.high.setIn(threshold, "lt", "lte")
	if l.inPercent {
		threshold.Set("unit", yamldoc.NewText("percent"))
	}
	return threshold
}

func (b *bound) setIn(threshold *node, strictKey, inclusiveKey string) {
	if b == nil {
		return
	}
	key := inclusiveKey
	if b.isStrict {
		key = strictKey
	}
	threshold.Set(key, yamldoc.NewPlain(numberText(b.value)).At(b.value))
}
