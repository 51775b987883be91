package lint

import (
	"slices"

	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/settle"
	"github.com/invaract/invaract-lint/report"
)

// conclude decides each finding's severity, adds those on exemptions and waivers, and puts them in order.
func conclude(repo *repository, head *judgement, options Options, result *report.Report) {
	tuner := newTuner(head.Settings, options)
	findings := foldUncheckedRules(tuner.Tune(result.Findings))
	result.Exemptions = tuner.Exemptions(&head.Input, head.Result)
	onExemptions := tuner.Tune(settle.WarnOfExemptions(result.Exemptions, options.WarnExpiringWithinDays))
	result.Findings = slices.Insert(findings, 0, onExemptions...)

	judgements := []*judgement{head}
	if options.PolicyFromBase {
		if byBase := judgeByBasePolicy(repo, head); byBase != nil {
			addErrors(result, newTuner(byBase.Settings, options).Tune(byBase.Findings))
			addChanges(result, byBase.Changes)
			judgements = append(judgements, byBase)
		}
	}
	if options.NewOnly && repo.base != nil {
		lowerOldErrors(result.Findings, repo.base.View, judgements, options)
	}
	sortByContract(result)
}

func newTuner(settings *project.Settings, options Options) *settle.Tuner {
	return &settle.Tuner{Config: settings.Config, Today: options.Today, Staged: options.Staged}
}

// sortByContract puts the findings on the run as a whole first.
func sortByContract(result *report.Report) {
	place := make(map[string]int, len(result.Contracts))
	for i, file := range result.Contracts {
		place[file] = i + 1
	}
	slices.SortStableFunc(result.Findings, func(a, b report.Finding) int { return place[a.ContractFile] - place[b.ContractFile] })
}
