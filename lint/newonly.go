package lint

import (
	"regexp"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/report"
)

// fault identifies an error, wherever in its contract it stands.
type fault struct {
	file, contract                    string
	code                              report.Code
	dataset, policy, offender, detail string
}

var digits = regexp.MustCompile(`\d+`)

func faultsOf(f report.Finding, file string) (faults []fault) {
	offenders, detail := f.Offenders, ""
	if len(offenders) == 0 {
		offenders = []string{f.Field}
	}
	if f.Code == report.InvalidContract {
		detail = digits.ReplaceAllString(f.Message, "")
	}
	for _, offender := range offenders {
		faults = append(faults, fault{file, f.Contract, f.Code, f.Dataset, f.PolicyID, offender, detail})
	}
	return faults
}

// lowerOldErrors turns into warnings the errors that the base's contracts have too, under the policies of this run.
func (r *run) lowerOldErrors(findings []report.Finding, results []*verdicts) {
	failing := map[string]bool{}
	for _, f := range findings {
		failing[f.ContractFile] = failing[f.ContractFile] || f.Severity == report.Error
	}
	alone := *r
	alone.base = nil
	had, unchecked := map[fault]bool{}, map[string]bool{}
	for _, result := range results {
		var olds []*entry
		nowAt := map[string]string{}
		for e, old := range result.pairs.earlier {
			if failing[e.Shown] {
				// An invalid contract is not judged further, so an edit to one could hide anything.
				olds, nowAt[old.Shown], unchecked[e.Shown] = append(olds, old), e.Shown, e.contract == nil && (!e.sameAs(old) || e.Name != old.Name)
			}
		}
		slices.SortFunc(olds, func(a, b *entry) int { return strings.Compare(a.Shown, b.Shown) })
		for _, f := range alone.judge(result.settings, r.base.entries, olds).findings {
			for _, each := range faultsOf(f, nowAt[f.ContractFile]) {
				had[each] = true
			}
		}
	}
	for i, f := range findings {
		isNew := slices.ContainsFunc(faultsOf(f, f.ContractFile), func(each fault) bool { return !had[each] })
		if f.Severity == report.Error && f.ContractFile != "" && !f.Lapsed && !isNew && !unchecked[f.ContractFile] {
			findings[i].Severity = report.Warning
		}
	}
}
