package rejudge

import (
	"cmp"
	"slices"

	"github.com/invaract/invaract-lint/internal/checks"
	"github.com/invaract/invaract-lint/internal/parallel"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/internal/settle"
	"github.com/invaract/invaract-lint/report"
)

// Verdict is what a check makes of one file, or of the repository as a whole. It keeps no view in memory.
type Verdict struct {
	// File and Document are zero for the repository as a whole.
	File     source.File
	Document *project.Document
	// Violations holds the findings for which IsViolation holds.
	Violations []report.Finding
	// Excuses holds the exemptions and waivers in force without which the contract would have more findings.
	Excuses []report.Exemption
	// Unverified is set if the contract has a job or a plan, but no plan that can be read.
	Unverified bool

	sources sources
}

// IsViolation reports whether a settled finding is an error, or would be one but for a policy's warn mode.
func IsViolation(f report.Finding) bool {
	isInWarnMode := f.Severity == report.Warning && f.Mandated && f.Code.Check().Severity == report.Error
	return f.Severity == report.Error || isInWarnMode
}

// judge returns the verdict on the repository as a whole, followed by those on some units.
func (j *Judge) judge(wanted []*project.Unit, settings *project.Settings) []*Verdict {
	input := j.inputFor(wanted, settings)
	result := checks.OnContracts(input)
	tuner := &settle.Tuner{Config: settings.Config, Today: j.day}
	findings := tuner.Tune(result.Findings)
	exemptions := tuner.Exemptions(&input, result)
	excuses := excusesByContract(exemptions)

	whole := &Verdict{}
	whole.add(tuner.Tune(j.onRepository(input, exemptions))...)
	verdicts := make([]*Verdict, len(wanted))
	parallel.For(len(wanted), func(i int) { verdicts[i] = newVerdict(wanted[i], excuses) })
	byFile := make(map[string]*Verdict, len(wanted))
	for _, verdict := range verdicts {
		byFile[verdict.File.Shown] = verdict
	}
	// Only a full run could say when a finding on no unit ends.
	keepsOthers := needsAll(settings)
	for _, f := range findings {
		if verdict := byFile[cmp.Or(f.ContractFile, f.File)]; verdict != nil {
			verdict.add(f)
		} else if keepsOthers {
			whole.add(f)
		}
	}
	return append([]*Verdict{whole}, verdicts...)
}

// inputFor gives the checks no more units than the verdicts on the wanted ones depend on.
func (j *Judge) inputFor(wanted []*project.Unit, settings *project.Settings) checks.Input {
	all := j.view.Units()
	input := checks.Input{View: j.view, Settings: settings, Today: j.day}
	if len(wanted) == 0 {
		return input
	}
	input.Units = all
	input.Selected = all
	if len(wanted) == len(all) {
		return input
	}
	if j.relations == nil {
		j.relations = relationsOf(j.view)
	}
	selected := fileSet{}
	needed := fileSet{}
	for _, u := range wanted {
		selected.add(u)
		needed.add(u)
		j.relations.addJointSuppliers(selected, u)
		j.relations.addNeeded(needed, u)
	}
	input.Selected = selected.among(all)
	// The tags by which a plan is judged may come from anywhere, and other settings may ask for other neighbours.
	if !slices.ContainsFunc(wanted, (*project.Unit).HasPlan) && settings == j.view.Settings {
		input.Units = needed.among(all)
	}
	return input
}

// onRepository returns the findings that count against no contract's file.
func (j *Judge) onRepository(input checks.Input, exemptions []report.Exemption) []report.Finding {
	found := j.view.Discovery()
	findings := slices.Concat(j.onSettings, checks.OnSettings(input), found.Findings)
	for _, root := range found.Missing {
		findings = append(findings, project.NotFound(root))
	}
	return append(findings, settle.WarnOfExemptions(exemptions, expiringWithinDays)...)
}

func excusesByContract(exemptions []report.Exemption) map[string][]report.Exemption {
	excuses := map[string][]report.Exemption{}
	for _, e := range exemptions {
		isInForce := e.DaysLeft == nil || *e.DaysLeft >= 0
		if isInForce && e.Needed != nil && *e.Needed {
			excuses[e.Contract] = append(excuses[e.Contract], e)
		}
	}
	return excuses
}

func newVerdict(u *project.Unit, excuses map[string][]report.Exemption) *Verdict {
	verdict := &Verdict{File: u.File, Document: u.Document(), Excuses: excuses[u.ID()], sources: sourcesOf(u)}
	if u.Contract() != nil {
		plan, _ := u.Recording().Plan()
		verdict.Unverified = plan == nil && (u.HasPlan() || u.LacksPlan())
	}
	return verdict
}

func (v *Verdict) add(findings ...report.Finding) {
	for _, f := range findings {
		if IsViolation(f) {
			f.Edits = nil // they may hold a whole file
			v.Violations = append(v.Violations, f)
		}
	}
}
