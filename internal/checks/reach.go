package checks

import (
	"slices"

	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/report"
)

// textCodes are raised from a contract's own text, whatever else can be read.
var textCodes = []report.Code{
	report.UnknownKey, report.UnknownValue, report.UnknownFieldType, report.UnknownConstraintType, report.UnknownRuleType,
	report.UnknownRuleColumn, report.TypeAlias, report.NeedsQuotes, report.UnconventionalID, report.SourceAsOutput,
	report.DuplicateOutputLocation, report.NoFields, report.RequiredButNullable, report.ConstraintMisfit, report.InvertedRange,
	report.IneffectiveSetting, report.LongCSVDelimiter, report.ShadowedType, report.ODCSNotMapped, report.ODCSMisplacedKey,
}

// Reach says what a run has been able to look for.
type Reach struct {
	input *Input
	// raised holds the codes of the run's findings, before any is waived.
	raised map[raising]bool
}

// raising is a code on one contract's file, or on the run as a whole if that is empty.
type raising struct {
	file string
	code report.Code
}

// ReachOf returns the reach of the run that made some findings of an input.
func ReachOf(input *Input, findings []report.Finding) Reach {
	r := Reach{input: input, raised: map[raising]bool{}}
	for _, f := range findings {
		r.raised[raising{f.ContractFile, f.Code}] = true
	}
	return r
}

// Covers reports whether each check that can raise a code on a valid contract has had all that it needs.
func (r Reach) Covers(u *project.Unit, code report.Code) bool {
	if slices.Contains(textCodes, code) {
		return true
	}
	raisers := slices.DeleteFunc(slices.Clone(all), func(check *Check) bool { return !slices.Contains(check.Codes, code) })
	// No check lists the verifier's codes.
	needsPlan := len(raisers) == 0 || code == report.FingerprintStale || code == report.PlanStale
	needsOthers := slices.ContainsFunc(raisers, func(check *Check) bool { return check.Scope == EachNeighbour || check.Scope == Repository })
	needsBase := slices.ContainsFunc(raisers, func(check *Check) bool { return check.NeedsBase })
	switch {
	case r.has(u, report.InvalidPlan, report.PlanMissing, report.PlanStale, report.PathNotFound):
		return false
	case needsPlan && !u.HasPlan(), code == report.PlanStale && r.has(u, report.PlanFreshnessUnverified):
		return false
	case needsOthers && r.hasUnreadableContract():
		return false
	case code == report.PlanMissing && u.HasPlan():
		return true
	}
	return !needsBase || r.wasCompared(u)
}

func (r Reach) has(u *project.Unit, codes ...report.Code) bool {
	return slices.ContainsFunc(codes, func(code report.Code) bool { return r.raised[raising{u.Shown, code}] })
}

func (r Reach) hasUnreadableContract() bool {
	return slices.ContainsFunc(r.input.Selected, func(u *project.Unit) bool { return u.CountsAsContract() && u.Contract() == nil })
}

func (r Reach) wasCompared(u *project.Unit) bool {
	hasBase := r.input.Base != nil && !r.raised[raising{"", report.BaseUnavailable}]
	return hasBase && !r.has(u, report.NotCompared) && u.View().Files.Holds(u.Name)
}
