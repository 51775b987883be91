package project

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/gitrepo"
	"github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/report"
)

// Discovery is what a walk found.
type Discovery struct {
	// Units is in the order of the shown paths.
	Units []*Unit
	// Findings says which paths could not be walked.
	Findings []report.Finding
	// Missing holds the roots that do not exist.
	Missing []source.File
}

// IsYAML reports whether a name ends in .yaml or .yml, in any letter case.
func IsYAML(name string) bool {
	extension := path.Ext(name)
	return strings.EqualFold(extension, ".yaml") || strings.EqualFold(extension, ".yml")
}

var errIsSubmodule = errors.New("it is a submodule")

type walker struct {
	view     *View
	files    *source.FS
	settings *Settings
	found    Discovery
	seen     map[string]bool
	// skipIgnored is false below a root that Git ignores: to name such a folder is to ask for what is in it.
	skipIgnored bool
	// links wait until the rest is walked, so that a file is shown by its own path if it can be.
	links []source.File
}

// walk finds the YAML files under the roots that the settings do not exclude. A root that is a file is taken whatever its name.
func (v *View) walk(roots []source.File, settings *Settings) Discovery {
	w := &walker{view: v, files: v.Files, settings: settings, seen: map[string]bool{}}
	for _, root := range roots {
		if source.IsOutside(root.Name) {
			v.Files.AllowLinksInto(root.Name)
		}
	}
	for _, root := range roots {
		w.visitRoot(root)
	}
	for i := 0; i < len(w.links); i++ {
		w.follow(w.links[i]) // this may append further links
	}
	slices.SortFunc(w.found.Units, func(a, b *Unit) int { return strings.Compare(a.Shown, b.Shown) })
	return w.found
}

func (w *walker) visitRoot(root source.File) {
	name, mode, err := w.files.Resolve(root.Name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		w.found.Missing = append(w.found.Missing, root)
	case err != nil:
		w.skip(root, err)
	default:
		w.skipIgnored = !source.IsOutside(name) && !w.files.IsIgnored(name, true)
		w.view.addAlias(name, root.Name)
		w.visit(source.File{Name: name, Shown: root.Shown}, mode)
	}
}

func (w *walker) visit(file source.File, mode fs.FileMode) {
	switch {
	case w.seen[file.Name]:
	case mode.IsDir():
		w.seen[file.Name] = true
		w.visitFolder(file)
	case mode.IsRegular():
		w.seen[file.Name] = true
		u := w.view.UnitAt(file)
		u.isRegular.Store(true)
		w.found.Units = append(w.found.Units, u)
	case mode == fs.ModeIrregular:
		w.skip(file, errIsSubmodule)
	default:
		w.skip(file, source.ErrNotRegular)
	}
}

// skip says why a path was not walked.
func (w *walker) skip(file source.File, err error) {
	switch {
	case errors.Is(err, errIsSubmodule) && slices.ContainsFunc(w.settings.UpstreamRoots, isInside(file)):
		// The config says what it is there for.
	case gitrepo.IsMissing(err):
		w.view.noteMissing(err)
	case errors.Is(err, fs.ErrPermission):
		w.found.Findings = append(w.found.Findings, Unreadable(report.PathNotFound, file, err))
	default:
		w.found.Findings = append(w.found.Findings, Unchecked(file, source.Cause(err).Error()))
	}
}

func isInside(folder source.File) func(source.File) bool {
	return func(file source.File) bool { return source.IsWithin(file.Name, folder.Name) }
}

func (w *walker) visitFolder(folder source.File) {
	entries, err := w.files.List(folder.Name)
	if err != nil {
		w.skip(folder, err)
	}
	prefix := folder.Shown
	if prefix != "" && prefix != "/" {
		prefix += "/"
	}
	// Below a link, a glob of the config may spell the folder either way.
	alias := w.files.Name(folder.Shown)
	for _, entry := range entries {
		if !mayLeadToYAML(entry) {
			continue
		}
		mode := entry.Type()
		child := source.File{Name: path.Join(folder.Name, entry.Name()), Shown: prefix + entry.Name()}
		switch {
		case w.isExcluded(child.Name):
		case alias != folder.Name && w.isExcluded(path.Join(alias, entry.Name())):
		case w.skipIgnored && w.files.IsIgnored(child.Name, mode.IsDir()):
		case mode == fs.ModeSymlink:
			w.links = append(w.links, child)
		case mode.IsDir() && w.files.IsSubmodule(child.Name):
			w.skip(child, errIsSubmodule)
		default:
			w.visit(child, mode)
		}
	}
}

func mayLeadToYAML(entry fs.DirEntry) bool {
	isHidden := entry.Name()[0] == '.'
	mayBeFolder := entry.Type()&(fs.ModeDir|fs.ModeSymlink|fs.ModeIrregular) != 0
	return !isHidden && (mayBeFolder || IsYAML(entry.Name()))
}

func (w *walker) isExcluded(name string) bool {
	isUpstream := func(root source.File) bool { return root.Name == name }
	return w.settings.matches(w.settings.Exclude, name) || slices.ContainsFunc(w.settings.UpstreamRoots, isUpstream)
}

func (w *walker) follow(link source.File) {
	name, mode, err := w.files.Resolve(link.Name)
	mayBeFolder := mode.IsDir() || errors.Is(err, source.ErrLeaves) && !isFile(w.files.Path(link.Name))
	if !IsYAML(link.Name) && !mayBeFolder {
		return
	}
	if err != nil {
		w.skip(link, err)
		return
	}
	w.view.addAlias(name, link.Name)
	w.view.addAlias(name, w.files.Name(link.Shown))
	w.visit(source.File{Name: name, Shown: link.Shown}, mode)
}

// isFile asks the disk what lies behind a link that leaves the repository, of which Git knows nothing.
func isFile(absolute string) bool {
	info, err := os.Stat(absolute)
	return err == nil && !info.IsDir()
}

func (v *View) addAlias(name, alias string) {
	v.lock.Lock()
	defer v.lock.Unlock()
	if alias == name || slices.Contains(v.aliases[name], alias) {
		return
	}
	if v.aliases == nil {
		v.aliases = map[string][]string{}
	}
	v.aliases[name] = append(v.aliases[name], alias)
}

// namesOf returns a file's name, and those that it has through the links under the view's roots, or that Find has followed.
func (v *View) namesOf(name string) []string {
	v.discovery() // the walk finds the links
	v.lock.RLock()
	defer v.lock.RUnlock()
	names := []string{name}
	for above := name; v.aliases != nil && above != path.Dir(above); above = path.Dir(above) {
		for _, alias := range v.aliases[above] {
			names = append(names, alias+name[len(above):])
		}
	}
	return names
}
