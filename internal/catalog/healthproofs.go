package catalog

import (
	"slices"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/report"
)

// NotChecked stands for the verdict on a constraint that no fresh plan was judged by.
const NotChecked report.Verdict = "NotChecked"

// notNull is how a proof labels the constraint of a field that is not nullable.
const notNull = "notNull"

type proofKey struct {
	of                         *Contract
	dataset, field, constraint string
}

// addProofs keeps the proofs that can be trusted. That of a stale plan is about a job that is no more,
// and where contracts share an id, a proof does not say whose it is.
func (h *Health) addProofs(proofs []report.Proof) {
	h.proofs = map[proofKey]report.Proof{}
	for _, proof := range proofs {
		of := h.onlyWithID(proof.Contract)
		if of == nil || of.plan != PlanRecorded {
			continue
		}
		key := proofKey{of, proof.Dataset, proof.Field, proof.Constraint}
		if earlier, isMet := h.proofs[key]; !isMet || isWorse(proof.Verdict, earlier.Verdict) {
			h.proofs[key] = proof
		}
	}
	h.violated = map[*Contract]int{}
	for key, proof := range h.proofs {
		if proof.Verdict == report.Violated {
			h.violated[key.of]++
		}
	}
	h.Verdicts = map[report.Verdict]int{}
	for _, each := range h.Judged {
		for _, output := range each.Writes {
			for path, f := range output.AllFields() {
				for _, proof := range h.Proofs(output, path, f) {
					h.Verdicts[proof.Verdict]++
				}
			}
		}
	}
}

// ViolatedIn counts the constraints that a contract's job is proved to break, whether or not that is reported.
func (h *Health) ViolatedIn(c *Contract) int { return h.violated[c] }

func isWorse(verdict, than report.Verdict) bool {
	return verdict == report.Violated || than == report.Guaranteed
}

// Proofs returns a verdict for each constraint of an output's field, which may be NotChecked.
func (h *Health) Proofs(output *Dataset, path string, f *contract.Field) (proofs []report.Proof) {
	for _, label := range Constraints(f) {
		proof, isJudged := h.proofs[proofKey{output.Contract, output.Name, path, label}]
		if !isJudged {
			proof = report.Proof{Constraint: label, Verdict: NotChecked}
		}
		proofs = append(proofs, proof)
	}
	return proofs
}

// Constraints returns those of a field as proofs label them, beginning with notNull.
func Constraints(f *contract.Field) (labels []string) {
	if !f.Nullable {
		labels = append(labels, notNull)
	}
	for _, c := range f.Constraints {
		if label := c.String(); !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	return labels
}
