package export

import (
	"io"
	"time"

	"github.com/invaract/invaract-lint/internal/catalog"
	"github.com/invaract/invaract-lint/report"
)

type violationLogJSON struct {
	SchemaVersion int                `json:"schemaVersion"`
	Since         string             `json:"since"`
	Today         string             `json:"today"`
	Head          string             `json:"head,omitempty"`
	Commits       int                `json:"commits"`
	Judged        bool               `json:"judged"`
	Notes         []string           `json:"notes"`
	Unjudged      []unjudgedJSON     `json:"unjudged"`
	Violations    []violationJSON    `json:"violations"`
	Rows          []rowViolationJSON `json:"rows"`
	ByRule        []tallyJSON        `json:"byRule"`
	ByOwner       []tallyJSON        `json:"byOwner"`
}

type unjudgedJSON struct {
	Commit string `json:"commit"`
	Time   string `json:"time"`
	Reason string `json:"reason"`
}

type violationJSON struct {
	Contract    string              `json:"contract"`
	Owner       string              `json:"owner"`
	File        string              `json:"file"`
	Rule        string              `json:"rule"`
	Code        report.Code         `json:"code"`
	Dataset     string              `json:"dataset,omitempty"`
	Field       string              `json:"field,omitempty"`
	Message     string              `json:"message"`
	Mode        string              `json:"mode"`
	WasError    bool                `json:"wasError"`
	Status      string              `json:"status"`
	Doubt       string              `json:"doubt,omitempty"`
	OpenAtStart bool                `json:"openAtStart"`
	Began       *violationEventJSON `json:"began"`
	Ended       *violationEventJSON `json:"ended,omitempty"`
}

type violationEventJSON struct {
	Cause         catalog.Cause `json:"cause"`
	Date          string        `json:"date"`
	Commit        string        `json:"commit,omitempty"`
	Author        string        `json:"author,omitempty"`
	Subject       string        `json:"subject,omitempty"`
	Reason        string        `json:"reason,omitempty"`
	AfterUnjudged int           `json:"afterUnjudged,omitempty"`
}

type rowViolationJSON struct {
	Run      string          `json:"run"`
	Time     string          `json:"time"`
	Contract string          `json:"contract"`
	Owner    string          `json:"owner"`
	Dataset  string          `json:"dataset"`
	Field    string          `json:"field,omitempty"`
	Rule     string          `json:"rule"`
	Expected string          `json:"expected,omitempty"`
	Count    int64           `json:"count"`
	Samples  []report.Sample `json:"samples"`
}

type tallyJSON struct {
	Name           string `json:"name"`
	Violations     int    `json:"violations"`
	Open           int    `json:"open"`
	Mended         int    `json:"mended"`
	EndedOtherwise int    `json:"endedOtherwise"`
	Rows           int64  `json:"rows"`
}

// ViolationsJSON writes the violations as one object.
func ViolationsJSON(out io.Writer, log *catalog.ViolationLog) error {
	object := violationLogJSON{
		SchemaVersion: schemaVersion,
		Since:         dayText(log.Since),
		Today:         dayText(log.Today),
		Commits:       log.Commits,
		Judged:        log.Judged,
		Notes:         append([]string{}, log.Notes...),
		Unjudged:      []unjudgedJSON{},
		Violations:    []violationJSON{},
		Rows:          []rowViolationJSON{},
		ByRule:        talliesJSON(log.ByRule()),
		ByOwner:       talliesJSON(log.ByOwner()),
	}
	if log.Head != nil {
		object.Head = string(log.Head.ID)
	}
	for _, run := range log.Unjudged {
		for _, commit := range run.Commits {
			object.Unjudged = append(object.Unjudged, unjudgedJSON{string(commit.ID), commit.Committed.Format(time.RFC3339), run.Reason})
		}
	}
	for _, v := range log.Violations {
		object.Violations = append(object.Violations, violationJSON{
			Contract: v.Contract, Owner: v.Owner, File: v.File,
			Rule: v.Rule, Code: v.Code, Dataset: v.Dataset, Field: v.Field, Message: v.Message,
			Mode: v.Mode(), WasError: v.WasError, Status: v.Status(), Doubt: v.Doubt,
			OpenAtStart: v.OpenAtStart, Began: newViolationEvent(&v.Began), Ended: newViolationEvent(v.Ended),
		})
	}
	for _, v := range log.Rows {
		object.Rows = append(object.Rows, rowViolationJSON{
			Run: v.Run.ID, Time: v.Run.Time, Contract: v.Contract, Owner: v.Owner, Dataset: v.Dataset, Field: v.Field,
			Rule: v.Rule, Expected: v.Expected, Count: v.Count, Samples: append([]report.Sample{}, v.Samples...),
		})
	}
	return writeJSON(out, object)
}

func newViolationEvent(e *catalog.Event) *violationEventJSON {
	if e == nil {
		return nil
	}
	object := &violationEventJSON{Cause: e.Cause, Date: dayText(e.Day), Reason: e.Reason, AfterUnjudged: e.AfterUnjudged}
	// The commit at which a violation was there already has not brought it.
	if e.Commit != nil && e.Cause != catalog.Earlier {
		object.Commit = string(e.Commit.ID)
		object.Author = e.Commit.Author
		object.Subject = e.Commit.Subject
	}
	return object
}

func talliesJSON(tallies []*catalog.Tally) []tallyJSON {
	objects := []tallyJSON{}
	for _, t := range tallies {
		objects = append(objects, tallyJSON{t.Name, t.Total(), t.Open, t.Mended, t.Dropped, t.Rows})
	}
	return objects
}
