package contract

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/calendar"
	"github.com/invaract/invaract-lint/report"
)

// Measure is what a service level measures.
type Measure string

// The measures. The last four count rows, and stand under a dataset's thresholds.
const (
	// Freshness is the age of a field's newest value, in seconds.
	Freshness Measure = "freshness"
	RowCount  Measure = "rowCount"
	// NullValues counts the rows in which the field is NULL.
	NullValues Measure = "nullValues"
	// MissingValues counts the rows in which the field is NULL, or one of Values.
	MissingValues Measure = "missingValues"
	// InvalidValues counts the rows in which the field is not one of Values, or does not match Regex. NULL is valid.
	InvalidValues Measure = "invalidValues"
	// DuplicateValues counts the rows that repeat an earlier row's fields. A row with a NULL among them repeats none.
	DuplicateValues Measure = "duplicateValues"
)

// ServiceLevel bounds a measure of all a dataset's rows together. It is a promise on an output, and a need on an input.
type ServiceLevel struct {
	Measure Measure
	// Fields names the top-level fields that are measured.
	Fields []string
	// Values and Regex are as in a Constraint.
	Values []string
	Regex  string
	// Min and Max bound the measure. Nil is unbounded.
	Min, Max *Bound
	// Percent makes the bounds a share of all rows.
	Percent  bool
	Position report.Position
}

// String returns the level as reports label it, such as freshness(seen, maxAge=6h).
func (l ServiceLevel) String() string {
	parts := slices.Clone(l.Fields)
	if l.Values != nil {
		parts = append(parts, "values=["+strings.Join(l.Values, ", ")+"]")
	}
	if l.Regex != "" {
		parts = append(parts, "regex="+l.Regex)
	}
	switch l.Measure {
	case Freshness:
		parts = append(parts, "maxAge="+l.MaxAge())
	case RowCount:
		parts = append(parts, l.boundLabels("min", "max")...)
	default:
		parts = append(parts, l.boundLabels("gte", "lte")...)
	}
	return string(l.Measure) + "(" + strings.Join(parts, ", ") + ")"
}

func (l ServiceLevel) boundLabels(minKey, maxKey string) (labels []string) {
	add := func(b *Bound, key string) {
		if b == nil {
			return
		}
		if b.Strict {
			key = strings.TrimSuffix(key, "e")
		}
		label := key + "=" + b.Value
		if l.Percent {
			label += "%"
		}
		labels = append(labels, label)
	}
	add(l.Min, minKey)
	add(l.Max, maxKey)
	return labels
}

// MaxAge returns the bound of a Freshness as it is written, in the longest unit that leaves no remainder.
func (l ServiceLevel) MaxAge() string {
	seconds := l.Max.Number().Num().Int64()
	for _, unit := range calendar.AgeUnits {
		if seconds%unit.Seconds == 0 {
			return fmt.Sprint(seconds/unit.Seconds, unit.Suffix)
		}
	}
	return ""
}

// Promises reports whether what the dataset declares implies a service level.
func (d *Dataset) Promises(wanted ServiceLevel) bool {
	known := d.levelsLike(wanted)
	// No count is below 0, and no share above 100.
	known = append(known, ServiceLevel{Min: &Bound{Value: "0"}})
	if wanted.Percent {
		known = append(known, ServiceLevel{Max: &Bound{Value: "100"}})
	}
	keepsMin := slices.ContainsFunc(known, func(own ServiceLevel) bool { return wanted.isKept(own.Min, wanted.Min, 1) })
	keepsMax := slices.ContainsFunc(known, func(own ServiceLevel) bool { return wanted.isKept(own.Max, wanted.Max, -1) })
	return keepsMin && keepsMax
}

// isKept judges a lower bound if inward is 1, and an upper one if it is -1.
func (l ServiceLevel) isKept(own, wanted *Bound, inward int) bool {
	if wanted == nil || own == nil {
		return wanted == nil
	}
	a, aStrict := edge(own, inward, !l.Percent)
	b, bStrict := edge(wanted, inward, !l.Percent)
	order := a.Cmp(b) * inward
	return order > 0 || order == 0 && (aStrict || !bStrict)
}

// levelsLike returns the bounds that the dataset sets on the measure of another level, in that level's unit.
func (d *Dataset) levelsLike(other ServiceLevel) (like []ServiceLevel) {
	none := ServiceLevel{Max: &Bound{Value: "0"}}
	if d.rulesOut(other) {
		like = append(like, none)
	}
	for _, own := range d.ServiceLevels {
		switch {
		case !own.measuresAs(other):
		case own.Percent == other.Percent:
			like = append(like, own)
		case own.isKept(own.Max, none.Max, -1):
			like = append(like, none)
		}
	}
	return like
}

func (l ServiceLevel) measuresAs(other ServiceLevel) bool {
	return l.Measure == other.Measure &&
		l.Regex == other.Regex &&
		slices.Equal(sortedSet(l.Values), sortedSet(other.Values)) &&
		slices.Equal(lowerSet(l.Fields), lowerSet(other.Fields))
}

// rulesOut reports whether the dataset's fields allow none of the rows that a threshold counts.
func (d *Dataset) rulesOut(l ServiceLevel) bool {
	names := lowerSet(l.Fields)
	var measured, primaryKey []*Field
	for _, f := range d.Fields {
		if slices.Contains(names, strings.ToLower(f.Name)) {
			measured = append(measured, f)
		}
		if f.PrimaryKey {
			primaryKey = append(primaryKey, f)
		}
	}
	if len(measured) == 0 {
		return false
	}
	f := measured[0]
	switch l.Measure {
	case NullValues, MissingValues:
		return l.Values == nil && (!f.Nullable || f.PrimaryKey)
	case InvalidValues:
		isListed := l.Values == nil || f.Promises(Constraint{Kind: OneOf, Values: l.Values})
		matches := l.Regex == "" || f.Promises(Constraint{Kind: Pattern, Regex: l.Regex})
		return isListed && matches
	case DuplicateValues:
		isUnique := func(f *Field) bool { return f.Unique }
		isLeftOut := func(f *Field) bool { return !slices.Contains(measured, f) }
		return slices.ContainsFunc(measured, isUnique) || primaryKey != nil && !slices.ContainsFunc(primaryKey, isLeftOut)
	default:
		return false
	}
}

func lowerSet(names []string) []string {
	lower := make([]string, len(names))
	for i, name := range names {
		lower[i] = strings.ToLower(name)
	}
	return sortedSet(lower)
}

// Allows reports whether a value of the measure is within the bounds.
func (l ServiceLevel) Allows(measured *big.Rat) bool {
	isInside := func(b *Bound, inward int) bool {
		if b == nil {
			return true
		}
		order := measured.Cmp(b.Number()) * inward
		return order > 0 || order == 0 && !b.Strict
	}
	return isInside(l.Min, 1) && isInside(l.Max, -1)
}
