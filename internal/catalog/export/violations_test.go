package export

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/invaract/invaract-lint/internal/catalog"
	"github.com/invaract/invaract-lint/internal/rows"
	"github.com/invaract/invaract-lint/report"
)

// logWith has a text wherever a user can put one.
func logWith(text string) *catalog.ViolationLog {
	commit := &catalog.Commit{ID: "0123456789"}
	commit.Author = text
	commit.Subject = text
	sample := report.Sample{File: text, Actual: text, Values: map[string]string{text: text}}
	return &catalog.ViolationLog{
		Notes:    []string{text},
		Unjudged: []*catalog.Unjudged{{Commits: []*catalog.Commit{commit}, Reason: text}},
		Violations: []*catalog.Violation{{
			Contract: text, Owner: text, File: text, Rule: text, Dataset: text, Field: text, Message: text,
			Began: catalog.Event{Cause: catalog.Committed, Commit: commit},
			Ended: &catalog.Event{Cause: catalog.Exempted, Commit: commit, Reason: text},
		}},
		Rows: []*catalog.RowViolation{{Owner: text, Breach: &rows.Breach{
			Run: report.Run{ID: text, Time: text}, Contract: text, Rule: text, Expected: text, Samples: []report.Sample{sample},
		}}},
	}
}

func TestNoCellOfViolationsIsAFormula(t *testing.T) {
	for _, text := range []string{"=1+1", "+1", "-1", "@SUM(1)", " =1", "\t=1", "\r=1", "a\n=1", "a;=1", `a;"=1`, "＝1", `",=1`} {
		var out strings.Builder
		if err := ViolationsCSV(&out, logWith(text)); err != nil {
			t.Fatal(err)
		}
		for _, separator := range ",;" {
			reader := csv.NewReader(strings.NewReader(out.String()))
			reader.Comma = separator
			reader.LazyQuotes = true
			reader.FieldsPerRecord = -1
			lines, err := reader.ReadAll()
			if err != nil || len(lines) != 7 {
				t.Fatalf("%q gives %d lines: %v", text, len(lines), err)
			}
			for _, line := range lines {
				for _, cell := range line {
					if strings.IndexAny(strings.TrimSpace(cell), "=+-@＝") == 0 {
						t.Errorf("%q gives the cell %q", text, cell)
					}
				}
			}
		}
	}
}

func TestViolationsKeepTextFromTheTerminal(t *testing.T) {
	var out strings.Builder
	if err := ViolationsText(&out, logWith("a\x1b[2J\r\nforged\t%d\u202e")); err != nil {
		t.Fatal(err)
	}
	if got := out.String(); strings.ContainsAny(got, "\x1b\r\u202e") || strings.Contains(got, "\nforged") || strings.Contains(got, "%!") {
		t.Errorf("got:\n%q", got)
	}
}

func TestListsOfViolationsAreNeverNull(t *testing.T) {
	for _, log := range []*catalog.ViolationLog{{}, {Rows: []*catalog.RowViolation{{Breach: &rows.Breach{}}}}} {
		var out strings.Builder
		if err := ViolationsJSON(&out, log); err != nil || strings.Contains(out.String(), "null") {
			t.Errorf("got %v:\n%s", err, &out)
		}
	}
}
