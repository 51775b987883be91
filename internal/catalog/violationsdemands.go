package catalog

import (
	"reflect"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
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
