package prove

import (
	"slices"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/report"
)

// sizeBudget bounds the Size of a statement that is turned into terms, each of which takes up to a kilobyte.
const sizeBudget = 400_000

var overBudget = report.Proof{Verdict: report.NotGuaranteed, Reason: spentBudget}

// Skips reports whether a statement is too large to prove, although its output has constraints.
func Skips(s *ir.Statement, output *contract.Dataset) bool {
	return slices.ContainsFunc(output.Fields, isConstrained) && s.Size() > sizeBudget
}

// skipQuery lets each field of the output have any value, in place of reading the query.
func (p *prover) skipQuery() {
	p.rows = &rows{}
	for _, f := range p.output.Fields {
		if c := p.inputs.columns.Find(p.query.Output, f.Name); c != nil {
			p.columns[c] = p.variable(c.Type, anything(c.Type).doubting(spentBudget).orNull(spentBudget))
		}
	}
}

// mayDifferFromSchema stands in for takesVaryingNull where the query was skipped.
// It reports whether any number has an open width, or any value differs between runs.
func (p *prover) mayDifferFromSchema() bool {
	for _, d := range p.inputs.contract.Datasets() {
		if slices.ContainsFunc(d.Fields, isOfAnyWidth) {
			return true
		}
	}
	for n := range p.query.Nodes() {
		for part := range n.Parts() {
			if part.Kind == ir.Varying || part.Kind == ir.Param {
				return true
			}
		}
	}
	return false
}
