package draft

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/values"
)

// dbtFreshness is how old a source's newest row may be.
type dbtFreshness struct {
	WarnAfter  dbtAge `json:"warn_after"`
	ErrorAfter dbtAge `json:"error_after"`
	Filter     string `json:"filter"`
}

type dbtAge struct {
	Count  int64  `json:"count"`
	Period string `json:"period"`
}

var periodSeconds = map[string]int64{"minute": 60, "hour": 60 * 60, "day": 24 * 60 * 60}

// seconds is 0 for an age that is not given.
func (a dbtAge) seconds() int64 { return max(a.Count, 0) * periodSeconds[a.Period] }

// addFreshnessTo gives a table the freshness of its source. It returns a remark if a contract cannot state that exactly.
func (n *dbtNode) addFreshnessTo(d *contract.Dataset) (remark string) {
	seconds := cmp.Or(n.Freshness.ErrorAfter.seconds(), n.Freshness.WarnAfter.seconds())
	if seconds == 0 {
		return ""
	}
	subject := "the freshness of " + string(locationOf(n))
	f := fieldsByPath(d)[strings.ToLower(strings.Trim(n.LoadedAtField, "`\""))]
	if f == nil || !slices.Contains(d.Fields, f) || !values.HasAge(f.DeclaredType()) {
		return subject + " is left to dbt, since its loaded_at_field is no plain date or timestamp column"
	}
	if n.Freshness.Filter != "" {
		return subject + " is left to dbt, since it has a filter"
	}
	d.ServiceLevels = []contract.ServiceLevel{{
		Measure: contract.Freshness,
		Fields:  []string{f.Name},
		Max:     &contract.Bound{Value: strconv.FormatInt(seconds, 10)},
	}}
	if n.Freshness.ErrorAfter.seconds() == 0 {
		return subject + " is its warn_after, since it has no error_after"
	}
	return ""
}

// addFreshness makes an input need the freshness that its table states.
// One without a schema has a producer, which would have to promise it first.
func addFreshness(input *contract.Dataset, t *table) (remarks []string) {
	if t.freshnessRemark != "" {
		remarks = append(remarks, t.freshnessRemark)
	}
	for _, level := range t.Dataset.ServiceLevels {
		if level.Measure != contract.Freshness {
			continue
		}
		if f := input.Field(level.Fields[0]); f != nil && values.HasAge(f.DeclaredType()) {
			input.ServiceLevels = []contract.ServiceLevel{level}
			continue
		}
		const remark = "%s of %s is left out. State it on the output of the contract that produces it"
		remarks = append(remarks, fmt.Sprintf(remark, level, input.Location))
	}
	return remarks
}
