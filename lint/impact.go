package lint

import (
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans"
	"github.com/invaract/invaract-lint/report"
)

// ripple is a field that a change reaches. An empty field stands for the whole dataset.
type ripple struct {
	producer *entry
	location contract.Location
	field    string
}

// traceImpact fills in who reads what changed, directly or through other jobs' column lineage.
func (n *neighbours) traceImpact(changes []report.Change, earlier map[*entry]*entry) {
	if len(changes) == 0 {
		return
	}
	byFile, lineages := map[string]*entry{}, map[*entry][]plans.Column{}
	for _, e := range n.known {
		byFile[e.Shown] = e
	}
	for i := range changes {
		change, e := &changes[i], byFile[changes[i].File]
		if change.Affects = []string{}; change.OnInput || e == nil {
			continue
		}
		var start []ripple
		for _, version := range []*entry{earlier[e], e} {
			for _, output := range version.load().contract.Outputs {
				if change.Dataset == "" || change.Dataset == output.Name {
					start = append(start, ripple{e, output.Location, change.Field})
				}
			}
		}
		n.spread(change, start, lineages)
	}
}

func (n *neighbours) spread(change *report.Change, queue []ripple, lineages map[*entry][]plans.Column) {
	seen, reached := map[ripple]bool{}, map[string]bool{change.Contract: true}
	for ; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if seen[at] {
			continue
		}
		seen[at] = true
		for _, reader := range n.readersOf(at.location) {
			if !reads(reader.dataset, at.field, change.Additive) {
				continue
			}
			if c := reader.contract; !reached[c.ID] {
				reached[c.ID] = true
				change.Readers = append(change.Readers, report.Reader{Contract: c.ID, Owner: c.Owner(), Via: at.producer.contract.ID})
			}
			queue = append(queue, n.onward(reader, at.field, lineages)...)
		}
	}
	slices.SortFunc(change.Readers, func(a, b report.Reader) int { return strings.Compare(a.Contract, b.Contract) })
	for _, reader := range change.Readers {
		change.Affects = append(change.Affects, reader.Contract)
	}
}

// overlaps reports whether one field is the other, or lies inside it. The empty path is the whole dataset.
func overlaps(a, b string) bool {
	a, b = strings.ToLower(a)+".", strings.ToLower(b)+"."
	return a == "." || b == "." || strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}

// reads takes an input without a schema to read every field that there was before.
func reads(input *contract.Dataset, field string, isNew bool) bool {
	if len(input.Fields) == 0 {
		return !isNew
	}
	for path, f := range input.AllFields() {
		if len(f.Properties) == 0 && overlaps(path, field) {
			return true
		}
	}
	return false
}

// onward returns the reader's output fields that derive from a field of its input.
func (n *neighbours) onward(reader declaration, field string, lineages map[*entry][]plans.Column) (next []ripple) {
	columns, known := lineages[reader.entry]
	if !known {
		if plan := reader.recording().plan; plan != nil {
			columns = plan.Lineage(reader.contract, n.Locations)
		}
		lineages[reader.entry] = columns
	}
	for _, column := range columns {
		derives := slices.ContainsFunc(column.Sources, func(s plans.Source) bool { return s.Dataset == reader.dataset.Name && overlaps(s.Field, field) })
		for _, output := range reader.contract.Outputs {
			if derives && output.Name == column.Dataset {
				next = append(next, ripple{reader.entry, output.Location, column.Field})
			}
		}
	}
	return next
}
