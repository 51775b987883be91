package settle

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/invaract/invaract-lint/internal/calendar"
	"github.com/invaract/invaract-lint/internal/checks"
	"github.com/invaract/invaract-lint/internal/config"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/report"
)

// Exemptions returns every exemption and waiver, by the days that it has left. The result's findings must have been tuned.
func (t *Tuner) Exemptions(input *checks.Input, result *checks.Result) (all []report.Exemption) {
	for _, layer := range input.Settings.Layers {
		for _, exemption := range layer.Exemptions {
			e := report.Exemption{
				Kind:     "exemption",
				Position: exemption.Position,
				Contract: exemption.ContractID,
				Covers:   exemption.PolicyIDs,
				Reason:   exemption.Reason,
			}
			if needed, known := result.Needed[exemption]; known {
				e.Needed = &needed
			}
			all = append(all, withLastDay(e, exemption.ReviewBy, input.Today))
		}
	}
	reach := checks.ReachOf(input, result.Findings)
	for _, waiver := range input.Settings.Ignore {
		e := report.Exemption{
			Kind:     "waiver",
			Position: waiver.Position,
			Contract: waiver.Contract,
			Covers:   []string{string(waiver.Code)},
			Reason:   waiver.Reason,
		}
		if t.usedWaivers[waiver] || couldHaveUsed(input, reach, waiver) {
			e.Needed = new(t.usedWaivers[waiver])
		}
		all = append(all, withLastDay(e, waiver.Until, input.Today))
	}
	slices.SortStableFunc(all, func(a, b report.Exemption) int { return cmp.Compare(daysLeft(a), daysLeft(b)) })
	return all
}

// couldHaveUsed reports whether the run has looked for the finding that a waiver covers.
func couldHaveUsed(input *checks.Input, reach checks.Reach, waiver *config.Waiver) bool {
	return slices.ContainsFunc(input.Selected, func(u *project.Unit) bool {
		return u.Contract() != nil && u.ID() == waiver.Contract && reach.Covers(u, waiver.Code)
	})
}

func withLastDay(e report.Exemption, lastDay, today time.Time) report.Exemption {
	if !lastDay.IsZero() {
		e.Until = lastDay.Format(time.DateOnly)
		e.DaysLeft = new(calendar.DaysLeft(lastDay, today))
	}
	return e
}

func daysLeft(e report.Exemption) int {
	if e.DaysLeft == nil {
		return math.MaxInt
	}
	return *e.DaysLeft
}

// WarnOfExemptions reports those that have lapsed, will lapse within some days, or are not needed.
func WarnOfExemptions(all []report.Exemption, withinDays int) (findings []report.Finding) {
	for _, e := range all {
		for _, f := range warningsOn(e, withinDays) {
			f.Contract = e.Contract
			findings = append(findings, f)
		}
	}
	return findings
}

func warningsOn(e report.Exemption, withinDays int) (findings []report.Finding) {
	coversLabel := "policies"
	dateKey := "reviewBy"
	if e.Kind == "waiver" {
		coversLabel = "code"
		dateKey = "until"
	}
	subject := fmt.Sprintf("%s for contract '%s' (%s: %s)", e.Kind, e.Contract, coversLabel, strings.Join(e.Covers, ", "))
	days := daysLeft(e)
	if days < 0 {
		f := report.ExemptionExpired.At(e.Position, "%s lapsed after its %s, %s, and no longer applies", subject, dateKey, e.Until)
		return []report.Finding{f.Fix("Mend the contract and remove the %s, or review it and set a new %s.", e.Kind, dateKey)}
	}
	if days <= withinDays {
		unit := "days"
		if days == 1 {
			unit = "day"
		}
		f := report.ExemptionExpiring.At(e.Position, "%s expires %s (in %d %s): %s", subject, e.Until, days, unit, e.Reason)
		findings = append(findings, f.Fix("Mend the contract before then, or review the %s and set a new %s.", e.Kind, dateKey))
	}
	if e.Needed != nil && !*e.Needed {
		f := report.ExemptionUnused.At(e.Position, "%s is not needed: the contract passes without it", subject)
		findings = append(findings, f.Fix("Remove it."))
	}
	return findings
}
