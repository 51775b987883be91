package verify

import (
	"maps"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/plans/internal/lineage"
)

// sources holds the inputs that rows come from, directly or by way of what the job wrote earlier.
type sources struct {
	inputs map[*contract.Dataset]bool
	// direct holds those of them that a statement reads itself.
	direct map[*contract.Dataset]bool
	// blind is set if some rows come from where the plan does not show.
	blind bool
}

func (s *sources) equal(other *sources) bool {
	return s.blind == other.blind && maps.Equal(s.inputs, other.inputs) && maps.Equal(s.direct, other.direct)
}

func newSources() *sources {
	return &sources{inputs: map[*contract.Dataset]bool{}, direct: map[*contract.Dataset]bool{}}
}

func (s *sources) add(other *sources) {
	maps.Copy(s.inputs, other.inputs)
	s.blind = s.blind || other.blind
}

// InputsByOutput returns the inputs that each output's rows come from.
func InputsByOutput(p *ir.Plan, c *contract.Contract, declarations *lineage.Declarations) map[*contract.Dataset]map[*contract.Dataset]bool {
	v := newVerifier(p, c, declarations, Settings{})
	inputs := map[*contract.Dataset]map[*contract.Dataset]bool{}
	for _, output := range c.Outputs {
		inputs[output] = map[*contract.Dataset]bool{}
	}
	for _, s := range p.Statements {
		if s.Verb == ir.ReadBack {
			v.readBacks[s.Query] = v.sourcesOf(s)
		} else if s.StoresRows() && v.outputs[s] != nil {
			v.followSources(s)
			maps.Copy(inputs[v.outputs[s]], v.sources[s].inputs)
		}
	}
	return inputs
}

// sourcesOf finds where a statement's rows come from. It must see the statements in their order.
func (v *verifier) sourcesOf(s *ir.Statement) *sources {
	own := newSources()
	for n := range s.Nodes() {
		own.blind = own.blind || n.IsBlind()
		if n.Op != ir.Read {
			continue
		}
		v.markRead(n.Dataset, own.direct)
		// The rows that a statement changes in place are no source of it.
		if written := v.writtenTo(n.Dataset); written != nil && n != s.Existing {
			own.add(written)
		}
	}
	maps.Copy(own.inputs, own.direct)
	for _, query := range s.ReadBacks() {
		own.add(v.readBacks[query])
	}
	return own
}

// followSources notes them for the statement and for its target.
func (v *verifier) followSources(s *ir.Statement) {
	own := v.sourcesOf(s)
	// The statements of a loop have the same sources, and there may be very many.
	if v.lastSources != nil && own.equal(v.lastSources) {
		own = v.lastSources
	}
	v.lastSources = own
	v.sources[s] = own
	for _, name := range v.NamesOf(s.Target) {
		if v.stored[name] == nil || replacesAll(s) {
			v.stored[name] = newSources()
		}
		v.stored[name].add(own)
	}
}

func replacesAll(s *ir.Statement) bool {
	return s.Mode == "overwrite" && !s.Dynamic && s.Condition == nil && s.Target.Below == "" && s.Target.Options[ir.ReplaceWhere] == ""
}

// writtenTo returns the sources of what the statements so far have put in a place, or nil if they wrote nothing there.
func (v *verifier) writtenTo(place ir.Dataset) *sources {
	for _, name := range v.NamesOf(place) {
		if written := v.stored[name]; written != nil {
			return written
		}
	}
	return nil
}

// markRead counts a read for its closest input, and for any other at the same location.
func (v *verifier) markRead(place ir.Dataset, read map[*contract.Dataset]bool) {
	best := v.Best(place, ir.Input)
	for _, match := range v.Covering(place) {
		if !match.Output && match.Below == best.Below {
			read[match.Dataset] = true
		}
	}
}
