package rows

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// replaySource reads the rows in a dead-letter file. It may hold several runs, contracts and layouts.
type replaySource struct {
	jsonSource
	contractID, dataset string
	options             map[string]string
	block               bool

	letter *deadLetter
	// pending is set while the first letter, which was read ahead, is not judged.
	pending bool
	// csv is set while the letters are CSV. Its faults are those of each of their rows.
	csv    *csvJudge
	faults []violation
	// tolerated words the optional columns that some letters lack.
	tolerated map[string]bool

	// others counts the letters of each other dataset, and runs holds the runs of the rest.
	others map[string]int
	runs   map[[2]string]bool
}

func openReplay(file io.Reader, c *check) (*replaySource, error) {
	s := &replaySource{
		jsonSource: jsonSource{rules: c.rules, lines: openLines(file, nil)},
		contractID: c.Contract.ID,
		dataset:    c.Dataset.Name,
		options:    c.Dataset.CSV,
		block:      c.Block,
		tolerated:  map[string]bool{},
		others:     map[string]int{},
		runs:       map[[2]string]bool{},
	}
	var err error
	s.pending, err = s.read()
	if err == nil && !s.pending && len(s.others) > 0 {
		err = fmt.Errorf("its rows are of %s. Name that contract, and that --dataset", strings.Join(slices.Sorted(maps.Keys(s.others)), " and of "))
	}
	return s, err
}

// read moves to the dataset's next letter.
func (s *replaySource) read() (more bool, err error) {
	for s.nextLine() {
		letter, err := parseDeadLetter(s.record)
		if err == nil && (letter.Contract != s.contractID || letter.Dataset != s.dataset) {
			s.others[fmt.Sprintf("dataset '%s' in contract '%s'", letter.Dataset, letter.Contract)]++
			continue
		}
		if err == nil {
			err = s.take(letter)
		}
		if err != nil {
			return false, cmp.Or(s.lines.failure(), fmt.Errorf("line %d: %w", s.lines.number, err))
		}
		return true, nil
	}
	return false, s.lines.failure()
}

// take makes a letter the current one, and keeps what it shares with the one before.
func (s *replaySource) take(letter *deadLetter) (err error) {
	if s.letter == nil || !s.letter.Partition.equal(letter.Partition) {
		s.folder = s.restore(letter.Partition)
		s.csv = nil
	}
	s.letter = letter
	s.runs[[2]string{letter.RunID, letter.Time}] = true
	if letter.CSV == nil {
		s.csv = nil
		return nil
	}
	if s.csv != nil && s.csv.csvLayout == *letter.CSV {
		return nil
	}
	s.csv, err = newCSVJudge(s.rules, s.options, *letter.CSV, s.folder)
	if err != nil {
		return err
	}
	s.faults = nil
	for _, m := range s.csv.mismatches() {
		if m.tolerated {
			s.tolerated[m.words()] = true
			continue
		}
		fault := violation{Field: m.field, Rule: cmp.Or(m.rule, ruleParse), Expected: "columns that fit the contract", Actual: m.words()}
		s.faults = append(s.faults, fault)
	}
	return nil
}

// mismatches reads on to the first letter whose columns do not fit. Warn mode would let its row pass,
// while block mode rejects it, and can go on with the others.
func (s *replaySource) mismatches() []mismatch {
	if s.block {
		return nil
	}
	for more := s.pending; more; more, _ = s.read() { // the pass over the rows meets the error again
		if s.csv != nil && s.faults != nil {
			return s.csv.mismatches()
		}
	}
	return nil
}

func (s *replaySource) next(v *verdict) (more bool, err error) {
	if !s.pending {
		if more, err := s.read(); !more {
			return false, err
		}
	}
	s.pending = false
	text := s.current().text
	v.hasISODates = s.letter.Format == formatParquet
	if s.csv == nil {
		s.judge(v, text)
		return true, nil
	}
	var state splitState
	s.csv.cells, state = s.csv.split(text, s.csv.cells[:0])
	s.csv.judge(v, text, state)
	v.violations = append(v.violations, s.faults...)
	return true, nil
}

func (s *replaySource) current() payload {
	return payload{
		format:   s.letter.Format,
		text:     cmp.Or(s.letter.Payload, string(s.letter.PayloadBase64)),
		line:     s.lines.number,
		folder:   s.folder,
		csv:      s.csv,
		document: s.document,
		origin:   s.letter,
	}
}

func (s *replaySource) remarks() (all []remark) {
	for _, other := range slices.Sorted(maps.Keys(s.others)) {
		message := fmt.Sprintf("also holds rows of %s, which were not replayed: %d", other, s.others[other])
		all = append(all, remark{message: message, fix: "Replay those too, before you remove the file."})
	}
	for _, words := range slices.Sorted(maps.Keys(s.tolerated)) {
		all = append(all, remark{message: "holds rows in which " + words, isNote: true})
	}
	if len(s.runs) > 1 {
		message := fmt.Sprintf("holds the rows of %d runs. A row that two of them rejected is replayed twice", len(s.runs))
		all = append(all, remark{message: message, isNote: true})
	}
	return all
}

func (s *replaySource) newWriter(out io.Writer) writer {
	text := newTextWriter(out, &lines{ending: '\n'})
	if s.csv == nil {
		return replayWriter{jsonWriter{text}}
	}
	return replayWriter{newCSVWriter(text, s.csv, s.csv.Header)}
}

// replayWriter words a mix of layouts for a file of dead letters.
type replayWriter struct{ writer }

func (w replayWriter) keep(from source) error {
	err := w.writer.keep(from)
	if errors.Is(err, errMixed) {
		const message = "line %d: the dead letters have different formats or columns from here on, and cannot go into one --out. Split the file there"
		return fmt.Errorf(message, from.current().line)
	}
	return err
}
