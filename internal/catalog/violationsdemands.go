package catalog

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/policy"
	"github.com/invaract/invaract-lint/report"
)

// hasDroppedDemand reports whether a violation was of the contract's own rule or constraint, which it no longer has.
func hasDroppedDemand(e *entry, now *contract.Contract) bool {
	if e.contract == nil || e.contract == now {
		return false
	}
	// To correct a rule that is itself at fault is to mend it.
	if e.Code == report.UnknownRuleType || e.Code == report.InvalidContract {
		return false
	}
	return hasDroppedRule(e.finding, e.contract, now) || hasDroppedConstraint(e.finding, e.contract, now)
}

// hasDroppedRule takes a rule that was rewritten for one that was dropped.
func hasDroppedRule(f report.Finding, before, now *contract.Contract) bool {
	broken := slices.DeleteFunc(slices.Clone(before.Rules), func(rule contract.Rule) bool { return rule.Position != f.Position })
	if len(broken) == 0 && !f.Mandated {
		// The finding stands at a field, and only its message names the rule.
		broken = slices.DeleteFunc(slices.Clone(before.Rules), func(rule contract.Rule) bool {
			return !strings.HasPrefix(f.Message, "the rule "+rule.Type+" ")
		})
	}
	return slices.ContainsFunc(broken, func(old contract.Rule) bool {
		return !slices.ContainsFunc(now.Rules, func(rule contract.Rule) bool { return reflect.DeepEqual(rule.Properties, old.Properties) })
	})
}

func hasDroppedConstraint(f report.Finding, before, now *contract.Contract) bool {
	for _, output := range before.Outputs {
		for path, field := range output.AllFields() {
			at := slices.IndexFunc(field.Constraints, func(c contract.Constraint) bool { return c.Position == f.Position })
			if at >= 0 {
				return !promises(now, output.Name, path, field.Constraints[at])
			}
		}
	}
	return false
}

func promises(c *contract.Contract, dataset, path string, constraint contract.Constraint) bool {
	for _, output := range c.Outputs {
		for each, field := range output.AllFields() {
			if output.Name == dataset && each == path {
				return field.Promises(constraint)
			}
		}
	}
	return false
}

// hasDroppedTag reports whether a violation's rule goes by a tag, which a field that is still there has lost.
// The policy's rule is nil if the violation is of none.
func hasDroppedTag(e *entry, rule *policy.Rule, now *contract.Contract) bool {
	if e.contract == nil {
		return false
	}
	for _, before := range e.contract.Datasets() {
		after := successorOf(before, now)
		if after == nil {
			continue
		}
		for _, tag := range lostTags(before, after) {
			// An output may rightly lose its tag as the flow is mended.
			wasFlowing := e.Code == report.RuleTagFlowViolation && !before.Output
			wasCovered := rule != nil && strings.EqualFold(rule.WhenTag, tag) && (e.Dataset == "" || e.Dataset == before.Name)
			if wasFlowing || wasCovered {
				return true
			}
		}
	}
	return false
}

// lostTags leaves out those that went together with their fields.
func lostTags(before, after *contract.Dataset) (lost []string) {
	fields := maps.Collect(after.AllFields())
	for path, old := range before.AllFields() {
		for _, tag := range old.SensitivityTags {
			isSame := func(other string) bool { return strings.EqualFold(other, tag) }
			if field := fields[path]; field != nil && !slices.ContainsFunc(field.SensitivityTags, isSame) {
				lost = append(lost, tag)
			}
		}
	}
	return lost
}
