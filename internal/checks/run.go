package checks

import (
	"runtime"
	"slices"
	"sync"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/parallel"
	"github.com/invaract/invaract-lint/internal/repo/graph"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/policy"
	"github.com/invaract/invaract-lint/report"
)

// OnSettings checks the config and the layers, for what no single file can show.
func OnSettings(input Input) []report.Finding {
	pass := &Pass{Input: &input}
	pass.run(Settings)
	return pass.found.findings
}

// OnSettingsChange says what the settings no longer demand, of what the base's did.
func OnSettingsChange(input Input) []report.Finding {
	if input.Base == nil || input.Base.Settings == nil || input.Base.Settings.Equal(input.Settings) {
		return nil
	}
	pass := &Pass{Input: &input}
	pass.run(SettingsChange)
	return pass.found.findings
}

// Result is what the checks make of the selected units.
type Result struct {
	Findings []report.Finding
	Proofs   []report.Proof
	Changes  []report.Change
	// Needed says whether each exemption covers a finding. It has no entry for one whose contract was not judged.
	Needed map[*policy.Exemption]bool
}

// OnContracts checks the selected units: each alone, against the base, and against all the others.
func OnContracts(input Input) *Result {
	whole := graph.New(input.Settings.Locations, input.View.Related(input.Units, input.Settings))
	affected := affectedBy(&input, whole)
	result := onSelected(&input, whole)
	result.Findings = append(result.Findings, knockOn(input, whole, affected, result.Findings)...)
	result.Findings = foldOlderFormats(result.Findings)
	result.Findings = foldMovedTools(result.Findings)
	addReaders(result.Changes, whole, &input)
	return result
}

func onSelected(input *Input, whole *graph.Graph) *Result {
	result := &Result{Needed: exemptionsOfSelected(input)}
	shared := Pass{
		Input:      input,
		Graph:      whole.Around(input.Selected, input.earlierContracts),
		whole:      whole,
		isSelected: setOf(input.Selected),
		former:     sync.OnceValue(input.formerOutputs),
	}
	neighbours := slices.DeleteFunc(slices.Clone(shared.Graph.Contracts()), shared.IsSelected)
	units := slices.Concat(input.Selected, neighbours)
	outcomes := make([]outcome, len(units))
	parallel.For(len(input.Selected), func(i int) { outcomes[i] = onUnit(shared, units[i]) })
	// By now the graph has summed up each selected plan, so that no neighbour reads one again.
	parallel.For(len(units), func(i int) { outcomes[i] = onNeighbour(shared, units[i], outcomes[i]) })
	result.add(outcomes...)
	shared.run(Repository)
	result.add(shared.found)
	return result
}

// onUnit runs a selected unit's own checks in one pass, so that its plan is read once.
func onUnit(pass Pass, u *project.Unit) outcome {
	around := pass.Graph
	pass.Unit = u
	pass.Earlier = pass.earlier(u)
	pass.Graph = pass.whole
	endTurn := pass.Recording().TakeTurn()
	defer endTurn()
	pass.run(EachFile)
	if u.Contract() == nil {
		return pass.found
	}
	pass.run(EachContract)
	if pass.Plan() != nil {
		around.SumUp(u)
	}
	runtime.KeepAlive(pass.recording)
	return pass.found
}

// onNeighbour checks a unit against the others, and adds to what was found of it before.
func onNeighbour(pass Pass, u *project.Unit, found outcome) outcome {
	if u.Contract() == nil {
		return found
	}
	pass.Unit = u
	pass.Earlier = pass.earlier(u)
	pass.found = found
	pass.run(EachNeighbour)
	return pass.found
}

func setOf(units []*project.Unit) map[*project.Unit]bool {
	set := make(map[*project.Unit]bool, len(units))
	for _, u := range units {
		set[u] = true
	}
	return set
}

func (r *Result) add(outcomes ...outcome) {
	// Findings are large and many, so they are moved once.
	count := 0
	for _, found := range outcomes {
		count += len(found.findings)
	}
	r.Findings = slices.Grow(r.Findings, count)
	for _, found := range outcomes {
		r.Findings = append(r.Findings, found.findings...)
		r.Proofs = append(r.Proofs, found.proofs...)
		r.Changes = append(r.Changes, found.changes...)
		for _, exemption := range found.needed {
			r.Needed[exemption] = true
		}
	}
}

// exemptionsOfSelected returns the exemptions of the valid contracts that are judged, as not needed so far.
func exemptionsOfSelected(input *Input) map[*policy.Exemption]bool {
	project.ParseAll(input.Selected)
	byContract := map[string][]*policy.Exemption{}
	for _, layer := range input.Settings.Layers {
		for _, exemption := range layer.Exemptions {
			byContract[exemption.ContractID] = append(byContract[exemption.ContractID], exemption)
		}
	}
	needed := map[*policy.Exemption]bool{}
	for _, u := range input.Selected {
		if u.Contract() == nil {
			continue
		}
		for _, exemption := range byContract[u.ID()] {
			needed[exemption] = false
		}
	}
	return needed
}

// earlier returns a unit's version on the base, or nil.
func (in *Input) earlier(u *project.Unit) *project.Unit {
	if in.Base == nil {
		return nil
	}
	return in.Base.Earlier[u]
}

// earlierContracts returns the base's valid versions of the selected and the removed units. Their neighbours are affected too.
func (in *Input) earlierContracts() (contracts []*contract.Contract) {
	if in.Base == nil {
		return nil
	}
	olds := slices.Clone(in.Base.Removed)
	for _, u := range in.Selected {
		olds = append(olds, in.earlier(u))
	}
	for _, old := range olds {
		if old != nil && old.Contract() != nil {
			contracts = append(contracts, old.Contract())
		}
	}
	return contracts
}
