package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/report"
)

// crossCheck reports on each pair of contracts of which at least one is a subject.
func (r *run) crossCheck(n *neighbours, subjects []*entry) []report.Finding {
	found := make([][]report.Finding, len(n.known))
	inParallel(len(n.known), func(i int) {
		e := n.known[i]
		found[i] = against(e, slices.Concat(n.duplicates(e), n.reliances(e), n.outdatedPins(e)))
	})
	return append(slices.Concat(found...), r.guarantees(n, subjects)...)
}

func (n *neighbours) reliances(e *entry) (findings []report.Finding) {
	// Further producers of one location are a finding of their own.
	const mostProducers = 8
	for _, input := range e.contract.Inputs {
		all := n.producers[n.key(input.Location)]
		matters := func(producer declaration) bool {
			return producer.contract.ID != e.contract.ID && (n.isSubject[e] || n.isSubject[producer.entry])
		}
		first, further := all[:min(len(all), mostProducers)], all[min(len(all), mostProducers):]
		for _, producer := range first {
			if matters(producer) {
				findings = append(findings, reliance(input, producer)...)
			}
		}
		if input.Type != contract.Source {
			continue
		}
		// An error must not depend on its producer's place in the list.
		if at := slices.IndexFunc(further, func(p declaration) bool { return p.dataset.Type == contract.DataAsset && matters(p) }); at >= 0 {
			findings = append(findings, reliance(input, further[at])...)
		}
	}
	return findings
}

func (n *neighbours) outdatedPins(e *entry) (findings []report.Finding) {
	for _, pin := range e.contract.Pins {
		if pinned := n.byID[pin.ID]; len(pinned) > 0 && (n.isSubject[e] || n.isSubject[pinned[0]]) && pinned[0].contract.Version.Major != pin.Version.Major {
			findings = append(findings, report.PinOutdated.At(pin.Position, "contract '%s' is pinned at %s, and is now at %s", pin.ID, pin.Version, pinned[0].contract.Version).
				Fix("Review what changed in %s, adapt this contract, and move the pin.", pinned[0].Shown))
		}
	}
	return findings
}

func (n *neighbours) duplicates(e *entry) (findings []report.Finding) {
	if !n.isSubject[e] {
		return nil
	}
	c := e.contract
	if at := slices.IndexFunc(n.byID[c.ID], func(other *entry) bool { return other != e }); at >= 0 {
		findings = append(findings, report.DuplicateContractID.At(c.Position, "the id '%s' is also that of %s", c.ID, n.byID[c.ID][at].Shown).
			Fix("Give each contract its own id: exemptions and the comparison with the base go by it."))
	}
	for _, output := range c.Outputs {
		all := n.producers[n.key(output.Location)]
		if at := slices.IndexFunc(all, func(other declaration) bool { return other.contract.ID != c.ID }); at >= 0 {
			findings = append(findings, report.DuplicateProducer.At(output.PositionOf("location"), "contract '%s' also writes '%s'", all[at].contract.ID, output.Location).
				On(output.Name, "").Fix("Let one contract produce it, or mend the location here or in %s.", all[at].Shown))
		}
	}
	return findings
}

// reliance checks an input against the contract that produces it.
func reliance(input *contract.Dataset, producer declaration) (findings []report.Finding) {
	if input.Type == contract.Source && producer.dataset.Type == contract.DataAsset {
		findings = append(findings, report.RoleConflict.At(input.PositionOf("type"), "input '%s' is declared SOURCE, but contract '%s' produces '%s' as a DATA_ASSET", input.Name, producer.contract.ID, input.Location).
			On(input.Name, "").Fix("Declare the input as a DATA_ASSET. SOURCE is for data that no contract here produces."))
	}
	var visit func(parent string, wanted, promised []*contract.Field)
	visit = func(parent string, wanted, promised []*contract.Field) {
		byName := make(map[string]*contract.Field, len(promised))
		for _, f := range promised {
			byName[strings.ToLower(f.Name)] = f
		}
		for _, f := range wanted {
			path, theirs := contract.FieldPath(parent, f.Name), byName[strings.ToLower(f.Name)]
			if gaps := unpromised(f, theirs); gaps != nil {
				findings = append(findings, report.InputNotPromised.At(f.Position, "input '%s' relies on field '%s' %s, which contract '%s' does not promise", input.Name, path, strings.Join(gaps, " and "), producer.contract.ID).
					On(input.Name, path).Fix("Rely on less here, or have %s promise it.", producer.Shown))
			}
			if theirs != nil && len(f.Properties) > 0 {
				visit(path, f.Properties, theirs.Members())
			}
		}
	}
	visit("", input.Fields, producer.dataset.Fields)
	return findings
}

// unpromised words what a field expects beyond the producer's, which may be nil.
func unpromised(f, theirs *contract.Field) (gaps []string) {
	if f.Required && (theirs == nil || !theirs.Required) {
		gaps = append(gaps, "being present")
	}
	if theirs == nil {
		return gaps
	}
	if !f.DeclaredType().Accepts(theirs.ResolvedType()) {
		gaps = append(gaps, fmt.Sprintf("being a %s (it is a %s)", f.Type, theirs.Type))
	}
	if !f.Nullable && theirs.Nullable {
		gaps = append(gaps, "never being NULL")
	}
	for _, c := range f.Constraints {
		if !theirs.Promises(c) {
			gaps = append(gaps, "meeting "+c.String())
		}
	}
	return gaps
}

func (r *run) guarantees(n *neighbours, subjects []*entry) (findings []report.Finding) {
	for _, l := range n.layers {
		if len(l.TypeGuarantees) == 0 {
			continue
		}
		var covered, all []*contract.Contract
		for _, e := range n.known {
			all = append(all, e.contract)
		}
		for _, e := range subjects {
			if e.contract != nil && l.Covers(e.side.source, e.Name) {
				covered = append(covered, e.contract)
			}
		}
		for _, f := range l.CheckGuarantees(covered, all, r.Today) {
			f.ContractFile = f.File
			findings = append(findings, f)
		}
	}
	return findings
}
