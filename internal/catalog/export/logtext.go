package export

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/invaract/invaract-lint/internal/catalog"
	"github.com/invaract/invaract-lint/report"
	"github.com/invaract/invaract-lint/report/render"
)

// LogText writes each history, with its newest entry first.
func LogText(out io.Writer, histories []*catalog.History) error {
	w := logWriter{bufio.NewWriter(out)}
	for i, h := range histories {
		if i > 0 {
			w.line("")
		}
		w.history(h)
	}
	return w.out.Flush()
}

// logWriter leaves it to its buffer to keep the first error.
type logWriter struct{ out *bufio.Writer }

func (w logWriter) line(format string, args ...any) {
	_, _ = fmt.Fprintln(w.out, render.Plain(fmt.Sprintf(format, args...)))
}

func (w logWriter) history(h *catalog.History) {
	w.line("History of %s (%s)", dotted(h.Contract, h.Field), h.File)
	for _, e := range h.Entries {
		w.line("")
		w.entry(e, h.File)
	}
	if len(h.Gaps) > 0 {
		w.line("")
	}
	for _, gap := range h.Gaps {
		w.line("Note: %s.", gap.Message)
	}
}

func (w logWriter) entry(e *catalog.HistoryEntry, lastFile string) {
	if e.Uncommitted {
		w.line("Not committed yet")
	} else {
		w.line("%.7s  %s  %s  %s", e.ID, e.Authored.Format(time.DateOnly), e.Author, e.Subject)
	}
	switch {
	case e.Version != "" && e.VersionBefore != "" && e.Version != e.VersionBefore:
		w.line("  version %s -> %s", e.VersionBefore, e.Version)
	case e.Version != "" || e.VersionBefore != "" && len(e.Changes) > 0:
		w.line("  version %s", cmp.Or(e.Version, e.VersionBefore))
	}
	if e.File != lastFile {
		w.line("  in %s", e.File)
	}
	for _, c := range e.Changes {
		w.change(c)
	}
	for _, gap := range e.Gaps {
		w.line("  %-8s  %s", "unknown", gap.Message)
	}
}

func (w logWriter) change(c report.Change) {
	subject := dotted(c.Dataset, c.Field)
	if subject != "" && c.OnInput {
		subject = "input " + subject
	}
	if subject != "" {
		subject += ": "
	}
	w.line("  %-8s  %s%s", c.Kind, subject, c.Summary)
	if c.Before != "" {
		w.line("            - %s", c.Before)
	}
	if c.After != "" {
		w.line("            + %s", c.After)
	}
}

// dotted joins a name and a field, of which either may be empty.
func dotted(name, field string) string {
	if name == "" || field == "" {
		return name + field
	}
	return name + "." + field
}
