package checks

import (
	"time"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/repo/baseline"
	"github.com/invaract/invaract-lint/internal/repo/graph"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/plans"
	"github.com/invaract/invaract-lint/policy"
	"github.com/invaract/invaract-lint/report"
)

// Input is what is judged, and by what.
type Input struct {
	View *project.View
	// Settings need not be the view's own.
	Settings *project.Settings
	Today    time.Time
	// Units holds all files of the repository, and Selected those of them that are judged.
	Units, Selected []*project.Unit
	// Base is nil if there is nothing to compare with.
	Base *Base
	// ByBase is set if Settings are the base's. A layer then also judges a contract that it covered there.
	ByBase bool
	// Step, if set, is the change for which the units were selected. What it does to the others is reported too.
	Step *Step
	// MostReaders, unless it is 0, leaves each change only so many of its readers.
	MostReaders int
}

// Base is the earlier state of the repository.
type Base struct {
	baseline.Pairs
	// Settings is nil if the base's are invalid.
	Settings *project.Settings
}

// Pass is what a check sees, and where it puts what it finds.
type Pass struct {
	*Input
	// Unit is set in the scopes that run for each unit. Earlier is its version on the base, if it has one.
	Unit, Earlier *project.Unit
	// Graph holds all contracts, but in the scopes EachNeighbour and Repository only the selected ones and their neighbours.
	Graph *graph.Graph

	// whole holds all contracts, in every scope.
	whole      *graph.Graph
	isSelected map[*project.Unit]bool
	former     func() *formerOutputs
	// recording and difference are shared by the checks of one unit, and set on first use.
	recording  *project.Recording
	difference *baseline.Difference

	found outcome
}

// outcome is what the checks of one pass have found.
type outcome struct {
	findings []report.Finding
	proofs   []report.Proof
	changes  []report.Change
	// needed holds the exemptions without which the unit would fail.
	needed []*policy.Exemption
}

// Report adds findings. In a pass over a unit, they count against that unit.
func (p *Pass) Report(findings ...report.Finding) {
	for _, f := range findings {
		if p.Unit != nil && p.Unit.CountsAsContract() {
			f.ContractFile = p.Unit.Shown
			f.Contract = p.Unit.ID()
		}
		p.found.findings = append(p.found.findings, f)
	}
}

// Contract returns the unit's contract as it is written. Its plan is judged by that of the graph.
func (p *Pass) Contract() *contract.Contract { return p.Unit.Contract() }

// IsSelected reports whether a unit of the graph is judged, and not only a neighbour.
func (p *Pass) IsSelected(u *project.Unit) bool { return p.isSelected[u] }

// Recording returns the unit's plan and fingerprints, which stay in memory until the pass ends.
func (p *Pass) Recording() *project.Recording {
	if p.recording == nil {
		p.recording = p.Unit.Recording()
	}
	return p.recording
}

// Plan returns nil if the unit has no usable plan.
func (p *Pass) Plan() *plans.Snapshot {
	plan, _ := p.Recording().Plan()
	return plan
}

// Difference returns how the unit differs from its earlier version. It is empty for a new contract.
func (p *Pass) Difference() *baseline.Difference {
	if p.difference == nil {
		p.difference = &baseline.Difference{}
		if p.Earlier != nil {
			*p.difference = baseline.Diff(p.Earlier, p.Unit, p.Graph)
		}
	}
	return p.difference
}

// run runs the checks of one scope.
func (p *Pass) run(scope Scope) {
	for _, check := range all {
		if check.Scope == scope && (p.Base != nil || !check.NeedsBase) {
			check.Run(p)
		}
	}
}
