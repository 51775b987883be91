package lint

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"time"

	"github.com/invaract/invaract-lint/internal/config"
	"github.com/invaract/invaract-lint/internal/workspace"
	"github.com/invaract/invaract-lint/internal/yamldoc"
	"github.com/invaract/invaract-lint/policy"
	"github.com/invaract/invaract-lint/report"
)

// settings is a config and the layers of policy, as one side has them.
type settings struct {
	*workspace.Project
	roots  []workspace.File
	layers []*layer
}

type layer struct {
	*policy.Policy
	file    workspace.File
	content []byte
	// paths limits the layer to some contracts. It is nil for all.
	paths []string
}

// loadSettings returns nil if a finding is an error. On the base, a file that does not exist yet is left out.
func (r *run) loadSettings(source *workspace.Source, onBase bool) (*settings, []report.Finding) {
	file := r.configFile(source, onBase)
	project, findings := r.holder(source, file.Name, onBase).Project(file)
	if project == nil {
		return nil, findings
	}
	s := &settings{Project: project, roots: project.Roots(r.Paths)}
	if onBase && file.Name == "" {
		s.roots = r.settings.roots
	}
	custom := r.policyTypes(project.Config)
	for _, l := range r.layersOf(project) {
		var err error
		l.content, err = r.holder(source, l.file.Name, onBase).ReadSettings(l.file.Name, yamldoc.MaxBytes)
		if err != nil && (!onBase || !errors.Is(err, fs.ErrNotExist)) {
			findings = append(findings, workspace.Unreadable(report.InvalidPolicy, l.file, err))
		}
		if err != nil {
			continue
		}
		var problems []report.Finding
		l.Policy, problems = policy.Parse(l.file.Shown, l.content, custom)
		s.layers, findings = append(s.layers, l), append(findings, problems...)
	}
	if report.HasError(findings) {
		return nil, slices.DeleteFunc(findings, func(f report.Finding) bool { return f.Severity != report.Error && f.Code != report.UnknownKey })
	}
	return s, append(findings, r.layerFindings(s)...)
}

func (r *run) configFile(source *workspace.Source, onBase bool) workspace.File {
	file := source.FindConfig()
	if r.Config != "" {
		file = r.workspace.Spelled(r.Config)
		if onBase && !workspace.IsOutside(file.Name) && !source.Has(file.Name) {
			return workspace.File{}
		}
	}
	if file.Name == "" && r.Staged && !onBase {
		if file = r.workspace.Disk().FindConfig(); r.holder(source, file.Name, false) == source {
			return workspace.File{}
		}
	}
	return file
}

// holder returns the working tree for a policy or config that Git has never held, such as one that CI downloads.
func (r *run) holder(source *workspace.Source, name string, onBase bool) *workspace.Source {
	if source.Tree == nil || name == "" || source.Has(name) {
		return source
	}
	if onBase && r.workspace.Repo.Ignores().Has(name, false) || !onBase && !slices.Contains(r.touched, name) {
		return r.workspace.Disk()
	}
	return source
}

func (r *run) layersOf(project *workspace.Project) (layers []*layer) {
	add := func(file workspace.File, paths []string) {
		at := slices.IndexFunc(layers, func(l *layer) bool { return l.file.Name == file.Name })
		switch {
		case at < 0:
			layers = append(layers, &layer{file: file, paths: paths})
		case paths == nil || layers[at].paths == nil:
			layers[at].paths = nil
		default:
			layers[at].paths = slices.Concat(layers[at].paths, paths)
		}
	}
	if r.Policy != "" {
		add(r.workspace.Spelled(r.Policy), nil)
	} else if project.Policy != "" && !r.NoPolicy {
		add(project.Locate(project.Policy), nil)
	}
	for _, overlay := range r.Overlays {
		add(r.workspace.Spelled(overlay), nil)
	}
	for _, overlay := range project.Overlays {
		if len(r.Overlays) == 0 && !r.NoPolicy {
			add(project.Locate(overlay.File), overlay.Paths)
		}
	}
	return layers
}

func (r *run) policyTypes(c *config.Config) map[string]policy.Type {
	types := map[string]policy.Type{}
	for name, twin := range c.CustomTypes {
		if twin.Skip {
			types[name] = func(policy.Subject) ([]policy.Violation, error) { return nil, nil }
		} else if check, err := policy.CEL(twin.Expr, twin.Message); err == nil { // else it is a rule's twin
			types[name] = check
		}
	}
	maps.Copy(types, r.PolicyTypes)
	return types
}

// layerFindings returns what no single file can show.
func (r *run) layerFindings(s *settings) (findings []report.Finding) {
	first := map[string]*policy.Rule{}
	for _, l := range s.layers {
		for _, rule := range l.Rules {
			if other := first[rule.ID]; other != nil {
				findings = append(findings, report.DuplicatePolicyID.At(rule.Position, "the id '%s' is also used at %s; both rules apply", rule.ID, other.Position).
					Fix("Give the rule an id of its own. A layer cannot override another."))
			} else {
				first[rule.ID] = rule
			}
		}
		for _, table := range l.ControlTables {
			if daysLeft(table.ReviewBy, r.Today) < 0 {
				findings = append(findings, report.ControlTableExpired.At(table.Position, "the controlTables entry for '%s' lapsed after %s", table.Location, table.ReviewBy.Format(time.DateOnly)).
					Fix("Review it and set a new reviewBy, or remove it."))
			}
		}
		_, unknown := r.implemented(s, l.InjectedRules, nil)
		findings = append(findings, unknown...)
	}
	for _, name := range slices.Sorted(maps.Keys(s.CustomTypes)) {
		if twin := s.CustomTypes[name]; twin.Skip && r.PolicyTypes[name] == nil && r.RuleTypes[name] == nil {
			findings = append(findings, report.CustomTypeSkipped.At(twin.Position, "the custom type '%s' is skipped, so its rules are not checked", name).
				Fix("Give it a CEL twin: {expr: ..., message: ...}."))
		}
	}
	return findings
}

func (s *settings) layersFor(name string) []*layer {
	return slices.DeleteFunc(slices.Clone(s.layers), func(l *layer) bool { return l.paths != nil && !s.Matches(l.paths, name) })
}

// files returns the names of the config and the layers.
func (s *settings) files() []string {
	names := []string{s.File.Name}
	for _, l := range s.layers {
		names = append(names, l.file.Name)
	}
	return names
}

func (s *settings) equal(other *settings) bool {
	return slices.Equal(s.files(), other.files()) && bytes.Equal(s.Content, other.Content) &&
		slices.EqualFunc(s.layers, other.layers, func(a, b *layer) bool { return bytes.Equal(a.content, b.content) })
}

// tune applies the config's severities and waivers. It also returns the waivers that cover a finding, in force or not.
func (s *settings) tune(findings []report.Finding, today time.Time) (kept []report.Finding, used map[*config.Waiver]bool) {
	used = map[*config.Waiver]bool{}
	for _, f := range findings {
		lowerable := !f.Mandated && !f.Code.Check().Fixed
		if severity, set := s.Severity[f.Code]; set && (lowerable || severity == report.Error) {
			f.Severity = severity
		}
		for _, w := range s.Ignore {
			if lowerable && w.Code == f.Code && w.Contract == f.Contract {
				if used[w], f.Lapsed = true, true; daysLeft(w.Until, today) >= 0 {
					f.Severity = config.Off
				}
			}
		}
		if f.Severity != config.Off {
			kept = append(kept, f)
		}
	}
	return kept, used
}
