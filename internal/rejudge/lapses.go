package rejudge

import (
	"slices"
	"time"

	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/report"
)

// expiringWithinDays is how far a check looks ahead by default.
const expiringWithinDays = 30

// lapse is a day on which a verdict can change without a commit.
type lapse struct {
	day time.Time
	// contract is empty if it can be the verdict on any.
	contract string
}

func lapsesOf(settings *project.Settings) (lapses []lapse) {
	add := func(lastDay time.Time, contract string) {
		if lastDay.IsZero() {
			return
		}
		lapses = append(lapses, lapse{lastDay.AddDate(0, 0, 1), contract})
		if settings.Severity[report.ExemptionExpiring] == report.Error {
			lapses = append(lapses, lapse{lastDay.AddDate(0, 0, -expiringWithinDays), contract})
		}
	}
	for _, layer := range settings.Layers {
		for _, exemption := range layer.Exemptions {
			add(exemption.ReviewBy, exemption.ContractID)
		}
		for _, table := range layer.ControlTables {
			add(table.ReviewBy, "")
		}
	}
	for _, waiver := range settings.Ignore {
		add(waiver.Until, waiver.Contract)
	}
	return lapses
}

// NextLapse returns the first day, up to a last one, on which an exemption, a waiver or a registration no longer holds.
// There is none after a commit that could not be judged.
func (j *Judge) NextLapse(until time.Time) (day time.Time, found bool) {
	if !j.isCurrent {
		return day, false
	}
	for _, each := range j.lapsesUntil(until) {
		if !found || each.day.Before(day) {
			day = each.day
			found = true
		}
	}
	return day, found
}

func (j *Judge) lapsesUntil(day time.Time) []lapse {
	return slices.DeleteFunc(lapsesOf(j.view.Settings), func(each lapse) bool { return !each.day.After(j.day) || each.day.After(day) })
}

// lapsingUntil returns the units whose verdicts can change by the mere passing of time, up to a day.
func (j *Judge) lapsingUntil(day time.Time) []*project.Unit {
	isLapsing := map[string]bool{}
	for _, each := range j.lapsesUntil(day) {
		isLapsing[each.contract] = true
	}
	if len(isLapsing) == 0 {
		return nil
	}
	if isLapsing[""] || needsAll(j.view.Settings) {
		return j.view.Units()
	}
	return slices.DeleteFunc(slices.Clone(j.view.Units()), func(u *project.Unit) bool { return !isLapsing[u.ID()] })
}
