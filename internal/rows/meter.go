package rows

import (
	"fmt"
	"math/big"
	"strings"
	"time"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/calendar"
	"github.com/invaract/invaract-lint/internal/values"
	"github.com/invaract/invaract-lint/report"
	"github.com/invaract/invaract-lint/report/render"
)

const (
	microsPerSecond = 1_000_000
	microsPerDay    = 24 * 60 * 60 * microsPerSecond
)

// meter measures one service level over all the rows of a run, good and bad.
type meter struct {
	*level
	// field is the first that is measured. It is nil for a row count.
	field       *field
	rows, count int64
	newest      values.Value
	hasher      keyHasher
	digests     digestBag
}

func newMeters(r *rules) (meters []*meter) {
	for _, l := range r.levels {
		m := &meter{level: l}
		if l.columns != nil {
			m.field = r.fields[l.columns[0]]
		}
		meters = append(meters, m)
	}
	return meters
}

func (m *meter) see(v *verdict) {
	m.rows++
	switch m.Measure {
	case contract.RowCount:
		m.count++
	case contract.Freshness:
		if cell := v.cells[m.columns[0]]; !cell.IsNull() && (m.newest.IsNull() || cell.Int > m.newest.Int) {
			m.newest = cell
		}
	case contract.DuplicateValues:
		if d, isWhole := m.hasher.digestOf(m.columns, v); isWhole {
			m.digests.add(d)
		}
	default:
		if m.counts(v.cells[m.columns[0]]) {
			m.count++
		}
	}
}

// breach says what was measured if that breaks the level, and is "" otherwise. It ends the measuring.
func (m *meter) breach(now time.Time) string {
	if m.Measure == contract.Freshness {
		return m.staleness(now)
	}
	if m.Measure == contract.DuplicateValues {
		m.count = m.digests.keepRepeated()
	}
	measured := m.inUnit(m.count, m.rows)
	found := render.Count(int(m.count), "row")
	switch {
	case m.Allows(measured):
		return ""
	case m.Measure == contract.RowCount:
		return "the data has " + found
	case m.Percent:
		percent, _ := measured.Float64()
		return fmt.Sprintf("it counts %s of %d, which is %.4g%%", found, m.rows, percent)
	}
	return fmt.Sprintf("it counts %s of %d", found, m.rows)
}

// age is in microseconds. It takes a date for its first moment, and a time without a zone for one in UTC.
func (m *meter) age(now time.Time) int64 {
	micros := m.newest.Int
	if m.field.dataType.Name == "date" {
		micros *= microsPerDay
	}
	return now.UnixMicro() - micros
}

// isAhead reports whether the newest value lies further in the future than a time zone could put it.
func (m *meter) isAhead(now time.Time) bool {
	return !m.newest.IsNull() && m.age(now) < -microsPerDay
}

func (m *meter) staleness(now time.Time) string {
	if m.newest.IsNull() {
		return "no row has a value"
	}
	age := m.age(now)
	if m.Allows(big.NewRat(age, microsPerSecond)) {
		return ""
	}
	at := now.UTC().Format(time.RFC3339)
	if m.field.holdsSensitive() {
		return "the newest value is older than that at " + at
	}
	return fmt.Sprintf("the newest value, %s, is %s old at %s", m.newest.Format(m.field.dataType), formatAge(age), at)
}

// formatAge rounds up to a second, so that an age that is too high never looks like the limit.
func formatAge(micros int64) string {
	seconds := (micros + microsPerSecond - 1) / microsPerSecond
	var parts []string
	for _, unit := range calendar.AgeUnits {
		if count := seconds / unit.Seconds; count > 0 {
			parts = append(parts, fmt.Sprint(count, unit.Suffix))
		}
		seconds %= unit.Seconds
	}
	return strings.Join(parts, " ")
}

// breaches returns a finding for each service level that the rows do not meet.
func breaches(meters []*meter, now time.Time, block bool) (findings []report.Finding) {
	for _, m := range meters {
		breach := m.breach(now)
		if breach == "" {
			continue
		}
		f := report.DataServiceLevelViolation.At(m.Position, "%s is not met: %s", m.ServiceLevel, breach)
		f.Remediation = "Check the run that wrote the data, or change the service level if the data is right."
		f.Rule = string(m.Measure)
		f.Count = m.count
		if len(m.columns) == 1 {
			f.Field = m.field.path
		}
		if !block {
			f.Severity = report.Warning
		}
		findings = append(findings, f)
	}
	return findings
}
