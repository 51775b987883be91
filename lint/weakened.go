package lint

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/config"
	"github.com/invaract/invaract-lint/internal/layers"
	"github.com/invaract/invaract-lint/internal/rulespec"
	"github.com/invaract/invaract-lint/internal/workspace"
	"github.com/invaract/invaract-lint/policy"
	"github.com/invaract/invaract-lint/report"
)

// losses collects what a change takes from the policy or the config.
type losses []report.Finding

func (l *losses) add(at report.Position, format string, args ...any) {
	*l = append(*l, report.PolicyWeakened.At(at, format, args...).Fix("Have the policy's owner review this."))
}

func (r *run) weakenings() []report.Finding {
	old, now := r.base.settings, r.settings
	if old == nil || old.equal(now) || r.Staged && !r.touchesSettings() {
		return nil
	}
	var l losses
	for _, before := range old.layers {
		at := slices.IndexFunc(now.layers, func(each *layers.Layer) bool { return each.File.Name == before.File.Name })
		if at < 0 {
			at = r.renamed(before)
		}
		if at < 0 {
			l.add(now.positionOf("overlays"), "the layer %s was dropped", before.File.Shown)
			continue
		}
		after := now.layers[at]
		if after.Paths != nil && (before.Paths == nil || len(lacking(before.Paths, after.Paths)) > 0) {
			l.add(now.positionOf("overlays"), "the layer %s no longer covers %s", before.File.Shown, cmp.Or(strings.Join(lacking(before.Paths, after.Paths), ", "), "every contract"))
		}
		l.rules(before, after)
		l.allowances(before.Policy, after.Policy)
	}
	if old.File.Name != "" || len(old.layers) > 0 {
		l.coverage(old, now, r.head.source)
		l.config(old, now)
	}
	for i := range l {
		l[i].File = cmp.Or(l[i].File, old.File.Shown) // the config was deleted
	}
	return l
}

// renamed finds a new layer that shares a rule with one that is gone.
func (r *run) renamed(gone *layers.Layer) int {
	return slices.IndexFunc(r.settings.layers, func(l *layers.Layer) bool {
		shares := slices.ContainsFunc(l.Rules, func(rule *policy.Rule) bool { return ruleByID(gone.Rules, rule.ID) != nil })
		return (shares || len(gone.Rules) == 0) && !slices.Contains(r.base.settings.files(), l.File.Name)
	})
}

func (s *settings) positionOf(key string) report.Position {
	return cmp.Or(s.Positions[key], report.Position{File: s.File.Shown})
}

func lacking[T comparable](items, others []T) []T {
	has := make(map[T]bool, len(others))
	for _, other := range others {
		has[other] = true
	}
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return has[item] })
}

func ruleByID(rules []*policy.Rule, id string) *policy.Rule {
	if at := slices.IndexFunc(rules, func(rule *policy.Rule) bool { return rule.ID == id }); at >= 0 {
		return rules[at]
	}
	return nil
}

func (l *losses) rules(before, after *layers.Layer) {
	file := report.Position{File: after.File.Shown}
	demand := func(rule *policy.Rule) string {
		properties := maps.Clone(rule.Properties)
		delete(properties, "message")
		return fmt.Sprintf("%q %q %q %#v", rule.Type, rule.Scope, rule.WhenTag, properties)
	}
	for _, old := range slices.Concat(before.Rules, before.TypeGuarantees) {
		switch rule := ruleByID(slices.Concat(after.Rules, after.TypeGuarantees), old.ID); {
		case rule == nil:
			l.add(file, "the rule '%s' was dropped", old.ID)
		case demand(rule) != demand(old):
			l.add(rule.Position, "the rule '%s' was edited", old.ID)
		case rule.Warn && !old.Warn:
			l.add(rule.Position, "the rule '%s' went from enforce to warn", old.ID)
		}
	}
	for _, old := range before.InjectedRules {
		if !slices.ContainsFunc(after.InjectedRules, func(rule contract.Rule) bool { return rulespec.Identity(rule) == rulespec.Identity(old) }) {
			l.add(file, "the injected rule %s was dropped or edited", rulespec.Identity(old))
		}
	}
	for _, option := range lacking(before.MinOptions, after.MinOptions) {
		l.add(file, "the option %s is no longer demanded", option)
	}
}

// outlasts reports whether one last day is after another. The zero time never comes.
func outlasts(a, b time.Time) bool { return !b.IsZero() && (a.IsZero() || a.After(b)) }

func (l *losses) allowances(before, after *policy.Policy) {
	for _, e := range after.Exemptions {
		for _, id := range e.PolicyIDs {
			covers := func(old *policy.Exemption) bool {
				return old.ContractID == e.ContractID && slices.Contains(old.PolicyIDs, id)
			}
			if !slices.ContainsFunc(before.Exemptions, func(old *policy.Exemption) bool { return covers(old) && !outlasts(e.ReviewBy, old.ReviewBy) }) {
				l.add(e.Position, "the exemption of contract '%s' from '%s' was %s", e.ContractID, id, addedOrExtended(slices.ContainsFunc(before.Exemptions, covers)))
			}
		}
	}
	for _, table := range after.ControlTables {
		at := slices.IndexFunc(before.ControlTables, func(old *policy.ControlTable) bool { return old.Location.Canonical() == table.Location.Canonical() })
		if at < 0 || outlasts(table.ReviewBy, before.ControlTables[at].ReviewBy) {
			l.add(table.Position, "the registration of control table '%s' was %s", table.Location, addedOrExtended(at >= 0))
		} else if dropped := lacking(before.ControlTables[at].RequiredFields, table.RequiredFields); len(dropped) > 0 {
			l.add(table.Position, "control table '%s' no longer requires %s", table.Location, strings.Join(dropped, ", "))
		}
	}
}

func addedOrExtended(existed bool) string {
	return map[bool]string{true: "extended", false: "added"}[existed]
}

func (l *losses) coverage(old, now *settings, head *workspace.Source) {
	for _, glob := range lacking(now.Exclude, old.Exclude) {
		l.add(now.positionOf("exclude"), "'%s' is now excluded", glob)
	}
	for _, root := range old.roots {
		// A path that went along with its config is still checked.
		inner, _ := filepath.Rel(path.Dir(old.File.Name), root.Name)
		moved := now.Locate(inner).Name
		if !slices.ContainsFunc(now.roots, func(kept workspace.File) bool {
			return workspace.IsWithin(root.Name, kept.Name) || !head.Has(root.Name) && workspace.IsWithin(moved, kept.Name)
		}) {
			l.add(now.positionOf("paths"), "the path '%s' is no longer checked", root.Name)
		}
	}
	if now.Base != old.Base && now.Base != "" && old.File.Name != "" {
		l.add(now.positionOf("base"), "the base is now '%s'", now.Base)
	}
}

func (l *losses) config(old, now *settings) {
	rank := map[report.Severity]int{report.Error: 3, report.Warning: 2, report.Note: 1}
	for _, check := range report.Checks() {
		if check.Code == report.RoleConsistencyViolation && slices.Contains(old.Options, rulespec.RoleConsistency) {
			check.Severity = report.Error
		}
		if before, after := cmp.Or(old.Severity[check.Code], check.Severity), cmp.Or(now.Severity[check.Code], check.Severity); rank[after] < rank[before] {
			l.add(now.positionOf("severity"), "the severity of %s was lowered from %s to %s", check.Code, before, after)
		}
	}
	for _, w := range now.Ignore {
		covers := func(before *config.Waiver) bool { return before.Contract == w.Contract && before.Code == w.Code }
		if !slices.ContainsFunc(old.Ignore, func(before *config.Waiver) bool { return covers(before) && !outlasts(w.Until, before.Until) }) {
			l.add(w.Position, "the waiver of %s for contract '%s' was %s", w.Code, w.Contract, addedOrExtended(slices.ContainsFunc(old.Ignore, covers)))
		}
	}
	for _, option := range lacking(old.Options, now.Options) {
		l.add(now.positionOf("options"), "the option %s was switched off", option)
	}
	if now.AllowAdditive && !old.AllowAdditive {
		l.add(now.positionOf("additive"), "additive changes no longer need a version bump")
	}
	if now.AllowLogic && !old.AllowLogic {
		l.add(now.positionOf("logic"), "changes of logic no longer need a version bump")
	}
	for _, name := range slices.Sorted(maps.Keys(old.CustomTypes)) {
		if before := old.CustomTypes[name]; !before.Skip && now.CustomTypes[name].Expr != before.Expr {
			l.add(now.positionOf("customTypes"), "the twin of the custom type '%s' was edited, skipped or dropped", name)
		}
	}
}
