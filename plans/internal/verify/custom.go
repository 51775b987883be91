package verify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/rulespec"
	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/report"
)

// mutationOf is a statement as a CEL rule sees it.
func (v *verifier) mutationOf(s *ir.Statement) map[string]any {
	set := func(names []string) []string {
		return append([]string{}, slices.Compact(slices.Sorted(slices.Values(names)))...)
	}
	var updated, matched, tested []string
	for _, assignment := range updates(s) {
		column, _ := assignment.Field.Path()
		updated = append(updated, column.Name)
	}
	if s.Verb == ir.Merge {
		matched = pairsOf(s.Condition, s.Existing).names
	}
	conditions := s.Condition.Conjuncts()
	for _, clause := range s.Clauses {
		conditions = append(conditions, clause.Condition.Conjuncts()...)
	}
	tested = mentioned(slices.DeleteFunc(conditions, func(e *ir.Expr) bool { return v.isAlways(e, true) })...)
	kind := s.Verb
	if kind == ir.Truncate || kind == ir.Drop {
		kind = ir.Delete
	}
	return map[string]any{
		"kind": string(kind), "updatedColumns": set(updated), "matchColumns": set(matched), "predicateColumns": set(tested),
		"unconditional": v.deletesAll(s) != "" || v.isAlways(s.Condition, true),
	}
}

func customRule(c *ruleCheck) {
	if s := c.statement; s.Verb != ir.Write {
		c.evaluate(c.mutationOf(s), " by the "+strings.ToUpper(string(s.Verb))+" of '"+s.Target.String()+"'")
	}
}

// contractRules applies the custom rules that do not ask about a mutation.
func (v *verifier) contractRules() {
	for _, rule := range v.Rules {
		if rule.Expr != "" {
			(&ruleCheck{verifier: v, rule: rule, code: report.RuleCustomViolation}).evaluate(nil, "")
		}
	}
}

func (c *ruleCheck) holds(mutation map[string]any) (bool, error) {
	if c.rule.Holds != nil {
		return c.rule.Holds(mutation)
	}
	program, err := rulespec.Compile(c.rule.Expr)
	if err != nil || program.Mentions("mutation") != (mutation != nil) {
		return true, err
	}
	return program.Holds(map[string]any{"contract": c.contract.Document(), "mutation": mutation, "rule": c.rule.Properties})
}

func (c *ruleCheck) evaluate(mutation map[string]any, culprit string) {
	if holds, err := c.holds(mutation); err != nil {
		c.fail("Mend the expression. A rule sees 'contract', 'mutation' and 'rule'; guard a key that may be absent with has().", nil, "has no answer: %v", err)
	} else if !holds {
		demand := cmp.Or(strings.Join(strings.Fields(c.rule.Expr), " "), c.rule.Type)
		c.fail("Change the job so that this holds: "+demand, nil, "is broken%s: %s", culprit, cmp.Or(c.rule.Message, demand+" is false"))
	}
}
