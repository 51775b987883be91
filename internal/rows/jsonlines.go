package rows

import (
	"encoding/json"
	"io"
	"strings"
)

// jsonSource reads JSON Lines.
type jsonSource struct {
	*rules
	lines   *lines
	folder  folder
	record  string
	skipped int64
	// document is the current record, or nil if it is no JSON object.
	document map[string]any
	// hasKeys is set once a row had any key, and hasFields once it had a declared one.
	hasKeys, hasFields bool
}

func (s *jsonSource) mismatches() []mismatch { return nil }

func (s *jsonSource) nextLine() bool {
	for {
		s.record = s.lines.peek(0)
		if s.record == "" {
			return false
		}
		s.lines.skip(s.record, 1)
		if strings.TrimSpace(s.record) != "" {
			return true
		}
		s.skipped++
	}
}

func (s *jsonSource) next(v *verdict) (bool, error) {
	if !s.nextLine() {
		return false, s.lines.failure()
	}
	s.judge(v, s.record)
	return true, nil
}

func (s *jsonSource) judge(v *verdict, text string) {
	s.document = decodeDocument([]byte(text))
	s.judgeDocument(v, s.document, s.folder)
	if s.hasFields {
		return
	}
	for key := range s.document {
		s.hasKeys = true
		s.hasFields = s.hasFields || indexOfField(s.fields, key) >= 0
	}
}

func (s *jsonSource) current() payload {
	return payload{format: formatJSON, text: s.record, line: s.lines.number, folder: s.folder, document: s.document}
}

func (s *jsonSource) remarks() []remark {
	all := skippedLines(s.skipped)
	if s.hasKeys && !s.hasFields {
		all = append(all, remark{
			message: "has keys, but none that the contract declares, so every field was read as NULL",
			fix:     "Check that it is the right file and --dataset, and that its rows are not wrapped in an outer object.",
		})
	}
	return all
}

func (s *jsonSource) shape() string {
	if s.lines.isEmpty {
		return ""
	}
	return formatJSON
}

func (s *jsonSource) newWriter(out io.Writer) writer { return jsonWriter{newTextWriter(out, s.lines)} }

// jsonWriter copies lines, and adds the values of their partitions as further keys.
type jsonWriter struct{ *textWriter }

func (w jsonWriter) keep(from source) error {
	row := from.current()
	if row.csv != nil {
		return errMixed
	}
	added := row.added()
	if len(added) == 0 || row.document == nil {
		return w.line(row.text)
	}
	var members []string
	for _, p := range added {
		members = append(members, quoteJSON(p.key)+":"+p.asJSON())
	}
	more := strings.Join(members, ",")
	if len(row.document) > 0 {
		more = "," + more
	}
	end := strings.LastIndexByte(row.text, '}')
	return w.line(row.text[:end] + more + row.text[end:])
}

func (p *partition) asJSON() string {
	if p.text == "" {
		return "null"
	}
	if p.cell.IsNull() {
		return quoteJSON(p.text)
	}
	if p.field.dataType.IsNumeric() || p.field.dataType.Name == "boolean" {
		// NaN is no JSON.
		if bare := p.cell.Format(p.field.dataType); json.Valid([]byte(bare)) {
			return bare
		}
	}
	return quoteJSON(p.inFormat(p.field.Details().DateFormat))
}

func quoteJSON(text string) string {
	quoted, _ := json.Marshal(text) // a string cannot fail
	return string(quoted)
}
