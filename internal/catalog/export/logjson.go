package export

import (
	"io"
	"time"

	"github.com/invaract/invaract-lint/internal/catalog"
	"github.com/invaract/invaract-lint/report"
)

type logObject struct {
	SchemaVersion int          `json:"schemaVersion"`
	Histories     []logHistory `json:"histories"`
}

type logHistory struct {
	Contract string     `json:"contract"`
	File     string     `json:"file"`
	Field    string     `json:"field,omitempty"`
	Entries  []logEntry `json:"entries"`
	Gaps     []logGap   `json:"gaps"`
}

type logEntry struct {
	Commit        string      `json:"commit,omitempty"`
	Uncommitted   bool        `json:"uncommitted,omitempty"`
	Date          string      `json:"date,omitempty"`
	Author        string      `json:"author,omitempty"`
	Subject       string      `json:"subject,omitempty"`
	File          string      `json:"file"`
	VersionBefore string      `json:"versionBefore,omitempty"`
	Version       string      `json:"version,omitempty"`
	Changes       []logChange `json:"changes"`
	Gaps          []logGap    `json:"gaps"`
}

type logChange struct {
	Kind    report.ChangeKind `json:"kind"`
	Level   report.Level      `json:"level,omitempty"`
	Dataset string            `json:"dataset,omitempty"`
	Input   bool              `json:"input,omitempty"`
	Field   string            `json:"field,omitempty"`
	Summary string            `json:"summary"`
	Before  string            `json:"before,omitempty"`
	After   string            `json:"after,omitempty"`
}

type logGap struct {
	Kind    catalog.HistoryGapKind `json:"kind"`
	Message string                 `json:"message"`
}

// LogJSON writes the histories as one object.
func LogJSON(out io.Writer, histories []*catalog.History) error {
	object := logObject{SchemaVersion: schemaVersion, Histories: []logHistory{}}
	for _, h := range histories {
		history := logHistory{Contract: h.Contract, File: h.File, Field: h.Field, Entries: []logEntry{}, Gaps: logGaps(h.Gaps)}
		for _, e := range h.Entries {
			history.Entries = append(history.Entries, newLogEntry(e))
		}
		object.Histories = append(object.Histories, history)
	}
	return writeJSON(out, object)
}

func newLogEntry(e *catalog.HistoryEntry) logEntry {
	entry := logEntry{
		Commit: string(e.ID), Uncommitted: e.Uncommitted, Author: e.Author, Subject: e.Subject,
		File: e.File, VersionBefore: e.VersionBefore, Version: e.Version,
		Changes: []logChange{}, Gaps: logGaps(e.Gaps),
	}
	if !e.Uncommitted {
		entry.Date = e.Authored.Format(time.RFC3339)
	}
	for _, c := range e.Changes {
		entry.Changes = append(entry.Changes, logChange{
			Kind: c.Kind, Level: c.Level, Dataset: c.Dataset, Input: c.OnInput && c.Dataset != "", Field: c.Field,
			Summary: c.Summary, Before: c.Before, After: c.After,
		})
	}
	return entry
}

func logGaps(gaps []catalog.HistoryGap) []logGap {
	all := make([]logGap, len(gaps))
	for i, gap := range gaps {
		all[i] = logGap(gap)
	}
	return all
}
