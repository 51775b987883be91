package lint

import (
	"regexp"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/checks"
	"github.com/invaract/invaract-lint/internal/repo/baseline"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/report"
)

// fault identifies an error, wherever in its contract it stands.
type fault struct {
	file, contract                    string
	code                              report.Code
	dataset, policy, offender, detail string
}

// unrecordedCodes say that no plan shows what the job does now.
var unrecordedCodes = []report.Code{report.PlanStale, report.PlanMissing, report.InvalidPlan, report.PathNotFound}

var digits = regexp.MustCompile(`\d+`)

// faultsOf returns a fault for each field that a finding is about. file is where the head has its contract.
func faultsOf(f report.Finding, file string) (faults []fault) {
	each := fault{file: file, contract: f.Contract, code: f.Code, dataset: f.Dataset, policy: f.PolicyID}
	if f.Code == report.InvalidContract {
		each.detail = digits.ReplaceAllString(f.Message, "") // a line number may have moved
	}
	offenders := f.Offenders
	if len(offenders) == 0 {
		offenders = []string{f.Field}
	}
	for _, offender := range offenders {
		each.offender = offender
		faults = append(faults, each)
	}
	return faults
}

// lowerOldErrors turns into warnings the errors that the base's contracts have too, under the settings of this run.
func lowerOldErrors(findings []report.Finding, base *project.View, judgements []*judgement, options Options) {
	isFailing := map[string]bool{}
	for _, f := range findings {
		if f.Severity == report.Error {
			isFailing[f.ContractFile] = true
		}
	}
	isOld := map[fault]bool{}
	for _, j := range judgements {
		for _, each := range faultsOnBase(base, j, isFailing, options) {
			isOld[each] = true
		}
	}
	for i, f := range findings {
		if f.Severity != report.Error || f.ContractFile == "" || f.Lapsed {
			continue
		}
		isNew := slices.ContainsFunc(faultsOf(f, f.ContractFile), func(each fault) bool { return !isOld[each] })
		if !isNew {
			findings[i].Severity = report.Warning
		}
	}
}

// faultsOnBase judges the earlier versions of the failing contracts, by the settings of a judgement.
func faultsOnBase(base *project.View, j *judgement, isFailing map[string]bool, options Options) (faults []fault) {
	var olds []*project.Unit
	nowAt := map[string]string{}
	needsRecording := map[string]bool{}
	for u, old := range j.Base.Earlier {
		if !isFailing[u.Shown] {
			continue
		}
		olds = append(olds, old)
		// An invalid contract is not judged further, so an edit to one could hide anything.
		isUnchanged := u.Name == old.Name && u.SameContent(old)
		if u.Contract() != nil || isUnchanged {
			nowAt[old.Shown] = u.Shown
		}
		needsRecording[old.Shown] = u.Contract() != nil && baseline.NeedsRecording(old, u)
	}
	slices.SortFunc(olds, func(a, b *project.Unit) int { return strings.Compare(a.Shown, b.Shown) })
	settings := j.Settings.WithLocationsOf(base)
	input := checks.Input{View: base, Settings: settings, Today: j.Today, Units: project.Union(base.Units(), olds), Selected: olds}
	for _, f := range newTuner(j.Settings, options).Tune(checks.OnContracts(input).Findings) {
		// To break a rule that only warns does not excuse breaking a like one that is enforced.
		if f.Severity != report.Error {
			continue
		}
		// A plan that was out of date does not excuse a further edit, which no check would see.
		if needsRecording[f.ContractFile] && slices.Contains(unrecordedCodes, f.Code) {
			continue
		}
		if file, counts := nowAt[f.ContractFile]; counts {
			faults = append(faults, faultsOf(f, file)...)
		}
	}
	return faults
}
