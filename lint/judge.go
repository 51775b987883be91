package lint

import (
	"slices"
	"time"

	"github.com/invaract/invaract-lint/internal/checks"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/report"
)

// judgement is what one set of settings makes of some contracts.
type judgement struct {
	checks.Input
	*checks.Result
}

// input returns what the checks need to judge some of the head's units, which it pairs with the base's.
func (r *repository) input(settings *project.Settings, units, selected []*project.Unit, today time.Time) checks.Input {
	input := checks.Input{View: r.head, Settings: settings, Today: today, Units: units, Selected: selected}
	input.MostReaders = r.mostReaders
	if r.staged != nil {
		last := r.staged.Last(settings, r.cache)
		input.Step = &checks.Step{Before: last, Edited: slices.Concat(r.staged.TouchedIn(last), r.staged.TouchedIn(r.head))}
	}
	if r.base == nil {
		return input
	}
	pairs := r.base.Pair(units, r.staged)
	if r.staged != nil {
		pairs.Removed = r.staged.SelectRemoved(pairs.Removed, r.head.Settings)
	}
	input.Base = &checks.Base{Pairs: pairs, Settings: r.base.Settings}
	return input
}

func (r *repository) judge(input checks.Input) *judgement {
	result := checks.OnContracts(input)
	if r.base == nil {
		return &judgement{Input: input, Result: result}
	}
	if incomplete := r.base.Incomplete(); incomplete != nil {
		// Those notes would blame the base's files, and say that nothing needs to change.
		result.Findings = slices.DeleteFunc(result.Findings, func(f report.Finding) bool { return f.Code == report.NotCompared })
		result.Findings = append(result.Findings, incomplete...)
	}
	return &judgement{Input: input, Result: result}
}
