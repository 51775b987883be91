package rejudge

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/invaract/invaract-lint/internal/dbtparts"
	"github.com/invaract/invaract-lint/internal/jobs"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/report"
)

// runWideCodes are raised from what all contracts show together.
var runWideCodes = []report.Code{report.ExemptionUnused, report.PlanFormatOld}

// readerCodes are also raised on the contracts of upstreams, which have no verdicts of their own.
var readerCodes = []report.Code{report.InputNotPromised, report.PinOutdated}

// needsAll reports whether the config makes an error of what only a check of all contracts can tell.
func needsAll(settings *project.Settings) bool {
	isError := func(code report.Code) bool { return settings.Severity[code] == report.Error }
	return slices.ContainsFunc(runWideCodes, isError) || settings.UpstreamRoots != nil && slices.ContainsFunc(readerCodes, isError)
}

// reachesAll reports whether a commit can have affected any contract.
func (j *Judge) reachesAll(before *project.View, changed []string) bool {
	settings := j.view.Settings
	return settings != before.Settings || settings.ChangesUpstream(changed) || needsAll(settings)
}

// affectedBy returns the units whose verdicts can differ from those on an earlier view, under the same settings.
// It moves the relations on to the present view.
func (j *Judge) affectedBy(before *project.View, changed, gone []string) []*project.Unit {
	news := j.touchedBy(changed)
	var olds []*project.Unit
	for _, u := range news {
		if verdict := j.verdicts[u.Name]; verdict != nil {
			olds = append(olds, before.UnitAt(verdict.File))
		}
	}
	for _, name := range gone {
		olds = append(olds, before.UnitAt(j.verdicts[name].File))
	}
	if news == nil && olds == nil {
		return nil
	}
	if j.relations == nil {
		j.relations = relationsOf(before)
	}
	affected := fileSet{}
	affected.add(news...)
	j.relations.addDependents(affected, olds)
	if !j.relations.holdAfter(olds, news) {
		j.relations = relationsOf(j.view)
		j.relations.addDependents(affected, news)
	}
	return affected.among(j.view.Units())
}

// touchedBy returns the units that are new, or whose own files have changed.
func (j *Judge) touchedBy(changed []string) (touched []*project.Unit) {
	isTouchedStem := map[string]bool{}
	for _, name := range changed {
		for _, suffix := range siblingSuffixes(name) {
			isTouchedStem[strings.TrimSuffix(name, suffix)] = true
		}
	}
	for _, u := range j.view.Units() {
		verdict := j.verdicts[u.Name]
		isEdited := verdict == nil || verdict.Document != u.Document()
		if isEdited || isTouchedStem[strings.TrimSuffix(u.Name, path.Ext(u.Name))] || verdict.sources.includeAny(changed) {
			touched = append(touched, u)
		}
	}
	return touched
}

// siblingSuffixes returns the endings by which a file can be the recording or the job of the contract beside it.
func siblingSuffixes(name string) []string {
	endsIn := func(suffix string) bool { return strings.HasSuffix(name, suffix) }
	suffixes := jobs.Beside(endsIn)
	for _, suffix := range []string{project.PlanSuffix, project.FingerprintsSuffix} {
		if endsIn(suffix) {
			suffixes = append(suffixes, suffix)
		}
	}
	return suffixes
}

// sources holds the files on which a plan's freshness depends, so that no later commit needs to read the plan for them.
type sources struct {
	// names holds files and folders.
	names, globs []string
}

func sourcesOf(u *project.Unit) (s sources) {
	if u.Contract() == nil {
		return s
	}
	plan, _ := u.Recording().Plan()
	if plan == nil && !u.HasPlan() {
		return s
	}
	files := u.View().Files
	folder := u.Folder()
	paths := []string{path.Base(u.PlanFile().Name), path.Base(u.FingerprintsFile().Name)} // these may be links
	if plan != nil {
		paths = append(paths, plan.Sources()...)
	}
	for _, job := range u.Jobs() {
		paths = append(paths, job.Path)
		for _, glob := range job.Sources {
			s.globs = append(s.globs, folder.NameOf(glob))
		}
	}
	for _, each := range paths {
		if dbtProject, part := dbtparts.Split(each); part != "" {
			each = dbtProject
		}
		if each == "" {
			continue // a module has no path
		}
		name := folder.NameOf(each)
		s.names = append(s.names, name)
		if resolved, _, err := files.Resolve(name); err == nil {
			s.names = append(s.names, resolved)
		}
	}
	slices.Sort(s.names)
	s.names = slices.Compact(s.names)
	return s
}

func (s sources) includeAny(changed []string) bool {
	if s.names == nil {
		return false
	}
	return slices.ContainsFunc(changed, func(name string) bool {
		holds := func(folder string) bool { return source.IsWithin(name, folder) }
		matches := func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) }
		return slices.ContainsFunc(s.names, holds) || slices.ContainsFunc(s.globs, matches)
	})
}

// fileSet holds units by their names, so that they may come from several views.
type fileSet map[string]bool

func (s fileSet) add(units ...*project.Unit) {
	for _, u := range units {
		s[u.Name] = true
	}
}

// among returns those of some units that are in the set, in their order.
func (s fileSet) among(units []*project.Unit) (found []*project.Unit) {
	for _, u := range units {
		if s[u.Name] {
			found = append(found, u)
		}
	}
	return found
}
