package graph

import (
	"bytes"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/invaract/invaract-lint/internal/jobs"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/repo/source"
)

// jobSettings finds the contracts that may name their jobs.
var jobSettings = newTextSearch(clue{word: "invaractlint"})

// Watches reports whether one of some files belongs to a unit: as its plan, its fingerprints, one of its jobs,
// or a source of those. The names must be sorted. The files need not exist any more.
func Watches(u *project.Unit, names []string) bool {
	isNamed := func(file source.File) bool {
		_, found := slices.BinarySearch(names, file.Name)
		return found
	}
	jobsBeside := jobs.Beside(func(suffix string) bool { return isNamed(u.Sibling(suffix)) })
	if isNamed(u.PlanFile()) || isNamed(u.FingerprintsFile()) || jobsBeside != nil {
		return true
	}
	planMayWatch := mayListAny(u.PlanText(), names)
	mayDeclareJobs := jobSettings.mayBeIn(u)
	if !planMayWatch && !mayDeclareJobs || u.Contract() == nil {
		return false
	}
	var globs, paths []string
	for _, job := range u.Contract().Jobs {
		globs = append(globs, job.Sources...)
		if job.Path != "" {
			paths = append(paths, job.Path)
		}
	}
	if planMayWatch {
		if plan, _ := u.Recording().Plan(); plan != nil {
			paths = append(paths, plan.Sources()...)
		}
	}
	folder := u.Folder()
	return slices.ContainsFunc(names, func(name string) bool {
		isAt := func(path string) bool { return source.IsWithin(name, folder.NameOf(path)) }
		matches := func(glob string) bool { return doublestar.MatchUnvalidated(folder.NameOf(glob), name) }
		return slices.ContainsFunc(paths, isAt) || slices.ContainsFunc(globs, matches)
	})
}

// mayListAny spares the hook from parsing a plan whose list of sources cannot cover any of the files.
func mayListAny(plan []byte, names []string) bool {
	sources, _, _ := bytes.Cut(plan, []byte(`"statements": [`))
	if bytes.Contains(sources, []byte(`"folders"`)) {
		return true
	}
	for _, name := range names {
		for part := range strings.SplitSeq(name, "/") {
			if bytes.Contains(sources, []byte(part+`"`)) {
				return true
			}
		}
	}
	return false
}
