package checks

import (
	"maps"
	"slices"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/repo/graph"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/report"
)

// formerOutputs holds the base's versions of the contracts that were edited or removed. Only those can have given up a place.
type formerOutputs struct {
	graph *graph.Graph
	// later has no entry for a contract that was removed.
	later map[*project.Unit]*project.Unit
}

// formerOutputs returns nil if there is no base, or no such contract.
func (in *Input) formerOutputs() *formerOutputs {
	if in.Base == nil {
		return nil
	}
	locations := in.Settings.Locations
	if in.Base.Settings != nil {
		locations = in.Base.Settings.Locations
	}
	refsMoved := !maps.Equal(locations, in.Settings.Locations)
	olds := slices.Clone(in.Base.Removed)
	later := map[*project.Unit]*project.Unit{}
	for _, u := range in.Units {
		if old := in.earlier(u); old != nil && (refsMoved || !u.SameContent(old)) {
			olds = append(olds, old)
			later[old] = u
		}
	}
	if len(olds) == 0 {
		return nil
	}
	former := &formerOutputs{graph: graph.New(locations, olds), later: later}
	former.graph.Contracts() // they are few, and every input of the repository may ask
	return former
}

// formerSuppliers returns the outputs that the edited and removed contracts had where an input now reads.
func formerSuppliers(p *Pass, input graph.Declaration) []graph.Declaration {
	former := p.former()
	if former == nil {
		return nil
	}
	resolved := *input.Dataset
	resolved.Location = resolved.Location.Resolve(p.Graph.LocationsOf(input.Unit))
	return former.graph.Suppliers(graph.Declaration{Unit: input.Unit, Dataset: &resolved})
}

// earlierOutput returns the base's version of an output, or the zero Declaration.
func earlierOutput(p *Pass, output graph.Declaration) graph.Declaration {
	old := p.earlier(output.Unit)
	if old == nil || old.Contract() == nil {
		return graph.Declaration{}
	}
	outputs := old.Contract().Outputs
	at := slices.IndexFunc(outputs, func(d *contract.Dataset) bool { return d.Name == output.Dataset.Name })
	if at < 0 {
		return graph.Declaration{}
	}
	return graph.Declaration{Unit: old, Dataset: outputs[at]}
}

// checkAbandoned reports an input whose producer on the base has left it, if none of its suppliers fills it now.
func checkAbandoned(p *Pass, input graph.Declaration, suppliers []graph.Declaration) (isAbandoned bool) {
	formers := formerSuppliers(p, input)
	if formers == nil || slices.ContainsFunc(suppliers, func(d graph.Declaration) bool { return fills(p, d) }) {
		return false
	}
	stillSupplies := map[*project.Unit]bool{}
	for _, d := range suppliers {
		stillSupplies[d.Unit] = true
	}
	for _, old := range formers {
		later := p.former().later[old.Unit]
		if stillSupplies[later] {
			continue
		}
		name := input.Dataset.Name
		position := input.Dataset.PositionOf("location")
		switch {
		case later == nil:
			const message = "input '%s' still reads '%s', and its producer, contract '%s', was removed"
			f := report.InputNotPromised.At(position, message, name, input.Dataset.Location, old.Unit.ID())
			p.Report(f.On(name, "").Fix("Move this reader to other data, or restore %s.", old.Unit.Shown))
		case later.Contract() == nil, later == p.Unit, !p.IsSelected(later) && !p.IsSelected(p.Unit):
			continue
		default:
			const message = "input '%s' still reads '%s', which contract '%s' no longer writes"
			f := report.InputNotPromised.At(position, message, name, input.Dataset.Location, later.ID())
			p.Report(asBreak(p, f.On(name, ""), later))
		}
		return true
	}
	return false
}

// fills is false for an output whose job gives no field a value, such as one that only deletes rows.
func fills(p *Pass, output graph.Declaration) bool {
	fields := output.Dataset.Fields
	offer := newOffer(output.Dataset, p.Graph.Job(output.Unit))
	isWritten := func(f *contract.Field) bool { return offer.at([]string{f.Name}).isWritten() }
	return len(fields) == 0 || slices.ContainsFunc(fields, isWritten)
}

// asBreak makes an error of a finding on what a change takes from a recorded reader, unless the reader is spared.
func asBreak(p *Pass, f report.Finding, producer *project.Unit) report.Finding {
	f = f.Fix("Keep it in %s until this reader has moved. Or change the reader in the same commit, and record it again.", producer.Shown)
	if p.Unit.IsUpstream() {
		return f.Fix("Keep it in %s until this reader has moved, in its own repository.", producer.Shown)
	}
	if p.Graph.Job(p.Unit).IsRecorded && !pinsOlder(p.Contract(), producer.Contract()) {
		f.Severity = report.Error
		// A lesser finding on the same field does not make this one old for --new-only.
		f.Offenders = []string{"taken away: " + f.Field}
	}
	return f
}
