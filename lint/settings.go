package lint

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"time"

	"github.com/invaract/invaract-lint/internal/config"
	"github.com/invaract/invaract-lint/internal/layers"
	"github.com/invaract/invaract-lint/internal/workspace"
	"github.com/invaract/invaract-lint/internal/yamldoc"
	"github.com/invaract/invaract-lint/policy"
	"github.com/invaract/invaract-lint/report"
)

// settings is a config and the layers of policy, as one side has them.
type settings struct {
	*workspace.Project
	roots  []workspace.File
	layers []*layers.Layer
}

// loadSettings returns nil if a finding is an error. On the base, a file that does not exist yet is left out.
func (r *run) loadSettings(source *workspace.Source, onBase bool) (*settings, []report.Finding) {
	file := r.configFile(source, onBase)
	if onBase && file.Name == "" {
		file = r.movedConfig(source)
	}
	project, findings := r.holder(source, file.Name, onBase).Project(file)
	if project == nil {
		return nil, findings
	}
	s := &settings{Project: project, roots: project.Roots(r.Paths)}
	if onBase && file.Name == "" {
		s.roots = r.settings.roots
	}
	choice := layers.Choice{Policy: r.Policy, NoPolicy: r.NoPolicy, Overlays: r.Overlays, Types: r.PolicyTypes}
	var problems []report.Finding
	s.layers, problems = layers.Load(project, choice, func(name string) ([]byte, error) {
		content, err := r.holder(source, name, onBase).ReadSettings(name, yamldoc.MaxBytes)
		if !onBase || !errors.Is(err, fs.ErrNotExist) {
			return content, err
		}
		if content, found := r.movedLayer(source, name); found {
			return content, nil
		}
		return nil, layers.ErrLeftOut
	})
	findings = append(findings, problems...)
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
	for _, l := range s.layers {
		for _, glob := range l.Paths {
			if !r.head.source.CouldMatch(s.Project, glob) {
				findings = append(findings, report.IneffectiveSetting.At(s.positionOf("overlays"), "the overlay %s is for '%s', which does not exist", l.File.Shown, glob).
					Fix("Check its spelling. It starts at the config's folder."))
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.CustomTypes)) {
		if twin := s.CustomTypes[name]; twin.Skip && r.PolicyTypes[name] == nil && r.RuleTypes[name] == nil {
			findings = append(findings, report.CustomTypeSkipped.At(twin.Position, "the custom type '%s' is skipped, so its rules are not checked", name).
				Fix("Give it a CEL twin: {expr: ..., message: ...}."))
		}
	}
	return findings
}

// files returns the names of the config and the layers.
func (s *settings) files() []string {
	names := []string{s.File.Name}
	for _, l := range s.layers {
		names = append(names, l.File.Name)
	}
	return names
}

func (s *settings) equal(other *settings) bool {
	return slices.Equal(s.files(), other.files()) && bytes.Equal(s.Content, other.Content) &&
		slices.EqualFunc(s.layers, other.layers, func(a, b *layers.Layer) bool { return bytes.Equal(a.Content, b.Content) })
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
