package workspace

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/invaract/invaract-lint/internal/config"
	"github.com/invaract/invaract-lint/internal/yamldoc"
	"github.com/invaract/invaract-lint/report"
)

// Project is a config, with the place that its paths start from.
type Project struct {
	*config.Config
	// File's Name is empty if there is no config, and Config then holds the defaults.
	File      File
	Content   []byte
	workspace *Workspace
}

// FindConfig returns the nearest config from the working folder up to the root. Its Name is empty if there is none.
func (s *Source) FindConfig() File {
	start := s.Name(".")
	if IsOutside(start) {
		start = "."
	}
	for folder := start; ; folder = path.Join(folder, "..") {
		if name := path.Join(folder, config.FileName); s.Has(name) {
			return s.Named(name)
		}
		if folder == "." && s.Repo != nil || s.Path(folder) == filepath.Dir(s.Path(folder)) {
			return File{}
		}
	}
}

// Project reads a config. It is nil if a finding is an error.
func (s *Source) Project(file File) (*Project, []report.Finding) {
	p := &Project{Config: &config.Config{}, File: file, workspace: s.Workspace}
	if file.Name == "" {
		return p, nil
	}
	var err error
	if p.Content, err = s.ReadSettings(file.Name, yamldoc.MaxBytes); err != nil {
		return nil, []report.Finding{Unreadable(report.InvalidConfig, file, err)}
	}
	var findings []report.Finding
	if p.Config, findings = config.Parse(file.Shown, p.Content); p.Config == nil {
		return nil, findings
	}
	return p, findings
}

// Unreadable returns the finding for a file that cannot be read.
func Unreadable(code report.Code, file File, err error) report.Finding {
	fix := "Check that it is a file, and that it may be read."
	if errors.Is(err, fs.ErrNotExist) {
		fix = "Check the path's spelling."
	}
	return code.At(report.Position{File: file.Shown}, "could not read '%s' - %v", file.Shown, cause(err)).Fix("%s", fix)
}

// Spelled returns the file at a path that the user typed.
func (p *Project) Spelled(typed string) File { return p.workspace.Spelled(typed) }

// Locate returns the file at a path that is written in the config.
func (p *Project) Locate(written string) File {
	if filepath.IsAbs(written) {
		return p.workspace.Spelled(written)
	}
	return p.workspace.Named(path.Join(path.Dir(p.File.Name), filepath.ToSlash(written)))
}

// Roots returns the paths that the user named, or else the config's, or else the config's or the working folder.
func (p *Project) Roots(spelled []string) (roots []File) {
	for _, each := range spelled {
		roots = append(roots, p.workspace.Spelled(each))
	}
	if roots != nil {
		return roots
	}
	for _, each := range p.Paths {
		roots = append(roots, p.Locate(each))
	}
	if roots == nil && p.File.Name == "" {
		roots = []File{p.workspace.Spelled(".")}
	} else if roots == nil {
		roots = []File{p.Locate(".")}
	}
	// The working folder is shown as nothing, not as "./".
	for i := range roots {
		if roots[i].Shown == "." {
			roots[i].Shown = ""
		}
	}
	return roots
}

// Matches reports whether one of the config's globs matches a name, or a folder above it.
func (p *Project) Matches(globs []string, name string) bool {
	if len(globs) == 0 {
		return false
	}
	inner := relative(p.workspace.Path(path.Dir(p.File.Name)), p.workspace.Path(name))
	return slices.ContainsFunc(globs, func(glob string) bool {
		glob = cleanGlob(glob)
		return glob == "." || doublestar.MatchUnvalidated(glob, inner) || doublestar.MatchUnvalidated(glob+"/**", inner)
	})
}

func cleanGlob(glob string) string { return strings.TrimPrefix(path.Clean(glob), "/") }

// CouldMatch reports whether the part of a config's glob before any wildcard exists, if only beyond a sparse checkout.
func (s *Source) CouldMatch(p *Project, glob string) bool {
	start, _ := doublestar.SplitPattern(cleanGlob(glob) + "/*")
	name := p.Locate(start).Name
	_, _, err := s.Resolve(name)
	if err != nil && s.Repo != nil {
		if index, unreadable := s.Repo.Index(); unreadable == nil {
			_, err = index.Lstat(name)
		}
	}
	return err == nil
}
