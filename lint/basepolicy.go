package lint

import (
	"slices"

	"github.com/invaract/invaract-lint/internal/checks"
	"github.com/invaract/invaract-lint/internal/parallel"
	"github.com/invaract/invaract-lint/internal/repo/baseline"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/report"
)

// judgeByBasePolicy judges the contracts that the change touches by the base's policy and config.
// It returns nil if that could add nothing to the head's judgement.
func judgeByBasePolicy(repo *repository, head *judgement) *judgement {
	if repo.base == nil {
		return nil
	}
	settings := repo.base.Settings
	if settings == nil || settings.IsEmpty() {
		return nil
	}
	hasLeftOne := func(u *project.Unit) bool { return hasLeftLayer(head.Base, u) }
	if settings.Equal(head.Settings) && !slices.ContainsFunc(head.Selected, hasLeftOne) {
		return nil
	}
	// A contract escapes neither by leaving the base's paths nor by entering the head's.
	units := project.Union(head.Units, repo.head.DiscoverBy(settings).Units)
	candidates := repo.selectAmong(units)
	project.ParseAll(candidates)
	input := repo.input(settings.WithLocationsOf(repo.head), units, nil, head.Today)
	input.ByBase = true
	isTouched := make([]bool, len(candidates))
	parallel.For(len(candidates), func(i int) {
		u := candidates[i]
		old := input.Base.Earlier[u]
		// A file that is no contract on either side is not for the base to judge.
		isContract := u.ID() != "" || old != nil && old.ID() != ""
		isTouched[i] = isContract && (baseline.Touched(old, u, head.Settings.Locations) || hasLeftLayer(input.Base, u))
	})
	for i, u := range candidates {
		if isTouched[i] {
			input.Selected = append(input.Selected, u)
		}
	}
	if input.Step == nil {
		input.Step = stepFromBase(repo.base, input)
	}
	return repo.judge(input)
}

// hasLeftLayer reports whether a contract is no longer where a layer of the base covered it, as when a link to it is gone.
func hasLeftLayer(base *checks.Base, u *project.Unit) bool {
	return slices.ContainsFunc(base.Settings.Layers, func(layer *project.Layer) bool { return base.Left(layer, u) })
}

// stepFromBase returns the whole change, so that the base's policy also sees what it does to contracts that it does not touch.
func stepFromBase(base *baseline.Baseline, input checks.Input) *checks.Step {
	step := &checks.Step{Before: base.View, Edited: slices.Concat(input.Selected, input.Base.Removed)}
	for _, u := range input.Selected {
		if old := input.Base.Earlier[u]; old != nil {
			step.Edited = append(step.Edited, old)
		}
	}
	return step
}

// findingKey is the same for a finding that both sets of settings raise.
type findingKey struct {
	code              report.Code
	position          report.Position
	policyID, message string
}

func keyOf(f report.Finding) findingKey {
	return findingKey{code: f.Code, position: f.Position, policyID: f.PolicyID, message: f.Message}
}

// addErrors adds the errors that the base's policy and config have found, and the head's have not.
func addErrors(result *report.Report, byBase []report.Finding) {
	placeOf := make(map[findingKey]int, len(result.Findings))
	for i, f := range result.Findings {
		placeOf[keyOf(f)] = i
	}
	for _, f := range byBase {
		if f.Severity != report.Error {
			continue
		}
		f.Remediation += " The base's policy and config demand this: a change to them counts once it is merged."
		at, known := placeOf[keyOf(f)]
		if !known {
			result.Findings = append(result.Findings, f)
		} else if result.Findings[at].Severity != report.Error {
			result.Findings[at] = f
		}
		if f.ContractFile != "" && !slices.Contains(result.Contracts, f.ContractFile) {
			result.Contracts = append(result.Contracts, f.ContractFile)
		}
	}
}

// addChanges adds the changes that the report does not have yet.
func addChanges(result *report.Report, further []report.Change) {
	type key struct{ file, dataset, field, summary string }
	isListed := make(map[key]bool, len(result.Changes))
	for _, c := range result.Changes {
		isListed[key{c.File, c.Dataset, c.Field, c.Summary}] = true
	}
	for _, c := range further {
		if !isListed[key{c.File, c.Dataset, c.Field, c.Summary}] {
			result.Changes = append(result.Changes, c)
		}
	}
}
