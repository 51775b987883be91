package baseline

import (
	"github.com/invaract/invaract-lint/internal/repo/graph"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/report"
)

// Difference is how a contract and its job differ from an earlier version.
type Difference struct {
	// Compared is set if there was something to compare, and the earlier contract is valid.
	Compared bool
	// Schema holds the changes of the contract, and Logic those of the job.
	Schema, Logic []report.Change
	// Deprecation holds a change of status that readers must know of. It needs no bump.
	Deprecation []report.Change
	// Weakened says what the contract no longer demands.
	Weakened []report.Finding
	// MovedTools names the tools that made another plan of the same sources, such as a later Spark. Logic is then empty.
	MovedTools string
	// Unexplained says how the plan differs in a way that neither the sources nor the tools account for.
	Unexplained string

	// ContractUnreadable and RecordingUnreadable say what could not be compared, because its earlier version is invalid.
	ContractUnreadable, RecordingUnreadable bool
	// RecordingGone is set if the earlier version has a plan or fingerprints, and nothing stands in for them.
	RecordingGone bool
}

// Diff compares a valid contract with its earlier version, in any two views. Neither is parsed for it if nothing has changed.
// g is the graph of the later one.
func Diff(old, u *project.Unit, g *graph.Graph) Difference {
	before := old.Recording()
	after := u.Recording()
	sameRecording := after.SameContent(before)
	if sameRecording && u.SameContent(old) && !isRemapped(old, u) {
		return Difference{}
	}
	if old.Contract() == nil {
		return Difference{ContractUnreadable: true}
	}
	d := Difference{Compared: true}
	d.Schema, d.Weakened = compareResolved(old, u, g.Contract(u))
	d.Deprecation = deprecation(old.Contract(), u.Contract())
	if !sameRecording {
		d.compareLogic(old, u, before, after, g)
		d.RecordingGone = isRecordingGone(old, u)
		d.raiseUnwritten(old, u, g)
	}
	for _, changes := range [][]report.Change{d.Deprecation, d.Schema, d.Logic} {
		for i := range changes {
			changes[i].File = u.Shown
		}
	}
	return d
}

// compareLogic compares the plans, or else the fingerprints.
func (d *Difference) compareLogic(old, u *project.Unit, before, after *project.Recording, g *graph.Graph) {
	locations := g.LocationsOf(u)
	oldPlan, planProblems := before.Plan()
	plan, _ := after.Plan()
	if oldPlan != nil && plan != nil {
		d.Logic = plan.Diff(oldPlan, u.Contract(), withDroppedRefs(locations, old))
		d.explain(recorded{old, old.Contract(), oldPlan}, recorded{u, g.Contract(u), plan})
		return
	}
	oldFingerprints, fingerprintProblems := before.Fingerprints()
	fingerprints, _ := after.Fingerprints()
	if oldFingerprints != nil && fingerprints != nil {
		d.Logic = fingerprints.Diff(oldFingerprints, u.Contract(), locations)
		return
	}
	d.RecordingUnreadable = planProblems != nil || fingerprintProblems != nil
}

func isRecordingGone(old, u *project.Unit) bool {
	if u.HasPlan() || u.View().Files.IsSparse(u.PlanFile().Name) {
		return false
	}
	return old.HasPlan() || old.HasFingerprints() && !u.HasFingerprints()
}
