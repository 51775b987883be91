package rows

import (
	"slices"
	"strings"
	"unicode"

	"github.com/invaract/invaract-lint/contract"
)

// findHeader looks among the first lines, with each usual delimiter, for the one that names the most fields.
// It moves past that line, and returns the declared layout with what it found.
func (s *csvSource) findHeader(r *rules, options map[string]string, declared csvLayout, in folder) csvLayout {
	const mostTitleLines = 20
	best := declared
	bestScore := 0
	bestEnd := 0
	bestCount := 0
	head := ""
	for count := 1; count <= mostTitleLines && len(s.lines.peek(len(head))) > len(head); count++ {
		start := len(head)
		head = s.lines.peek(start)
		for _, delimiter := range []string{declared.Delimiter, ",", ";", "\t", "|"} {
			layout := csvLayout{Delimiter: delimiter, Escape: declared.Escape, Header: chomp(head[start:])}
			d := dialectOf(options, layout)
			cells, state := d.split(layout.Header, nil)
			score := 0
			if state == complete {
				score = 2 * r.countNamed(cells)
			}
			if count == 1 && delimiter == declared.Delimiter && options["header"] == "true" {
				score++
			}
			// A later line that names a few fields may be a row, which must not be skipped.
			if convincing := count == 1 || score > r.countStored(in); convincing && score > bestScore {
				best = layout
				bestScore = score
				bestEnd = len(head)
				bestCount = count
				s.headerLine = head[start:]
			}
		}
	}
	s.lines.skip(head[:bestEnd], bestCount)
	s.skipped = int64(max(bestCount-1, 0))
	return best
}

func (r *rules) countNamed(cells []string) (count int) {
	for _, f := range r.fields {
		if slices.ContainsFunc(cells, func(cell string) bool { return loosely(cell) == loosely(f.Name) }) {
			count++
		}
	}
	return count
}

// countStored counts the fields that the file itself has to hold.
func (r *rules) countStored(in folder) (count int) {
	for _, f := range r.fields {
		if !in.holds(f) {
			count++
		}
	}
	return count
}

// loosely is equal for "Order ID " and order_id.
func loosely(name string) string {
	isGap := func(r rune) bool { return unicode.IsSpace(r) || r == '_' || r == '-' }
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), isGap), "")
}

// firstCells splits the header, or else the first record that is not blank, without moving on. It returns nil if there is none.
func (s *csvSource) firstCells(d dialect, header string) []string {
	if header != "" {
		cells, _ := d.split(header, nil) // it was chosen because it splits
		return cells
	}
	const farthest = 1 << 16
	start := 0
	for head := s.lines.peek(0); ; {
		cells, state := d.split(chomp(head[start:]), nil)
		longer := s.lines.peek(len(head))
		isLast := len(longer) == len(head) || len(head) > farthest
		switch {
		case state == complete && areBlank(cells) && isLast:
			return nil
		case state == complete && areBlank(cells):
			start = len(head)
		case state == complete:
			return cells
		case state == malformed || isLast:
			return strings.Split(chomp(head[start:]), d.delimiter)
		}
		head = longer
	}
}

// isPlainlyARow reports whether the cells fit the columns, and one of them is what no header would hold.
func (j *csvJudge) isPlainlyARow(cells []string) bool {
	if len(cells) != len(j.names) {
		return false
	}
	for i, f := range j.readers {
		if at := j.columns[i]; at >= 0 && f.isPlainlyAValue(strings.TrimSpace(cells[at])) {
			return true
		}
	}
	return false
}

func (f *field) isPlainlyAValue(text string) bool {
	if text == "" || f.parse == nil {
		return false
	}
	value, ok := f.parse(text)
	if f.parseFormatted != nil {
		value, ok = f.parseFormatted(text)
	}
	if !ok || f.dataType.Name != "string" {
		return ok
	}
	for _, check := range f.checks {
		if check.Kind == contract.OneOf || check.Kind == contract.Equals {
			if holds, _ := check.Holds(value); holds { // only a pattern can fail
				return true
			}
		}
	}
	// A name may start with a digit, as "2024" does, so text alone tells nothing.
	return false
}

// headerFault says why the columns cannot be told from the first line. It is nil if they can.
func (s *csvSource) headerFault(first []string, isPlainlyARow bool) *mismatch {
	isDeclared := s.options["header"] != ""
	named, stored := s.countNamed(first), s.countStored(s.folder)
	switch {
	case s.Header != "" && named == 0 && stored > 0:
		return &mismatch{
			message: "the header names none of the contract's fields",
			fix:     "Rename the columns, or check that it is the right file and --dataset.",
		}
	case s.Header != "" && !isDeclared && isPlainlyARow && 2*named <= stored && s.skipped == 0:
		return &mismatch{
			message: "the first line names a field, as a header does, and also holds a value, as a row does",
			fix:     "Declare csv.header: true or false.",
		}
	case s.Header == "" && first != nil && s.options["header"] != "false" && !isPlainlyARow:
		return &mismatch{
			message: "the first line names none of the contract's fields, and is not plainly a row",
			fix:     "If it is a header, rename its columns. If the file has none, declare csv.header: false, and the columns are read by position.",
		}
	}
	return nil
}
