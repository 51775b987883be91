package rows

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/invaract/invaract-lint/internal/values"
	"github.com/invaract/invaract-lint/report"
	"github.com/invaract/invaract-lint/report/render"
)

// tally counts the rows that break each rule, and keeps a few samples.
type tally struct {
	report.RowCounts
	fields  []*field
	byRule  map[[3]string]*broken
	inOrder []*broken
}

type broken struct {
	violation
	first report.Position
	// lastRead keeps a row from counting twice, when several elements of a list break one rule.
	rows, lastRead int64
	samples        []report.Sample
}

func (t *tally) count(file string, row int64, s source, judged *verdict) {
	const mostSamples = 3
	t.Read++
	if len(judged.violations) == 0 {
		t.Good++
		return
	}
	t.Bad++
	if t.byRule == nil {
		t.byRule = map[[3]string]*broken{}
	}
	for _, v := range judged.violations {
		rule := [3]string{v.Field, v.Rule, v.Expected}
		b := t.byRule[rule]
		if b == nil {
			b = &broken{violation: v, first: report.Position{File: file, Line: int(max(s.current().line, 1)), Column: 1}}
			t.byRule[rule], t.inOrder = b, append(t.inOrder, b)
		}
		if b.lastRead == t.Read {
			continue
		}
		b.rows++
		b.lastRead = t.Read
		b.hint = cmp.Or(b.hint, v.hint)
		if len(b.samples) < mostSamples {
			b.samples = append(b.samples, sampleOf(file, row, s, judged, v, t.fields))
		}
	}
}

func sampleOf(file string, row int64, s source, v *verdict, broken violation, fields []*field) report.Sample {
	sample := report.Sample{
		File:   file,
		Row:    row,
		Line:   s.current().line,
		Actual: shown(broken.Actual, broken.sensitive && broken.Actual != "NULL"),
		Values: map[string]string{},
	}
	for i, f := range fields {
		if cell := v.cells[i]; !cell.IsNull() && values.Supports(f.dataType) {
			sample.Values[f.path] = shown(cell.Format(f.dataType), f.sensitive)
		}
	}
	return sample
}

// sampleWords lists the samples for a message.
func (b *broken) sampleWords() string {
	var all []string
	for _, sample := range b.samples {
		place := fmt.Sprint("row ", sample.Row)
		if sample.File != b.first.File {
			place += " of " + sample.File
		}
		all = append(all, place+": "+sample.Actual)
	}
	return strings.Join(all, "; ")
}

func (t *tally) findings(block bool) (all []report.Finding) {
	for _, b := range t.inOrder {
		rule := b.Rule
		if b.Field != "" {
			rule += " on '" + b.Field + "'"
		}
		f := report.DataRowViolation.At(b.first, "%s is broken by %s: expected %s (%s)", rule, render.Count(int(b.rows), "row"), b.Expected, b.sampleWords())
		f.Field = b.Field
		f.Rule = b.Rule
		f.Count = b.rows
		f.Samples = b.samples
		f.Severity = report.Warning
		f.Remediation = "Correct the rows, or the contract if they are right."
		if block {
			f.Severity = report.Error
		}
		if b.hint != "" {
			f.Remediation = strings.ToUpper(b.hint[:1]) + b.hint[1:] + "."
		}
		all = append(all, f)
	}
	return all
}
