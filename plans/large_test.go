package plans_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans"
	"github.com/invaract/invaract-lint/report"
)

// overBudget returns a plan whose IN list is too long to prove or compare. Its field v is at least the rate.
func overBudget(t *testing.T, rate string) *plans.Snapshot {
	t.Helper()
	condition := `{"call": "in", "args": ["k"` + strings.Repeat(`, "v"`, 400_000) + `], "type": "boolean"}`
	statement := strings.Replace(write("out", filter(read("src"), condition)), "RATE", rate, 1)
	text := `{"version": 2, "jobs": [{"path": "job.sql"}], "statements": [` + statement + `]}`
	plan, findings := plans.Parse("job.plan.json", []byte(text))
	if plan == nil {
		t.Fatal(findings)
	}
	return plan
}

func TestAPlanOverBudgetSaysSo(t *testing.T) {
	text := "id: job\nversion: 1.0.0\ninputs: [" + table("src") + "]\noutputs: [" + table("out") + "]\n"
	c, findings := contract.Parse("job.yaml", []byte(text))
	if c == nil {
		t.Fatal(findings)
	}
	plan := overBudget(t, "0")

	findings, proofs := plan.Verify(c, plans.Settings{})
	warns := func(f report.Finding) bool {
		return f.Severity == report.Warning && strings.Contains(f.Message, "too large to prove")
	}
	if !slices.ContainsFunc(findings, warns) {
		t.Errorf("no warning says that nothing was proved: %v", findings)
	}
	if len(proofs) != 2 {
		t.Fatalf("got the proofs %+v", proofs)
	}
	for _, proof := range proofs {
		if proof.Verdict != report.NotGuaranteed || !strings.Contains(proof.Reason, "step budget") {
			t.Errorf("got the proof %+v", proof)
		}
	}
	if changes := plan.Diff(plan, c, nil); changes != nil {
		t.Errorf("it differs from itself: %+v", changes)
	}
	changes := plan.Diff(overBudget(t, "1"), c, nil)
	if len(changes) != 1 || !strings.Contains(changes[0].Summary, "step budget") {
		t.Errorf("got the changes %+v", changes)
	}
}
