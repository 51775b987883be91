package rows

import (
	"encoding/json"
	"errors"
	"slices"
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
	Payload       string            `json:"payload"`
	PayloadBase64 []byte            `json:"payloadBase64,omitempty"`
	CSV           *csvLayout        `json:"csv,omitempty"`
	Partition     storedFolder      `json:"partition,omitempty"`
	Violations    []storedViolation `json:"violations"`
	RunID         string            `json:"runId"`
	Time          string            `json:"time"`
}

// storedViolation says whether a report has to hide what the dead letter shows.
type storedViolation struct {
	violation
	Sensitive bool `json:"sensitive,omitempty"`
}

func (c *check) deadLetter(file string, row int64, p payload, violations []violation) *deadLetter {
	letter := &deadLetter{
		Version:         deadLetterVersion,
		Contract:        c.Contract.ID,
		ContractVersion: c.Contract.Version.String(),
		Dataset:         c.Dataset.Name,
		File:            file,
		Row:             row,
		Line:            p.line,
		Format:          p.format,
		Payload:         chomp(p.text),
		Partition:       p.folderThatCounts().stored(),
		RunID:           c.run.ID,
		Time:            c.run.Time,
	}
	for _, v := range violations {
		letter.Violations = append(letter.Violations, storedViolation{v, v.sensitive})
	}
	if p.csv != nil {
		letter.CSV = &p.csv.csvLayout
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

// folderThatCounts leaves out the partitions that yield to the row's own values.
func (p payload) folderThatCounts() folder {
	added := p.added()
	return slices.DeleteFunc(slices.Clone(p.folder), func(each *partition) bool { return each.yields && !slices.Contains(added, each) })
}

func parseDeadLetter(line string) (*deadLetter, error) {
	letter := &deadLetter{}
	err := json.Unmarshal([]byte(line), letter)
	isCSV := letter.Format == formatCSV
	switch {
	case letter.Version > deadLetterVersion:
		return nil, errors.New("it was written by a newer invaract-lint. Upgrade")
	case err != nil || letter.Version < 1 || letter.Format == "" || isCSV != (letter.CSV != nil) || isCSV && letter.CSV.Delimiter == "":
		return nil, errors.New("it is not a dead-letter record")
	}
	return letter, nil
}
