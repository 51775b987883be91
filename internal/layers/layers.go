// Package layers chooses and reads the policy and its overlays, for every command that obeys them.
package layers

import (
	"errors"
	"maps"
	"slices"

	"github.com/invaract/invaract-lint/internal/workspace"
	"github.com/invaract/invaract-lint/policy"
	"github.com/invaract/invaract-lint/report"
)

// Choice is what the user said of the layers. It goes before the config.
type Choice struct {
	Policy   string
	NoPolicy bool
	Overlays []string
	// Types implements custom policy types, and goes before the config's twins.
	Types map[string]policy.Type
}

// Layer is a policy or an overlay.
type Layer struct {
	*policy.Policy
	File    workspace.File
	Content []byte
	// Paths limits the layer to some contracts. It is nil for all.
	Paths []string

	project *workspace.Project
}

// Covers reports whether the layer applies to a contract that the source has discovered, by any of its file's names.
func (l *Layer) Covers(source *workspace.Source, name string) bool {
	return l.Paths == nil || slices.ContainsFunc(source.NamesOf(name), func(each string) bool { return l.project.Matches(l.Paths, each) })
}

// ErrLeftOut is what Load's read returns for a layer that is rightly absent.
var ErrLeftOut = errors.New("the layer is left out")

// Load reads the layers, which are usable unless a finding is an error.
func Load(project *workspace.Project, choice Choice, read func(name string) ([]byte, error)) (layers []*Layer, findings []report.Finding) {
	types := choice.types(project)
	for _, l := range choice.among(project) {
		var err error
		switch l.Content, err = read(l.File.Name); {
		case errors.Is(err, ErrLeftOut):
		case err != nil:
			findings = append(findings, workspace.Unreadable(report.InvalidPolicy, l.File, err))
		default:
			var problems []report.Finding
			l.Policy, problems = policy.Parse(l.File.Shown, l.Content, types)
			layers, findings = append(layers, l), append(findings, problems...)
		}
	}
	return layers, findings
}

func (c Choice) among(project *workspace.Project) (layers []*Layer) {
	add := func(file workspace.File, paths []string) {
		at := slices.IndexFunc(layers, func(l *Layer) bool { return l.File.Name == file.Name })
		switch {
		case at < 0:
			layers = append(layers, &Layer{File: file, Paths: paths, project: project})
		case paths == nil || layers[at].Paths == nil:
			layers[at].Paths = nil
		default:
			layers[at].Paths = slices.Concat(layers[at].Paths, paths)
		}
	}
	if c.Policy != "" {
		add(project.Spelled(c.Policy), nil)
	} else if project.Policy != "" && !c.NoPolicy {
		add(project.Locate(project.Policy), nil)
	}
	for _, overlay := range c.Overlays {
		add(project.Spelled(overlay), nil)
	}
	if len(c.Overlays) == 0 && !c.NoPolicy {
		for _, overlay := range project.Overlays {
			add(project.Locate(overlay.File), overlay.Paths)
		}
	}
	return layers
}

func (c Choice) types(project *workspace.Project) map[string]policy.Type {
	types := map[string]policy.Type{}
	for name, twin := range project.CustomTypes {
		if twin.Skip {
			types[name] = func(policy.Subject) ([]policy.Violation, error) { return nil, nil }
		} else if check, err := policy.CEL(twin.Expr, twin.Message); err == nil { // else it is a rule's twin
			types[name] = check
		}
	}
	maps.Copy(types, c.Types)
	return types
}
