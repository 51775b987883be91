package lint

import (
	"fmt"
	"slices"

	"github.com/invaract/invaract-lint/report"
)

// judgeByBasePolicy judges the contracts that the change touches by the base's policy and config.
// It returns nil if that is not asked for, or could add nothing to the head's verdicts.
func (r *run) judgeByBasePolicy(head *verdicts) *verdicts {
	if r.base == nil || !r.PolicyFromBase {
		return nil
	}
	s := r.base.settings
	if s == nil || s.equal(r.settings) || s.File.Name == "" && len(s.layers) == 0 {
		return nil
	}
	// A contract escapes neither by leaving the base's paths nor by entering the head's.
	entries := slices.Concat(head.entries, lacking(r.head.list(r.head.source.Discover(s.roots, s.Project).Files, r.settings), head.entries))
	subjects := slices.Clone(r.subjectsAmong(entries))
	// The head has not judged the files that it newly leaves out.
	leftOut := r.judge(s, entries, lacking(subjects, head.subjects))
	return r.judge(s, entries, slices.DeleteFunc(subjects, func(e *entry) bool {
		// One of those that is no contract is not for the base to judge.
		old := leftOut.pairs.earlier[e]
		return !head.touched[e] && !leftOut.touched[e] || e.id() == "" && (old == nil || old.id() == "")
	}))
}

// withErrorsOf adds the errors that the base's policy and config found.
func (r *run) withErrorsOf(result *verdicts, findings []report.Finding) []report.Finding {
	key := func(f report.Finding) [4]string {
		return [4]string{string(f.Code), f.PolicyID, fmt.Sprint(f.Position), f.Message}
	}
	have := make(map[[4]string]int, len(findings))
	for i, f := range findings {
		have[key(f)] = i
	}
	tuned, _ := result.settings.tune(result.findings, r.Today)
	for _, f := range tuned {
		if f.Severity != report.Error {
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
