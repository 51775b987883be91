package rows

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"github.com/invaract/invaract-lint/internal/javatext"
)

// csvLayout is what is needed to read one record. A dead letter keeps it.
type csvLayout struct {
	Delimiter string `json:"delimiter"`
	// Header is the file's header line, or empty if the columns are in the contract's order.
	Header string `json:"header,omitempty"`
}

// csvJudge judges the records of one layout.
type csvJudge struct {
	*rules
	csvLayout
	dialect
	null string
	// names holds the file's columns, and columns the index of each field among them, or -1.
	names   []string
	columns []int
	// readers holds the fields, with dates in the declared formats.
	readers []*field
	cells   []string
}

func newCSVJudge(r *rules, options map[string]string, layout csvLayout) (*csvJudge, error) {
	j := &csvJudge{rules: r, csvLayout: layout, dialect: dialectOf(options, layout.Delimiter), null: options["nullValue"]}
	if layout.Header != "" {
		j.names, _ = j.split(layout.Header, nil) // it was chosen because it splits
	}
	for i, f := range r.fields {
		if layout.Header == "" {
			j.names = append(j.names, f.Name)
		}
		at := slices.Index(j.names, f.Name)
		if at < 0 {
			at = slices.IndexFunc(j.names, func(name string) bool { return loosely(name) == loosely(f.Name) })
		}
		j.columns, j.readers = append(j.columns, at), append(j.readers, f)
		option := map[string]string{"date": "dateFormat", "timestamp": "timestampFormat", "timestamp_ntz": "timestampFormat"}[f.dataType.Name]
		if options[option] != "" {
			var err error
			j.readers[i], err = withFormat(f, options[option])
			if err != nil {
				return nil, fmt.Errorf("the contract's csv.%s: %w", option, err)
			}
		}
	}
	return j, nil
}

func dialectOf(options map[string]string, delimiter string) dialect {
	d := dialect{delimiter: delimiter, quote: cmp.Or(options["quote"], `"`)}
	if options["escape"] != d.quote {
		d.escape = options["escape"]
	}
	return d
}

// loosely is equal for "Order ID " and order_id.
func loosely(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return unicode.IsSpace(r) || r == '_' || r == '-' }), "")
}

func withFormat(f *field, format string) (*field, error) {
	formatted := *f
	var err error
	formatted.parse, err = dateParser(format, f.dataType)
	return &formatted, err
}

// mismatches compares the header with the contract.
func (j *csvJudge) mismatches() (problems []mismatch) {
	for i, f := range j.fields {
		if j.columns[i] < 0 {
			problems = append(problems, missing(f, j.names))
		} else if f.dataType.IsContainer() {
			problems = append(problems, mismatch{field: f.path, message: "is a " + f.dataType.Name + ", which CSV cannot hold"})
		}
	}
	for i, name := range j.names {
		switch twin := slices.IndexFunc(j.columns, func(at int) bool { return at >= 0 && loosely(j.names[at]) == loosely(name) }); {
		case slices.Contains(j.columns, i) || strings.TrimSpace(name) == "":
		case twin >= 0:
			problems = append(problems, mismatch{field: j.fields[twin].path, message: "stands twice in the header"})
		case j.rejectUndeclared:
			problems = append(problems, undeclared(name))
		}
	}
	return problems
}

// judge takes the cells that were split last.
func (j *csvJudge) judge(v *verdict, record string, state splitState) {
	switch {
	case state != complete:
		v.unparseable("each quote closed, just before a delimiter", "a stray or unclosed quote")
	case !utf8.ValidString(record):
		v.unparseable("UTF-8", "other bytes; if the file is in Latin-1 or Windows-1252, declare csv.encoding")
	case len(j.cells) != len(j.names):
		v.unparseable(fmt.Sprintf("%d columns", len(j.names)), fmt.Sprintf("%d columns; a value may hold an unquoted '%s'", len(j.cells), j.delimiter))
	default:
		for i, f := range j.readers {
			if j.columns[i] < 0 {
				continue
			}
			text := j.cells[j.columns[i]]
			if text != "" && (text[0] <= ' ' || text[len(text)-1] <= ' ') && f.dataType.Name != "string" {
				text = strings.TrimSpace(text)
			}
			if text == "" || text == j.null {
				v.null(f)
			} else {
				v.cells[i] = v.scalar(f, text)
			}
		}
	}
}

// csvSource reads a CSV file.
type csvSource struct {
	*csvJudge
	lines *lines
	// record is the current one, with its line ending.
	record, headerLine string
	line, skipped      int64
}

func openCSV(file io.Reader, r *rules, options map[string]string, defaultDelimiter string) (*csvSource, error) {
	var charset encoding.Encoding
	if name, found := javatext.Charset(cmp.Or(options["encoding"], "UTF-8")); name != "UTF-8" {
		charset = found
		if found == nil {
			return nil, fmt.Errorf("the charset %s cannot be read here", options["encoding"])
		}
	}
	s := &csvSource{lines: openLines(file, charset)}
	layout := s.findHeader(r, options, cmp.Or(options["delimiter"], defaultDelimiter))
	var err error
	s.csvJudge, err = newCSVJudge(r, options, layout)
	return s, err
}

// findHeader looks among the first lines, with each usual delimiter, for the one that names the most fields.
func (s *csvSource) findHeader(r *rules, options map[string]string, declared string) csvLayout {
	const mostTitleLines = 20
	best := csvLayout{Delimiter: declared}
	bestScore := 0
	bestEnd := 0
	bestCount := 0
	head := ""
	for count := 1; count <= mostTitleLines && len(s.lines.peek(len(head))) > len(head); count++ {
		start := len(head)
		head = s.lines.peek(start)
		for _, delimiter := range []string{declared, ",", ";", "\t", "|"} {
			d := dialectOf(options, delimiter)
			cells, state := d.split(chomp(head[start:]), nil)
			score := 0
			for _, f := range r.fields {
				if state == complete && slices.ContainsFunc(cells, func(cell string) bool { return loosely(cell) == loosely(f.Name) }) {
					score += 2
				}
			}
			// The first line is the header if the contract says so, or if it cannot be a row.
			if count == 1 && delimiter == declared && (options["header"] == "true" || len(cells) != len(r.fields) && options["header"] == "") {
				score++
			}
			// A later line that names a few fields may be a row, which must not be skipped.
			convincing := options["header"] != "false" && (count == 1 || score > len(r.fields))
			if convincing && score > bestScore {
				best = csvLayout{delimiter, chomp(head[start:])}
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

func (s *csvSource) next(v *verdict) (bool, error) {
	for {
		text, count, state := s.nextRecord()
		if text == "" {
			return false, s.lines.failure()
		}
		s.record, s.line = text, s.lines.number+1
		s.lines.skip(text, count)
		if state != complete || slices.ContainsFunc(s.cells, func(cell string) bool { return cell != "" && (cell[0] > ' ' || strings.TrimSpace(cell) != "") }) {
			s.judge(v, text, state)
			return true, nil
		}
		s.skipped++
	}
}

// nextRecord follows a quoted cell over line ends. If it is never closed properly, the first line alone is bad.
func (s *csvSource) nextRecord() (text string, count int, state splitState) {
	const mostLines = 1000
	first := s.lines.peek(0)
	s.cells, state = s.split(chomp(first), s.cells[:0])
	for text, count = first, 1; state == unclosed && count < mostLines; count++ {
		longer := s.lines.peek(len(text))
		if len(longer) == len(text) {
			break
		}
		if strings.Contains(longer[len(text):], s.quote) {
			s.cells, state = s.split(chomp(longer), s.cells[:0])
		}
		text = longer
	}
	if count > 1 && state != complete {
		return first, 1, malformed
	}
	return text, count, state
}

func (s *csvSource) current() payload {
	return payload{format: formatCSV, text: s.record, line: s.line, layout: &s.csvLayout}
}

func (s *csvSource) ignored() int64 { return s.skipped }

func (s *csvSource) shape() string {
	return fmt.Sprintf("CSV %q %v", s.delimiter, s.columns) + loosely(s.Header)
}

func (s *csvSource) newWriter(out io.Writer) writer { return newTextWriter(out, s.lines, s.headerLine) }
