package rows

import (
	"cmp"
	"slices"
	"strings"
)

// csvWriter writes records in the layout of the first, with the values of their partitions as further columns.
// A record of that layout is copied as it stands.
type csvWriter struct {
	*textWriter
	dialect
	names []string

	// The rest says how the records of one file, from, are written.
	from *csvJudge
	// columns holds for each name its index among the file's columns, or -1. Then constants holds its value.
	columns   []int
	constants []string
	// inPlace is set if the file's cells stay as they are, and suffix follows them.
	inPlace bool
	suffix  string
}

func newCSVWriter(text *textWriter, first *csvJudge, headerLine string) *csvWriter {
	w := &csvWriter{textWriter: text, dialect: first.dialect, names: slices.Clone(first.names)}
	if first.Header == "" {
		// Without a header, only the contract's order can be read back.
		w.names = nil
		for _, f := range first.fields {
			w.names = append(w.names, f.Name)
		}
	}
	suffix := ""
	for _, p := range first.folder {
		if indexOfColumn(w.names, p.key) < 0 {
			w.names = append(w.names, p.key)
			suffix += w.delimiter + w.quoted(p.key)
		}
	}
	if first.Header != "" {
		_ = w.lineWith(headerLine, suffix) // the buffer keeps the error
	}
	return w
}

func (w *csvWriter) keep(from source) error {
	row := from.current()
	if row.csv == nil || row.csv != w.from && !w.arrange(row.csv) {
		return errMixed
	}
	if w.inPlace || !row.csv.isSplit {
		return w.lineWith(row.text, w.suffix)
	}
	cells := slices.Clone(w.constants)
	for i, at := range w.columns {
		if at >= 0 {
			cells[i] = w.quoted(row.csv.cells[at])
		}
	}
	return w.line(strings.Join(cells, w.delimiter))
}

// arrange prepares for the records of another file. It fails unless that has the same columns, in any order.
func (w *csvWriter) arrange(from *csvJudge) bool {
	w.from = from
	w.columns = make([]int, len(w.names))
	w.constants = make([]string, len(w.names))
	w.inPlace = from.dialect == w.dialect
	w.suffix = ""
	added := from.folder.beyond(from.hasColumn)
	if len(from.names)+len(added) != len(w.names) {
		return false
	}
	for i, name := range w.names {
		at := i
		if i >= len(from.names) || from.names[i] != name {
			at = indexOfColumn(from.names, name)
			w.inPlace = w.inPlace && (at == i || i >= len(from.names))
		}
		if at >= 0 && slices.Contains(w.columns[:i], at) {
			return false
		}
		w.columns[i] = at
		if at >= 0 {
			continue
		}
		key := slices.IndexFunc(added, func(p *partition) bool { return loosely(p.key) == loosely(name) })
		if key < 0 {
			return false
		}
		w.constants[i] = w.quoted(from.spell(added[key]))
		w.suffix += w.delimiter + w.constants[i]
	}
	return true
}

// spell gives a partition's value as a cell of the file would hold it.
func (j *csvJudge) spell(p *partition) string {
	if p.text == "" {
		return j.null
	}
	if p.field == nil {
		return p.text
	}
	return p.inFormat(cmp.Or(p.field.Details().DateFormat, j.options[formatOptions[p.field.dataType.Name]]))
}

// quoted is the reverse of split, for one cell.
func (d *dialect) quoted(cell string) string {
	if !strings.Contains(cell, d.delimiter) && !strings.ContainsAny(cell, d.quote+"\r\n") {
		return cell
	}
	if d.escape == "" {
		return d.quote + strings.ReplaceAll(cell, d.quote, d.quote+d.quote) + d.quote
	}
	return d.quote + strings.NewReplacer(d.escape, d.escape+d.escape, d.quote, d.escape+d.quote).Replace(cell) + d.quote
}
