package plans

import (
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans/internal/fingerprint"
	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/plans/internal/verify"
	"github.com/invaract/invaract-lint/report"
)

// Diff returns the changes of logic since an earlier snapshot. c is the later contract.
func (s *Snapshot) Diff(earlier *Snapshot, c *contract.Contract, locations map[string]string) []report.Change {
	before, after := spelledAlike(earlier.plan, s.plan, locations)
	differences := fingerprint.Diff(before, after)
	changes := changesOf(differences, c, locations)
	if len(changes) == 0 || len(c.Outputs) != 1 {
		return changes
	}
	undeclared := undeclaredTargets(c, locations, before, after)
	if len(undeclared) == 0 {
		return changes
	}
	steps := slices.Concat(earlier.Steps(c, locations), s.Steps(c, locations))
	for i, d := range differences {
		target, isUndeclared := undeclared[d.Location]
		if isUndeclared && !showsInOutput(d.Field, target, steps, locations) {
			changes[i].Dataset = d.Location
		}
	}
	return changes
}

// changesOf names each change by its output. Where none is at its location, a contract's only output stands for it.
func changesOf(differences []fingerprint.Difference, c *contract.Contract, locations map[string]string) (changes []report.Change) {
	if differences == nil {
		return nil
	}
	places := ir.NewPlaces(c, locations)
	for _, d := range differences {
		d.Contract = c.ID
		d.Level = report.Patch
		d.Dataset = d.Location
		if output := places.Best(ir.Dataset{Path: d.Location, Table: d.Location}, ir.Target).Dataset; output != nil {
			d.Dataset = output.Name
		} else if len(c.Outputs) == 1 {
			d.Dataset = c.Outputs[0].Name
		}
		changes = append(changes, d.Change)
	}
	return changes
}

// undeclaredTargets returns the places that the plans write beside the outputs, by the names that differences give them.
func undeclaredTargets(c *contract.Contract, locations map[string]string, plans ...*ir.Plan) map[string]contract.Location {
	places := ir.NewPlaces(c, locations)
	targets := map[string]contract.Location{}
	for _, plan := range plans {
		outputs := verify.Outputs(plan, c, places)
		for _, statement := range plan.Statements {
			if outputs[statement] == nil && statement.StoresRows() {
				targets[statement.Target.String()] = statement.Target.TargetLocation()
			}
		}
	}
	return targets
}

// showsInOutput reports whether a change to an undeclared place also counts as the output's, whose readers must hear of it:
// the job reads the place back, and the change is to all of it, or to a field that the output has too.
func showsInOutput(field string, target contract.Location, steps []Step, locations map[string]string) bool {
	isTarget := func(input StepInput) bool {
		return input.Dataset.Location.Resolve(locations).Identity() == target.Resolve(locations).Identity()
	}
	readsTarget := func(step Step) bool { return slices.ContainsFunc(step.Inputs, isTarget) }
	column, _, _ := strings.Cut(field, ".")
	writesField := func(step Step) bool {
		written, _, _ := strings.Cut(step.Field, ".")
		return step.Output.Name != "" && strings.EqualFold(written, column)
	}
	return slices.ContainsFunc(steps, readsTarget) && (field == "" || slices.ContainsFunc(steps, writesField))
}
