package contract

import (
	"math/big"
	"regexp"
	"strings"

	"github.com/invaract/invaract-lint/report"
)

// ConstraintKind is a constraint's type key.
type ConstraintKind string

// The kinds of constraint.
const (
	Equals     ConstraintKind = "equals"
	OneOf      ConstraintKind = "oneOf"
	Range      ConstraintKind = "range"
	Length     ConstraintKind = "length"
	FieldRange ConstraintKind = "fieldRange"
	Pattern    ConstraintKind = "pattern"
)

// Constraint limits a field's non-null values. It is assumed on an input and must hold on an output.
type Constraint struct {
	Kind ConstraintKind
	// Values holds the one value of equals or those of oneOf: decimal text for a
	// numeric field, true or false for a boolean one, else the text as typed.
	Values []string
	// Min and Max bound a range, length or fieldRange. Nil is unbounded.
	Min, Max *Bound
	// Regex is a Java regular expression that the whole value must match.
	Regex    string
	Position report.Position
}

// Bound is one end of a range: decimal text, or a field's name in a fieldRange.
type Bound struct {
	Value  string
	Strict bool
}

// decimalText caps the exponent, which would otherwise cost memory without bound.
var decimalText = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?$`)

func parseNumber(text string) *big.Rat {
	if len(text) > 1000 || !decimalText.MatchString(text) {
		return nil
	}
	number, _ := new(big.Rat).SetString(text)
	return number
}

// Number returns the bound of a range or length exactly.
func (b *Bound) Number() *big.Rat { return parseNumber(b.Value) }

// String returns the constraint as reports label it, such as range(gte=0).
func (c Constraint) String() string {
	var parts []string
	bound := func(b *Bound, inclusive, strict string) {
		if b != nil && b.Strict {
			parts = append(parts, strict+"="+b.Value)
		} else if b != nil {
			parts = append(parts, inclusive+"="+b.Value)
		}
	}
	switch {
	case c.Kind == Pattern:
		parts = []string{c.Regex}
	case c.Kind == Equals || c.Kind == OneOf:
		parts = c.Values
	case c.Kind != Length:
		bound(c.Min, "gte", "gt")
		bound(c.Max, "lte", "lt")
	case c.Min != nil && c.Max != nil && *c.Min == *c.Max:
		bound(c.Min, "exact", "")
	default:
		bound(c.Min, "min", "")
		bound(c.Max, "max", "")
	}
	return string(c.Kind) + "(" + strings.Join(parts, ", ") + ")"
}
