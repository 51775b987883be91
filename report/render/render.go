// Package render writes a report in each of the output formats. Text that comes from a contract stays text in all of them.
package render

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/invaract/invaract-lint/report"
)

// Options says how much is shown, and how.
type Options struct {
	// Color uses terminal colours, and Excerpts shows the source line under a finding.
	Color, Excerpts bool
	// Quiet leaves out what passed and the notes. Verbose adds every proof.
	Quiet, Verbose bool
	// Version is the program's, for the formats that name their tool.
	Version string
	// Links, unless it is nil, makes links of the paths in Markdown.
	Links Linker
}

// Linker knows where a repository's files are on the web.
type Linker interface {
	// Link returns the address of a position, or "" if it has none.
	Link(report.Position) string
}

type format struct {
	name  string
	write func(*bytes.Buffer, *report.Report, Options) error
}

var formats = []format{
	{"text", writeText}, {"json", writeJSON}, {"github", writeGitHub}, {"markdown", writeMarkdown},
	{"sarif", writeSARIF}, {"junit", writeJUnit}, {"gitlab", writeGitLab},
}

// Formats returns the names of the formats.
func Formats() (names []string) {
	for _, f := range formats {
		names = append(names, f.name)
	}
	return names
}

// Write writes the report in the named format.
func Write(w io.Writer, name string, r *report.Report, options Options) error {
	at := slices.Index(Formats(), name)
	if at < 0 {
		return fmt.Errorf("'%s' is not one of the formats %s", name, strings.Join(Formats(), ", "))
	}
	var out bytes.Buffer
	if err := formats[at].write(&out, r, options); err != nil {
		return err
	}
	_, err := out.WriteTo(w)
	return err
}

// Plain returns text that stays on its line, and that neither a terminal nor a CI runner takes for a command.
func Plain(text string) string {
	dangerous := func(r rune) bool {
		if ' ' <= r && r <= '~' {
			return false
		}
		return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029' || r == '\uFFFE' || r == '\uFFFF'
	}
	if strings.ContainsFunc(text, dangerous) {
		var safe strings.Builder
		for _, r := range text {
			if dangerous(r) {
				safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
			} else {
				safe.WriteRune(r)
			}
		}
		text = safe.String()
	}
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "##[", `##\[`)
}

func cut(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxBytes-len("…")], "") + "…"
}

// Count words a number of things, as in "1 error" and "2 errors".
func Count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprint(n, " ", thing, "s")
}

// label is what stands in a finding's brackets.
func label(f *report.Finding) string {
	if f.Code == report.OrgPolicyViolation {
		return f.PolicyID
	}
	return string(f.Code)
}

// repoPath returns a file's path from the repository's root.
func repoPath(r *report.Report, file string) string { return cmp.Or(r.RepoPaths[file], file) }

// anchor returns a file in the repository for a finding, for the formats that demand one.
func anchor(r *report.Report, f *report.Finding) (path string, line int) {
	if f.File == "" && len(r.Contracts) > 0 {
		return repoPath(r, r.Contracts[0]), 1
	}
	return cmp.Or(repoPath(r, f.File), "."), max(f.Line, 1)
}

// hasEnd reports whether a finding has a start, and an end that comes after it.
func hasEnd(f *report.Finding) bool {
	if f.Line == 0 {
		return false
	}
	if f.End.Line == f.Line {
		return f.End.Column > max(f.Column, 1)
	}
	return f.End.Line > f.Line
}

// bySeverity returns the findings, most serious first.
func bySeverity(r *report.Report) []report.Finding {
	order := []report.Severity{report.Error, report.Warning, report.Note}
	return slices.SortedStableFunc(slices.Values(r.Findings), func(a, b report.Finding) int {
		return slices.Index(order, a.Severity) - slices.Index(order, b.Severity)
	})
}

// fails reports whether a finding makes the run fail.
func fails(r *report.Report, f *report.Finding) bool {
	return f.Severity == report.Error || f.Severity == report.Warning && r.FailOnWarning
}

func summary(r *report.Report) string {
	if r.Rows != nil && r.Rows.Read == 0 && r.Failed() {
		return "No row was checked, because the columns do not fit"
	}
	if r.Rows != nil {
		return fmt.Sprintf("%s: %d good, %d bad", Count(int(r.Rows.Read), "row"), r.Rows.Good, r.Rows.Bad)
	}
	text := fmt.Sprintf("%s (%d without a plan): %s, %s", Count(len(r.Contracts), "contract"), r.WithoutPlan,
		Count(r.Count(report.Error), "error"), Count(r.Count(report.Warning), "warning"))
	if r.FailOnWarning && r.Count(report.Warning) > 0 {
		text += " (--fail-on warning)"
	}
	var proofs []string
	for _, verdict := range []report.Verdict{report.Guaranteed, report.Violated, report.NotGuaranteed, report.NotStaticallyVerifiable} {
		n := 0
		for i := range r.DataQuality {
			if r.DataQuality[i].Verdict == verdict {
				n++
			}
		}
		if n > 0 {
			proofs = append(proofs, fmt.Sprint(n, " ", verdict))
		}
	}
	if proofs != nil {
		text += "; constraints: " + strings.Join(proofs, ", ")
	}
	return text
}

func subjectOf(c *report.Change) string {
	return cmp.Or(strings.Trim(c.Dataset+"."+c.Field, "."), c.Contract)
}

// readersOf lists who reads a change, cut to a length. It words no more of them than that takes.
func readersOf(c *report.Change, maxBytes int) string {
	var all strings.Builder
	for i, reader := range c.Readers {
		if all.Len() > maxBytes {
			break
		}
		if i > 0 {
			all.WriteString(", ")
		}
		var details []string
		if reader.Owner != "" {
			details = append(details, reader.Owner)
		}
		if reader.Via != c.Contract {
			details = append(details, "through "+reader.Via)
		}
		all.WriteString(strings.TrimSuffix(reader.Contract+" ("+strings.Join(details, ", ")+")", " ()"))
	}
	return cut(all.String(), maxBytes)
}
