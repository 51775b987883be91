package baseline

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"sync"

	"github.com/invaract/invaract-lint/internal/config"
	"github.com/invaract/invaract-lint/internal/dbtparts"
	"github.com/invaract/invaract-lint/internal/gitrepo"
	"github.com/invaract/invaract-lint/internal/parallel"
	"github.com/invaract/invaract-lint/internal/repo/graph"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/repo/source"
)

// Staged is the commit that Git would make now.
type Staged struct {
	// Files is the index.
	Files *source.FS

	lastCommit *gitrepo.Tree
	// touched holds, in order, the files that differ between the index and the last commit.
	touched []string
}

// Stage reads the index of a repository.
func Stage(root *source.Root) (*Staged, error) {
	// The comparison needs all the folders of the last commit, which are read while the index is.
	var reader sync.WaitGroup
	defer reader.Wait()
	last, errLast := lastCommit(root.Repo)
	if errLast == nil {
		reader.Go(last.ReadAll)
	}
	index, err := root.Repo.Index()
	if err != nil {
		return nil, fmt.Errorf("the Git index cannot be read: %w", err)
	}
	if len(index.Conflicts) > 0 {
		return nil, fmt.Errorf("'%s' has a merge conflict. Resolve it and 'git add' it first", index.Conflicts[0])
	}
	if errLast != nil {
		return nil, fmt.Errorf("HEAD cannot be read: %w", errLast)
	}
	touched, err := index.Changed(last)
	if err != nil {
		return nil, fmt.Errorf("HEAD cannot be read: %w", err)
	}
	return &Staged{Files: root.Git(index), lastCommit: last, touched: touched}, nil
}

// lastCommit returns the files of HEAD, which are none before the first commit.
func lastCommit(repo *gitrepo.Repo) (*gitrepo.Tree, error) {
	head, err := repo.Resolve("HEAD")
	switch {
	case errors.Is(err, gitrepo.ErrUnknownRevision):
		return repo.EmptyTree(), nil
	case err != nil:
		return nil, err
	}
	return repo.Tree(head), nil
}

// SettingsFiles returns the index, but the disk for a config or policy that Git has never held, such as one that CI downloads.
func (s *Staged) SettingsFiles() *source.FS {
	return s.Files.OrDisk(func(name string) bool { return !s.touches(name) })
}

func (s *Staged) touches(name string) bool {
	_, found := slices.BinarySearch(s.touched, name)
	return found
}

// TouchesWithin reports whether the commit changes a file in a folder, or of that name.
func (s *Staged) TouchesWithin(folder string) bool {
	return slices.ContainsFunc(s.touched, func(name string) bool { return source.IsWithin(name, folder) })
}

// TouchesSettings reports whether the commit changes one of the settings' files, or any config.
func (s *Staged) TouchesSettings(settings *project.Settings) bool {
	isConfig := func(name string) bool { return path.Base(name) == config.FileName }
	isTouched := func(name string) bool {
		resolved, _, _ := s.Files.Resolve(name) // one that does not resolve is read from disk
		return s.touches(name) || s.touches(resolved)
	}
	return slices.ContainsFunc(s.touched, isConfig) || slices.ContainsFunc(settings.FileNames(), isTouched)
}

// touchesLink reports whether the commit changes a link, which can bring any contract into the checked folders.
func (s *Staged) touchesLink() bool {
	return slices.ContainsFunc(s.touched, func(name string) bool {
		mode, err := s.Files.Stat(name)
		return err == nil && mode == fs.ModeSymlink
	})
}

// touchesUpstream reports whether the commit changes a copy of another repository's contracts, or moves their submodule.
func (s *Staged) touchesUpstream(settings *project.Settings) bool {
	return slices.ContainsFunc(settings.UpstreamRoots, func(root source.File) bool {
		isAbove := func(name string) bool { return source.IsWithin(root.Name, name) }
		return s.TouchesWithin(root.Name) || slices.ContainsFunc(s.touched, isAbove)
	})
}

// Last returns the view of the last commit, under some settings. The cache may be nil.
func (s *Staged) Last(settings *project.Settings, cache *project.Cache) *project.View {
	return project.NewView(s.Files.Git(s.lastCommit), settings, cache)
}

// TouchedIn returns a view's units of the YAML files that the commit touches. Not each of them is a file there.
func (s *Staged) TouchedIn(view *project.View) (units []*project.Unit) {
	for _, name := range s.touched {
		if project.IsYAML(name) {
			units = append(units, view.UnitAt(view.Files.Named(name)))
		}
	}
	return units
}

// Select returns the units that the commit touches.
func (s *Staged) Select(units []*project.Unit, settings *project.Settings) (selected []*project.Unit) {
	if s.TouchesSettings(settings) || s.touchesLink() || s.touchesUpstream(settings) {
		return units
	}
	isTouchedUnit := map[string]bool{}
	for _, u := range units {
		if s.touches(u.Name) {
			isTouchedUnit[u.Name] = true
		}
	}
	// A touched file that is no contract may be a job, or one of its sources.
	others := slices.DeleteFunc(slices.Clone(s.touched), func(name string) bool { return isTouchedUnit[name] })
	var last *project.View
	if slices.ContainsFunc(others, s.isInDbtProject) {
		last = s.Last(settings, nil)
	}
	isSelected := make([]bool, len(units))
	parallel.For(len(units), func(i int) {
		u := units[i]
		isSelected[i] = isTouchedUnit[u.Name] || len(others) > 0 && graph.Watches(u, others) || last != nil && dbtPartsDiffer(last, u)
	})
	for i, u := range units {
		if isSelected[i] {
			selected = append(selected, u)
		}
	}
	return selected
}

func (s *Staged) isInDbtProject(name string) bool {
	for name != "." {
		name = path.Dir(name)
		if s.Files.Has(path.Join(name, dbtparts.ProjectFile)) {
			return true
		}
	}
	return false
}

// dbtPartsDiffer reports whether a macro or a property that a unit's plan was made from was different in an earlier view.
func dbtPartsDiffer(earlier *project.View, u *project.Unit) bool {
	plan, _ := u.Recording().Plan()
	if plan == nil {
		return false
	}
	before := earlier.UnitAt(u.File).Folder()
	return slices.ContainsFunc(plan.Sources(), func(file string) bool {
		_, part := dbtparts.Split(file)
		return part != "" && !sameFile(before, file, u.Folder(), file)
	})
}

// SelectRemoved returns those of the base's removed units that this commit removes, rather than an earlier one.
func (s *Staged) SelectRemoved(removed []*project.Unit, settings *project.Settings) (selected []*project.Unit) {
	if len(removed) == 0 || s.TouchesSettings(settings) {
		return removed
	}
	// An earlier commit may have moved the contract, so it is looked for by its id too.
	isTouchedID := map[string]bool{}
	for _, u := range s.TouchedIn(s.Last(settings, nil)) {
		isTouchedID[u.ID()] = true
	}
	for _, old := range removed {
		if s.touches(old.Name) || isTouchedID[old.ID()] {
			selected = append(selected, old)
		}
	}
	return selected
}
