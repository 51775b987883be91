package checks

import (
	"github.com/invaract/invaract-lint/plans"
	"github.com/invaract/invaract-lint/report"
)

// fingerprints checks that the stored fingerprints are those of the plan.
var fingerprints = &Check{
	Name:  "fingerprints",
	Scope: EachContract,
	Codes: []report.Code{report.FingerprintStale},
	Run:   checkFingerprints,
}

// largestEdit bounds the fingerprints that a finding carries, since each check keeps them in memory until it ends.
const largestEdit = 8 << 20

func checkFingerprints(p *Pass) {
	u := p.Unit
	plan := p.Plan()
	if plan == nil {
		return
	}
	size := plan.LeastFingerprintBytes()
	problem := "are missing"
	if u.HasFingerprints() {
		stored, _ := p.Recording().Fingerprints()
		if stored == nil || size <= plans.MaxBytes && stored.Equal(plan.Fingerprint()) {
			return
		}
		problem = "do not match the recorded plan"
	}
	const fix = "Run 'invaract-lint record %s'. If the snapshot is right, 'invaract-lint fingerprint --write' or --fix is enough."
	f := report.FingerprintStale.At(report.Position{File: u.FingerprintsFile().Shown}, "the fingerprints %s", problem)
	if size > largestEdit {
		p.Report(f.Fix("Run 'invaract-lint record %s'. They are too large for --fix to write.", u.Shown))
		return
	}
	f.Edits = []report.Edit{u.FingerprintsEdit(plan)}
	p.Report(f.Fix(fix, u.Shown))
}
