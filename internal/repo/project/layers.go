package project

import (
	"errors"
	"io/fs"
	"maps"
	"slices"

	"github.com/invaract/invaract-lint/internal/config"
	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/policy"
	"github.com/invaract/invaract-lint/report"
)

// Layer is a policy or an overlay.
type Layer struct {
	*policy.Policy
	File source.File
	// Paths limits the layer to some contracts. It is nil for all.
	Paths []string

	settings *Settings
	content  []byte
}

// Covers reports whether the layer applies to a unit, by its own name or by one that a link gives it.
func (l *Layer) Covers(u *Unit) bool {
	if l.Paths == nil {
		return true
	}
	return slices.ContainsFunc(u.view.namesOf(u.Name), func(name string) bool { return l.settings.matches(l.Paths, name) })
}

// LayersOf returns the layers that apply to a unit.
func (s *Settings) LayersOf(u *Unit) (layers []*Layer) {
	var paths []string
	if slices.ContainsFunc(s.Overlays, func(o config.Overlay) bool { return o.Paths != nil }) {
		for _, name := range u.view.namesOf(u.Name) {
			paths = append(paths, s.fromConfig(name))
		}
	}
	for _, number := range s.layerIndex.candidates(paths) {
		if layer := s.Layers[number]; layer.Covers(u) {
			layers = append(layers, layer)
		}
	}
	return layers
}

// OptionsFor returns the verification options that the config, or a layer of the unit, switches on.
func (s *Settings) OptionsFor(u *Unit) []string {
	options := slices.Clone(s.Options)
	for _, layer := range s.LayersOf(u) {
		options = append(options, layer.MinOptions...)
	}
	return options
}

func (s *Settings) readLayers(files *source.FS, request Request) (findings []report.Finding) {
	types := s.customPolicyTypes()
	for _, layer := range s.chooseLayers(request) {
		content, err := files.ReadAnywhere(layer.File.Name, yamldoc.MaxBytes)
		if errors.Is(err, fs.ErrNotExist) && request.SkipMissingLayers {
			continue
		}
		if err != nil {
			findings = append(findings, Unreadable(report.InvalidPolicy, layer.File, err))
			continue
		}
		parsed, problems := policy.Parse(layer.File.Shown, content, types)
		findings = append(findings, problems...)
		layer.Policy = parsed
		layer.content = content
		s.Layers = append(s.Layers, layer)
	}
	s.layerIndex = indexLayers(s.Layers)
	return findings
}

// chooseLayers returns the layers to read, each file once. The request goes before the config.
func (s *Settings) chooseLayers(request Request) (layers []*Layer) {
	add := func(file source.File, paths []string) {
		at := slices.IndexFunc(layers, func(layer *Layer) bool { return layer.File.Name == file.Name })
		switch {
		case at < 0:
			layers = append(layers, &Layer{File: file, Paths: paths, settings: s})
		case paths == nil || layers[at].Paths == nil:
			layers[at].Paths = nil
		default:
			layers[at].Paths = slices.Concat(layers[at].Paths, paths)
		}
	}
	if request.Policy != "" {
		add(s.root.Typed(request.Policy), nil)
	} else if s.Policy != "" && !request.NoPolicy {
		add(s.Locate(s.Policy), nil)
	}
	for _, overlay := range request.Overlays {
		add(s.root.Typed(overlay), nil)
	}
	if len(request.Overlays) == 0 && !request.NoPolicy {
		for _, overlay := range s.Overlays {
			add(s.Locate(overlay.File), overlay.Paths)
		}
	}
	return layers
}

// customPolicyTypes returns the config's twins and the Go program's types, which win a clash.
func (s *Settings) customPolicyTypes() map[string]policy.Type {
	types := map[string]policy.Type{}
	for name, twin := range s.CustomTypes {
		if twin.Skip {
			types[name] = func(policy.Subject) ([]policy.Violation, error) { return nil, nil }
			continue
		}
		// An expression that does not compile for a policy is the twin of a contract's rule.
		if check, err := policy.CEL(twin.Expr, twin.Message); err == nil {
			types[name] = check
		}
	}
	maps.Copy(types, s.PolicyTypes)
	return types
}
