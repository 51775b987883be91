package export

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/invaract/invaract-lint/internal/catalog"
	"github.com/invaract/invaract-lint/report"
	"github.com/invaract/invaract-lint/report/render"
)

const noOwner = "no owner"

// violationsPage gathers lines, in which users' text stays text.
type violationsPage struct{ strings.Builder }

func (p *violationsPage) line(format string, args ...any) {
	p.WriteString(render.Plain(fmt.Sprintf(format, args...)) + "\n")
}

// ViolationsText writes the violations for a terminal.
func ViolationsText(out io.Writer, log *catalog.ViolationLog) error {
	page := &violationsPage{}
	page.line("%s", headline(log))
	for _, note := range log.Notes {
		page.line("[NOTE] %s", note)
	}
	for _, run := range log.Unjudged {
		page.line("[NOT JUDGED] %s: %s", unjudgedSpan(run), run.Reason)
	}
	for _, v := range log.Violations {
		page.violation(v, log.Since)
	}
	page.runs(log.Rows)
	page.tally("RULE", log.ByRule(), log.Rows != nil)
	page.tally("OWNER", log.ByOwner(), log.Rows != nil)
	_, err := io.WriteString(out, page.String())
	return err
}

func headline(log *catalog.ViolationLog) string {
	span := fmt.Sprintf("from %s to %s", dayText(log.Since), dayText(log.Today))
	if !log.Judged {
		return "No commit was judged " + span + "."
	}
	return fmt.Sprintf("%s %s, in %s.", render.Count(len(log.Violations), "violation"), span, render.Count(log.Commits, "commit"))
}

func dayText(day time.Time) string { return day.Format(time.DateOnly) }

func unjudgedSpan(run *catalog.Unjudged) string {
	first := run.Commits[0]
	if len(run.Commits) == 1 {
		return fmt.Sprintf("%.7s of %s", first.ID, dayText(first.Committed))
	}
	last := run.Commits[len(run.Commits)-1]
	const words = "%d commits, from %.7s of %s to %.7s of %s"
	return fmt.Sprintf(words, len(run.Commits), first.ID, dayText(first.Committed), last.ID, dayText(last.Committed))
}

func (p *violationsPage) violation(v *catalog.Violation, since time.Time) {
	p.line("")
	p.line("%s (%s) [%s]%s%s", cmp.Or(v.Contract, v.File), cmp.Or(v.Owner, noOwner), v.Rule, onField(v.Dataset, v.Field), modeText(v))
	p.line("  %s: %s", v.File, v.Message)
	switch {
	case v.OpenAtStart && v.Began.Cause == catalog.Earlier:
		p.line("  began  earlier: already open on %s", dayText(since))
	case v.OpenAtStart:
		p.line("  began  %s; already open on %s", eventText(&v.Began), dayText(since))
	case v.Began.Cause == catalog.Earlier:
		p.line("  began  earlier: already open at %.7s of %s, where the history ends", v.Began.Commit.ID, dayText(v.Began.Day))
	default:
		p.line("  began  %s", eventText(&v.Began))
	}
	switch {
	case v.Ended != nil:
		p.line("  ended  %s", eventText(v.Ended))
	case v.Doubt != "":
		p.line("  open   when last judged: %s", v.Doubt)
	default:
		p.line("  open")
	}
}

func onField(dataset, field string) string {
	if dataset == "" && field == "" {
		return ""
	}
	return " on " + strings.Trim(dataset+"."+field, ".")
}

func modeText(v *catalog.Violation) string {
	switch {
	case v.Warns && v.WasError:
		return ", in warn mode, and earlier an error"
	case v.Warns:
		return ", in warn mode"
	}
	return ""
}

func eventText(e *catalog.Event) string {
	if e.Commit == nil {
		return dayText(e.Day) + "  " + e.Describe()
	}
	return fmt.Sprintf("%s  %.7s  %s  (%s: %s)", dayText(e.Day), e.Commit.ID, e.Describe(), e.Commit.Author, e.Commit.Subject)
}

func (p *violationsPage) runs(violations []*catalog.RowViolation) {
	for i, v := range violations {
		if i == 0 || v.Run != violations[i-1].Run || v.Contract != violations[i-1].Contract {
			p.line("")
			p.line("%s (%s), %s", v.Contract, cmp.Or(v.Owner, noOwner), runText(v.Run))
		}
		words := fmt.Sprintf("[%s]%s: %s", v.Rule, onField(v.Dataset, v.Field), render.Count(int(v.Count), "row"))
		if v.Expected != "" {
			words += ", expected " + v.Expected
		}
		p.line("  %s", words)
		for _, sample := range v.Samples {
			p.line("    %s", sampleText(sample))
		}
	}
}

func runText(run report.Run) string {
	if run.ID == "" {
		return "a run whose report gives neither id nor time"
	}
	return "run " + run.ID + " at " + run.Time
}

func sampleText(sample report.Sample) string {
	text := fmt.Sprintf("row %d of %s: %s", sample.Row, sample.File, sample.Actual)
	var values []string
	for _, name := range slices.Sorted(maps.Keys(sample.Values)) {
		values = append(values, name+"="+sample.Values[name])
	}
	if values == nil {
		return text
	}
	return text + " (" + strings.Join(values, ", ") + ")"
}

func (p *violationsPage) tally(heading string, tallies []*catalog.Tally, hasRows bool) {
	if tallies == nil {
		return
	}
	p.line("")
	table := tabwriter.NewWriter(p, 0, 0, 2, ' ', 0)
	row := func(name string, counts ...any) {
		if !hasRows {
			counts = counts[:len(counts)-1]
		}
		_, _ = fmt.Fprintf(table, "%s"+strings.Repeat("\t%v", len(counts))+"\n", append([]any{render.Plain(name)}, counts...)...)
	}
	row(heading, "VIOLATIONS", "OPEN", "MENDED", "ENDED OTHERWISE", "BAD ROWS")
	for _, t := range tallies {
		row(cmp.Or(t.Name, "("+noOwner+")"), t.Total(), t.Open, t.Mended, t.Dropped, t.Rows)
	}
	_ = table.Flush() // the page is in memory
}
