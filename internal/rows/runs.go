package rows

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/report"
)

// samplesOfBreach is the number of rows that are kept for each rule, as in a report.
const samplesOfBreach = 3

var errNoRun = errors.New("it is neither a dead-letter file nor a report of 'invaract-lint data --format json'")

// Breach is one rule that one past run of data found broken.
type Breach struct {
	// Run is empty in a report of the first release.
	Run                            report.Run
	Contract, Dataset, Field, Rule string
	// Expected words the rule. For what is not about single rows, such as a service level, it is empty.
	Expected string
	// Count is the number of rows.
	Count int64
	// Samples holds raw values until Redact is called.
	Samples []report.Sample

	// sensitive is set if a dead letter says so.
	sensitive bool
}

// Runs gathers the breaches of dead-letter files and JSON reports. The zero Runs is empty and ready.
type Runs struct {
	inOrder []*Breach
	byKey   map[breachKey]*gathered
}

type breachKey struct {
	run                                      report.Run
	contract, dataset, field, rule, expected string
}

// gathered keeps apart the counts of the two kinds of file, since both may tell of the same rows.
type gathered struct {
	*Breach
	letters, reported int64
}

// Breaches returns each once, in the order in which the files first named them.
func (r *Runs) Breaches() []*Breach { return r.inOrder }

// Read adds a file, of which it keeps only counts and samples. An error does not name the file.
func (r *Runs) Read(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return withoutPath(err)
	}
	defer func() { _ = file.Close() }() // it was only read
	return withoutPath(r.read(file))
}

func (r *Runs) read(file io.Reader) error {
	source := &jsonSource{lines: openLines(file, nil)}
	if !source.nextLine() {
		return source.lines.failure() // a run without bad rows may leave an empty file
	}
	var first struct{ Version, Violations json.RawMessage }
	if json.Unmarshal([]byte(source.record), &first) == nil && first.Version != nil && first.Violations != nil {
		return r.readLetters(source)
	}
	text := io.MultiReader(strings.NewReader(source.record), strings.NewReader(source.lines.rest), source.lines.from)
	return cmp.Or(source.lines.failure(), r.readReports(bufio.NewReader(text)))
}

func (r *Runs) breachOf(key breachKey) *gathered {
	if r.byKey == nil {
		r.byKey = map[breachKey]*gathered{}
	}
	if r.byKey[key] == nil {
		b := &Breach{Run: key.run, Contract: key.contract, Dataset: key.dataset, Field: key.field, Rule: key.rule, Expected: key.expected}
		r.byKey[key] = &gathered{Breach: b}
		r.inOrder = append(r.inOrder, b)
	}
	return r.byKey[key]
}

// readLetters starts at the source's current line.
func (r *Runs) readLetters(source *jsonSource) error {
	counts := map[*gathered]int64{}
	for more := true; more; more = source.nextLine() {
		letter, err := parseDeadLetter(source.record)
		if err != nil {
			return cmp.Or(source.lines.failure(), fmt.Errorf("line %d: %w", source.lines.number, err))
		}
		for _, b := range r.addLetter(letter) {
			counts[b]++
		}
	}
	// A run writes all its letters to one file, so another file with that run is a copy.
	for b, count := range counts {
		b.letters = max(b.letters, count)
		b.Count = max(b.letters, b.reported)
	}
	return source.lines.failure()
}

// addLetter returns the rules that a letter breaks, each once, though several elements of a list may break it.
func (r *Runs) addLetter(letter *deadLetter) (broken []*gathered) {
	run := report.Run{ID: letter.RunID, Time: letter.Time}
	for _, v := range letter.Violations {
		b := r.breachOf(breachKey{run, letter.Contract, letter.Dataset, v.Field, v.Rule, v.Expected})
		b.sensitive = b.sensitive || v.Sensitive
		if slices.Contains(broken, b) {
			continue
		}
		broken = append(broken, b)
		isFirstFile := b.letters == 0 && b.reported == 0
		if isFirstFile && len(b.Samples) < samplesOfBreach {
			b.Samples = append(b.Samples, report.Sample{File: letter.File, Row: letter.Row, Line: letter.Line, Actual: v.Actual})
		}
	}
	return broken
}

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
		if stored.Run.ID == "" {
			b.reported += f.Count // nothing shows that two such reports are of one run
		} else {
			b.reported = max(b.reported, f.Count)
		}
		b.Count = max(b.letters, b.reported)
		// A report's samples have the rest of the row too.
		if f.Samples != nil {
			b.Samples = f.Samples[:min(len(f.Samples), samplesOfBreach)]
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
