package export

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/invaract/invaract-lint/internal/catalog"
	"github.com/invaract/invaract-lint/report/render"
)

var violationColumns = []string{
	"kind", "contract", "owner", "rule", "dataset", "field", "mode", "status",
	"open_at_start", "began", "began_by", "began_commit", "ended", "ended_commit",
	"run", "time", "count", "rows", "file", "message", "remark",
}

// violationRecord holds the cells of one line by their columns.
type violationRecord map[string]string

// ViolationsCSV writes the violations as one table, whose first column says what each line is.
func ViolationsCSV(out io.Writer, log *catalog.ViolationLog) error {
	var records []violationRecord
	for _, v := range log.Violations {
		records = append(records, recordOfViolation(v))
	}
	for _, v := range log.Rows {
		records = append(records, recordOfRows(v))
	}
	for _, run := range log.Unjudged {
		for _, commit := range run.Commits {
			records = append(records, violationRecord{
				"kind": "unjudged", "began": dayText(commit.Committed), "began_commit": string(commit.ID), "message": run.Reason,
			})
		}
	}
	for _, note := range log.Notes {
		records = append(records, violationRecord{"kind": "note", "message": note})
	}
	for _, t := range log.ByRule() {
		records = append(records, recordOfTally("rule", t))
	}
	for _, t := range log.ByOwner() {
		records = append(records, recordOfTally("owner", t))
	}
	lines := [][]string{violationColumns}
	for _, record := range records {
		line := make([]string, len(violationColumns))
		for i, column := range violationColumns {
			line[i] = inertCell(record[column])
		}
		lines = append(lines, line)
	}
	return csv.NewWriter(out).WriteAll(lines)
}

func recordOfViolation(v *catalog.Violation) violationRecord {
	began := newViolationEvent(&v.Began)
	record := violationRecord{
		"kind": "violation", "contract": v.Contract, "owner": v.Owner, "rule": v.Rule, "dataset": v.Dataset, "field": v.Field,
		"mode": v.Mode(), "status": v.Status(), "open_at_start": fmt.Sprint(v.OpenAtStart),
		"began": began.Date, "began_by": string(began.Cause), "began_commit": began.Commit,
		"file": v.File, "message": v.Message,
	}
	var remarks []string
	if v.Began.AfterUnjudged > 0 {
		remarks = append(remarks, v.Began.Describe())
	}
	if v.Doubt != "" {
		remarks = append(remarks, v.Doubt)
	}
	if ended := newViolationEvent(v.Ended); ended != nil {
		record["ended"] = ended.Date
		record["ended_commit"] = ended.Commit
		remarks = append(remarks, v.Ended.Describe())
	}
	record["remark"] = strings.Join(remarks, ". ")
	return record
}

func recordOfRows(v *catalog.RowViolation) violationRecord {
	var samples []string
	for _, sample := range v.Samples {
		samples = append(samples, sampleText(sample))
	}
	return violationRecord{
		"kind": "rows", "contract": v.Contract, "owner": v.Owner, "rule": v.Rule, "dataset": v.Dataset, "field": v.Field,
		"run": v.Run.ID, "time": v.Run.Time, "rows": fmt.Sprint(v.Count), "message": v.Expected, "remark": strings.Join(samples, " | "),
	}
}

func recordOfTally(by string, t *catalog.Tally) violationRecord {
	return violationRecord{
		"kind": "by-" + by, by: t.Name, "count": fmt.Sprint(t.Total()), "rows": fmt.Sprint(t.Rows),
		"remark": fmt.Sprintf("%d open, %d mended, %d ended otherwise", t.Open, t.Mended, t.Dropped),
	}
}

// formulaStart matches where a spreadsheet may see a formula begin. Where the list separator is a semicolon,
// it starts a new cell at each one, quoted or not.
var formulaStart = regexp.MustCompile(`(^|;)([\s\p{Z}\p{Cf}"]*[=+\-@＝＋－＠])`)

// inertCell puts an apostrophe before whatever could be run as a formula.
func inertCell(text string) string { return formulaStart.ReplaceAllString(render.Plain(text), "$1'$2") }
