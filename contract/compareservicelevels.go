package contract

import (
	"strings"

	"github.com/invaract/invaract-lint/report"
)

// serviceLevels bumps like constraints: an output may promise more, and an input may need less.
func (d *comparison) serviceLevels(old *Dataset) {
	isLoosened := !d.dataset.promisesAll(old.ServiceLevels)
	isTightened := !old.promisesAll(d.dataset.ServiceLevels)
	before, after := levelLabels(old.ServiceLevels), levelLabels(d.dataset.ServiceLevels)
	switch {
	case isLoosened && isTightened:
		d.add(report.Major, "", "a service level changed", before, after)
	case isLoosened:
		d.add(d.bySide(report.Major, report.Minor), "", "a service level was loosened or dropped", before, after)
	case isTightened:
		d.add(d.bySide(report.Minor, report.Major), "", "a service level was tightened or added", before, after)
	}
}

func (d *Dataset) promisesAll(levels []ServiceLevel) bool {
	for _, level := range levels {
		if !d.Promises(level) {
			return false
		}
	}
	return true
}

func levelLabels(levels []ServiceLevel) string {
	var all []string
	for _, level := range levels {
		all = append(all, level.String())
	}
	return strings.Join(all, ", ")
}
