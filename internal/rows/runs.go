package rows

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	reposource "github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/report"
)

// samplesOfBreach is the number of rows that are kept for each rule, as in a report.
const samplesOfBreach = 3

// ErrEmptyRun is for an empty file. A run without bad rows may leave one, and so may a run that failed.
var ErrEmptyRun = errors.New("it is empty")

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

	// letters and reported are kept apart, since both kinds of file may tell of the same rows.
	letters, reported shares
	// hidden holds the fields of the dataset that any of the files calls sensitive, in lower case.
	hidden map[string]bool
}

// shares holds a count of rows for each process that had a run's id, by its first bad row. So a copy of a file adds nothing.
type shares map[firstRow]int64

type firstRow struct {
	file string
	line int64
	// text is the row, or the message that quotes it.
	text string
}

func (s shares) add(first firstRow, count int64) { s[first] = max(s[first], count) }

func (s shares) sum() (total int64) {
	for _, count := range s {
		total += count
	}
	return total
}

// Runs gathers the breaches of dead-letter files and JSON reports. The zero Runs is empty and ready.
type Runs struct {
	inOrder []*Breach
	byKey   map[breachKey]*Breach
	// hidden goes by contract and dataset.
	hidden map[[2]string]map[string]bool
}

type breachKey struct {
	run                                      report.Run
	contract, dataset, field, rule, expected string
}

// Read adds a file, of which it keeps only counts and samples. An error does not name the file.
func (r *Runs) Read(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return reposource.Cause(err)
	}
	defer func() { _ = file.Close() }() // it was only read
	return reposource.Cause(r.read(file))
}

func (r *Runs) read(file io.Reader) error {
	source := &jsonSource{lines: openLines(file, nil)}
	if !source.nextLine() {
		return cmp.Or(source.lines.failure(), ErrEmptyRun)
	}
	var first struct{ Version, Violations json.RawMessage }
	if json.Unmarshal([]byte(source.record), &first) == nil && first.Version != nil && first.Violations != nil {
		return r.readLetters(source)
	}
	text := io.MultiReader(strings.NewReader(source.record), strings.NewReader(source.lines.rest), source.lines.from)
	return cmp.Or(source.lines.failure(), r.readReports(text))
}

func (r *Runs) breachOf(key breachKey) *Breach {
	if b := r.byKey[key]; b != nil {
		return b
	}
	if r.byKey == nil {
		r.byKey = map[breachKey]*Breach{}
		r.hidden = map[[2]string]map[string]bool{}
	}
	dataset := [2]string{key.contract, key.dataset}
	if r.hidden[dataset] == nil {
		r.hidden[dataset] = map[string]bool{}
	}
	b := &Breach{
		Run: key.run, Contract: key.contract, Dataset: key.dataset, Field: key.field, Rule: key.rule, Expected: key.expected,
		letters: shares{}, reported: shares{}, hidden: r.hidden[dataset],
	}
	r.byKey[key] = b
	r.inOrder = append(r.inOrder, b)
	return b
}

// Breaches returns each once, in the order in which the files first named them.
func (r *Runs) Breaches() (breaches []*Breach) {
	for _, b := range r.inOrder {
		if b.Run.ID == "" && len(b.reported) > 0 && !r.keepUnlettered(b) {
			continue
		}
		b.Count = max(b.letters.sum(), b.reported.sum())
		breaches = append(breaches, b)
	}
	return breaches
}

// keepUnlettered takes from reports that name no run what dead letters tell too: the same rule and count, from the same line on.
// It reports whether anything is left.
func (r *Runs) keepUnlettered(b *Breach) bool {
	for first, count := range b.reported {
		isTold := slices.ContainsFunc(r.inOrder, func(other *Breach) bool {
			isSameRule := other.Contract == b.Contract && other.Dataset == b.Dataset && other.Field == b.Field && other.Rule == b.Rule
			return isSameRule && other.letters.has(first, count)
		})
		if isTold {
			delete(b.reported, first)
		}
	}
	return len(b.reported) > 0
}

// has ignores the text.
func (s shares) has(first firstRow, count int64) bool {
	for each, eachCount := range s {
		if each.file == first.file && each.line == first.line && eachCount == count {
			return true
		}
	}
	return false
}
