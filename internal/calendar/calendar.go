// Package calendar counts days to the last day of an exemption, a waiver or a registration, and names the units of an age.
package calendar

import (
	"math"
	"time"
)

// DaysLeft counts calendar days to a last day, taking today in its own time zone. The zero time never comes.
func DaysLeft(last, today time.Time) int {
	if last.IsZero() {
		return math.MaxInt
	}
	const secondsPerDay = 24 * 60 * 60
	year, month, day := today.Date()
	midnight := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	return int((last.Unix() - midnight.Unix()) / secondsPerDay)
}

// Outlasts reports whether one last day is after another. The zero time never comes.
func Outlasts(last, other time.Time) bool {
	return !other.IsZero() && (last.IsZero() || last.After(other))
}

// AgeUnits lists the units in which an age is written, the longest first.
var AgeUnits = []struct {
	Suffix  string
	Seconds int64
}{{"d", 24 * 60 * 60}, {"h", 60 * 60}, {"m", 60}, {"s", 1}}
