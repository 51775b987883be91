package site

import (
	"fmt"
	"html/template"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/invaract/invaract-lint/internal/catalog"
	"github.com/invaract/invaract-lint/report"
)

// tone is the class by which the style sheet colours a state. The words beside it always say the same.
type tone string

const (
	good    tone = "good"
	warn    tone = "warn"
	bad     tone = "bad"
	unknown tone = "unknown"
)

// badge is a state in a few words.
type badge struct {
	Tone tone
	Text string
}

var verdictBadges = map[report.Verdict]badge{
	report.Guaranteed:              {good, "Guaranteed"},
	report.NotGuaranteed:           {warn, "Not guaranteed"},
	report.NotStaticallyVerifiable: {warn, "Not statically verifiable"},
	report.Violated:                {bad, "Violated"},
	catalog.NotChecked:             {unknown, "Not checked"},
}

var planWords = map[catalog.PlanState]string{
	catalog.PlanMissing:    "no plan",
	catalog.PlanStale:      "stale plan",
	catalog.PlanUnreadable: "unreadable plan",
	catalog.PlanUnverified: "unverified plan",
}

// statusOf says that a contract passes only if it was judged, by a policy and with a fresh plan.
func (s *site) statusOf(c *catalog.Contract, hasPolicy bool) (status []badge) {
	errors, warnings := countSeverities(s.Health.OpenOf(c))
	if errors > 0 {
		status = append(status, badge{bad, count(errors, "error")})
	}
	if warnings > 0 {
		status = append(status, badge{warn, count(warnings, "warning")})
	}
	// The config can silence the error, but the job still breaks the constraint.
	if violated := s.Health.ViolatedIn(c); violated > 0 && errors == 0 {
		status = append(status, badge{bad, count(violated, "violated constraint")})
	}
	switch {
	case !s.Health.IsJudged(c):
		status = append(status, badge{unknown, "not checked here"})
	case !hasPolicy:
		status = append(status, badge{unknown, "no policy"})
	}
	if c.Plan() != catalog.PlanRecorded {
		status = append(status, badge{unknown, planWords[c.Plan()]})
	}
	if status == nil {
		status = []badge{{good, "passes"}}
	}
	if notes := s.Health.NotesOf(c); notes != nil {
		status = append(status, badge{unknown, count(len(notes), "note")})
	}
	if exemptions := s.exemptions[c.ID]; exemptions != nil {
		status = append(status, badge{"", count(len(exemptions), "exemption")})
	}
	return status
}

func countSeverities(open []catalog.OpenViolation) (errors, warnings int) {
	for _, v := range open {
		if v.Severity == report.Error {
			errors++
		}
	}
	return errors, len(open) - errors
}

// gapWords says why a column's trail may go on unseen, or returns "".
func gapWords(c *catalog.Column, direction catalog.Direction) string {
	gaps := c.Gaps(direction)
	if gaps == nil {
		return ""
	}
	words := "The " + gaps[0].WhyUnknown(direction) + "."
	if len(gaps) > 1 {
		words += fmt.Sprintf(" The same goes for %s without a fresh plan.", count(len(gaps)-1, "more contract"))
	}
	return words
}

func daysLeft(e report.Exemption) badge {
	const soon = 30
	switch {
	case e.DaysLeft == nil:
		return badge{unknown, "no end"}
	case *e.DaysLeft < 0:
		return badge{bad, "lapsed " + count(-*e.DaysLeft, "day") + " ago"}
	case *e.DaysLeft == 0:
		return badge{warn, "last day"}
	case *e.DaysLeft <= soon:
		return badge{warn, count(*e.DaysLeft, "day") + " left"}
	}
	return badge{"", count(*e.DaysLeft, "day") + " left"}
}

func severityBadge(severity report.Severity) badge {
	if severity == report.Error {
		return badge{bad, string(severity)}
	}
	return badge{warn, string(severity)}
}

var english = message.NewPrinter(language.English)

func number(n int) string { return english.Sprint(n) }

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return number(n) + " " + noun + "s"
}

// functions returns those that the templates call.
func (s *site) functions() template.FuncMap {
	return template.FuncMap{
		"count":        count,
		"number":       number,
		"join":         strings.Join,
		"daysLeft":     daysLeft,
		"severity":     severityBadge,
		"date":         func(t time.Time) string { return t.Format(time.DateOnly) },
		"subjectOf":    func(c *catalog.Contract) *subject { return s.contracts[c] },
		"subjectNamed": func(id string) *subject { return s.byID[id] },
		"planWords":    func(state catalog.PlanState) string { return planWords[state] },
		"isUnused":     func(e report.Exemption) bool { return e.Needed != nil && !*e.Needed },
	}
}
