package catalog

import (
	"slices"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/repo/graph"
	"github.com/invaract/invaract-lint/internal/role"
	"github.com/invaract/invaract-lint/plans"
	"github.com/invaract/invaract-lint/report"
)

// feeders returns the steps by which a readable version's job writes other datasets,
// from which it then reads what the scope selects, as with a staging table.
func (s *scope) feeders(v *version) (feeders []plans.Step) {
	if v.plan() == nil || s.ofInputs {
		return nil
	}
	locations := v.unit.View().Settings.Locations
	holders := s.holders(v)
	var reached, others []plans.Step
	for _, step := range v.plan().Steps(v.unit.Contract(), locations) {
		switch {
		case !slices.Contains(holders, step.Output):
			others = append(others, step)
		case graph.Overlaps(step.Field, s.field):
			reached = append(reached, step)
		}
	}
	own := len(reached)
	placeOf := func(d *contract.Dataset) string { return d.Location.Resolve(locations).Identity() }
	for i := 0; i < len(reached); i++ {
		for _, input := range reached[i].Inputs {
			others = slices.DeleteFunc(others, func(other plans.Step) bool {
				givesRows := other.Field == ""
				givesValue := input.Role != role.Rows && graph.Overlaps(other.Field, input.Field)
				feeds := (givesRows || givesValue) && placeOf(other.Output) == placeOf(input.Dataset)
				if feeds {
					reached = append(reached, other)
				}
				return feeds
			})
		}
	}
	return reached[own:]
}

// changesOneOf reports whether a change of logic may be to one of some steps.
// It cannot go by the dataset, since a change to an undeclared one may be put down to the contract's only output.
func changesOneOf(steps []plans.Step, c report.Change) bool {
	return !isOfSchema(c) && slices.ContainsFunc(steps, func(step plans.Step) bool {
		return c.Field == "" || step.Field != "" && graph.Overlaps(step.Field, c.Field)
	})
}
