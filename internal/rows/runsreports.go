package rows

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/report"
)

// storedReport is the part of a JSON report that tells of rows.
type storedReport struct {
	SchemaVersion int
	Run           report.Run
	Summary       struct{ Rows *report.RowCounts }
	Findings      []report.Finding
}

// readReports also takes several reports that were appended to one file. A report is small however many rows it counts.
func (r *Runs) readReports(text io.Reader) error {
	const (
		newestVersion = 1
		mostBytes     = 64 << 20
	)
	limited := &io.LimitedReader{R: text}
	decoder := json.NewDecoder(limited)
	for {
		limited.N = mostBytes
		var stored storedReport
		err := decoder.Decode(&stored)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, io.ErrUnexpectedEOF) && limited.N > 0:
			return errors.New("its JSON is cut short")
		case err != nil || stored.SchemaVersion < 1:
			return errNoRun
		case stored.SchemaVersion > newestVersion:
			return errors.New("it was written by a newer invaract-lint. Upgrade")
		case stored.Summary.Rows == nil && !slices.ContainsFunc(stored.Findings, isOnData):
			return errNoRun
		}
		r.addReport(&stored)
	}
}

func isOnData(f report.Finding) bool {
	switch f.Code {
	case report.DataRowViolation, report.DataServiceLevelViolation:
		return true
	case report.DataSchemaMismatch:
		return f.Severity == report.Error
	}
	return false
}

func (r *Runs) addReport(stored *storedReport) {
	for _, f := range stored.Findings {
		if !isOnData(f) {
			continue
		}
		b := r.breachOf(breachKey{stored.Run, f.Contract, f.Dataset, f.Field, cmp.Or(f.Rule, string(f.Code)), expectedIn(f)})
		b.reported.add(firstRow{f.File, int64(f.Line), f.Message}, f.Count)
		for _, sample := range f.Samples {
			b.hideAsIn(sample)
		}
		// A report's samples are the better ones, since its run knew the contract.
		if f.Samples != nil {
			b.Samples = f.Samples[:min(len(f.Samples), samplesOfBreach)]
		}
	}
}

// hideAsIn takes over which fields had a tag when a report was written.
func (b *Breach) hideAsIn(sample report.Sample) {
	for path, value := range sample.Values {
		if value == redacted {
			b.hidden[strings.ToLower(path)] = true
		}
	}
}

// expectedIn takes the rule's wording from a message of tally.findings, and leaves behind the values that follow it.
func expectedIn(f report.Finding) string {
	if f.Code != report.DataRowViolation {
		return ""
	}
	_, rest, _ := strings.Cut(f.Message, ": expected ")
	expected, _, hasSamples := strings.Cut(rest, " (row ")
	if !hasSamples {
		return ""
	}
	return expected
}
