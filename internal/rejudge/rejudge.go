// Package rejudge keeps the verdict of a check with no base up to date, from commit to commit and from day to day.
// It runs the checks themselves, but only on the contracts that a step can have affected.
package rejudge

import (
	"errors"
	"slices"
	"time"

	"github.com/invaract/invaract-lint/internal/gitrepo"
	"github.com/invaract/invaract-lint/internal/parallel"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/report"
)

var (
	errIncomplete = errors.New("a file that it needs is not in this partial clone, and is never fetched")
	errNoConfig   = errors.New("it has no config, and no policy was named")
)

// Judge holds the verdicts on one commit, on one day.
type Judge struct {
	root    *source.Root
	request project.Request

	// tree and view are those of the last commit whose settings could be read.
	tree *gitrepo.Tree
	view *project.View
	// onSettings holds what reading the settings has found.
	onSettings []report.Finding
	// fromDisk holds the shown paths of the settings' files that Git did not hold.
	fromDisk map[string]bool
	// relations is nil until a step needs it.
	relations *relations
	day       time.Time
	// verdicts goes by the names of the files.
	verdicts map[string]*Verdict
	// isCurrent is false until a commit is judged, and after one that could not be.
	isCurrent bool
}

// Change is what one step has done to the verdicts.
type Change struct {
	// Judged holds the verdicts that were made anew, whether they differ or not. The first is on the repository as a whole.
	Judged []*Verdict
	// Gone holds the names of the files that are no longer checked.
	Gone []string
}

// New returns a judge that has seen no commit. The request may name no paths.
func New(root *source.Root, request project.Request) *Judge {
	return &Judge{root: root, request: request, verdicts: map[string]*Verdict{}, fromDisk: map[string]bool{}}
}

// Commit moves on to a commit, on a day that is not before the last. The error says why the commit cannot be judged.
// The next change then starts from the last commit that could be.
func (j *Judge) Commit(commit *gitrepo.Commit, day time.Time) (*Change, error) {
	wasCurrent := j.isCurrent
	j.isCurrent = false
	before := j.view
	changed, err := j.load(j.root.Repo.Tree(commit), wasCurrent)
	if err != nil {
		return nil, err
	}
	j.parse()
	if err := j.incomplete(); err != nil {
		return nil, err
	}
	gone := j.gone()
	wanted := j.view.Units()
	if wasCurrent && !j.reachesAll(before, changed) {
		wanted = project.Union(j.affectedBy(before, changed, gone), j.lapsingUntil(day))
	} else {
		j.relations = nil
	}
	j.day = day
	judged := j.judge(wanted, j.view.Settings)
	if err := j.incomplete(); err != nil {
		return nil, err
	}
	j.isCurrent = true
	return j.keep(judged, gone), nil
}

// Day moves on to a later day, at the same commit. The last commit must have been judged.
func (j *Judge) Day(day time.Time) *Change {
	wanted := j.lapsingUntil(day)
	j.day = day
	return j.keep(j.judge(wanted, j.view.Settings), nil)
}

// View returns the state that the verdicts are on.
func (j *Judge) View() *project.View { return j.view }

// Under judges some files by other settings, such as those of an earlier commit. It keeps none of the verdicts.
func (j *Judge) Under(settings *project.Settings, files []source.File) []*Verdict {
	var wanted []*project.Unit
	for _, file := range files {
		wanted = append(wanted, j.view.UnitAt(file))
	}
	return j.judge(wanted, settings.WithLocationsOf(j.view))
}

func (j *Judge) keep(judged []*Verdict, gone []string) *Change {
	for _, name := range gone {
		delete(j.verdicts, name)
	}
	for _, verdict := range judged[1:] {
		j.verdicts[verdict.File.Name] = verdict
	}
	return &Change{Judged: judged, Gone: gone}
}

// parse gives up at the first file that the clone lacks, since most others will be missing too.
func (j *Judge) parse() {
	units := j.view.Units()
	unparsed := slices.DeleteFunc(slices.Clone(units), (*project.Unit).IsParsed)
	parallel.For(len(unparsed), func(i int) {
		if !j.view.IsIncomplete() {
			unparsed[i].Document()
		}
	})
}

// incomplete returns an error if the clone has lacked an object of the commit so far.
func (j *Judge) incomplete() error {
	if err := j.tree.Damage(); err != nil {
		return err
	}
	if j.view.IsIncomplete() {
		return errIncomplete
	}
	for _, root := range j.view.Settings.UpstreamRoots {
		units := j.view.Upstream(root, j.view.Settings).Units
		if len(units) > 0 && units[0].View().IsIncomplete() {
			return errIncomplete
		}
	}
	return nil
}

// gone returns, in order, the files that have a verdict and are not in the view.
func (j *Judge) gone() (names []string) {
	units := j.view.Units()
	kept := 0
	for _, u := range units {
		if j.verdicts[u.Name] != nil {
			kept++
		}
	}
	if kept == len(j.verdicts) {
		return nil
	}
	isKept := make(map[string]bool, len(units))
	for _, u := range units {
		isKept[u.Name] = true
	}
	for name := range j.verdicts {
		if !isKept[name] {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
