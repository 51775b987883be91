package contract

import (
	"maps"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/report"
)

// unmapped compares the promises of two ODCS contracts that nothing here checks. An edit may loosen one, so it is major.
func (d *comparison) unmapped(earlier *Contract) {
	// A contract that is turned into the other format has lost nothing that was checked.
	if earlier.unmapped == nil || d.contract.unmapped == nil || len(earlier.unmapped)+len(d.contract.unmapped) == 0 {
		return
	}
	before, after := earlier.places(), d.contract.places()
	for _, name := range sortedSet(slices.AppendSeq(slices.Collect(maps.Keys(earlier.unmapped)), maps.Keys(d.contract.unmapped))) {
		_, wasThere := before[name]
		at, isThere := after[name]
		if wasThere != isThere {
			continue // that it was added or removed is a change already
		}
		d.dataset = &Dataset{Name: at.dataset, Output: true}
		gone := strings.Join(missing(earlier.unmapped[name], d.contract.unmapped[name]), "; ")
		added := strings.Join(missing(d.contract.unmapped[name], earlier.unmapped[name]), "; ")
		level := report.Major
		if gone == "" {
			level = report.Minor
		}
		d.ifChanged(level, at.field, "a promise that is not checked here", gone, added)
	}
}

// place is an output, or one of its fields.
type place struct{ dataset, field string }

// places goes by the keys of unmapped.
func (c *Contract) places() map[string]place {
	places := map[string]place{}
	for _, output := range c.Outputs {
		places[output.Name] = place{dataset: output.Name}
		for path := range output.AllFields() {
			places[output.Name+"."+strings.ReplaceAll(path, "`", "")] = place{output.Name, path}
		}
	}
	return places
}
