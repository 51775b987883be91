package project

import (
	"bytes"
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/invaract/invaract-lint/internal/config"
	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/plans"
	"github.com/invaract/invaract-lint/policy"
	"github.com/invaract/invaract-lint/report"
)

// Settings is what contracts are judged by: a config and the layers of policy.
type Settings struct {
	// Config holds the defaults if there is no config file.
	*config.Config
	// File is the config file. Its Name is empty if there is none.
	File source.File
	// Roots are the files and folders that hold the contracts.
	Roots []source.File
	// FurtherRoots holds the contracts that are related to those, but not judged: the config's, if the user named others.
	FurtherRoots []source.File
	// UpstreamRoots holds the folders of other repositories' contracts.
	UpstreamRoots []source.File
	Layers        []*Layer
	// PolicyTypes and RuleTypes are the custom types that a Go program implements.
	PolicyTypes map[string]policy.Type
	RuleTypes   map[string]plans.RuleType

	root       *source.Root
	content    []byte
	layerIndex layerIndex
}

// FindConfig returns the nearest config from the working folder up to the root. Its Name is empty if there is none.
func FindConfig(files *source.FS) source.File {
	folder := files.Name(".")
	if source.IsOutside(folder) {
		folder = "."
	}
	for {
		name := path.Join(folder, config.FileName)
		if _, err := files.Stat(name); err == nil {
			return files.Named(name)
		}
		atRepositoryTop := folder == "." && files.Repo != nil
		atDiskTop := files.Path(folder) == filepath.Dir(files.Path(folder))
		if atRepositoryTop || atDiskTop {
			return source.File{}
		}
		folder = path.Join(folder, "..")
	}
}

// ReadSettings reads a config, which may be the zero File, and the layers that it or the request names.
// The settings are nil if a finding is an error.
func ReadSettings(files *source.FS, configFile source.File, request Request) (*Settings, []report.Finding) {
	s := &Settings{
		Config:      &config.Config{},
		File:        configFile,
		PolicyTypes: request.PolicyTypes,
		RuleTypes:   request.RuleTypes,
		root:        files.Root,
	}
	findings := s.readConfig(files)
	if report.HasError(findings) {
		return nil, findings
	}
	s.Roots = s.roots(request.Paths)
	if len(request.Paths) > 0 && (configFile.Name != "" || request.SearchWorkDir) {
		s.FurtherRoots = s.roots(nil)
	}
	for _, written := range s.Upstreams {
		s.UpstreamRoots = append(s.UpstreamRoots, s.Locate(written))
	}
	findings = append(findings, s.readLayers(files, request)...)
	if report.HasError(findings) {
		// A misspelt key often explains the error. Other warnings would only hide it.
		return nil, slices.DeleteFunc(findings, func(f report.Finding) bool {
			return f.Severity != report.Error && f.Code != report.UnknownKey
		})
	}
	return s, findings
}

func (s *Settings) readConfig(files *source.FS) (findings []report.Finding) {
	if s.File.Name == "" {
		return nil
	}
	content, err := files.ReadAnywhere(s.File.Name, yamldoc.MaxBytes)
	if err != nil {
		return []report.Finding{Unreadable(report.InvalidConfig, s.File, err)}
	}
	s.content = content
	s.Config, findings = config.Parse(s.File.Shown, content)
	return findings
}

// roots returns the paths that the user typed, or else the config's, or else the config's or the working folder.
func (s *Settings) roots(typed []string) (roots []source.File) {
	for _, each := range typed {
		roots = append(roots, s.root.Typed(each))
	}
	if roots != nil {
		return roots
	}
	for _, written := range s.Paths {
		roots = append(roots, s.Locate(written))
	}
	switch {
	case roots != nil:
	case s.File.Name == "":
		roots = []source.File{s.root.Typed(".")}
	default:
		roots = []source.File{s.Locate(".")}
	}
	// The working folder is shown as nothing, so that its files are not shown as "./NAME".
	for i := range roots {
		if roots[i].Shown == "." {
			roots[i].Shown = ""
		}
	}
	return roots
}

// Locate returns the file at a path that is written in the config.
func (s *Settings) Locate(written string) source.File {
	if filepath.IsAbs(written) {
		return s.root.Typed(written)
	}
	return s.root.Named(path.Join(path.Dir(s.File.Name), filepath.ToSlash(written)))
}

// PositionOf places a top-level key of the config, or the file if it lacks the key.
func (s *Settings) PositionOf(key string) report.Position {
	return cmp.Or(s.Positions[key], report.Position{File: s.File.Shown})
}

// FileNames returns the names of the config, which may be empty, and of the layers.
func (s *Settings) FileNames() []string {
	names := []string{s.File.Name}
	for _, layer := range s.Layers {
		names = append(names, layer.File.Name)
	}
	return names
}

// IsEmpty reports whether there is neither a config nor a layer.
func (s *Settings) IsEmpty() bool { return s.File.Name == "" && len(s.Layers) == 0 }

// Equal reports whether two settings come from files of the same names and contents.
func (s *Settings) Equal(other *Settings) bool {
	sameContent := func(a, b *Layer) bool { return bytes.Equal(a.content, b.content) }
	return slices.Equal(s.FileNames(), other.FileNames()) &&
		bytes.Equal(s.content, other.content) &&
		slices.EqualFunc(s.Layers, other.Layers, sameContent)
}

// WithLocationsOf returns the settings with a view's own ref:// map. That says where the view's data is, and demands nothing.
func (s *Settings) WithLocationsOf(view *View) *Settings {
	copied := *s.Config
	copied.Locations = view.Settings.Locations
	relocated := *s
	relocated.Config = &copied
	return &relocated
}

// matches reports whether one of the config's globs matches a name, or a folder above it.
func (s *Settings) matches(globs []string, name string) bool {
	return len(globs) > 0 && matchesAny(globs, s.fromConfig(name))
}

// fromConfig returns the path to a name from the config's folder.
func (s *Settings) fromConfig(name string) string {
	return s.root.Relative(path.Dir(s.File.Name), name)
}

func matchesAny(globs []string, fromConfig string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		glob = cleanGlob(glob)
		return glob == "." || doublestar.MatchUnvalidated(glob, fromConfig) || doublestar.MatchUnvalidated(glob+"/**", fromConfig)
	})
}

func cleanGlob(glob string) string { return strings.TrimPrefix(path.Clean(glob), "/") }

// StartOf returns the name of the part of a config's glob before any wildcard.
func (s *Settings) StartOf(glob string) string {
	start, _ := doublestar.SplitPattern(cleanGlob(glob) + "/*")
	return s.Locate(start).Name
}
