package site

import (
	"cmp"
	"fmt"

	"github.com/invaract/invaract-lint/internal/catalog"
	"github.com/invaract/invaract-lint/report"
)

// barsInSight is the number of rules or owners that the front page charts.
const barsInSight = 8

type frontPage struct {
	Places, Columns int
	Owners          []*owner
	Tiles           []tile
	ByRule, ByOwner chart
	Verdicts        []share
}

// tile is a headline figure.
type tile struct {
	Tone                      tone
	Title, Figure, Note, Href string
}

type chart struct {
	Bars []bar
	// More counts the groups that have no bar.
	More int
}

// bar has its lengths in percent of the longest.
type bar struct {
	violationGroup
	ErrorLength, Length int
}

// share is a part of a bar, in percent.
type share struct {
	badge
	Count         int
	Start, Length float64
}

type violationGroup struct {
	catalog.OpenGroup
	Title, Anchor string
}

type violationsPage struct {
	ByRule, ByOwner []violationGroup
}

func (s *site) frontPage() any {
	groups := s.violationGroups()
	page := frontPage{
		Places:   len(s.places),
		Owners:   s.owners,
		Tiles:    []tile{s.violationsTile(), s.exemptionsTile(), s.plansTile(), s.proofsTile()},
		ByRule:   chartOf(groups.ByRule),
		ByOwner:  chartOf(groups.ByOwner),
		Verdicts: s.verdictShares(),
	}
	for _, p := range s.places {
		page.Columns += len(p.columns)
	}
	return page
}

func (s *site) violationsPage() any { return s.violationGroups() }

func (s *site) violationGroups() violationsPage {
	anchors := names{}
	titled := func(prefix string, groups []catalog.OpenGroup) (all []violationGroup) {
		for _, group := range groups {
			all = append(all, violationGroup{group, cmp.Or(group.Name, "No owner"), anchors.take(prefix, group.Name)})
		}
		return all
	}
	return violationsPage{titled("rule-", s.Health.ByRule), titled("owner-", s.Health.ByOwner)}
}

func chartOf(groups []violationGroup) chart {
	shown := groups[:min(len(groups), barsInSight)]
	longest := 0
	for _, group := range shown {
		longest = max(longest, len(group.Violations))
	}
	percent := func(n int) int { return (100*n + longest - 1) / longest }
	c := chart{More: len(groups) - len(shown)}
	for _, group := range shown {
		c.Bars = append(c.Bars, bar{group, percent(group.Errors), percent(len(group.Violations))})
	}
	return c
}

func (s *site) violationsTile() tile {
	h := s.Health
	errors, warnings := countSeverities(h.Open)
	t := tile{Title: "Open violations", Figure: number(len(h.Open)), Href: violationsFile}
	t.Note = count(errors, "error") + ", " + count(warnings, "warning")
	switch {
	case errors > 0:
		t.Tone = bad
	case warnings > 0:
		t.Tone = warn
	case h.Verdicts[report.Violated] > 0:
		t.Tone = warn
		t.Note = "but the config silences " + count(h.Verdicts[report.Violated], "violated constraint")
		t.Href = "#constraints"
	case h.WithoutPolicy != nil || h.WithoutPlan != nil || h.LeftOut != nil || h.Judged == nil:
		t.Tone = unknown
		t.Note = "but not everything was checked"
		t.Href = "#unchecked"
	default:
		t.Tone = good
		t.Note = "in " + count(len(h.Judged), "checked contract")
	}
	return t
}

func (s *site) exemptionsTile() tile {
	all := s.Health.Exemptions
	t := tile{Title: "Exemptions", Figure: number(len(all)), Note: "and no waiver", Href: "#exemptions"}
	if len(all) > 0 {
		first := daysLeft(all[0])
		t.Tone = first.Tone
		t.Note = "most urgent: " + first.Text
	}
	return t
}

func (s *site) plansTile() tile {
	h := s.Health
	t := tile{Tone: unknown, Title: "Without a fresh plan", Figure: number(len(h.WithoutPlan)), Href: "#unchecked"}
	t.Note = "of " + count(len(h.Judged), "valid contract")
	if h.WithoutPlan == nil && h.LeftOut == nil && h.Judged != nil {
		t.Tone = good
		t.Href = contractsFile
	}
	return t
}

func (s *site) proofsTile() tile {
	verdicts := s.Health.Verdicts
	all := s.constraints()
	t := tile{Tone: unknown, Title: "Constraints proved", Figure: number(verdicts[report.Guaranteed]), Href: "#constraints"}
	t.Note = fmt.Sprintf("of %s on outputs", number(all))
	switch {
	case verdicts[report.Violated] > 0:
		t.Tone = bad
	case all == 0 || verdicts[catalog.NotChecked] > 0 || s.Health.LeftOut != nil:
	case verdicts[report.Guaranteed] < all:
		t.Tone = warn
	default:
		t.Tone = good
	}
	return t
}

func (s *site) constraints() (all int) {
	for _, n := range s.Health.Verdicts {
		all += n
	}
	return all
}

func (s *site) verdictShares() (shares []share) {
	start := 0.0
	for _, v := range []report.Verdict{
		report.Guaranteed, report.NotGuaranteed, report.NotStaticallyVerifiable, report.Violated, catalog.NotChecked,
	} {
		if n := s.Health.Verdicts[v]; n > 0 {
			length := 100 * float64(n) / float64(s.constraints())
			shares = append(shares, share{verdictBadges[v], n, start, length})
			start += length
		}
	}
	return shares
}
