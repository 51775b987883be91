package contract

import (
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Promises reports whether the field's own constraints imply another one.
func (f *Field) Promises(c Constraint) bool {
	switch c.Kind {
	case Equals, OneOf:
		wanted := f.valueSet(c)
		return slices.ContainsFunc(f.Constraints, func(own Constraint) bool {
			return own.Values != nil && !slices.ContainsFunc(f.valueSet(own), func(v string) bool {
				_, allowed := slices.BinarySearch(wanted, v)
				return !allowed
			})
		})
	case Pattern:
		return slices.ContainsFunc(f.Constraints, func(own Constraint) bool { return own.Kind == Pattern && own.Regex == c.Regex })
	default:
		return f.promisesBound(c.Kind, c.Min, 1) && f.promisesBound(c.Kind, c.Max, -1)
	}
}

// valueSet returns the values of an equals or oneOf in order, with each number in one spelling.
func (f *Field) valueSet(c Constraint) []string {
	set, numeric := slices.Clone(c.Values), f.DeclaredType().IsNumeric()
	for i, text := range set {
		if number := parseNumber(text); numeric && number != nil {
			set[i] = number.RatString()
		}
	}
	slices.Sort(set)
	return slices.Compact(set)
}

// promisesBound judges a lower bound if inward is 1, and an upper one if it is -1.
func (f *Field) promisesBound(kind ConstraintKind, wanted *Bound, inward int) bool {
	whole := kind == Length || f.DeclaredType().IsIntegral()
	within := func(own *Bound) bool {
		if own == nil || kind == FieldRange {
			return own != nil && strings.EqualFold(own.Value, wanted.Value) && (own.Strict || !wanted.Strict)
		}
		a, aStrict := edge(own, inward, whole)
		b, bStrict := edge(wanted, inward, whole)
		return a != nil && (a.Cmp(b)*inward > 0 || a.Cmp(b) == 0 && (aStrict || !bStrict))
	}
	if wanted == nil || kind == Length && inward > 0 && wanted.Value == "0" {
		return true
	}
	return slices.ContainsFunc(f.Constraints, func(own Constraint) bool {
		if own.Values == nil || kind == FieldRange {
			return own.Kind == kind && within(map[int]*Bound{1: own.Min, -1: own.Max}[inward])
		}
		return !slices.ContainsFunc(own.Values, func(value string) bool {
			if kind == Length {
				value = strconv.Itoa(utf8.RuneCountInString(value))
			}
			return !within(&Bound{Value: value})
		})
	})
}

// edge returns a bound, or for whole numbers the first one that it allows.
func edge(b *Bound, inward int, whole bool) (_ *big.Rat, strict bool) {
	number := b.Number()
	if number == nil || !whole {
		return number, b.Strict
	}
	first := new(big.Rat).SetInt(new(big.Int).Quo(number.Num(), number.Denom()))
	if order := first.Cmp(number) * inward; order < 0 || order == 0 && b.Strict {
		first.Add(first, big.NewRat(int64(inward), 1))
	}
	return first, false
}
