package checks

import (
	"slices"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans"
	"github.com/invaract/invaract-lint/report"
)

// reportLostProofs names the constraints that the base's job was proved to meet, and that are open now.
// Both jobs are held to today's contract, so that only a change of the job counts.
func reportLostProofs(p *Pass, proofs []report.Proof) {
	if p.Earlier == nil || !slices.ContainsFunc(proofs, isOpen) {
		return
	}
	before := p.Earlier.Recording()
	if p.Recording().SamePlan(before) {
		return
	}
	earlier, _ := before.Plan() // the comparison says if it cannot be read
	if earlier == nil {
		return
	}
	c := p.Graph.Contract(p.Unit)
	_, earlierProofs := earlier.Verify(c, plans.Settings{Locations: p.Settings.Locations, Rules: []contract.Rule{}})
	wasProved := map[claim]bool{}
	for _, proof := range earlierProofs {
		wasProved[claimOf(proof)] = proof.Verdict == report.Guaranteed
	}
	positions := fieldPositions(c.Outputs)
	for _, proof := range proofs {
		if !isOpen(proof) || !wasProved[claimOf(proof)] {
			continue
		}
		const message = "field '%s' of output '%s' was proved to meet %s, and no longer is: %s"
		at := positions[claim{dataset: proof.Dataset, field: proof.Field}]
		f := report.ProofLost.At(at, message, proof.Field, proof.Dataset, proof.Constraint, proof.Reason)
		p.Report(f.On(proof.Dataset, proof.Field).Fix("If the job can now break it, mend the job or the constraint. Otherwise check the rows."))
	}
}

// isOpen is false for a constraint that is violated, which is an error of its own.
func isOpen(proof report.Proof) bool {
	return proof.Verdict != report.Guaranteed && proof.Verdict != report.Violated
}

// claim is what a proof is about.
type claim struct{ dataset, field, constraint string }

func claimOf(proof report.Proof) claim { return claim{proof.Dataset, proof.Field, proof.Constraint} }

// fieldPositions goes by claims without a constraint.
func fieldPositions(outputs []*contract.Dataset) map[claim]report.Position {
	positions := map[claim]report.Position{}
	for _, output := range outputs {
		for path, f := range output.AllFields() {
			positions[claim{dataset: output.Name, field: path}] = f.Position
		}
	}
	return positions
}
