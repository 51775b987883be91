package catalog

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/invaract/invaract-lint/internal/config"
	"github.com/invaract/invaract-lint/internal/gitrepo"
	"github.com/invaract/invaract-lint/internal/repo/baseline"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/repo/source"
)

var errNoGit = errors.New("this is not a Git repository, so there is no history. Run this in a clone")

// past is the commits that lead to the working tree. It holds what the histories of all contracts share,
// and is safe for concurrent use. Where a method takes a commit, nil stands for the working tree.
type past struct {
	workTree *project.View
	repo     *gitrepo.Repo
	// commits starts with HEAD. It is empty before the first commit.
	commits []*gitrepo.Ancestor
	// configNames holds the places of the config, of which a commit uses the first that it has.
	configNames []string
	// replaced holds the commits for which git log shows others.
	replaced  []gitrepo.ID
	documents project.Cache

	lock   sync.Mutex
	states map[*gitrepo.Ancestor]func() *commitState
	moves  map[[2]*gitrepo.Ancestor]func() (map[string]string, error)
	// deletions holds, by a commit's index, the files of the contracts that it deleted, by their ids.
	deletions []func() map[string]string
}

// commitState is the files of a commit, under its own config.
type commitState struct {
	*project.View
	// configProblem is set if the config cannot be read. The view then has none.
	configProblem *HistoryGap
}

func readPast(view *project.View) (*past, error) {
	repo := view.Files.Repo
	if repo == nil {
		return nil, errNoGit
	}
	p := &past{
		workTree:    view,
		repo:        repo,
		configNames: configNames(view),
		states:      map[*gitrepo.Ancestor]func() *commitState{},
		moves:       map[[2]*gitrepo.Ancestor]func() (map[string]string, error){},
	}
	var err error
	p.commits, err = repo.Ancestry("HEAD")
	if err != nil && !errors.Is(err, gitrepo.ErrUnknownRevision) {
		return nil, fmt.Errorf("the history cannot be read: %w. Run 'git fsck'", err)
	}
	p.replaced = repo.ReplacedAmong(p.commits)
	p.deletions = make([]func() map[string]string, len(p.commits))
	return p, nil
}

// configNames returns today's config, and then the places in which a run from the working folder looks for one.
func configNames(view *project.View) (names []string) {
	if name := view.Settings.File.Name; name != "" {
		names = append(names, name)
	}
	for folder := view.Files.Name("."); folder != "." && !source.IsOutside(folder); folder = path.Dir(folder) {
		names = append(names, path.Join(folder, config.FileName))
	}
	return append(names, config.FileName)
}

func (p *past) state(at *gitrepo.Ancestor) *commitState {
	if at == nil {
		return &commitState{View: p.workTree}
	}
	// A state holds the folders that it has listed, so a long history cannot keep them all.
	const mostStates = 64
	p.lock.Lock()
	load := p.states[at]
	if load == nil {
		if len(p.states) == mostStates {
			clear(p.states)
		}
		load = sync.OnceValue(func() *commitState { return p.loadState(at) })
		p.states[at] = load
	}
	p.lock.Unlock()
	return load()
}

func (p *past) loadState(at *gitrepo.Ancestor) *commitState {
	files := p.workTree.Files.Git(p.repo.Tree(at.Commit))
	var configFile source.File
	if i := slices.IndexFunc(p.configNames, files.Has); i >= 0 {
		configFile = files.Named(p.configNames[i])
	}
	request := project.Request{NoPolicy: true}
	state := &commitState{}
	settings, findings := project.ReadSettings(files, configFile, request)
	if settings == nil {
		state.configProblem = unreadableGap(GapConfigUnreadable, "the config", files, configFile.Name, findings)
		settings, _ = project.ReadSettings(files, source.File{}, request) // this reads no file, so it cannot fail
	}
	state.View = project.NewView(files, settings, &p.documents)
	return state
}

// earlierNames maps the YAML files that differ in a later commit to the files that they were in an earlier one.
// With an error, the clone lacks a file that one of the others may have been.
func (p *past) earlierNames(earlier, later *gitrepo.Ancestor) (map[string]string, error) {
	key := [2]*gitrepo.Ancestor{earlier, later}
	p.lock.Lock()
	if p.moves[key] == nil {
		p.moves[key] = sync.OnceValues(func() (map[string]string, error) { return p.pair(earlier, later) })
	}
	pair := p.moves[key]
	p.lock.Unlock()
	return pair()
}

func (p *past) pair(earlier, later *gitrepo.Ancestor) (map[string]string, error) {
	before := p.state(earlier).View
	after := p.state(later).View
	if later != nil {
		changed, err := p.diff(earlier, later).Files()
		if err != nil {
			return nil, err
		}
		before = p.narrowed(before, changed)
		after = p.narrowed(after, changed)
	}
	pairs := baseline.Pair(before, after, after.Units())
	names := map[string]string{}
	for _, u := range after.Units() {
		old := pairs.Predecessor(u)
		if old == nil {
			old = lookalike(u, pairs.Removed)
		}
		if old != nil {
			names[u.Name] = old.Name
		}
	}
	if slices.ContainsFunc(pairs.Removed, func(old *project.Unit) bool { return old.Document().Kind == project.UnreadableFile }) {
		return names, before.MissingObject()
	}
	return names, nil
}

// diff prefers that of an edge, which may have been read already.
func (p *past) diff(earlier, later *gitrepo.Ancestor) *gitrepo.Diff {
	for _, edge := range later.Edges {
		if edge.Parent == earlier {
			return edge.Diff
		}
	}
	return p.repo.Diff(earlier.Commit, later.Commit)
}

// narrowed returns a view of only the changed YAML files, wherever they stand.
func (p *past) narrowed(view *project.View, changed []gitrepo.FileChange) *project.View {
	settings := *view.Settings
	settings.Roots = nil
	for _, file := range changed {
		if project.IsYAML(file.Name) {
			settings.Roots = append(settings.Roots, view.Files.Named(file.Name))
		}
	}
	return project.NewView(view.Files, &settings, &p.documents)
}

// lookalike finds a moved file where one side is too broken to have an id: by its text, or else by its name up to the first dot.
func lookalike(u *project.Unit, removed []*project.Unit) (found *project.Unit) {
	stem := func(of *project.Unit) string {
		stem, _, _ := strings.Cut(path.Base(of.Name), ".")
		return stem
	}
	for _, old := range removed {
		switch {
		case old.ID() != "" && u.ID() != "":
		case u.SameContent(old):
			return old
		case found == nil && stem(old) == stem(u):
			found = old
		}
	}
	return found
}
