package rows

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
)

// deadLetterVersion is the version of the records that are written, and the newest that can be replayed.
const deadLetterVersion = 1

// deadLetter is one line of a dead-letter file.
type deadLetter struct {
	Version         int    `json:"version"`
	Contract        string `json:"contract"`
	ContractVersion string `json:"contractVersion"`
	Dataset         string `json:"dataset"`
	File            string `json:"file"`
	Row             int64  `json:"row"`
	Line            int64  `json:"line,omitempty"`
	Format          string `json:"format"`
	// Payload is the row's own text, or JSON for a Parquet row. Bytes that are not UTF-8 are in PayloadBase64 instead.
	Payload       string      `json:"payload"`
	PayloadBase64 []byte      `json:"payloadBase64,omitempty"`
	CSV           *csvLayout  `json:"csv,omitempty"`
	Violations    []violation `json:"violations"`
	RunID         string      `json:"runId"`
	Time          string      `json:"time"`
}

func (c *check) deadLetter(file string, row int64, p payload, violations []violation) *deadLetter {
	letter := &deadLetter{
		Version: deadLetterVersion, Contract: c.Contract.ID, ContractVersion: c.Contract.Version.String(), Dataset: c.Dataset.Name,
		File: file, Row: row, Line: p.line, Format: p.format, Payload: chomp(p.text), CSV: p.layout, Violations: violations, RunID: c.runID, Time: c.started,
	}
	if p.origin != nil {
		letter.File = p.origin.File
		letter.Row = p.origin.Row
		letter.Line = p.origin.Line
	}
	if !utf8.ValidString(letter.Payload) {
		letter.Payload, letter.PayloadBase64 = "", []byte(letter.Payload)
	}
	return letter
}

// replaySource reads the rows in a dead-letter file.
type replaySource struct {
	jsonSource
	options map[string]string
	letter  *deadLetter
	// pending is set while the first letter, which was read ahead, is not judged.
	pending bool
	csv     *csvJudge
}

func openReplay(file io.Reader, c *check) (*replaySource, error) {
	s := &replaySource{jsonSource: jsonSource{rules: c.rules, lines: openLines(file, nil)}, options: c.Dataset.CSV, letter: &deadLetter{}}
	var err error
	s.pending, err = s.read()
	if s.pending && (s.letter.Contract != c.Contract.ID || s.letter.Dataset != c.Dataset.Name) {
		err = fmt.Errorf("its rows are of dataset '%s' in contract '%s'. Name that contract, and that --dataset", s.letter.Dataset, s.letter.Contract)
	}
	return s, err
}

func (s *replaySource) read() (more bool, err error) {
	if !s.nextLine() {
		return false, s.lines.failure()
	}
	s.letter = &deadLetter{}
	err = json.Unmarshal([]byte(s.record), s.letter)
	switch {
	case s.letter.Version > deadLetterVersion:
		err = errors.New("it was written by a newer invaract-lint. Upgrade")
	case err != nil || s.letter.Version < 1 || (s.letter.Format == formatCSV) != (s.letter.CSV != nil && s.letter.CSV.Delimiter != ""):
		err = errors.New("it is not a dead-letter record")
	case s.letter.Format != formatCSV:
		s.csv = nil
	case s.csv == nil || s.csv.csvLayout != *s.letter.CSV:
		s.csv, err = newCSVJudge(s.rules, s.options, *s.letter.CSV)
	}
	if err != nil {
		return false, fmt.Errorf("line %d: %w", s.lines.number, err)
	}
	return true, nil
}

func (s *replaySource) mismatches() []mismatch {
	if s.csv == nil {
		return nil
	}
	return s.csv.mismatches()
}

func (s *replaySource) next(v *verdict) (more bool, err error) {
	more, s.pending = s.pending, false
	if !more {
		more, err = s.read()
		if !more {
			return false, err
		}
	}
	text := s.current().text
	v.hasISODates = s.letter.Format == formatParquet
	if s.csv == nil {
		s.judgeDocument(v, decodeDocument([]byte(text)))
		return true, nil
	}
	var state splitState
	s.csv.cells, state = s.csv.split(text, s.csv.cells[:0])
	s.csv.judge(v, text, state)
	for i, f := range s.fields {
		if s.csv.columns[i] < 0 && f.mustExist() {
			v.add(f, ruleRequired, "the field", "no such column")
		}
	}
	return true, nil
}

func (s *replaySource) current() payload {
	return payload{s.letter.Format, cmp.Or(s.letter.Payload, string(s.letter.PayloadBase64)), s.lines.number, s.letter.CSV, s.letter}
}

func (s *replaySource) shape() string {
	if s.csv == nil {
		return formatJSON
	}
	return "CSV " + s.csv.Delimiter + loosely(s.csv.Header)
}

func (s *replaySource) newWriter(out io.Writer) writer {
	w := &replayWriter{newTextWriter(out, &lines{ending: '\n'}, ""), s.shape()}
	if s.csv != nil && s.csv.Header != "" {
		_ = w.line(s.csv.Header) // the buffer keeps the error
	}
	return w
}

type replayWriter struct {
	*textWriter
	shape string
}

func (w *replayWriter) keep(from source) error {
	if from.shape() != w.shape {
		return errors.New("the dead letters have different formats or headers, and cannot go into one file. Split the dead-letter file")
	}
	return w.textWriter.keep(from)
}
