package rows

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/report"
)

// readLetters starts at the source's current line.
func (r *Runs) readLetters(source *jsonSource) error {
	type share struct {
		first firstRow
		count int64
	}
	counted := map[*Breach]*share{}
	for more := true; more; more = source.nextLine() {
		letter, err := parseDeadLetter(source.record)
		if err != nil {
			return cmp.Or(source.lines.failure(), fmt.Errorf("line %d: %w", source.lines.number, err))
		}
		for _, b := range r.addLetter(letter) {
			if counted[b] == nil {
				// A report places a row without a line on the first.
				counted[b] = &share{first: firstRow{letter.File, max(letter.Line, 1), letter.Payload}}
			}
			counted[b].count++
		}
	}
	for b, each := range counted {
		b.letters.add(each.first, each.count)
	}
	return source.lines.failure()
}

// addLetter returns the rules that a letter breaks, each once, though several elements of a list may break it.
func (r *Runs) addLetter(letter *deadLetter) (broken []*Breach) {
	run := report.Run{ID: letter.RunID, Time: letter.Time}
	for _, v := range letter.Violations {
		b := r.breachOf(breachKey{run, letter.Contract, letter.Dataset, v.Field, v.Rule, v.Expected})
		if v.Sensitive {
			b.hidden[strings.ToLower(v.Field)] = true
		}
		if slices.Contains(broken, b) {
			continue
		}
		broken = append(broken, b)
		isFirstFile := len(b.letters) == 0 && len(b.reported) == 0
		if isFirstFile && len(b.Samples) < samplesOfBreach {
			sample := report.Sample{File: letter.File, Row: letter.Row, Line: letter.Line, Actual: v.Actual, Values: letter.values()}
			b.Samples = append(b.Samples, sample)
		}
	}
	return broken
}

// values returns the row's plain values by their paths. It is empty where it is in doubt which field a value belongs to.
func (l *deadLetter) values() map[string]string {
	values := map[string]string{}
	if slices.ContainsFunc(l.Violations, func(v storedViolation) bool { return v.Rule == ruleParse }) {
		return values
	}
	if l.CSV == nil {
		for key, value := range decodeDocument([]byte(l.Payload)) {
			switch value.(type) {
			case string, bool, json.Number:
				values[contract.FieldPath("", key)] = fmt.Sprint(value)
			}
		}
		return values
	}
	d := dialectOf(nil, *l.CSV)
	names, _ := d.split(l.CSV.Header, nil)
	cells, state := d.split(l.Payload, nil)
	if l.CSV.Header == "" || state != complete || len(cells) != len(names) {
		return values
	}
	for i, name := range names {
		if cells[i] != "" {
			values[contract.FieldPath("", name)] = cells[i]
		}
	}
	return values
}
