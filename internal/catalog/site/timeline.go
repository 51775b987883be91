package site

import (
	"slices"
	"time"

	"github.com/invaract/invaract-lint/internal/catalog"
)

// timelinePage is the history of violations.
type timelinePage struct {
	*catalog.ViolationLog
	// Spans starts with the latest.
	Spans []span
}

// span is how long a violation lasted, in percent of the time that the page covers.
type span struct {
	*catalog.Violation
	State         badge
	Beginning     *catalog.Event
	Start, Length int
}

func (s *site) timelinePage() any {
	log := s.Violations
	const day = 24 * time.Hour
	whole := log.Today.Add(day).Sub(log.Since)
	percentAt := func(t time.Time) int {
		return min(max(int(100*t.Sub(log.Since).Hours()/whole.Hours()), 0), 100)
	}
	page := timelinePage{ViolationLog: log}
	for _, v := range slices.Backward(log.Violations) {
		start, end := min(percentAt(v.Began.Day), 99), 100
		if v.Ended != nil {
			end = percentAt(v.Ended.Day.Add(day))
		}
		page.Spans = append(page.Spans, span{v, stateOf(v), &v.Began, start, max(end-start, 1)})
	}
	return page
}

func stateOf(v *catalog.Violation) badge {
	switch {
	case v.Ended != nil && v.Ended.Cause == catalog.Mended:
		return badge{good, "mended"}
	case v.Ended != nil:
		return badge{unknown, "ended unmended"}
	case v.Doubt != "":
		return badge{unknown, "unknown"}
	case v.Warns:
		return badge{warn, "open"}
	}
	return badge{bad, "open"}
}
