package rows

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"

	"github.com/invaract/invaract-lint/contract"
)

// parquetSource reads a Parquet file, a few rows at a time.
type parquetSource struct {
	*rules
	schema *parquet.Schema
	root   *column
	groups []parquet.RowGroup
	rows   parquet.Rows
	// batch holds rows that were read, of which the first is the current one.
	batch, buffer []parquet.Row
	leaves        [][]parquet.Value
	document      map[string]any
}

// damaged turns a panic of the library into an error. It trusts the lengths that a file gives.
func damaged(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("it is damaged, or uses a part of Parquet that cannot be read: %v", cause)
	}
}

func openParquet(file *os.File, r *rules) (_ *parquetSource, err error) {
	defer damaged(&err)
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	opened, err := parquet.OpenFile(file, info.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, fmt.Errorf("it is not a valid Parquet file: %w", err)
	}
	s := &parquetSource{rules: r, schema: opened.Schema(), groups: opened.RowGroups(), buffer: make([]parquet.Row, 256)}
	s.root = newColumn("", s.schema, &column{}, new(int))
	s.leaves = make([][]parquet.Value, s.root.end)
	return s, nil
}

func (s *parquetSource) mismatches() []mismatch {
	return s.compare(s.fields, s.root.dataType().Members, "")
}

func (s *parquetSource) compare(fields []*field, actual []contract.Member, parent string) (problems []mismatch) {
	var names []string
	for _, m := range actual {
		names = append(names, m.Name)
		if s.rejectUndeclared && !slices.ContainsFunc(fields, func(f *field) bool { return strings.EqualFold(f.Name, m.Name) }) {
			problems = append(problems, undeclared(contract.FieldPath(parent, m.Name)))
		}
	}
	for _, f := range fields {
		at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, f.Name) })
		if at < 0 {
			problems = append(problems, missing(f, names))
			continue
		}
		t, declared := actual[at].Type, f.DeclaredType()
		// Most writers other than Spark do not mark a timestamp as being in UTC.
		bothTimestamps := strings.HasPrefix(t.Name, "timestamp") && strings.HasPrefix(declared.Name, "timestamp")
		if !declared.Accepts(t) && !bothTimestamps {
			problems = append(problems, mismatch{field: f.path, message: fmt.Sprintf("is declared %s, and the file has %s", f.Type, t)})
		} else if len(f.Properties) > 0 {
			problems = append(problems, s.compare(f.members, t.Nested(), f.path)...)
		}
	}
	return problems
}

func (s *parquetSource) next(v *verdict) (more bool, err error) {
	defer damaged(&err)
	s.batch = s.batch[min(1, len(s.batch)):]
	if len(s.batch) == 0 {
		if err := s.refill(); err != nil || len(s.batch) == 0 {
			return false, err
		}
	}
	for i := range s.leaves {
		s.leaves[i] = s.leaves[i][:0]
	}
	for _, value := range s.batch[0] {
		s.leaves[value.Column()] = append(s.leaves[value.Column()], value)
	}
	s.document, _ = s.root.one(slices.Clone(s.leaves)).(map[string]any)
	v.hasISODates = true
	s.judgeDocument(v, s.document)
	return true, nil
}

func (s *parquetSource) refill() error {
	for len(s.batch) == 0 && len(s.groups) > 0 {
		if s.rows == nil {
			s.rows = s.groups[0].Rows()
		}
		n, err := s.rows.ReadRows(s.buffer)
		// The rows point into the reader's pages, so it is closed only once they are used up.
		s.batch = s.buffer[:n]
		if n == 0 && errors.Is(err, io.EOF) {
			err = s.rows.Close()
			s.rows = nil
			s.groups = s.groups[1:]
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return fmt.Errorf("it is damaged: %w", err)
		}
	}
	return nil
}

func (s *parquetSource) current() payload {
	text, _ := json.Marshal(s.document) // it holds only text, numbers, lists and maps
	return payload{format: formatParquet, text: string(text)}
}

func (s *parquetSource) ignored() int64 { return 0 }

func (s *parquetSource) shape() string { return s.schema.String() }

func (s *parquetSource) newWriter(out io.Writer) writer {
	const rowsPerGroup = 100_000
	return parquetWriter{parquet.NewWriter(out, parquet.NewSchema(s.schema.Name(), reencoded{Node: s.schema}), parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(rowsPerGroup))}
}

// reencoded leaves the encoding of a column to the writer. A file's schema may name one that only its levels used.
type reencoded struct {
	parquet.Node
	field parquet.Field
}

func (reencoded) Encoding() encoding.Encoding { return nil }

func (r reencoded) Name() string { return r.field.Name() }

func (r reencoded) Value(base reflect.Value) reflect.Value { return r.field.Value(base) }

func (r reencoded) Fields() (fields []parquet.Field) {
	for _, f := range r.Node.Fields() {
		fields = append(fields, reencoded{f, f})
	}
	return fields
}

type parquetWriter struct{ *parquet.Writer }

func (w parquetWriter) keep(from source) (err error) {
	defer damaged(&err)
	s, _ := from.(*parquetSource)
	_, err = w.WriteRows(s.batch[:1])
	return err
}

func (w parquetWriter) close() (err error) {
	defer damaged(&err)
	return w.Close()
}
