package rows

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/values"
)

// sqlLevels returns a query with a row for each service level. It reads the source in one aggregation.
// A zero now is the time at which the query runs.
func (r *rules) sqlLevels(source string, now time.Time) string {
	measures := []string{"count(1) AS _rows"}
	var verdicts []string
	for i, l := range r.levels {
		name := fmt.Sprint("_measure", i)
		measures = append(measures, r.sqlMeasure(l, now)+" AS "+name)
		measured, met := l.sqlVerdict(name)
		const verdict = "named_struct('service_level', %s, 'measured', %s, 'met', coalesce(%s, false))"
		verdicts = append(verdicts, fmt.Sprintf(verdict, quoteText(l.String()), asDouble(measured, true), met))
	}
	const query = "SELECT inline(array(\n  %s\n))\nFROM (SELECT\n  %s\nFROM %s)"
	return fmt.Sprintf(query, strings.Join(verdicts, ",\n  "), strings.Join(measures, ",\n  "), source)
}

// sqlMeasure returns an aggregate: a count of rows, or an age in microseconds.
func (r *rules) sqlMeasure(l *level, now time.Time) string {
	if l.Measure == contract.RowCount {
		return "count(1)"
	}
	var names []string
	for _, i := range l.columns {
		names = append(names, quoteName(r.fields[i].Name))
	}
	columns, t := strings.Join(names, ", "), r.fields[l.columns[0]].dataType
	switch l.Measure {
	case contract.Freshness:
		return sqlNow(now) + " - " + sqlMicros("max("+columns+")", t)
	case contract.DuplicateValues:
		return fmt.Sprintf("count(%s) - count(DISTINCT %[1]s)", columns)
	case contract.InvalidValues:
		return fmt.Sprintf("count_if(%s IS NOT NULL AND NOT (%s))", columns, sqlLists(l.checks, t, columns))
	default:
		return fmt.Sprintf("count_if(%s IS NULL OR %s)", columns, cmp.Or(sqlLists(l.checks, t, columns), "false"))
	}
}

func sqlLists(checks []*values.Check, t contract.Type, value string) string {
	var parts []string
	for _, check := range checks {
		parts = append(parts, "("+holds(check, t, value)+")")
	}
	return strings.Join(parts, " AND ")
}

func sqlNow(now time.Time) string {
	if now.IsZero() {
		return "unix_micros(current_timestamp())"
	}
	return fmt.Sprintf("%dL", now.UnixMicro())
}

// sqlMicros does not depend on the session's time zone.
func sqlMicros(value string, t contract.Type) string {
	switch t.Name {
	case "date":
		return fmt.Sprintf("unix_date(%s) * %dL", value, int64(microsPerDay))
	case "timestamp_ntz":
		return fmt.Sprintf("timestampdiff(MICROSECOND, TIMESTAMP_NTZ '1970-01-01 00:00:00', %s)", value)
	}
	return "unix_micros(" + value + ")"
}

// sqlVerdict returns a measure in the unit of the bounds, and whether it is within them.
// The condition multiplies the bounds, since a division would round.
func (l *level) sqlVerdict(measure string) (measured, met string) {
	divisor := "1"
	switch {
	case l.Measure == contract.Freshness:
		divisor = fmt.Sprint(microsPerSecond)
	case l.Percent:
		measure, divisor = "100 * "+measure, "greatest(_rows, 1)"
	}
	scaled := func(b *contract.Bound) string {
		digits, _ := b.Number().FloatPrec()
		return b.Number().FloatString(digits) + "BD * " + divisor
	}
	var conditions []string
	if l.Min != nil {
		conditions = append(conditions, below(scaled(l.Min), measure, l.Min.Strict))
	}
	if l.Max != nil {
		conditions = append(conditions, below(measure, scaled(l.Max), l.Max.Strict))
	}
	return measure + " / " + divisor, strings.Join(conditions, " AND ")
}
