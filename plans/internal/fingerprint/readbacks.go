package fingerprint

import (
	"slices"

	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/report"
)

// varying covers the job's code for a value, what the dry run saw of it, and each query that it may come from.
func (in *inliner) varying(e *ir.Expr, rows *selection) *meaning {
	args := in.list(e.Args, rows)
	for _, query := range e.From() {
		if in.readBacks[query] == nil {
			in.readBacks[query] = in.subquery(&ir.Expr{Kind: ir.Subquery, Form: ir.Scalar, Plan: query}, rows)
		}
		args = append(args, in.readBacks[query])
	}
	return apply(e, args...)
}

// usedReadBacks returns the queries whose results are in some statement of the plans.
func usedReadBacks(plans ...*ir.Plan) map[*ir.Node]bool {
	used := map[*ir.Node]bool{}
	for _, p := range plans {
		if !slices.ContainsFunc(p.Statements, func(s *ir.Statement) bool { return s.Verb == ir.ReadBack }) {
			continue
		}
		for _, s := range p.Statements {
			for _, query := range s.ReadBacks() {
				used[query] = true
			}
		}
	}
	return used
}

// ownChanges leaves out what shows where a query's result is used. That is all but how it reads.
func (c comparison) ownChanges(used map[*ir.Node]bool) []report.Change {
	changes := c.changes()
	if slices.ContainsFunc(c[:], func(l *logic) bool { return l != nil && !used[l.Query] }) {
		return changes
	}
	return slices.DeleteFunc(changes, func(change report.Change) bool {
		return change.Kind != report.IOChange || c[0] == nil || c[1] == nil
	})
}
