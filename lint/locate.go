package lint

import (
	"strings"

	"github.com/invaract/invaract-lint/internal/yamldoc"
)

// locate gives the findings their source lines, and the files their paths from the repository's root.
func (r *run) locate() {
	const mostExcerpts = 1000
	r.report.RepoPaths = map[string]string{}
	nameOf := func(shown string) string {
		if _, known := r.report.RepoPaths[shown]; !known {
			name := r.workspace.Name(shown)
			if resolved, _, err := r.head.source.Resolve(name); err == nil {
				name = resolved
			}
			r.report.RepoPaths[shown] = name
		}
		return r.report.RepoPaths[shown]
	}
	var (
		current string
		lines   []string
	)
	for i := range r.report.Findings {
		f := &r.report.Findings[i]
		if f.File == "" {
			continue
		}
		if name := nameOf(f.File); name != current && i < mostExcerpts && f.Line > 0 {
			data, _ := r.head.source.ReadSettings(name, yamldoc.MaxBytes) // a deleted file has no line to show
			current, lines = name, strings.Split(yamldoc.Text(data), "\n")
		}
		if nameOf(f.File) == current && f.Line > 0 && f.Line <= len(lines) {
			f.Excerpt = strings.Clone(lines[f.Line-1])
		}
	}
	for _, change := range r.report.Changes {
		nameOf(change.File)
	}
}
