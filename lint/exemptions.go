package lint

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/invaract/invaract-lint/internal/config"
	"github.com/invaract/invaract-lint/report"
)

// daysLeft counts calendar days to a last day, taking today in its own time zone. The zero time never comes.
func daysLeft(last, today time.Time) int {
	if last.IsZero() {
		return math.MaxInt
	}
	const secondsPerDay = 24 * 60 * 60
	year, month, day := today.Date()
	return int((last.Unix() - time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix()) / secondsPerDay)
}

// needsBase lists the codes that only a comparison can raise.
var needsBase = []report.Code{report.VersionBumpRequired, report.VersionDowngrade, report.ContractRemoved, report.ContractWeakened}

// exemptions lists every exemption and waiver in the report, and warns of those that lapse or are not needed.
func (r *run) exemptions(result *verdicts, used map[*config.Waiver]bool) (findings []report.Finding) {
	var all []report.Exemption
	add := func(e report.Exemption, until time.Time, needed, known bool) {
		if !until.IsZero() {
			e.Until, e.DaysLeft = until.Format(time.DateOnly), new(daysLeft(until, r.Today))
		}
		if known {
			e.Needed = &needed
		}
		all = append(all, e)
	}
	for _, l := range r.settings.layers {
		for _, e := range l.Exemptions {
			needed, known := result.needed[e]
			add(report.Exemption{Kind: "exemption", Position: e.Position, Contract: e.ContractID, Covers: e.PolicyIDs, Reason: e.Reason}, e.ReviewBy, needed, known)
		}
	}
	for _, w := range r.settings.Ignore {
		judged := slices.ContainsFunc(result.subjects, func(e *entry) bool { return e.contract != nil && e.contract.ID == w.Contract })
		known := used[w] || judged && (r.base != nil || !slices.Contains(needsBase, w.Code))
		add(report.Exemption{Kind: "waiver", Position: w.Position, Contract: w.Contract, Covers: []string{string(w.Code)}, Reason: w.Reason}, w.Until, used[w], known)
	}
	left := func(e report.Exemption) int { return *cmp.Or(e.DaysLeft, new(math.MaxInt)) }
	slices.SortStableFunc(all, func(a, b report.Exemption) int { return cmp.Compare(left(a), left(b)) })
	r.report.Exemptions = all
	for _, e := range all {
		for _, f := range r.warningsOn(e, left(e)) {
			f.Contract = e.Contract
			findings = append(findings, f)
		}
	}
	return findings
}

func (r *run) warningsOn(e report.Exemption, days int) (findings []report.Finding) {
	covers, dateKey := "policies", "reviewBy"
	if e.Kind == "waiver" {
		covers, dateKey = "code", "until"
	}
	subject := fmt.Sprintf("%s for contract '%s' (%s: %s)", e.Kind, e.Contract, covers, strings.Join(e.Covers, ", "))
	switch {
	case days < 0:
		return []report.Finding{report.ExemptionExpired.At(e.Position, "%s lapsed after its %s, %s, and no longer applies", subject, dateKey, e.Until).
			Fix("Mend the contract and remove the %s, or review it and set a new %s.", e.Kind, dateKey)}
	case days <= r.WarnExpiringWithinDays:
		findings = append(findings, report.ExemptionExpiring.At(e.Position, "%s expires %s (in %d %s): %s", subject, e.Until, days, map[bool]string{true: "day", false: "days"}[days == 1], e.Reason).
			Fix("Mend the contract before then, or review the %s and set a new %s.", e.Kind, dateKey))
	}
	if e.Needed != nil && !*e.Needed {
		findings = append(findings, report.ExemptionUnused.At(e.Position, "%s is not needed: the contract passes without it", subject).Fix("Remove it."))
	}
	return findings
}
