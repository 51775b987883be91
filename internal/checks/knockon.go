package checks

import (
	"slices"

	"github.com/invaract/invaract-lint/internal/repo/baseline"
	"github.com/invaract/invaract-lint/internal/repo/graph"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/report"
)

// Step is one change of a repository, such as a commit.
type Step struct {
	// Before is the state from which it starts.
	Before *project.View
	// Edited holds the YAML files that it adds, edits or removes, as they are on either side.
	Edited []*project.Unit
}

// affectedBy returns the contracts that are not selected, and whose verdicts the step can change all the same:
// by the fields that they inherit, by the tags that reach them, or by what a layer demands of their places.
func affectedBy(input *Input, whole *graph.Graph) []*project.Unit {
	if input.Step == nil || len(input.Selected) == len(input.Units) {
		return nil
	}
	whole.Expect(slices.Concat(input.Selected, input.Step.Edited), input.earlierContracts())
	var changed []graph.Declaration
	for _, u := range input.Step.Edited {
		if u.Contract() == nil {
			continue
		}
		for _, dataset := range u.Contract().Datasets() {
			changed = append(changed, graph.Declaration{Unit: u, Dataset: dataset})
		}
	}
	for _, u := range input.Selected {
		if u.Contract() != nil {
			changed = append(changed, whole.TaggedOutputs(u)...)
		}
	}
	affected := whole.Affected(changed)
	if slices.ContainsFunc(input.Settings.Layers, func(layer *project.Layer) bool { return len(layer.TypeGuarantees) > 0 }) {
		for _, d := range changed {
			affected = append(affected, whole.Sharing(d)...)
		}
	}
	for _, d := range changed {
		affected = append(affected, editedHeirs(input, whole, d)...)
	}
	if affected == nil {
		return nil
	}
	isAffected := setOf(affected)
	isSelected := setOf(input.Selected)
	return slices.DeleteFunc(slices.Clone(input.Units), func(u *project.Unit) bool { return !isAffected[u] || isSelected[u] })
}

// editedHeirs returns the readers of an output that take its schema, and differ from the base.
// Whether they have lost a field or a tag since then depends on the output.
func editedHeirs(input *Input, whole *graph.Graph, d graph.Declaration) (heirs []*project.Unit) {
	if !d.Dataset.Output || input.Base == nil {
		return nil
	}
	for _, reader := range whole.Readers(d) {
		if old := input.earlier(reader.Unit); reader.Dataset.Fields == nil && old != nil && !reader.Unit.SameContent(old) {
			heirs = append(heirs, reader.Unit)
		}
	}
	return heirs
}

// knockOn returns the findings on the affected contracts that the step brings, less those that are known.
// Their older faults are not for this step to mend.
func knockOn(input Input, whole *graph.Graph, affected []*project.Unit, known []report.Finding) []report.Finding {
	if len(affected) == 0 {
		return nil
	}
	isKnown := map[subject]bool{}
	for _, f := range known {
		isKnown[subjectOf(f)] = true
	}
	after := Input{View: input.View, Settings: input.Settings, Today: input.Today, Units: input.Units, Selected: affected}
	after.Base = baseOf(input, affected, affected)
	found := slices.DeleteFunc(findingsOnSelected(&after, whole), func(f report.Finding) bool { return isKnown[subjectOf(f)] })
	if len(found) == 0 {
		return nil
	}
	type saying struct {
		subject
		message string
	}
	isOld := map[saying]bool{}
	for _, f := range findingsBefore(input, affected) {
		isOld[saying{subjectOf(f), f.Message}] = true
	}
	return slices.DeleteFunc(found, func(f report.Finding) bool { return isOld[saying{subjectOf(f), f.Message}] })
}

// subject is what a finding is about.
type subject struct {
	code                               report.Code
	contract, dataset, field, policyID string
}

func subjectOf(f report.Finding) subject {
	return subject{code: f.Code, contract: f.Contract, dataset: f.Dataset, field: f.Field, policyID: f.PolicyID}
}

// findingsBefore judges some units as they were before the step, which has not touched them.
func findingsBefore(input Input, units []*project.Unit) []report.Finding {
	view := input.Step.Before
	before := Input{View: view, Settings: input.Settings, Today: input.Today, Units: view.DiscoverBy(input.Settings).Units}
	for _, u := range units {
		before.Selected = append(before.Selected, view.UnitAt(u.File))
	}
	before.Base = baseOf(input, units, before.Selected)
	return findingsOnSelected(&before, graph.New(input.Settings.Locations, view.Related(before.Units, input.Settings)))
}

// baseOf pairs each of the stand-ins with the base's version of the unit at the same index. It returns nil without a base.
func baseOf(input Input, units, standIns []*project.Unit) *Base {
	if input.Base == nil {
		return nil
	}
	base := &Base{Pairs: baseline.Pairs{Earlier: map[*project.Unit]*project.Unit{}}, Settings: input.Base.Settings}
	for i, u := range units {
		if old := input.earlier(u); old != nil {
			base.Earlier[standIns[i]] = old
		}
	}
	return base
}

func findingsOnSelected(input *Input, whole *graph.Graph) []report.Finding {
	isSelected := map[string]bool{}
	for _, u := range input.Selected {
		isSelected[u.Shown] = true
	}
	return slices.DeleteFunc(onSelected(input, whole).Findings, func(f report.Finding) bool { return !isSelected[f.ContractFile] })
}
