package rows

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/formats/parquetmeta"
	"github.com/invaract/invaract-lint/internal/values"
)

// parquetSource reads a Parquet file, a few rows at a time.
type parquetSource struct {
	*rules
	schema   *parquet.Schema
	metadata *format.FileMetaData
	folder   folder
	root     *column
	hasRows  bool
	// groups holds what is left to read, and taken counts the rows that the first of them has given.
	taken  int64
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

func openParquet(file *os.File, r *rules, in folder) (_ *parquetSource, err error) {
	defer damaged(&err)
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if _, err := parquetmeta.ReadFooter(file, info.Size()); err != nil {
		return nil, err
	}
	opened, err := parquet.OpenFile(file, info.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, fmt.Errorf("it is not a valid Parquet file: %w", err)
	}
	if err := refuseCodecs(opened.Metadata()); err != nil {
		return nil, err
	}
	s := &parquetSource{rules: r, folder: in, schema: opened.Schema(), metadata: opened.Metadata(), buffer: make([]parquet.Row, 256)}
	// A group without rows may have no pages to read.
	s.groups = slices.DeleteFunc(slices.Clone(opened.RowGroups()), func(group parquet.RowGroup) bool { return group.NumRows() == 0 })
	s.hasRows = len(s.groups) > 0
	leaves := slices.DeleteFunc(slices.Clone(s.metadata.Schema), func(e format.SchemaElement) bool { return !e.Type.Valid })
	s.root = newColumn("", s.schema, &column{}, &leafList{elements: leaves})
	s.leaves = make([][]parquet.Value, s.root.end)
	return s, nil
}

// refuseCodecs names the two compressions that the library lacks, so that such a file is not called damaged.
func refuseCodecs(metadata *format.FileMetaData) error {
	for _, group := range metadata.RowGroups {
		for _, chunk := range group.Columns {
			if codec := chunk.MetaData.Codec; codec == format.Lz4 || codec == format.LZO {
				return fmt.Errorf("it is packed with Hadoop's %s, which cannot be read here. Write it with snappy, zstd, gzip or lz4_raw", codec)
			}
		}
	}
	return nil
}

// isPlaceholder reports whether a column is all NULL, and has the type that pandas or DuckDB gives such a column for want of a better.
func (s *parquetSource) isPlaceholder(c *column) bool {
	if c.scalar.Name != "double" && c.scalar.Name != "integer" {
		return false
	}
	return !slices.ContainsFunc(s.metadata.RowGroups, func(group format.RowGroup) bool {
		return group.Columns[c.start].MetaData.Statistics.NullCount != group.NumRows
	})
}

// alike gives a type the declared one's names wherever the two hold the same values.
func alike(t, declared contract.Type) contract.Type {
	// Most writers other than Spark do not mark a timestamp as being in UTC.
	if t.Name == voidType || strings.HasPrefix(t.Name, "timestamp") && strings.HasPrefix(declared.Name, "timestamp") {
		return declared
	}
	t.Elements = slices.Clone(t.Elements)
	for i := range min(len(t.Elements), len(declared.Elements)) {
		t.Elements[i] = alike(t.Elements[i], declared.Elements[i])
	}
	t.Members = slices.Clone(t.Members)
	for i := range min(len(t.Members), len(declared.Members)) {
		t.Members[i].Type = alike(t.Members[i].Type, declared.Members[i].Type)
	}
	return t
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
			if !s.folder.holds(f) {
				problems = append(problems, missing(f, names))
			}
			continue
		}
		t, declared := actual[at].Type, f.DeclaredType()
		if !values.Fits(f.Field, alike(t, declared)) {
			m := mismatch{field: f.path, message: fmt.Sprintf("is declared %s, and the file has %s", f.Type, t)}
			if parent == "" && s.isPlaceholder(s.root.children[at]) {
				m.message += ", but no value in it"
				m.fix = "Give the column its type when you write it. Spark may refuse to read it beside other files."
				m.tolerated = true
			}
			problems = append(problems, m)
		} else if len(f.Properties) > 0 && t.Name != voidType {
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
	s.judgeDocument(v, s.document, s.folder)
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
		s.taken += int64(n)
		if n == 0 && errors.Is(err, io.EOF) {
			if want := s.groups[0].NumRows(); s.taken != want {
				return fmt.Errorf("it is damaged: a group of %d rows holds %d", want, s.taken)
			}
			s.taken = 0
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
	return payload{format: formatParquet, text: string(text), folder: s.folder, document: s.document}
}

func (s *parquetSource) remarks() []remark { return nil }

func (s *parquetSource) hasColumn(name string) bool {
	return slices.ContainsFunc(s.root.children, func(c *column) bool { return strings.EqualFold(c.name, name) })
}

func (s *parquetSource) shape() string {
	if !s.hasRows {
		return ""
	}
	var keys []string
	for _, p := range s.folder.beyond(s.hasColumn) {
		keys = append(keys, p.key)
	}
	slices.Sort(keys)
	// Writers give the root different names.
	return fmt.Sprintf("%s %q", parquet.NewSchema("", s.schema), keys)
}
