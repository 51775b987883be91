package checks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/repo/graph"
	"github.com/invaract/invaract-lint/report"
)

// usage holds the fields that a reader's plan uses to what its producers offer, now and on the base.
type usage struct {
	*Pass
	input graph.Declaration
	// producers holds those that are compared. suppliers also has those that are not, and formers those of the base.
	producers, suppliers, formers []graph.Declaration
	offers                        map[*contract.Dataset]*offer
	// isSaid holds, in lower case, the fields that have a finding. holdsSaid also has the fields around those.
	isSaid, holdsSaid map[string]bool
}

// checkUses reports the fields of an input that the plan uses and a producer does not offer.
// It returns them and the fields around them, in lower case.
func checkUses(p *Pass, input graph.Declaration, producers, suppliers []graph.Declaration) map[string]bool {
	if !p.Graph.Job(p.Unit).IsRecorded {
		return nil
	}
	u := &usage{
		Pass: p, input: input, producers: producers, suppliers: suppliers, formers: formerSuppliers(p, input),
		offers: map[*contract.Dataset]*offer{}, isSaid: map[string]bool{}, holdsSaid: map[string]bool{},
	}
	for _, use := range p.Graph.Uses(p.Unit) {
		if use.Input == input.Dataset {
			u.check(need{path: []string{use.Name}, Type: use.Type, position: use.Position})
		}
	}
	return u.holdsSaid
}

// need is a field or a member that a plan uses, with the type that it was read in.
type need struct {
	path []string
	contract.Type
	// position is 0 unless the field is taken from a place in a line of CSV.
	position int
}

func (n need) field() (dotted string) {
	for _, name := range n.path {
		dotted = contract.FieldPath(dotted, name)
	}
	return dotted
}

// check reports the outermost parts of a need that are not met.
func (u *usage) check(n need) {
	key := strings.ToLower(n.field())
	if u.isSaid[key] {
		return
	}
	if f, isUnmet := u.judge(n); isUnmet {
		u.isSaid[key] = true
		for length := range n.path {
			u.holdsSaid[strings.ToLower(need{path: n.path[:length+1]}.field())] = true
		}
		u.Report(f.On(u.input.Dataset.Name, n.field()))
		return
	}
	for _, m := range n.Nested() {
		u.check(need{path: append(slices.Clip(n.path), m.Name), Type: m.Type})
	}
}

func (u *usage) judge(n need) (_ report.Finding, isUnmet bool) {
	isOffered := slices.ContainsFunc(u.suppliers, func(d graph.Declaration) bool { return u.offerOf(d).at(n.path).isWritten() })
	for _, producer := range u.producers {
		before := []graph.Declaration{earlierOutput(u.Pass, producer)}
		// The producer may have taken the place over from another.
		if !isOffered || before[0].Unit == nil {
			before = append(before, u.formers...)
		}
		if loss := u.lossOf(n, before, producer, isOffered); loss != "" {
			const message = "the job uses field '%s' of input '%s', which contract '%s' %s"
			f := report.InputNotPromised.At(u.positionOf(n), message, n.field(), u.input.Dataset.Name, producer.Unit.ID(), loss)
			return asBreak(u.Pass, f, producer.Unit), true
		}
	}
	producer := u.producers[0]
	now := u.offerOf(producer).at(n.path)
	// A producer without a schema promises nothing, and so denies nothing.
	if isOffered || len(producer.Dataset.Fields) == 0 || now.isDeclared && !now.isAbsent {
		return report.Finding{}, false
	}
	// What is read by position may have any name.
	if !now.isDeclared && u.offerOf(producer).storedAt(n.position) != "" {
		return report.Finding{}, false
	}
	gap := "field '" + n.field() + "' being present"
	if now.isAbsent {
		gap = "field '" + n.field() + "' being written"
	}
	return supply{input: u.input, producer: producer}.notPromised(u.positionOf(n), n.field(), gap), true
}

// lossOf words what a producer has taken from a need that one of the base's outputs met. It returns "" if it took nothing.
func (u *usage) lossOf(n need, before []graph.Declaration, producer graph.Declaration, isOffered bool) string {
	now := u.offerOf(producer).at(n.path)
	for i, old := range before {
		if old.Unit == nil {
			continue
		}
		was := u.offerOf(old).at(n.path)
		isOwnLoss := i == 0 || !isOffered
		switch {
		case !was.isWritten():
			// The need was not met on the base either.
		case !now.isDeclared && isOwnLoss:
			return "no longer has"
		case now.isUnwritten && isOwnLoss && u.Graph.Job(old.Unit).IsRecorded: // a first recording changes nothing
			return "no longer writes"
		case now.isDeclared && !now.hasType(was.Type) && !now.hasType(n.Type) && u.copyAccepts(n, was):
			return fmt.Sprintf("has changed from %s to %s", was.Type, now.Type)
		case now.isDeclared && u.offerOf(old).hasInPlace(n) && !u.offerOf(producer).hasInPlace(n):
			return fmt.Sprintf("no longer has as column %d of the CSV, where the job reads it", n.position)
		}
	}
	return ""
}

// copyAccepts is false if the input's own schema gives a need another type than the producer did.
func (u *usage) copyAccepts(n need, theirs offered) bool {
	own := u.offerOf(u.input).at(n.path)
	return !own.isDeclared || own.agreesWith(theirs)
}

func (u *usage) offerOf(d graph.Declaration) *offer {
	if u.offers[d.Dataset] == nil {
		u.offers[d.Dataset] = newOffer(d.Dataset, u.Graph.Job(d.Unit))
	}
	return u.offers[d.Dataset]
}

// positionOf places the innermost field that the input declares on the way to a need, or else the input.
func (u *usage) positionOf(n need) report.Position {
	position := u.input.Dataset.Position
	fields := u.input.Dataset.Fields
	for _, name := range n.path {
		at := slices.IndexFunc(fields, func(f *contract.Field) bool { return strings.EqualFold(f.Name, name) })
		if at < 0 {
			break
		}
		position = fields[at].Position
		fields = fields[at].Properties
	}
	return position
}
