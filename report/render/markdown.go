package render

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/report"
)

// A pull request's comment holds 65,536 characters. Each section has its share, so that none can crowd out the rest.
const (
	errorsShare   = 24_000
	changesShare  = 20_000
	warningsShare = 8_000
	smallShare    = 2_500
)

// table writes as many rows as fit in its share, and says how many it cut.
func table(out *bytes.Buffer, heading string, share int, columns []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	start := out.Len()
	fmt.Fprintf(out, "\n### %s\n\n| %s |\n|%s\n", heading, strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
	for i, cells := range rows {
		row := "| " + strings.Join(cells, " | ") + " |\n"
		if out.Len()-start+len(row) > share {
			fmt.Fprintf(out, "\n%d more were cut to fit. The log has them all.\n", len(rows)-i)
			return
		}
		out.WriteString(row)
	}
}

func findingRows(r *report.Report, keep func(*report.Finding) bool) (rows [][]string) {
	for i := range r.Findings {
		if f := &r.Findings[i]; keep(f) {
			where := report.Position{File: repoPath(r, f.File), Line: f.Line}
			problem := prose(f.Message)
			if f.Severity != report.Note && f.Remediation != "" {
				problem += "<br><em>" + prose(f.Remediation) + "</em>"
			}
			rows = append(rows, []string{code(where.String()), code(label(f)), problem})
		}
	}
	return rows
}

func headline(r *report.Report) string {
	switch {
	case r.Rows == nil && r.Failed():
		return "❌ Contracts fail"
	case r.Rows == nil:
		return "✅ Contracts pass"
	case r.Failed():
		return "❌ Rows fail"
	case r.Rows.Bad > 0:
		return "⚠️ Some rows are bad"
	case r.Count(report.Warning) > 0:
		return "⚠️ Not everything was checked"
	}
	return "✅ Rows pass"
}

func writeMarkdown(out *bytes.Buffer, r *report.Report, _ Options) error {
	fmt.Fprintf(out, "## %s\n\n", headline(r))
	if r.Stopped {
		out.WriteString("Nothing was checked.")
	} else {
		out.WriteString(summary(r) + ".")
	}
	if r.Base != nil && !r.Stopped {
		fmt.Fprintf(out, " %s against %s (%.7s).", Count(len(r.Changes), "change"), code(r.Base.Ref), r.Base.Commit)
	}
	out.WriteByte('\n')
	columns := []string{"Where", "Rule", "Problem"}
	table(out, "Errors", errorsShare, columns, findingRows(r, func(f *report.Finding) bool { return f.Severity == report.Error }))
	table(out, "Changes", changesShare, []string{"Contract", "What", "Bump", "Before", "After", "Affects"}, changeRows(r))
	impactGraph(out, r)
	table(out, "Expiring exemptions", smallShare, []string{"Contract", "Covers", "Last day", "Reason"}, expiringRows(r))
	table(out, "Warnings", warningsShare, columns, findingRows(r, func(f *report.Finding) bool {
		return f.Severity == report.Warning && f.Code != report.ExemptionExpiring
	}))
	table(out, "Notes", smallShare, columns, findingRows(r, func(f *report.Finding) bool { return f.Severity == report.Note }))
	return nil
}

func changeRows(r *report.Report) (rows [][]string) {
	for i := range r.Changes {
		c := &r.Changes[i]
		old, now := changedWords(cutAtDifference(Plain(c.Before), Plain(c.After)))
		rows = append(rows, []string{
			code(c.Contract), code(subjectOf(c)) + "<br>" + prose(c.Summary), string(c.Level), highlighted(old, "del"), highlighted(now, "ins"), prose(readersOf(c)),
		})
	}
	return rows
}

func expiringRows(r *report.Report) (rows [][]string) {
	for _, e := range r.Exemptions {
		if slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.Code == report.ExemptionExpiring && f.Position == e.Position }) {
			rows = append(rows, []string{code(e.Contract), code(strings.Join(e.Covers, ", ")), fmt.Sprintf("%s (in %s)", e.Until, Count(*e.DaysLeft, "day")), prose(e.Reason)})
		}
	}
	return rows
}
