// Package repotest gives tests a repository in memory.
package repotest

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/repo/source"
)

// Tree maps the names of files to their texts. A text of the form "-> TARGET" makes a link.
type Tree map[string]string

// Shop returns the example repository, whose plans were recorded on Spark.
func Shop(t *testing.T) Tree {
	t.Helper()
	_, thisFile, _, _ := runtime.Caller(0)
	return Read(t, filepath.Join(filepath.Dir(thisFile), "../../../testdata/shop"))
}

// Read returns the files in a folder.
func Read(t *testing.T, folder string) Tree {
	t.Helper()
	files := os.DirFS(folder)
	tree := Tree{}
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, name)
		tree[name] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// With returns a copy of the tree, with further or other files.
func (tree Tree) With(further Tree) Tree {
	copied := Tree{}
	maps.Copy(copied, tree)
	maps.Copy(copied, further)
	return copied
}

// Without returns a copy of the tree that lacks some files.
func (tree Tree) Without(names ...string) Tree {
	copied := maps.Clone(tree)
	maps.DeleteFunc(copied, func(name, _ string) bool { return slices.Contains(names, name) })
	return copied
}

// Replace returns a copy of the tree, with a text replaced in one file.
func (tree Tree) Replace(t *testing.T, name, before, after string) Tree {
	t.Helper()
	if !strings.Contains(tree[name], before) {
		t.Fatalf("%s does not hold %q", name, before)
	}
	return tree.With(Tree{name: strings.ReplaceAll(tree[name], before, after)})
}

// Load returns the view of the tree under its own config, and fails the test if there is none. The cache may be nil.
func (tree Tree) Load(t *testing.T, cache *project.Cache) *project.View {
	t.Helper()
	return tree.Files(t).Load(t, cache)
}

// Files is a source.Files in memory, which notes what is read.
type Files struct {
	source.NoCheckout
	root    *source.Root
	entries fstest.MapFS

	lock sync.Mutex
	read []string
}

// Files returns the tree's files. Their root is an empty folder, so nothing can come from the disk.
func (tree Tree) Files(t *testing.T) *Files {
	t.Helper()
	empty, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	files := &Files{root: &source.Root{Top: empty, WorkDir: empty}, entries: fstest.MapFS{}}
	for name, text := range tree {
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			files.entries[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		} else {
			files.entries[name] = &fstest.MapFile{Data: []byte(text)}
		}
	}
	return files
}

// FS returns the files as the program reads them.
func (f *Files) FS() *source.FS { return source.NewFS(f.root, f) }

// Load is Tree.Load, for a test that asks afterwards what was read.
func (f *Files) Load(t *testing.T, cache *project.Cache) *project.View {
	t.Helper()
	view, findings := project.Load(f.FS(), project.Request{}, cache)
	if view == nil {
		t.Fatalf("the settings are invalid: %v", findings)
	}
	return view
}

// TakeRead returns the sorted names of the files that were read since it was last called.
func (f *Files) TakeRead() []string {
	f.lock.Lock()
	defer f.lock.Unlock()
	names := slices.Compact(slices.Sorted(slices.Values(f.read)))
	f.read = nil
	return names
}

// TimesRead counts the reads of a file since TakeRead was last called.
func (f *Files) TimesRead(name string) int {
	f.lock.Lock()
	defer f.lock.Unlock()
	return len(slices.DeleteFunc(slices.Clone(f.read), func(other string) bool { return other != name }))
}

func (f *Files) List(folder string) ([]fs.DirEntry, error) { return f.entries.ReadDir(folder) }

func (f *Files) ReadLink(name string) (string, error) { return f.entries.ReadLink(name) }

func (f *Files) Stat(name string) (fs.FileMode, error) {
	info, err := f.entries.Lstat(name)
	if err != nil {
		return 0, err
	}
	return info.Mode().Type(), nil
}

func (f *Files) Read(_ []byte, name string, limit int64) ([]byte, error) {
	f.lock.Lock()
	f.read = append(f.read, name)
	f.lock.Unlock()
	content, err := f.entries.ReadFile(name)
	return content[:min(int64(len(content)), limit+1)], err
}

// StoredID knows the id of every file without reading it, as Git does.
func (f *Files) StoredID(name string) source.ID {
	entry := f.entries[name]
	if entry == nil {
		return source.ID{}
	}
	return f.root.IDOf(entry.Data)
}

// Find is View.Find, but fails the test if there is no such contract.
func Find(t *testing.T, view *project.View, target string) *project.Unit {
	t.Helper()
	u, err := view.Find(target)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

// Contract returns the text of a small contract. Each of its datasets is named after its location.
func Contract(id, writes string, reads ...string) string {
	text := "id: " + id + "\nversion: 1.0.0\noutputs:\n" + dataset(writes)
	if len(reads) > 0 {
		text += "inputs:\n"
	}
	for _, location := range reads {
		text += dataset(location)
	}
	return text
}

func dataset(location string) string {
	return "  - name: " + location + "\n    location: " + location + "\n    schema: {fields: [{name: id, type: long}]}\n"
}
