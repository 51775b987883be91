package export

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/invaract/invaract-lint/internal/catalog"
	"github.com/invaract/invaract-lint/internal/gitrepo"
	"github.com/invaract/invaract-lint/report"
)

func sampleHistories() []*catalog.History {
	authored := time.Date(2026, 3, 1, 23, 30, 0, 0, time.FixedZone("", -5*3600))
	details := gitrepo.Details{Author: "pricing", Authored: authored, Subject: "Raise\x1b[2J by 100%s"}
	return []*catalog.History{{
		Contract: "fares", File: "new/fares.yaml", Field: "fare",
		Entries: []*catalog.HistoryEntry{
			{Uncommitted: true, File: "new/fares.yaml", Gaps: []catalog.HistoryGap{{Kind: catalog.GapPlanStale, Message: "it is stale"}}},
			{
				Commit: catalog.Commit{ID: "0123456789", Details: details}, File: "old/fares.yaml", VersionBefore: "1.0.0", Version: "1.0.1",
				Changes: []report.Change{{Kind: report.ColumnChange, Dataset: "out", Field: "fare", Summary: "its logic changed", Before: "a", After: "'\n'"}},
			},
		},
	}}
}

func TestLogTextKeepsTextAsText(t *testing.T) {
	var out strings.Builder
	if err := LogText(&out, sampleHistories()); err != nil {
		t.Fatal(err)
	}
	const want = `History of fares.fare (new/fares.yaml)

Not committed yet
  unknown   it is stale

0123456  2026-03-01  pricing  Raise\x1b[2J by 100%s
  version 1.0.0 -> 1.0.1
  in old/fares.yaml
  column    out.fare: its logic changed
            - a
            + '\n'
`
	if out.String() != want {
		t.Errorf("the text is\n%s\nwant\n%s", &out, want)
	}
}

func TestLogJSONHasNoNull(t *testing.T) {
	var out strings.Builder
	if err := LogJSON(&out, append(sampleHistories(), &catalog.History{})); err != nil {
		t.Fatal(err)
	}
	text := out.String()
	if !json.Valid([]byte(text)) || strings.Contains(text, "null") || strings.Count(text, `"date"`) != 1 {
		t.Errorf("the object is invalid, has a null, or dates what is not committed:\n%s", text)
	}
	for _, want := range []string{`"schemaVersion": 1`, `"date": "2026-03-01T23:30:00-05:00"`, `"uncommitted": true`, `"kind": "planStale"`} {
		if !strings.Contains(text, want) {
			t.Errorf("the object lacks %s:\n%s", want, text)
		}
	}
}
