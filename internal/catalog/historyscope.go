package catalog

import (
	"slices"
	"strings"
	"sync"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/repo/graph"
	"github.com/invaract/invaract-lint/plans"
	"github.com/invaract/invaract-lint/report"
)

// scope is the part of a contract whose history is asked for. The zero scope is all of it.
type scope struct {
	// field is a dotted path, or empty for all.
	field string
	// location, if set, keeps to the datasets that are there, or that have the name of the one that is there today.
	location contract.Location
	name     string
	// ofInputs says on which side the field or the location is looked for.
	ofInputs bool

	// wasFound is set once some version has held it.
	wasFound bool
	// fieldsSeen holds the fields of the versions that did not, from which to suggest one.
	fieldsSeen []string
}

func (s *scope) isWhole() bool { return s.field == "" && s.location == "" }

// isIn reports whether a readable version holds what the scope selects.
func (s *scope) isIn(v *version) bool { return s.isWhole() || s.holders(v) != nil }

// holders returns the datasets of a readable version that hold what the scope selects.
func (s *scope) holders(v *version) (holders []*contract.Dataset) {
	datasets := v.unit.Contract().Outputs
	if s.ofInputs {
		datasets = v.unit.Contract().Inputs
	}
	for _, d := range datasets {
		switch {
		case !s.isAtLocation(v, d):
		case s.field == "" || s.declaredIn(d) != nil || s.stepsIn(v, d) != nil:
			holders = append(holders, d)
			s.wasFound = true
		case !s.wasFound:
			s.noteFields(d)
		}
	}
	return holders
}

func (s *scope) noteFields(d *contract.Dataset) {
	for path := range d.AllFields() {
		s.fieldsSeen = append(s.fieldsSeen, path)
	}
	slices.Sort(s.fieldsSeen)
	s.fieldsSeen = slices.Compact(s.fieldsSeen)
}

func (s *scope) isAtLocation(v *version, d *contract.Dataset) bool {
	if s.location == "" || d.Name == s.name {
		return true
	}
	return d.Location.Resolve(v.unit.View().Settings.Locations).Identity() == s.location.Identity()
}

// declaredIn returns the dataset's declaration of the field, or nil.
func (s *scope) declaredIn(d *contract.Dataset) *contract.Field { return s.among("", d.Fields) }

func (s *scope) among(parent string, fields []*contract.Field) *contract.Field {
	for _, f := range fields {
		switch path := contract.FieldPath(parent, f.Name); {
		case strings.EqualFold(path, s.field):
			return f
		case isWithinField(s.field, path):
			return s.among(path, f.Members())
		}
	}
	return nil
}

// stepsIn returns the steps that write the field, or a part of it, to a dataset.
func (s *scope) stepsIn(v *version, d *contract.Dataset) []plans.Step {
	if v.plan() == nil || !d.Output {
		return nil
	}
	steps := v.plan().Steps(v.unit.Contract(), v.unit.View().Settings.Locations)
	steps = slices.DeleteFunc(steps, func(step plans.Step) bool {
		return step.Output != d || step.Field == "" || !isWithinField(step.Field, s.field)
	})
	if len(steps) == 0 {
		return nil
	}
	return steps
}

// isWithinField reports whether a path is another, or lies inside it.
func isWithinField(path, outer string) bool {
	return strings.HasPrefix(strings.ToLower(path)+".", strings.ToLower(outer)+".")
}

// filter keeps the changes between two readable versions that bear on the scope.
func (s *scope) filter(changes []report.Change, old, now *version) (kept []report.Change) {
	if len(changes) == 0 {
		return nil
	}
	if s.isWhole() {
		return changes
	}
	holders := slices.Concat(s.holders(old), s.holders(now))
	declared := slices.Concat(old.unit.Contract().Datasets(), now.unit.Contract().Datasets())
	feeders := sync.OnceValue(func() []plans.Step { return slices.Concat(s.feeders(old), s.feeders(now)) })
	knowsFeeders := old.plan() != nil && now.plan() != nil
	for _, c := range changes {
		if holders != nil && (s.bearsOn(c, holders, declared, knowsFeeders) || changesOneOf(feeders(), c)) {
			kept = append(kept, c)
		}
	}
	return kept
}

// bearsOn counts all that is not known to be about something else. So a change to the choice of rows bears on every column.
func (s *scope) bearsOn(c report.Change, holders, declared []*contract.Dataset, knowsFeeders bool) bool {
	isChanged := func(d *contract.Dataset) bool { return d.Name == c.Dataset }
	switch {
	case isOfSchema(c) && c.Dataset == "":
		return !c.OnInput // of the changes to the whole contract, only its rules are marked so
	case c.OnInput != s.ofInputs:
		return false
	case !slices.ContainsFunc(declared, isChanged):
		// The job may read back what it does there. Only plans say which columns it reads.
		return c.Field == "" || s.field == "" || !knowsFeeders
	case !slices.ContainsFunc(holders, isChanged):
		return false
	}
	return graph.Overlaps(c.Field, s.field)
}

// arrival describes what a readable version holds, where there is none to compare it with.
func (s *scope) arrival(v *version, how string) (changes []report.Change) {
	if !s.isIn(v) {
		return nil
	}
	change := report.Change{Contract: v.id, Kind: report.SchemaChange, Summary: "the contract " + how}
	if s.field == "" {
		return []report.Change{change}
	}
	for _, d := range s.holders(v) {
		change.Dataset = d.Name
		change.Field = s.field
		change.OnInput = s.ofInputs
		change.After = ""
		if f := s.declaredIn(d); f != nil {
			change.After = f.Type
		}
		changes = append(changes, change)
	}
	return append(changes, s.formulas(v)...)
}

// formulas says how the job of a readable version computes the field.
func (s *scope) formulas(v *version) (changes []report.Change) {
	if s.field == "" {
		return nil
	}
	for _, d := range s.holders(v) {
		for _, step := range s.stepsIn(v, d) {
			changes = append(changes, report.Change{
				Contract: v.id, Dataset: d.Name, Field: step.Field, Kind: report.ColumnChange,
				Summary: "the job writes it", After: step.SQL,
			})
		}
	}
	return changes
}
