package rows

import (
	"fmt"
	"math/big"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/values"
)

// level is a service level, prepared for measuring rows.
type level struct {
	contract.ServiceLevel
	// columns holds the index of each measured field.
	columns []int
	// checks holds the values and the regex that it lists, as constraints.
	checks []*values.Check
}

// addLevels prepares the service levels that can be measured, and words the others.
func (r *rules) addLevels(declared []contract.ServiceLevel) {
	for _, each := range declared {
		l, err := r.newLevel(each)
		if err != nil {
			r.unchecked = append(r.unchecked, fmt.Sprintf("%s, since %v", each, err))
			continue
		}
		r.levels = append(r.levels, l)
	}
}

func (r *rules) newLevel(declared contract.ServiceLevel) (*level, error) {
	l := &level{ServiceLevel: declared}
	for _, name := range l.Fields {
		// The contract's reader has checked all this, unless the schema is a producer's.
		at := indexOfField(r.fields, name)
		if at < 0 {
			return nil, fmt.Errorf("no field is named '%s'", name)
		}
		t := r.fields[at].dataType
		if l.Measure == contract.Freshness && !values.HasAge(t) || l.Measure == contract.DuplicateValues && t.IsContainer() {
			return nil, fmt.Errorf("'%s' is a %s", name, t.Name)
		}
		l.columns = append(l.columns, at)
	}
	for _, constraint := range l.constraints() {
		check, err := values.Compile(constraint, r.fields[l.columns[0]].dataType)
		if err != nil {
			return nil, err
		}
		l.checks = append(l.checks, check)
	}
	return l, nil
}

func (l *level) constraints() (all []contract.Constraint) {
	if l.Values != nil {
		all = append(all, contract.Constraint{Kind: contract.OneOf, Values: l.Values})
	}
	if l.Regex != "" {
		all = append(all, contract.Constraint{Kind: contract.Pattern, Regex: l.Regex})
	}
	return all
}

// counts reports whether a threshold on one field counts a row with this value.
func (l *level) counts(cell values.Value) bool {
	if cell.IsNull() {
		return l.Measure != contract.InvalidValues
	}
	switch l.Measure {
	case contract.MissingValues:
		return l.checks != nil && l.lists(cell)
	case contract.InvalidValues:
		return !l.lists(cell)
	default:
		return false
	}
}

// lists reports whether a value is among the level's values, and matches its regex. A spent budget is no match.
func (l *level) lists(cell values.Value) bool {
	for _, check := range l.checks {
		if holds, err := check.Holds(cell); err != nil || !holds {
			return false
		}
	}
	return true
}

// inUnit returns a count in the unit of the bounds. Any share of no rows is 0.
func (l *level) inUnit(count, rows int64) *big.Rat {
	if !l.Percent {
		return big.NewRat(count, 1)
	}
	share := big.NewRat(count, max(rows, 1))
	return share.Mul(share, big.NewRat(100, 1))
}
