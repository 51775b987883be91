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

// trail follows one change from reader to reader.
type trail struct {
	change *report.Change
	// front holds the fields that were reached last.
	front   []ripple
	seen    map[ripple]bool
	reached map[string]bool
}

// reading is an input that a trail has come to, by one of its fields.
type reading struct {
	*trail
	reader declaration
	field  string
}

// traceImpact fills in who reads what changed, directly or through other jobs' column lineage.
// All trails advance together, so that the plans of each step are read in parallel.
func (n *neighbours) traceImpact(changes []report.Change, earlier map[*entry]*entry) {
	lineages := map[*entry][]plans.Column{}
	for trails := n.startTrails(changes, earlier); len(trails) > 0; {
		var readings []reading
		for _, t := range trails {
			readings = append(readings, n.advance(t)...)
		}
		n.addLineages(lineages, readings)
		for _, r := range readings {
			r.front = append(r.front, onward(r.reader, r.field, lineages[r.reader.entry])...)
		}
		trails = slices.DeleteFunc(trails, func(t *trail) bool { return t.front == nil })
	}
	for i := range changes {
		change := &changes[i]
		slices.SortFunc(change.Readers, func(a, b report.Reader) int { return strings.Compare(a.Contract, b.Contract) })
		change.Affects = make([]string, len(change.Readers))
		for j, reader := range change.Readers {
			change.Affects[j] = reader.Contract
		}
	}
}

func (n *neighbours) startTrails(changes []report.Change, earlier map[*entry]*entry) (trails []*trail) {
	if len(changes) == 0 {
		return nil
	}
	byFile := make(map[string]*entry, len(n.known))
	for _, e := range n.known {
		byFile[e.Shown] = e
	}
	for i := range changes {
		change, e := &changes[i], byFile[changes[i].File]
		if change.OnInput || e == nil {
			continue
		}
		t := &trail{change: change, seen: map[ripple]bool{}, reached: map[string]bool{change.Contract: true}}
		for _, output := range slices.Concat(earlier[e].load().contract.Outputs, e.contract.Outputs) {
			if change.Dataset == "" || change.Dataset == output.Name {
				t.front = append(t.front, ripple{e, output.Location, change.Field})
			}
		}
		trails = append(trails, t)
	}
	return trails
}

// advance empties the trail's front, and notes and returns its readers.
func (n *neighbours) advance(t *trail) (readings []reading) {
	for _, at := range t.front {
		if t.seen[at] {
			continue
		}
		t.seen[at] = true
		for _, reader := range n.readersOf(at.location) {
			if !reads(reader.dataset, at.field, t.change.Additive) {
				continue
			}
			if c := reader.contract; !t.reached[c.ID] {
				t.reached[c.ID] = true
				t.change.Readers = append(t.change.Readers, report.Reader{Contract: c.ID, Owner: c.Owner(), Via: at.producer.contract.ID})
			}
			readings = append(readings, reading{t, reader, at.field})
		}
	}
	t.front = nil
	return readings
}

func (n *neighbours) addLineages(lineages map[*entry][]plans.Column, readings []reading) {
	var unknown []*entry
	for _, r := range readings {
		if _, known := lineages[r.reader.entry]; !known {
			lineages[r.reader.entry], unknown = nil, append(unknown, r.reader.entry)
		}
	}
	traced := make([][]plans.Column, len(unknown))
	inParallel(len(unknown), func(i int) {
		if plan := unknown[i].plan(); plan != nil {
			traced[i] = plan.Lineage(unknown[i].contract, n.Locations)
		}
	})
	for i, e := range unknown {
		lineages[e] = traced[i]
	}
}

// overlaps reports whether one field is the other, or lies inside it. The empty path is the whole dataset.
func overlaps(a, b string) bool {
	if a, b = strings.ToLower(a), strings.ToLower(b); len(a) > len(b) {
		a, b = b, a
	}
	rest, inside := strings.CutPrefix(b, a)
	return a == "" || inside && (rest == "" || rest[0] == '.')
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
func onward(reader declaration, field string, columns []plans.Column) (next []ripple) {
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
