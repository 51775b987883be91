package lint

import (
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/report"
)

// maxExcerpts is the number of findings for which a file is read again, to quote its line.
const maxExcerpts = 1000

// locate gives the files their paths from the repository's root, and the findings their source lines.
func locate(result *report.Report, files *source.FS) {
	result.RepoPaths = map[string]string{}
	for _, f := range result.Findings {
		addRepoPath(result, files, f.File)
	}
	for _, change := range result.Changes {
		addRepoPath(result, files, change.File)
	}
	var (
		current string
		lines   []string
	)
	for i, f := range result.Findings {
		if f.File == "" || f.Line == 0 {
			continue
		}
		name := result.RepoPaths[f.File]
		if name != current && i < maxExcerpts {
			data, _ := files.ReadAnywhere(name, yamldoc.MaxBytes) // a deleted file has no line to show
			current = name
			lines = slices.AppendSeq(lines[:0], strings.SplitSeq(yamldoc.Text(data), "\n"))
		}
		if name == current && f.Line <= len(lines) {
			result.Findings[i].Excerpt = strings.Clone(lines[f.Line-1])
		}
	}
}

func addRepoPath(result *report.Report, files *source.FS, shown string) {
	if _, known := result.RepoPaths[shown]; known || shown == "" {
		return
	}
	name := files.Name(shown)
	if resolved, _, err := files.Resolve(name); err == nil {
		name = resolved
	}
	result.RepoPaths[shown] = name
}
