package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/workspace"
	"github.com/invaract/invaract-lint/report"
)

// discover returns false if a path is missing.
func (r *run) discover() (entries []*entry, findings []report.Finding, ok bool) {
	found := r.head.source.Discover(r.settings.roots, r.settings.Project)
	findings, ok = found.Findings, true
	for _, root := range found.Missing {
		// The index has no empty folders, and none that the commit empties.
		_, _, err := r.workspace.Disk().Resolve(root.Name)
		if !r.Staged || err != nil && !slices.ContainsFunc(r.touched, func(name string) bool { return workspace.IsWithin(name, root.Name) }) {
			findings, ok = append(findings, workspace.NotFound(root)), false
		}
	}
	return r.head.list(found.Files, r.settings), findings, ok
}

// foreignRoots names the paths of which this repository has neither a base nor an index.
func (r *run) foreignRoots() (findings []report.Finding) {
	skipped := "compared with the base"
	if r.Staged {
		skipped = "judged as staged"
	}
	for _, root := range r.settings.roots {
		if !r.workspace.Holds(root.Name) {
			findings = append(findings, report.NotCompared.At(report.Position{File: root.Shown}, "'%s' is not part of this repository, so it was not %s", root.Shown, skipped).
				Fix("Check it from inside its own repository."))
		}
	}
	return findings
}

func (r *run) noContracts() report.Finding {
	var paths []string
	for _, root := range r.settings.roots {
		paths = append(paths, cmp.Or(root.Shown, "."))
	}
	return report.NoContracts.At(report.Position{File: paths[0]}, "no contract files were found in %s", strings.Join(paths, ", ")).
		Fix("Name the folder that holds the contracts. They end in .yaml or .yml.")
}
