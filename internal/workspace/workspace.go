// Package workspace finds the config, the contracts and their jobs, in the working tree, the index or a commit.
// A file's name is its slash-separated path from the root. It starts with "../" for a file outside.
package workspace

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/invaract/invaract-lint/internal/gitrepo"
)

// Workspace is a repository, or else the working folder.
type Workspace struct {
	// Root and Dir, the working folder, are absolute and hold no links.
	Root, Dir string
	// Repo is nil without Git.
	Repo *gitrepo.Repo
}

// Open finds the repository of the first of the paths, or else that of the working folder.
func Open(dir string, paths []string) (*Workspace, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	w := &Workspace{Dir: real(dir)}
	w.Root = gitrepo.FindRoot(w.Dir)
	if len(paths) > 0 && (w.Root == "" || IsOutside(w.Name(paths[0]))) {
		w.Root = cmp.Or(gitrepo.FindRoot(real(w.absolute(paths[0]))), w.Root)
	}
	if w.Root == "" {
		w.Root = w.Dir
	} else {
		w.Repo = gitrepo.Open(w.Root)
	}
	return w, nil
}

// Close releases the repository.
func (w *Workspace) Close() {
	if w.Repo != nil {
		w.Repo.Close()
	}
}

// real resolves the links in as much of a path as exists.
func real(absolute string) string {
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		return resolved
	}
	if parent := filepath.Dir(absolute); parent != absolute {
		return filepath.Join(real(parent), filepath.Base(absolute))
	}
	return absolute
}

func (w *Workspace) absolute(spelled string) string {
	if filepath.IsAbs(spelled) {
		return filepath.Clean(spelled)
	}
	return filepath.Join(w.Dir, spelled)
}

func relative(from, to string) string {
	if rel, err := filepath.Rel(from, to); err == nil {
		to = rel
	}
	return filepath.ToSlash(to)
}

// Name returns the name of a path that starts at the working folder.
func (w *Workspace) Name(spelled string) string {
	name := relative(w.Root, w.absolute(spelled))
	if IsOutside(name) {
		return relative(w.Root, real(w.absolute(spelled)))
	}
	return name
}

// Path returns the absolute path of a name.
func (w *Workspace) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(w.Root, filepath.FromSlash(name))
}

// IsOutside reports whether a name leaves the root.
func IsOutside(name string) bool {
	return name == ".." || strings.HasPrefix(name, "../") || filepath.IsAbs(name)
}

// Holds reports whether a name is inside the root, and in no repository below it.
func (w *Workspace) Holds(name string) bool {
	holder := gitrepo.FindRoot(w.Path(name))
	return !IsOutside(name) && (holder == "" || holder == w.Root)
}

// IsWithin reports whether a name is a folder's, or below it.
func IsWithin(name, folder string) bool {
	return name == folder || folder == "." && !IsOutside(name) || strings.HasPrefix(name, folder+"/")
}

// File is a file's name, and the way that it is shown to the user.
type File struct{ Name, Shown string }

// Spelled returns the file that the user named, shown as typed, less doubled and trailing slashes.
func (w *Workspace) Spelled(spelled string) File {
	shown := filepath.ToSlash(spelled)
	for strings.Contains(shown, "//") {
		shown = strings.ReplaceAll(shown, "//", "/")
	}
	return File{w.Name(spelled), cmp.Or(strings.TrimSuffix(shown, "/"), shown)}
}

// Named returns the file with this name, shown from the working folder.
func (w *Workspace) Named(name string) File { return File{name, relative(w.Dir, w.Path(name))} }

// The files that belong to a contract have its name, with these in place of its extension.
const (
	PlanSuffix         = ".plan.json"
	FingerprintsSuffix = ".fingerprints.json"
)

// Sibling returns the file beside a contract that has its name and another suffix.
func (f File) Sibling(suffix string) File {
	return File{stem(f.Name) + suffix, stem(f.Shown) + suffix}
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// Commits reports whether a file on disk is one that other clones get: it is inside the root, and Git does not ignore it.
func (w *Workspace) Commits(absolute string) bool {
	name := w.Name(absolute)
	return !IsOutside(relative(w.Root, real(absolute))) && (w.Repo == nil || !w.Repo.Ignores().Has(name, false)) && !IsWithin(name, ".git")
}

func isFile(absolute string) bool {
	info, err := os.Stat(absolute)
	return err == nil && !info.IsDir()
}
