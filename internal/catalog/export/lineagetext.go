package export

import (
	"bufio"
	"io"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/catalog"
	"github.com/invaract/invaract-lint/internal/role"
	"github.com/invaract/invaract-lint/report/render"
)

// LineageText writes each trail as trees, one for each of its starts. What was shown before is not shown again.
func LineageText(out io.Writer, trails []*catalog.Trail) error {
	buffer := bufio.NewWriter(out)
	for i, trail := range trails {
		if i > 0 {
			_ = buffer.WriteByte('\n') // the buffer keeps the first error
		}
		t := &tree{Trail: trail, out: buffer, isShown: map[*catalog.Column]bool{}}
		t.write()
	}
	return buffer.Flush()
}

var titles = map[catalog.Direction]string{catalog.Upstream: "Where it comes from:", catalog.Downstream: "Where it goes:"}

// tree writes one trail. Its buffer keeps the first error.
type tree struct {
	*catalog.Trail
	out     *bufio.Writer
	isShown map[*catalog.Column]bool
}

// entry is what stands under a column: a note, or a link to another.
type entry struct {
	note string
	link *catalog.Link
}

func (t *tree) write() {
	t.line("", titles[t.Direction])
	if len(t.Starts) == 0 {
		t.line("  ", "no column")
	}
	for _, start := range t.Starts {
		t.line("  ", t.label(start))
		var notes []entry
		if t.Direction == catalog.Downstream && !start.IsRows() {
			notes = stepNotes(start.Steps)
		}
		if t.Direction == catalog.Downstream && t.entriesOf(start) == nil {
			notes = append(notes, entry{note: "goes no further"})
		}
		t.below("  ", start, notes)
	}
}

func (t *tree) line(indent, text string) {
	_, _ = t.out.WriteString(indent + render.Plain(text) + "\n")
}

// below writes the given notes, and then the column's own entries.
func (t *tree) below(indent string, column *catalog.Column, notes []entry) {
	own := t.entriesOf(column)
	if t.isShown[column] && slices.ContainsFunc(own, isLink) {
		own = []entry{{note: "goes on as above"}}
	}
	t.isShown[column] = true
	entries := append(notes, own...)
	last := len(entries) - 1
	for last >= 0 && !isLink(entries[last]) {
		last--
	}
	for i, e := range entries {
		rail, branch := "│  ", "├─ "
		if i >= last {
			rail, branch = "   ", "└─ "
		}
		if !isLink(e) {
			t.line(indent+rail, e.note)
			continue
		}
		beyond := t.Beyond(e.link)
		t.line(indent+branch, t.label(beyond)+roleSuffix(e.link))
		if !t.GoesOnAfter(e.link) {
			continue
		}
		var step []entry
		if t.Direction == catalog.Downstream {
			step = stepNotes([]*catalog.Step{e.link.Step})
		}
		t.below(indent+rail, beyond, step)
	}
}

func isLink(e entry) bool { return e.link != nil }

func (t *tree) entriesOf(column *catalog.Column) (entries []entry) {
	for _, gap := range t.Gaps(column) {
		entries = append(entries, entry{note: "! " + gap.WhyUnknown(t.Direction)})
	}
	if t.Direction == catalog.Downstream {
		for _, link := range t.Links(column) {
			entries = append(entries, entry{link: link})
		}
		return entries
	}
	for _, step := range column.Steps {
		entries = append(entries, stepNotes([]*catalog.Step{step})...)
		for _, link := range t.Links(column) {
			if link.Step == step {
				entries = append(entries, entry{link: link})
			}
		}
	}
	if entries == nil && column.Place.Writers != nil && !column.IsRows() {
		entries = append(entries, entry{note: "no job gives it a value"})
	}
	return entries
}

func stepNotes(steps []*catalog.Step) (notes []entry) {
	for _, step := range steps {
		note := step.SQL
		if !step.Column.IsRows() {
			note = "= " + note
		}
		note += "  (" + ownedBy(step.Contract) + ")"
		if step.Opaque {
			note += ", through a UDF or an unknown step"
		}
		notes = append(notes, entry{note: note})
	}
	return notes
}

func (t *tree) label(column *catalog.Column) string {
	text := column.String()
	if column.IsRows() {
		text = "the rows of " + text
	}
	if column.Tags != nil {
		text += " [" + strings.Join(column.Tags, ", ") + "]"
	}
	if column.Place.Writers == nil && t.Direction == catalog.Upstream {
		text += " (a source)"
	}
	return text
}

func roleSuffix(link *catalog.Link) string {
	if link.Role == role.Rows {
		return ""
	}
	return ": " + link.Describe()
}
