package render

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/report"
)

// A pull request's comment holds 65,536 characters. Each section has its share, so that none can crowd out the rest.
const (
	errorsShare   = 24_000
	changesShare  = 20_000
	warningsShare = 8_000
	smallShare    = 2_500
	longestCell   = 700
)

// inert leaves no markup, mention, reference, emoji or link. A zero-width space breaks those that GitHub finds after rendering.
var inert = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", "|", "&#124;", "`", "&#96;", " * ", " * ", "*", "&#42;", "[", "&#91;", "]", "&#93;",
	`\`, "&#92;", "~", "&#126;", "$", "&#36;", "@", "@&#8203;", "#", "#&#8203;", "://", ":&#8203;//", "www.", "www&#8203;.",
)

// underscores matches each run with the characters beside it. Inside a word, a run is no markup and stays readable.
var underscores = regexp.MustCompile(`[\pL\pN]*(?:_+[\pL\pN]*)+`)

func escaped(text string) string {
	return underscores.ReplaceAllStringFunc(inert.Replace(text), func(word string) string {
		if strings.Trim(word, "_") == word {
			return word
		}
		return strings.ReplaceAll(word, "_", "&#95;")
	})
}

func prose(text string) string { return escaped(cut(Plain(text), longestCell)) }

func code(text string) string {
	if text == "" {
		return ""
	}
	return "<code>" + prose(text) + "</code>"
}

func highlighted(spans []span, element string) string {
	var text string
	for _, s := range spans {
		if s.changed && len(spans) > 1 {
			text += "<" + element + ">" + escaped(s.text) + "</" + element + ">"
		} else {
			text += escaped(s.text)
		}
	}
	if text == "" {
		return ""
	}
	return "<code>" + text + "</code>"
}

// table writes as many rows as fit in its share, and says how many it cut.
func table(out *bytes.Buffer, heading string, share int, columns []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	start := out.Len()
	fmt.Fprintf(out, "\n### %s\n\n| %s |\n|%s\n", heading, strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
	for i, cells := range rows {
		row := "| " + strings.Join(cells, " | ") + " |\n"
		if out.Len()-start+len(row) > share {
			fmt.Fprintf(out, "\n%d more were cut to fit. The log has them all.\n", len(rows)-i)
			return
		}
		out.WriteString(row)
	}
}

func findingRows(r *report.Report, keep func(*report.Finding) bool) (rows [][]string) {
	for i := range r.Findings {
		if f := &r.Findings[i]; keep(f) {
			where := report.Position{File: repoPath(r, f.File), Line: f.Line}
			problem := prose(f.Message)
			if f.Severity != report.Note {
				problem += "<br><em>" + prose(f.Remediation) + "</em>"
			}
			rows = append(rows, []string{code(where.String()), code(label(f)), problem})
		}
	}
	return rows
}

func headline(r *report.Report) string {
	switch {
	case r.Rows == nil && r.Failed():
		return "❌ Contracts fail"
	case r.Rows == nil:
		return "✅ Contracts pass"
	case r.Failed():
		return "❌ Rows fail"
	case r.Rows.Bad > 0:
		return "⚠️ Some rows are bad"
	}
	return "✅ Rows pass"
}

func writeMarkdown(out *bytes.Buffer, r *report.Report, _ Options) error {
	fmt.Fprintf(out, "## %s\n\n", headline(r))
	if r.Stopped {
		out.WriteString("Nothing was checked.")
	} else {
		out.WriteString(summary(r) + ".")
	}
	if r.Base != nil && !r.Stopped {
		fmt.Fprintf(out, " %s against %s (%.7s).", Count(len(r.Changes), "change"), code(r.Base.Ref), r.Base.Commit)
	}
	out.WriteByte('\n')
	columns := []string{"Where", "Rule", "Problem"}
	table(out, "Errors", errorsShare, columns, findingRows(r, func(f *report.Finding) bool { return f.Severity == report.Error }))
	table(out, "Changes", changesShare, []string{"Contract", "What", "Bump", "Before", "After", "Affects"}, changeRows(r))
	impactGraph(out, r)
	table(out, "Expiring exemptions", smallShare, []string{"Contract", "Covers", "Last day", "Reason"}, expiringRows(r))
	table(out, "Warnings", warningsShare, columns, findingRows(r, func(f *report.Finding) bool {
		return f.Severity == report.Warning && f.Code != report.ExemptionExpiring
	}))
	table(out, "Notes", smallShare, columns, findingRows(r, func(f *report.Finding) bool { return f.Severity == report.Note }))
	return nil
}

func changeRows(r *report.Report) (rows [][]string) {
	for i := range r.Changes {
		c := &r.Changes[i]
		old, now := changedWords(cut(Plain(c.Before), longestCell), cut(Plain(c.After), longestCell))
		rows = append(rows, []string{
			code(c.Contract), code(subjectOf(c)) + "<br>" + prose(c.Summary), string(c.Level), highlighted(old, "del"), highlighted(now, "ins"), prose(readersOf(c)),
		})
	}
	return rows
}

func expiringRows(r *report.Report) (rows [][]string) {
	for _, e := range r.Exemptions {
		if slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.Code == report.ExemptionExpiring && f.Position == e.Position }) {
			rows = append(rows, []string{code(e.Contract), code(strings.Join(e.Covers, ", ")), fmt.Sprintf("%s (in %s)", e.Until, Count(*e.DaysLeft, "day")), prose(e.Reason)})
		}
	}
	return rows
}

var unsafeInLabel = regexp.MustCompile(`[^\pL\pN _.,()/*-]`)

// MermaidLabel returns text in quotes that Mermaid cannot take for markup.
func MermaidLabel(text string) string {
	return `"` + unsafeInLabel.ReplaceAllString(cut(text, 60), "?") + `"`
}

// impactEdges returns each link from a contract to its reader, nearest to a change first, so that a cut graph stays connected.
func impactEdges(changes []report.Change) (edges [][2]string) {
	var queue []string
	readers := map[string][]string{}
	for _, c := range changes {
		queue = append(queue, c.Contract)
		for _, reader := range c.Readers {
			readers[reader.Via] = append(readers[reader.Via], reader.Contract)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, reader := range slices.Compact(slices.Sorted(slices.Values(readers[queue[0]]))) {
			edges, queue = append(edges, [2]string{queue[0], reader}), append(queue, reader)
		}
		delete(readers, queue[0])
	}
	return edges
}

func impactGraph(out *bytes.Buffer, r *report.Report) {
	const mostEdges = 25
	var nodes []string
	edges, labels, changed := impactEdges(r.Changes), map[string]string{}, map[string]bool{}
	for _, c := range r.Changes {
		changed[c.Contract] = true
		for _, reader := range c.Readers {
			labels[reader.Contract] = strings.TrimSuffix(reader.Contract+" ("+reader.Owner+")", " ()")
		}
	}
	if len(edges) == 0 {
		return
	}
	out.WriteString("\n### Who is affected\n\n```mermaid\nflowchart LR\n  classDef changed stroke-width:3px\n")
	node := func(id string) int {
		if !slices.Contains(nodes, id) {
			fmt.Fprintf(out, "  n%d[%s]%s\n", len(nodes), MermaidLabel(cmp.Or(labels[id], id)), map[bool]string{true: ":::changed"}[changed[id]])
			nodes = append(nodes, id)
		}
		return slices.Index(nodes, id)
	}
	for _, edge := range edges[:min(len(edges), mostEdges)] {
		fmt.Fprintf(out, "  n%d --> n%d\n", node(edge[0]), node(edge[1]))
	}
	if out.WriteString("```\n"); len(edges) > mostEdges {
		fmt.Fprintf(out, "\n%d more links were cut to fit.\n", len(edges)-mostEdges)
	}
}
