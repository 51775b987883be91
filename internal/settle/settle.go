// Package settle gives the checks' findings their final severities, by the config's severities and waivers.
package settle

import (
	"slices"
	"time"

	"github.com/invaract/invaract-lint/internal/calendar"
	"github.com/invaract/invaract-lint/internal/config"
	"github.com/invaract/invaract-lint/report"
)

// Tuner applies a config's severities and waivers.
type Tuner struct {
	Config *config.Config
	Today  time.Time
	// Staged is set if the findings are those of a commit that is yet to be made.
	Staged bool

	// usedWaivers holds the waivers that have covered a finding, in force or not.
	usedWaivers map[*config.Waiver]bool
}

// Tune returns the findings with their final severities, less those that are switched off or waived.
func (t *Tuner) Tune(findings []report.Finding) (kept []report.Finding) {
	kept = slices.Grow(kept, len(findings))
	for _, f := range findings {
		// A commit may be one step of a longer edit. The pull request still fails.
		if t.Staged && f.Code == report.PlanStale {
			f.Severity = report.Warning
		}
		mayLower := !f.Mandated && !f.Code.Check().Fixed
		if severity, isSet := t.Config.Severity[f.Code]; isSet && (mayLower || severity == report.Error) {
			f.Severity = severity
		}
		if mayLower {
			t.waive(&f)
		}
		if f.Severity != config.Off {
			kept = append(kept, f)
		}
	}
	return kept
}

func (t *Tuner) waive(f *report.Finding) {
	for _, waiver := range t.Config.Ignore {
		if waiver.Code != f.Code || waiver.Contract != f.Contract {
			continue
		}
		if t.usedWaivers == nil {
			t.usedWaivers = map[*config.Waiver]bool{}
		}
		t.usedWaivers[waiver] = true
		if calendar.DaysLeft(waiver.Until, t.Today) >= 0 {
			f.Severity = config.Off
		} else {
			f.Lapsed = true
		}
	}
}
