package checks

import (
	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans"
	"github.com/invaract/invaract-lint/report"
)

// claim is what a proof is about.
type claim struct{ dataset, field, constraint string }

// reportLostProofs names the constraints that were proved on the base, and are not now.
// It takes what the verifier has made of the plan, and leaves out what is an error there.
func reportLostProofs(p *Pass, findings []report.Finding, proofs []report.Proof) {
	unproved := withoutErrors(proofs, findings)
	if len(unproved) == 0 {
		return
	}
	wasProved := provedOnBase(p)
	if len(wasProved) == 0 {
		return
	}
	positions := fieldPositions(p.Contract().Outputs)
	for _, proof := range unproved {
		if !wasProved[claim{proof.Dataset, proof.Field, proof.Constraint}] {
			continue
		}
		const message = "field '%s' of output '%s' was proved to meet %s, and no longer is: %s"
		at := positions[claim{dataset: proof.Dataset, field: proof.Field}]
		f := report.ProofLost.At(at, message, proof.Field, proof.Dataset, proof.Constraint, proof.Reason)
		p.Report(f.On(proof.Dataset, proof.Field).Fix("If the job can now break it, mend the job or the constraint. Otherwise check the rows."))
	}
}

// withoutErrors returns the proofs that have not succeeded, less those of the fields for which that is an error.
// Any other error on the field hides nothing, since it may be waived.
func withoutErrors(proofs []report.Proof, findings []report.Finding) (unproved []report.Proof) {
	hasError := map[claim]bool{}
	for _, f := range findings {
		if f.Code == report.DataQualityViolation || f.Code == report.OutputFieldNullabilityMismatch {
			hasError[claim{dataset: f.Dataset, field: f.Field}] = true
		}
	}
	for _, proof := range proofs {
		if proof.Verdict != report.Guaranteed && !hasError[claim{dataset: proof.Dataset, field: proof.Field}] {
			unproved = append(unproved, proof)
		}
	}
	return unproved
}

// provedOnBase returns nil if the contract and its plan are as they were, or if there was nothing to prove from.
func provedOnBase(p *Pass) map[claim]bool {
	if p.Earlier == nil {
		return nil
	}
	before := p.Earlier.Recording()
	if p.Recording().SamePlan(before) && p.Unit.SameContent(p.Earlier) {
		return nil
	}
	old := p.Earlier.Contract()
	plan, _ := before.Plan()
	if old == nil || plan == nil {
		return nil // the comparison says if one cannot be read
	}
	settings := plans.Settings{Locations: p.Earlier.View().Settings.Locations, Rules: []contract.Rule{}}
	// An input without a schema takes the one that its producer has now.
	_, proofs := plan.Verify(p.Graph.Complete(p.Unit, old), settings)
	// A contract's only output stays the same one under another name.
	isAlone := len(old.Outputs) == 1 && len(p.Contract().Outputs) == 1
	proved := map[claim]bool{}
	for _, proof := range proofs {
		if isAlone {
			proof.Dataset = p.Contract().Outputs[0].Name
		}
		if proof.Verdict == report.Guaranteed {
			proved[claim{proof.Dataset, proof.Field, proof.Constraint}] = true
		}
	}
	return proved
}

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
