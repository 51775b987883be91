package lint

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/invaract/invaract-lint/report"
)

// withBasePolicy adds the errors that the base's policy and config find in the contracts that the change touches.
func (r *run) withBasePolicy(findings []report.Finding) []report.Finding {
	s := r.base.settings
	if s == nil || s.equal(r.settings) || s.File.Name == "" && len(s.layers) == 0 {
		return findings
	}
	entries := r.head.list(r.head.source.Discover(s.roots, s.Project).Files, r.settings)
	result := r.judge(s, entries, r.subjectsAmong(entries))
	touched, have := map[string]bool{"": true}, map[[4]string]int{}
	for e, isTouched := range result.touched {
		// A file that is newly excluded, and is no contract, is not for the base to judge.
		touched[e.Shown] = isTouched && (e.id() != "" || result.pairs.earlier[e] != nil && result.pairs.earlier[e].id() != "")
	}
	key := func(f report.Finding) [4]string {
		return [4]string{string(f.Code), f.PolicyID, fmt.Sprint(f.Position), f.Message}
	}
	for i, f := range findings {
		have[key(f)] = i
	}
	tuned, _ := s.tune(result.findings, r.Today)
	for _, f := range tuned {
		if f.Severity != report.Error || !touched[f.ContractFile] {
			continue
		}
		at, known := have[key(f)]
		f.Remediation += " The base's policy and config demand this: a change to them counts once it is merged."
		if !known {
			findings = append(findings, f)
		} else if findings[at].Severity != report.Error {
			findings[at] = f
		}
		if f.ContractFile != "" && !slices.Contains(r.report.Contracts, f.ContractFile) {
			r.report.Contracts = append(r.report.Contracts, f.ContractFile)
		}
	}
	r.report.Changes = union(r.report.Changes, result.changes)
	return findings
}

func union(changes, further []report.Change) []report.Change {
	key := func(c report.Change) [4]string { return [4]string{c.File, c.Dataset, c.Field, c.Summary} }
	have := make(map[[4]string]bool, len(changes))
	for _, change := range changes {
		have[key(change)] = true
	}
	for _, change := range further {
		if !have[key(change)] {
			changes = append(changes, change)
		}
	}
	return changes
}

// fault identifies an error, wherever in its contract it stands.
type fault struct {
	file                              string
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
		faults = append(faults, fault{file, f.Code, f.Dataset, f.PolicyID, offender, detail})
	}
	return faults
}

// lowerOldErrors turns into warnings the errors that the base's contracts have too, under today's policy.
func (r *run) lowerOldErrors(findings []report.Finding, result *verdicts) {
	failing := map[string]bool{}
	for _, f := range findings {
		failing[f.ContractFile] = failing[f.ContractFile] || f.Severity == report.Error
	}
	var olds []*entry
	nowAt, unchecked := map[string]string{}, map[string]bool{}
	for _, e := range result.subjects {
		if old := result.pairs.earlier[e]; old != nil && failing[e.Shown] {
			// An invalid contract is not judged further, so an edit to one could hide anything.
			olds, nowAt[old.Shown], unchecked[e.Shown] = append(olds, old), e.Shown, e.contract == nil && result.touched[e]
		}
	}
	alone := *r
	alone.base = nil
	had := map[fault]bool{}
	for _, f := range alone.judge(r.settings, r.base.entries, olds).findings {
		for _, each := range faultsOf(f, nowAt[f.ContractFile]) {
			had[each] = true
		}
	}
	for i, f := range findings {
		isNew := slices.ContainsFunc(faultsOf(f, f.ContractFile), func(each fault) bool { return !had[each] })
		if f.Severity == report.Error && f.ContractFile != "" && !f.Lapsed && !isNew && !unchecked[f.ContractFile] {
			findings[i].Severity = report.Warning
		}
	}
}
