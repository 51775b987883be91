package lint

import (
	"maps"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/internal/parallel"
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
	quoted := map[string][]*report.Finding{}
	for i, f := range result.Findings {
		name := result.RepoPaths[f.File]
		if f.File != "" && f.Line > 0 && (i < maxExcerpts || quoted[name] != nil) {
			quoted[name] = append(quoted[name], &result.Findings[i])
		}
	}
	names := slices.Collect(maps.Keys(quoted))
	parallel.For(len(names), func(i int) { addExcerpts(quoted[names[i]], files, names[i]) })
}

// addExcerpts quotes the lines of some findings in one file.
func addExcerpts(findings []*report.Finding, files *source.FS, name string) {
	data, _ := files.ReadAnywhere(name, yamldoc.MaxBytes) // a deleted file has no line to show
	slices.SortFunc(findings, func(a, b *report.Finding) int { return a.Line - b.Line })
	number := 0
	for line := range strings.SplitSeq(yamldoc.Text(data), "\n") {
		number++
		for len(findings) > 0 && findings[0].Line == number {
			findings[0].Excerpt = strings.Clone(line)
			findings = findings[1:]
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
