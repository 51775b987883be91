package verify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/rulespec"
	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/report"
)

func sqlOf(s *ir.Statement, e *ir.Expr) string { return ir.Qualified(s.Existing, s.Query).SQL(e) }

func mergeCondition(c *ruleCheck) {
	s := c.statement
	if s.Verb != ir.Merge {
		return
	}
	pairs := pairsOf(s.Condition, s.Existing)
	if missing := lacking(c.rule.Columns, pairs.names); len(missing) > 0 {
		c.fail("AND the condition with an equality between the target's and the source's "+quoted(missing)+".", missing,
			"needs the MERGE into '%s' to match on %s, but its condition is: %s", s.Target, quoted(missing), sqlOf(s, s.Condition))
		return
	}
	if c.noteCase(pairs.names); len(lacking(c.rule.Columns, pairs.underCast)) < len(c.rule.Columns) {
		c.runtimeWouldReject(c.finding("").Position, "", "", "the cast that Spark adds to the MERGE's condition hides the match from it")
	}
}

// deletesAll words how a statement removes rows without a real condition, or returns "".
func deletesAll(s *ir.Statement) string {
	switch {
	case s.Verb == ir.Truncate || s.Verb == ir.Drop:
		return "the " + strings.ToUpper(string(s.Verb)) + " of '" + s.Target.String() + "' removes every row"
	case s.Verb == ir.Delete && s.Condition == nil:
		return "the DELETE from '" + s.Target.String() + "' has no condition"
	case s.Verb == ir.Delete && isAlways(s.Condition, true):
		return "the DELETE from '" + s.Target.String() + "' has a condition that is always true: " + s.Condition.SQL()
	}
	for _, clause := range s.Clauses {
		if clause.Then == ir.DeleteRow && isAlways(clause.Condition, true) && (clause.When == ir.NotMatchedBySource || isAlways(s.Condition, true)) {
			return "the MERGE into '" + s.Target.String() + "' has WHEN " + strings.ToUpper(clause.When) + " THEN DELETE without a real condition"
		}
	}
	return ""
}

func forbidUnconditionalDelete(c *ruleCheck) {
	if how := deletesAll(c.statement); how != "" {
		c.fail("Give it a condition that picks the rows to remove.", nil, "is broken: %s", how)
	}
}

func updates(s *ir.Statement) (all []ir.Assignment) {
	for _, clause := range s.Clauses {
		if clause.Then == ir.UpdateRow {
			all = append(all, slices.DeleteFunc(slices.Clone(clause.Set), ir.Assignment.KeepsValue)...)
		}
	}
	return all
}

func allowedUpdateColumns(c *ruleCheck) {
	var offenders, assignments, updated []string
	for _, set := range updates(c.statement) {
		column, _ := set.Field.Path()
		if updated = append(updated, column.Name); !containsFold(c.rule.Columns, column.Name) && !containsFold(c.rule.Columns, set.FieldPath()) {
			offenders, assignments = append(offenders, set.FieldPath()), append(assignments, set.FieldPath()+" = "+sqlOf(c.statement, set.Value))
		}
	}
	if c.noteCase(updated); offenders != nil {
		f := c.finding("allows updates only of %s, but the %s of '%s' sets %s", quoted(c.rule.Columns), strings.ToUpper(string(c.statement.Verb)), c.statement.Target, strings.Join(assignments, ", "))
		f.Field, f.Offenders = offenders[0], offenders
		c.add(f.Fix("Leave %s as it is, or add it to the rule's columns.", quoted(offenders)))
	}
}

// mutationOf is a statement as a CEL rule sees it.
func mutationOf(s *ir.Statement) map[string]any {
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
	tested = mentioned(slices.DeleteFunc(conditions, func(e *ir.Expr) bool { return isAlways(e, true) })...)
	kind := s.Verb
	if kind == ir.Truncate || kind == ir.Drop {
		kind = ir.Delete
	}
	return map[string]any{
		"kind": string(kind), "updatedColumns": set(updated), "matchColumns": set(matched), "predicateColumns": set(tested),
		"unconditional": deletesAll(s) != "" || isAlways(s.Condition, true),
	}
}

func customRule(c *ruleCheck) {
	if s := c.statement; s.Verb != ir.Write {
		c.evaluate(mutationOf(s), " by the "+strings.ToUpper(string(s.Verb))+" of '"+s.Target.String()+"'")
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
