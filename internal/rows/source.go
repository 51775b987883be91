package rows

import (
	"bufio"
	"fmt"
	"io"

	"golang.org/x/text/transform"

	"github.com/invaract/invaract-lint/internal/suggest"
)

const (
	formatCSV     = "csv"
	formatJSON    = "jsonl"
	formatParquet = "parquet"
)

// source is an open file of rows.
type source interface {
	// mismatches compares the file's own schema, if it has one, with the contract.
	mismatches() []mismatch
	// next judges the next row on its own. It returns false at the end.
	next(v *verdict) (bool, error)
	current() payload
	// remarks says what was odd about the file, once it is read.
	remarks() []remark
	// shape is equal for files whose rows may go into one file. It is empty if the file has nothing to go by.
	shape() string
	newWriter(out io.Writer) writer
}

// payload is a row as it was read.
type payload struct {
	format, text string
	line         int64
	folder       folder
	// csv is set for a CSV record, and document for another row that could be parsed.
	csv      *csvJudge
	document map[string]any
	// origin is set on a replay.
	origin *deadLetter
}

// added returns the partitions that the row has no value of its own for.
func (p payload) added() folder {
	if p.csv != nil {
		return p.folder.beyond(p.csv.hasColumn)
	}
	return p.folder.beyond(func(name string) bool {
		_, present := lookUp(p.document, name)
		return present
	})
}

// remark is a warning or a note about a whole file. Its message follows the file's name.
type remark struct {
	message, fix string
	isNote       bool
}

func skippedLines(count int64) []remark {
	if count == 0 {
		return nil
	}
	return []remark{{message: fmt.Sprint("has blank or title lines, which are not rows: ", count), isNote: true}}
}

// writer writes rows in the format that they were read in.
type writer interface {
	keep(from source) error
	close() error
}

// mismatch is a fault of a whole column, or without a field of the header. A tolerated one is only noted.
type mismatch struct {
	field, message, fix string
	tolerated           bool
	// rule is the one that each row breaks by it, if any.
	rule string
}

func (m mismatch) words() string {
	if m.field == "" {
		return m.message
	}
	return fmt.Sprintf("the column '%s' %s", m.field, m.message)
}

func missing(f *field, names []string) mismatch {
	m := mismatch{field: f.path, message: "is missing", tolerated: !f.mustExist(), rule: ruleRequired}
	if m.tolerated {
		m.message += ", and is read as NULL"
	}
	if nearest := suggest.Nearest(f.Name, names); nearest != "" {
		m.fix = "The file has '" + nearest + "'. Rename one of the two."
	}
	return m
}

func undeclared(name string) mismatch {
	return mismatch{field: name, message: "is not declared, and rejectUndeclaredFields is on", rule: ruleUndeclared}
}

// textWriter copies lines, in the charset that they were read in. Its buffer keeps the first error.
type textWriter struct {
	*bufio.Writer
	encoder io.WriteCloser
	ending  string
}

func newTextWriter(out io.Writer, like *lines) *textWriter {
	w := &textWriter{ending: string(like.ending)}
	if like.charset != nil {
		w.encoder = transform.NewWriter(out, like.charset.NewEncoder())
		out = w.encoder
	}
	w.Writer = bufio.NewWriterSize(out, chunkBytes)
	_, _ = w.WriteString(like.mark)
	return w
}

func (w *textWriter) line(text string) error {
	_, err := w.WriteString(text)
	if len(chomp(text)) == len(text) {
		_, err = w.WriteString(w.ending)
	}
	return err
}

// lineWith puts a suffix before the line's ending.
func (w *textWriter) lineWith(text, suffix string) error {
	if suffix == "" {
		return w.line(text)
	}
	bare := chomp(text)
	return w.line(bare + suffix + text[len(bare):])
}

func (w *textWriter) close() error {
	if err := w.Flush(); err != nil || w.encoder == nil {
		return err
	}
	return w.encoder.Close()
}
