package render

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fatih/color"

	"github.com/invaract/invaract-lint/report"
)

// indent lines up with the text after a line's tag.
const indent = "       "

type textWriter struct {
	*bytes.Buffer
	Options
	report *report.Report
	// stale holds the findings that are printed with their group, and not by themselves.
	stale map[*report.Finding]*staleGroup
}

func (w textWriter) paint(text string, attributes ...color.Attribute) string {
	if !w.Color {
		return text
	}
	c := color.New(attributes...)
	c.EnableColor()
	return c.Sprint(text)
}

func (w textWriter) line(parts ...string) {
	for _, part := range parts {
		w.WriteString(part)
	}
	w.WriteByte('\n')
}

func writeText(out *bytes.Buffer, r *report.Report, options Options) error {
	w := textWriter{out, options, r, staleGroups(r)}
	byContract, listed := map[string][]*report.Finding{}, map[string]bool{}
	for _, file := range r.Contracts {
		listed[file] = true
	}
	for i := range r.Findings {
		if f := &r.Findings[i]; listed[f.ContractFile] {
			byContract[f.ContractFile] = append(byContract[f.ContractFile], f)
		} else {
			w.finding(f)
		}
	}
	for _, file := range r.Contracts {
		w.contract(file, byContract[file])
	}
	w.stalePlans()
	if r.Stopped {
		w.line("Nothing was checked.")
		return nil
	}
	if w.Verbose && len(r.DataQuality) > 0 {
		w.line("\nConstraints:")
		w.proofs(r.DataQuality)
	}
	if !w.Quiet || r.Failed() {
		w.changes()
	}
	if !w.Quiet {
		w.line()
	}
	w.line(w.paint(summary(r), color.Bold))
	return nil
}

func (w textWriter) contract(file string, findings []*report.Finding) {
	failed, notes := false, map[report.Code]int{}
	for _, severity := range []report.Severity{report.Note, report.Warning, report.Error} {
		for _, f := range findings {
			if f.Severity != severity {
				continue
			}
			// One such note says all that matters, and a wide input would give dozens.
			notes[f.Code]++
			if f.Code != report.RuntimeWouldReject || notes[f.Code] == 1 || severity != report.Note || w.Verbose {
				w.finding(f)
			} else if notes[f.Code] == 2 && !w.Quiet {
				w.line(indent, "--verbose shows more of these")
			}
			failed = fails(w.report, f)
		}
	}
	if !failed && !w.Quiet && (w.report.Rows == nil || w.report.Count(report.Warning) == 0) {
		w.line(w.paint("[ OK ]", color.FgGreen), " ", Plain(file))
	}
}

// stalePlans writes one finding for each group, with the position of each member.
func (w textWriter) stalePlans() {
	for i := range w.report.Findings {
		first := &w.report.Findings[i]
		group := w.stale[first]
		if group == nil || group.members[0] != first {
			continue
		}
		w.finding(&group.Finding)
		for _, f := range group.members {
			w.line(indent, w.paint("at "+Plain(f.String()), color.Faint))
		}
	}
}

func (w textWriter) tag(severity report.Severity) string {
	switch severity {
	case report.Error:
		return w.paint("[FAIL]", color.FgRed, color.Bold)
	case report.Warning:
		return w.paint("[WARN]", color.FgYellow)
	}
	return w.paint("[NOTE]", color.FgCyan)
}

// aboutPolicy lists the codes that Invaract prints as "[WARN] policy:" when they are about a layer.
var aboutPolicy = []report.Code{
	report.UnknownKey, report.UnknownValue, report.UnknownPolicyType, report.UnknownRuleType, report.NeedsQuotes, report.IneffectiveSetting,
	report.ShadowedType, report.ExemptionExpired, report.ControlTableExpired, report.DuplicatePolicyID,
}

// finding keeps the shapes of Invaract's lines. Where they have no room for the code, it follows the position.
func (w textWriter) finding(f *report.Finding) {
	if w.Quiet && f.Severity == report.Note || w.stale[f] != nil {
		return
	}
	file, code := cmp.Or(f.ContractFile, f.File), " ["+string(f.Code)+"]"
	switch {
	case f.Code == report.ExemptionExpiring:
		w.line(w.tag(f.Severity), " ", Plain(f.Message))
	case f.ContractFile == "" && f.Severity == report.Warning && slices.Contains(aboutPolicy, f.Code):
		w.line(w.tag(f.Severity), " policy: [Warning] ", Plain(file+": "+f.Message))
	case f.Code == report.InvalidContract && strings.HasPrefix(f.Message, "could not parse - "):
		w.line(w.tag(f.Severity), " ", Plain(file+": "+f.Message), code)
		code = ""
	default:
		w.line(w.tag(f.Severity), " ", Plain(strings.TrimPrefix(file+": ["+label(f)+"] "+f.Message, ": ")))
		code = ""
	}
	if f.Remediation != "" && (f.Severity != report.Note || w.Verbose) {
		w.line(indent, "remediation: ", Plain(f.Remediation))
	}
	if f.File != "" {
		w.line(indent, w.paint("at "+Plain(f.String())+code, color.Faint))
	}
	if w.Excerpts && f.Excerpt != "" && f.Severity != report.Note {
		w.excerpt(f)
	}
	w.witness(f)
}

func (w textWriter) excerpt(f *report.Finding) {
	const widest = 120
	line := []rune(strings.ReplaceAll(f.Excerpt, "\t", " "))
	column := min(max(f.Column-1, 0), len(line))
	start := max(column-widest/2, 0)
	gutter := fmt.Sprint(f.Line)
	w.line(indent, w.paint(gutter+" | ", color.Faint), Plain(string(line[start:min(start+widest, len(line))])))
	w.line(indent, w.paint(strings.Repeat(" ", len(gutter))+" | ", color.Faint), strings.Repeat(" ", utf8.RuneCountInString(Plain(string(line[start:column])))), w.paint("^", color.FgGreen, color.Bold))
}

func (w textWriter) witness(f *report.Finding) {
	if f.Code != report.DataQualityViolation {
		return
	}
	for _, p := range w.report.DataQuality {
		if len(p.Witness) > 0 && p.Contract == f.Contract && p.Dataset == f.Dataset && p.Field == f.Field && strings.Contains(f.Message, p.Constraint) {
			rows, _ := json.Marshal(p.Witness) // it holds only what JSON can
			w.line(indent, "witness: ", Plain(cut(string(rows), 1000)))
			return
		}
	}
}

func (w textWriter) proofs(proofs []report.Proof) {
	colors := map[report.Verdict]color.Attribute{report.Guaranteed: color.FgGreen, report.Violated: color.FgRed}
	for _, p := range proofs {
		w.line("  ", w.paint(fmt.Sprintf("%-14s", "["+p.Verdict+"]"), cmp.Or(colors[p.Verdict], color.FgYellow)), " ", Plain(p.Dataset+"."+p.Field+" "+p.Constraint+": "+p.Reason))
	}
}

// Proofs writes a line for each verdict.
func Proofs(out io.Writer, proofs []report.Proof, options Options) error {
	w := textWriter{Buffer: new(bytes.Buffer), Options: options}
	w.proofs(proofs)
	_, err := w.WriteTo(out)
	return err
}

func (w textWriter) changes() {
	r := w.report
	if len(r.Changes) == 0 || r.Base == nil {
		return
	}
	w.line("\n", w.paint(Plain(fmt.Sprintf("Changes against %s (%.7s):", r.Base.Ref, r.Base.Commit)), color.Bold))
	w.listChanges(r.Changes)
}

// Changes writes each change with its two sides.
func Changes(out io.Writer, changes []report.Change, options Options) error {
	w := textWriter{Buffer: new(bytes.Buffer), Options: options}
	w.listChanges(changes)
	_, err := w.WriteTo(out)
	return err
}

func (w textWriter) listChanges(changes []report.Change) {
	for i := range changes {
		c := &changes[i]
		if i == 0 || c.File != changes[i-1].File {
			w.line("  in ", Plain(c.File))
		}
		bump := string(c.Level)
		if isDeprecation(*c) {
			bump = "none"
		}
		w.line(fmt.Sprintf("    %-5s  %-8s  ", bump, c.Kind), Plain(subjectOf(c)+": "+c.Summary))
		old, now := changedWords(Plain(c.Before), Plain(c.After))
		both := c.Before != "" && c.After != ""
		w.side("-", old, color.FgRed, both)
		w.side("+", now, color.FgGreen, both)
		if len(c.Readers) > 0 {
			w.line(indent, "affects ", Plain(readersOf(c, 2000)))
		}
	}
}

// side underlines the changed words: with colour, or else with carets if they are only a part of the text.
func (w textWriter) side(sign string, spans []span, hue color.Attribute, compared bool) {
	if len(spans) == 0 {
		return
	}
	var text, carets strings.Builder
	for _, s := range spans {
		mark, attributes := " ", []color.Attribute{hue}
		if s.changed && compared {
			mark, attributes = "^", append(attributes, color.Bold, color.Underline)
		}
		text.WriteString(w.paint(s.text, attributes...))
		carets.WriteString(strings.Repeat(mark, utf8.RuneCountInString(s.text)))
	}
	w.line(indent, w.paint(sign+" ", hue), text.String())
	if marks := strings.TrimRight(carets.String(), " "); !w.Color && len(spans) > 1 && marks != "" {
		w.line(indent, "  ", marks)
	}
}

// Findings writes findings alone, without a summary.
func Findings(out io.Writer, findings []report.Finding, options Options) error {
	w := textWriter{Buffer: new(bytes.Buffer), Options: options, report: &report.Report{}}
	for i := range findings {
		w.finding(&findings[i])
	}
	_, err := w.WriteTo(out)
	return err
}
