package project

import (
	"errors"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/invaract/invaract-lint/internal/dbtparts"
	"github.com/invaract/invaract-lint/internal/gitrepo"
	"github.com/invaract/invaract-lint/internal/repo/source"
)

// maxJobBytes bounds a job's file, which can be a jar.
const maxJobBytes = 1 << 30

// Folder is the files around a contract, by their paths from it.
type Folder struct {
	view *View
	name string
}

// Folder returns the folder from which the paths of the unit's jobs start.
func (u *Unit) Folder() Folder {
	return Folder{view: u.view, name: path.Dir(u.Name)}
}

// NameOf returns the name of the file at a path from the folder.
func (f Folder) NameOf(from string) string {
	if path.IsAbs(from) {
		return f.view.Files.Name(from)
	}
	return path.Join(f.name, from)
}

// ReadFile reads a file inside the repository, or a part of a dbt project.
func (f Folder) ReadFile(from string) ([]byte, error) {
	if folder, part := dbtparts.Split(from); part != "" {
		return f.view.dbtPart(f.NameOf(folder), part)
	}
	name := f.NameOf(from)
	if source.IsOutside(name) && f.view.Files.Repo != nil {
		return nil, source.ErrLeaves
	}
	data, err := f.view.Files.Read(name, maxJobBytes)
	f.noteMissing(err)
	if errors.Is(err, fs.ErrNotExist) && source.IsOutside(name) {
		return nil, source.ErrLeaves
	}
	return data, err
}

func (f Folder) noteMissing(err error) {
	if gitrepo.IsMissing(err) {
		f.view.lacksJobFile.Store(true)
	}
}

// dbtPart reads a project once, however many plans ask for its parts.
func (v *View) dbtPart(folder, part string) ([]byte, error) {
	load := sync.OnceValues(func() (*dbtparts.Project, error) { return dbtparts.Load(Folder{view: v, name: folder}) })
	stored, _ := v.dbtProjects.LoadOrStore(folder, load)
	load, _ = stored.(func() (*dbtparts.Project, error))
	project, err := load()
	if err != nil {
		return nil, err
	}
	return project.Part(part), nil
}

// Glob returns the paths of the files that match, but only of those that other clones get.
func (f Folder) Glob(pattern string) []string {
	start, rest := doublestar.SplitPattern(pattern)
	if source.IsOutside(f.NameOf(start)) {
		return nil
	}
	return f.glob(f.NameOf(start), "", rest)
}

// glob searches the folder at the path below from start, where the pattern begins.
func (f Folder) glob(start, below, pattern string) (found []string) {
	entries, err := f.view.Files.List(path.Join(start, below)) // a missing folder has no matches
	f.noteMissing(err)
	for _, entry := range entries {
		child := path.Join(below, entry.Name())
		name := path.Join(start, child)
		if entry.IsDir() {
			mayMatchBelow := strings.Contains(pattern, "**") || strings.Count(child, "/") < strings.Count(pattern, "/")
			if mayMatchBelow && entry.Name() != ".git" && !f.view.Files.IsIgnored(name, true) {
				found = append(found, f.glob(start, child, pattern)...)
			}
			continue
		}
		isFileOrLink := entry.Type()&^fs.ModeSymlink == 0
		if isFileOrLink && doublestar.MatchUnvalidated(pattern, child) && f.view.Files.IsShared(name) {
			found = append(found, f.view.Files.Relative(f.name, name))
		}
	}
	return found
}
