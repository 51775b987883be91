package workspace

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/gitrepo"
	"github.com/invaract/invaract-lint/internal/yamldoc"
	"github.com/invaract/invaract-lint/report"
)

// Discovery is what a walk found.
type Discovery struct {
	// Files is in the order of the shown paths. Their names hold no links.
	Files    []File
	Findings []report.Finding
	// Missing holds the roots that do not exist.
	Missing []File
	// Err is the first object that Git lacked.
	Err error
}

type walk struct {
	Discovery
	source  *Source
	project *Project
	ignores *gitrepo.Ignores
	seen    map[string]bool
	// links wait until the rest is walked, so that a file is shown by its own path if it can be.
	links []File
}

// Discover walks the roots for YAML files. A root that is a file is taken whatever its name.
func (s *Source) Discover(roots []File, project *Project) Discovery {
	w := &walk{source: s, project: project, seen: map[string]bool{}}
	for _, root := range roots {
		if s.Repo == nil || IsOutside(root.Name) {
			s.named = append(s.named, root.Name)
		}
	}
	for _, root := range roots {
		name, mode, err := s.Resolve(root.Name)
		if errors.Is(err, fs.ErrNotExist) {
			w.Missing = append(w.Missing, root)
			continue
		}
		w.ignores = nil
		if s.Repo != nil && s.Tree == nil && !IsOutside(name) {
			// Naming an ignored folder asks for what is in it.
			if ignores := s.Repo.Ignores(); !ignores.Has(name, true) {
				w.ignores = ignores
			}
		}
		s.noteAliases(name, root.Name)
		w.visit(File{name, root.Shown}, mode, err)
	}
	for i := 0; i < len(w.links); i++ {
		w.follow(w.links[i])
	}
	slices.SortFunc(w.Files, func(a, b File) int { return strings.Compare(a.Shown, b.Shown) })
	return w.Discovery
}

// IsYAML reports whether a name ends in .yaml or .yml, in any letter case.
func IsYAML(name string) bool {
	extension := path.Ext(name)
	return strings.EqualFold(extension, ".yaml") || strings.EqualFold(extension, ".yml")
}

func (w *walk) visit(file File, mode fs.FileMode, err error) {
	switch {
	case err != nil:
		w.unchecked(file, err)
	case w.seen[file.Name]:
	case mode.IsDir():
		w.seen[file.Name] = true
		w.folder(file)
	case mode.IsRegular():
		w.seen[file.Name], w.Files = true, append(w.Files, file)
	case mode == fs.ModeIrregular:
		w.unchecked(file, errIsSubmodule)
	default:
		w.unchecked(file, errSpecial)
	}
}

var errIsSubmodule = errors.New("it is a submodule")

func (w *walk) unchecked(file File, err error) {
	switch {
	case gitrepo.IsMissing(err):
		w.Err = err
	case errors.Is(err, fs.ErrPermission):
		w.Findings = append(w.Findings, Unreadable(report.PathNotFound, file, err))
	default:
		w.Findings = append(w.Findings, Unchecked(file, cause(err).Error()))
	}
}

// Unchecked returns the warning for a path that was left out.
func Unchecked(file File, why string) report.Finding {
	return report.PathUnchecked.At(report.Position{File: file.Shown}, "'%s' was not checked: %s", file.Shown, why).
		Fix("Check its contracts where they are kept, and list it under 'exclude' in the config.")
}

func (w *walk) folder(folder File) {
	entries, err := w.source.list(folder.Name)
	if err != nil {
		w.unchecked(folder, err)
	}
	prefix := folder.Shown
	if prefix != "" && prefix != "/" {
		prefix += "/"
	}
	// Below a link, a glob may spell the folder either way.
	spelled := w.source.Name(folder.Shown)
	excluded := func(name string) bool { return w.project.Matches(w.project.Exclude, name) }
	for _, entry := range entries {
		mode := entry.Type()
		if entry.Name()[0] == '.' || !IsYAML(entry.Name()) && mode&(fs.ModeDir|fs.ModeSymlink|fs.ModeIrregular) == 0 {
			continue
		}
		child := File{path.Join(folder.Name, entry.Name()), prefix + entry.Name()}
		switch {
		case excluded(child.Name), spelled != folder.Name && excluded(path.Join(spelled, entry.Name())):
		case w.ignores != nil && w.ignores.Has(child.Name, mode.IsDir()):
		case mode == fs.ModeSymlink:
			w.links = append(w.links, child)
		case mode.IsDir() && w.isSubmodule(child.Name):
			w.unchecked(child, errIsSubmodule)
		default:
			w.visit(child, mode, nil)
		}
	}
}

// isSubmodule also finds one that was never checked out, which is an empty folder.
func (w *walk) isSubmodule(folder string) bool {
	s := w.source
	if s.Repo == nil || s.Tree != nil || IsOutside(folder) {
		return false
	}
	if entries, err := s.list(folder); err != nil || len(entries) > 0 {
		return s.Has(path.Join(folder, ".git"))
	}
	index, err := s.Repo.Index()
	if err != nil {
		return false
	}
	info, err := index.Lstat(folder)
	return err == nil && info.Mode() == fs.ModeIrregular
}

func (w *walk) follow(link File) {
	name, mode, err := w.source.Resolve(link.Name)
	couldHoldContracts := mode.IsDir() || errors.Is(err, ErrLeaves) && !isFile(w.source.Path(link.Name))
	if IsYAML(link.Name) || couldHoldContracts {
		w.source.noteAliases(name, link.Name, w.source.Name(link.Shown))
		w.visit(File{name, link.Shown}, mode, err)
	}
}

func (s *Source) noteAliases(name string, aliases ...string) {
	for _, alias := range aliases {
		if name == "" || alias == name || slices.Contains(s.aliases[name], alias) {
			continue
		}
		if s.aliases == nil {
			s.aliases = map[string][]string{}
		}
		s.aliases[name] = append(s.aliases[name], alias)
	}
}

// NamesOf returns a discovered file's name, and those that it has through links.
func (s *Source) NamesOf(name string) []string {
	names := []string{name}
	for above := name; s.aliases != nil && above != path.Dir(above); above = path.Dir(above) {
		for _, alias := range s.aliases[above] {
			names = append(names, alias+name[len(above):])
		}
	}
	return names
}

// IsLFSPointer reports whether a file holds only the address of its content.
func IsLFSPointer(data []byte) bool {
	return bytes.HasPrefix(data, []byte("version https://git-lfs.github.com/spec/"))
}

// IsPolicy reports whether a file is a policy document rather than a contract or something else.
func IsPolicy(data []byte) bool {
	doc, root := yamldoc.Read("", data, report.InvalidPolicy)
	defer doc.Recycle()
	has := func(keys ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return root.Entry(key) != nil })
	}
	return !has("id", "inputs", "outputs", "apiVersion") &&
		(has("policies", "exemptions", "controlTables", "inject", "typeGuarantees", "customPolicyTypes") || has("version") && len(root.Children) == 1)
}

// NotFound returns the finding for a root that does not exist.
func NotFound(root File) report.Finding {
	return report.PathNotFound.At(report.Position{File: root.Shown}, "the path '%s' does not exist", root.Shown).Fix("Check its spelling.")
}
