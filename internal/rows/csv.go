package rows

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"github.com/invaract/invaract-lint/internal/javatext"
)

// csvLayout is what is needed to read one record. A dead letter keeps it.
type csvLayout struct {
	Delimiter string `json:"delimiter"`
	// Header is the file's header line, or empty if the columns are in the contract's order.
	Header string `json:"header,omitempty"`
	// Escape applies unless the contract declares one.
	Escape string `json:"escape,omitempty"`
	// WithoutPartitions says that a file without a header leaves out the fields that its folders hold.
	WithoutPartitions bool `json:"withoutPartitions,omitempty"`
}

// csvJudge judges the records of one layout.
type csvJudge struct {
	*rules
	csvLayout
	dialect
	options map[string]string
	null    string
	folder  folder
	// names holds the file's columns, and columns the index of each field among them, or -1.
	names   []string
	columns []int
	// readers holds the fields, with dates in the declared formats.
	readers []*field
	// cells holds the current record, if isSplit says that it has one for each column.
	cells   []string
	isSplit bool
}

// formatOptions names the option that gives the format of a type's values.
var formatOptions = map[string]string{"date": "dateFormat", "timestamp": "timestampFormat", "timestamp_ntz": "timestampFormat"}

func newCSVJudge(r *rules, options map[string]string, layout csvLayout, in folder) (*csvJudge, error) {
	j := &csvJudge{rules: r, csvLayout: layout, dialect: dialectOf(options, layout), options: options, null: options["nullValue"], folder: in}
	if layout.Header != "" {
		j.names, _ = j.split(layout.Header, nil) // it was chosen because it splits
	}
	for i, f := range r.fields {
		if layout.Header == "" && (!layout.WithoutPartitions || !in.holds(f)) {
			j.names = append(j.names, f.Name)
		}
		j.columns = append(j.columns, indexOfColumn(j.names, f.Name))
		j.readers = append(j.readers, f)
		option := formatOptions[f.dataType.Name]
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

func dialectOf(options map[string]string, layout csvLayout) dialect {
	d := dialect{delimiter: layout.Delimiter, quote: cmp.Or(options["quote"], `"`)}
	if escape := cmp.Or(options["escape"], layout.Escape); escape != d.quote {
		d.escape = escape
	}
	return d
}

// indexOfColumn prefers the column that has the very name.
func indexOfColumn(names []string, name string) int {
	if at := slices.Index(names, name); at >= 0 {
		return at
	}
	return slices.IndexFunc(names, func(each string) bool { return loosely(each) == loosely(name) })
}

func (j *csvJudge) hasColumn(name string) bool { return indexOfColumn(j.names, name) >= 0 }

func withFormat(f *field, format string) (*field, error) {
	formatted := *f
	var err error
	formatted.parse, err = dateParser(format, f.dataType)
	return &formatted, err
}

// mismatches compares the header with the contract.
func (j *csvJudge) mismatches() (problems []mismatch) {
	for i, f := range j.fields {
		if j.columns[i] < 0 && !j.folder.holds(f) {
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
	j.isSplit = state == complete && len(j.cells) == len(j.names)
	switch {
	case state != complete:
		v.unparseable("each quote closed, just before a delimiter", "a stray or unclosed quote")
		if j.escape == "" && strings.Contains(record, `\`+j.quote) {
			v.violations[len(v.violations)-1].hint = `if a backslash escapes the quotes, as Spark writes them, declare csv.escape: '\'`
		}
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
		for _, p := range j.folder {
			p.apply(v, p.field != nil && j.columns[p.index] >= 0)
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
	// emptyRows counts the skipped lines that have a cell for each column.
	emptyRows int64
	isPart    bool
	// fault is set if the columns cannot be told from the first line.
	fault *mismatch
}

func openCSV(file io.Reader, r *rules, options map[string]string, in *input) (*csvSource, error) {
	var charset encoding.Encoding
	if name, found := javatext.Charset(cmp.Or(options["encoding"], "UTF-8")); name != "UTF-8" {
		charset = found
		if found == nil {
			return nil, fmt.Errorf("the charset %s cannot be read here", options["encoding"])
		}
	}
	s := &csvSource{lines: openLines(file, charset), isPart: in.isPart}
	if strings.Contains(s.lines.peek(0), "\x00") {
		return nil, errors.New("it is not text, or is UTF-16 without a byte order mark. Save it as CSV in UTF-8, or declare csv.encoding")
	}
	layout := csvLayout{Delimiter: cmp.Or(options["delimiter"], defaultDelimiter(extensionOf(in.path)))}
	if sparkPart.MatchString(filepath.Base(in.path)) {
		layout.Escape = `\`
	}
	if options["header"] != "false" {
		layout = s.findHeader(r, options, layout, in.folder)
	}
	first := s.firstCells(dialectOf(options, layout), layout.Header)
	headerless := layout
	headerless.Header = ""
	headerless.WithoutPartitions = len(in.folder) > 0 && len(first) != len(r.fields)
	byPosition, err := newCSVJudge(r, options, headerless, in.folder)
	if err != nil {
		return nil, err
	}
	s.csvJudge = byPosition
	if layout.Header != "" {
		s.csvJudge, err = newCSVJudge(r, options, layout, in.folder)
	}
	s.fault = s.headerFault(first, byPosition.isPlainlyARow(first))
	return s, err
}

// sparkPart matches the name of a file that Spark wrote.
var sparkPart = regexp.MustCompile(`^part-\d{5,}-.*[-.]c\d{3,}\.`)

func (s *csvSource) mismatches() []mismatch {
	switch {
	case s.lines.isEmpty:
		return nil
	case s.fault != nil:
		return []mismatch{*s.fault}
	}
	return s.csvJudge.mismatches()
}

// areBlank reports whether no cell holds more than white space.
func areBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" && (cell[0] > ' ' || strings.TrimSpace(cell) != "") })
}

// isRowOfNulls tells blank cells that a program wrote as a row from a gap that a person left.
func (s *csvSource) isRowOfNulls() bool {
	if len(s.cells) != len(s.names) {
		return false
	}
	if len(s.cells) == 1 {
		return strings.HasPrefix(s.record, s.quote)
	}
	return s.isPart
}

func (s *csvSource) next(v *verdict) (bool, error) {
	for {
		text, count, state := s.nextRecord()
		if text == "" {
			return false, s.lines.failure()
		}
		s.record, s.line = text, s.lines.number+1
		s.lines.skip(text, count)
		if state != complete || !areBlank(s.cells) || s.isRowOfNulls() {
			s.judge(v, text, state)
			return true, nil
		}
		if len(s.cells) > 1 && len(s.cells) == len(s.names) {
			s.emptyRows++
		} else {
			s.skipped++
		}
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
	return payload{format: formatCSV, text: s.record, line: s.line, folder: s.folder, csv: s.csvJudge}
}

func (s *csvSource) remarks() []remark {
	all := skippedLines(s.skipped)
	if s.emptyRows > 0 {
		all = append(all, remark{
			message: fmt.Sprint("has blank lines of nothing but delimiters, which were not checked as rows: ", s.emptyRows),
			fix:     "If they are rows that are NULL in every column, save the data as JSON Lines or Parquet.",
			isNote:  true,
		})
	}
	if s.Header == "" && s.options["header"] != "false" && !s.lines.isEmpty {
		all = append(all, remark{message: "has no header, and was read by position", fix: "Declare csv.header: false.", isNote: true})
	}
	return all
}

func (s *csvSource) shape() string {
	if s.lines.isEmpty {
		return ""
	}
	return formatCSV
}

func (s *csvSource) newWriter(out io.Writer) writer {
	return newCSVWriter(newTextWriter(out, s.lines), s.csvJudge, s.headerLine)
}
