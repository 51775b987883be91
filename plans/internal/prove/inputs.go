package prove

import (
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/values"
	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/plans/internal/reads"
)

// inputs says what may be assumed of the datasets that a statement reads.
type inputs struct {
	contract *contract.Contract
	places   *ir.Places
	fields   *ir.Names[contract.Field]
	columns  *ir.Names[ir.Column]
	reads    *reads.Model
	// written holds the places that earlier statements of the job changed, by their keys and by their declarations.
	written map[any]bool
	// proved holds the output fields for which those statements kept every constraint, or failed to.
	proved map[*contract.Field]bool
	// alterations holds what each ALTER TABLE does, and altered the columns that those so far have added or renamed.
	alterations map[*ir.Statement]reads.Alteration
	altered     map[alteredColumn]bool
	earlierRuns *earlierRuns
	// followsStorage is unset to judge the queries alone. usedStorage is set once that has made a difference.
	followsStorage, usedStorage bool
	// trustsFolders is unset for a snapshot that does not say which folders are named after the clock.
	trustsFolders bool
	// observe, if set, is given the facts of each field that is judged.
	observe func(*contract.Field, facts)
}

type alteredColumn struct {
	dataset *contract.Dataset
	name    string
}

func newInputs(p *ir.Plan, c *contract.Contract, places *ir.Places) *inputs {
	return &inputs{
		contract: c, places: places, fields: ir.FieldNames(), columns: ir.ColumnNames(), reads: reads.New(p), trustsFolders: p.Version != 1,
		written: map[any]bool{}, proved: map[*contract.Field]bool{},
		alterations: reads.Alterations(p, places), altered: map[alteredColumn]bool{},
		earlierRuns: &earlierRuns{assumed: map[*contract.Field]*contract.Dataset{}, lapses: map[*contract.Field]lapse{}},
	}
}

// follow notes what a statement does to the datasets that later ones read.
func (in *inputs) follow(s *ir.Statement) {
	if s.Verb == ir.Write || s.Clauses != nil || s.Verb == ir.Other {
		in.written[s.Target.Key()] = true
		in.written[in.declaration(s.Target)] = true
	}
	for _, name := range in.alterations[s].Added {
		for _, d := range in.places.Overlapping(s.Target) {
			in.altered[alteredColumn{d, name}] = true
		}
	}
}

func (in *inputs) declaration(place ir.Dataset) *contract.Dataset {
	return in.places.Best(place, ir.Declared).Dataset
}

// rewritten returns whether the job changed a dataset before, and the output that it then was.
func (in *inputs) rewritten(place ir.Dataset) (changed bool, output *contract.Dataset) {
	isWritten := func(d *contract.Dataset) bool { return in.written[d] }
	if len(in.written) > 0 && (in.written[place.Key()] || slices.ContainsFunc(in.places.Overlapping(place), isWritten)) {
		return true, in.places.Best(place, ir.Output).Dataset
	}
	return false, nil
}

// fidelity returns how far a declaration, which may be nil, holds for a column of a read.
func (in *inputs) fidelity(d *contract.Dataset, c *ir.Column) reads.Fidelity {
	if len(in.altered) > 0 && in.altered[alteredColumn{d, strings.ToLower(c.Name)}] {
		return reads.Fidelity{Doubt: "the job adds or renames that column"}
	}
	return in.reads.Of(c.Node, d).Fidelity(c)
}

// trust says what may be assumed of a declared field and its members.
type trust struct {
	holds func(*contract.Field) bool
	// doubt, if set, says why only 'nullable' may be.
	doubt string
}

var fullTrust = trust{holds: func(*contract.Field) bool { return true }}

func (r *reader) source(n *ir.Node) []premise {
	d, trusted := r.inputs.declaration(n.Dataset), fullTrust
	if changed, output := r.inputs.rewritten(n.Dataset); changed {
		d, trusted.holds = output, func(f *contract.Field) bool { return r.inputs.proved[f] }
	}
	faithful := map[*contract.Field]*term{}
	for _, c := range n.Columns {
		held := r.inputs.earlierRuns.weaken(d, r.inputs.fidelity(d, c))
		trusted.doubt = held.Doubt
		t := r.variable(c.Type, axioms(held.Field, c.Type, n.Dataset.String()+"."+c.Name, trusted))
		t.free = !held.IsFaithful() || len(held.Field.Constraints) == 0
		t.inferred = held.Inferred
		if d != nil && !n.GivenSchema && isOfAnyWidth(r.inputs.fields.Find(d.Fields, c.Name)) {
			r.anyWidth[c] = true
		}
		r.columns[c] = t
		r.variables[c] = t
		if held.IsFaithful() {
			faithful[held.Field] = t
		}
	}
	if d == nil {
		return nil
	}
	return r.inputs.declaredOrders(d, faithful, trusted)
}

// declaredOrders returns the fieldRanges between the fields that have terms.
func (in *inputs) declaredOrders(d *contract.Dataset, terms map[*contract.Field]*term, trusted trust) (premises []premise) {
	sibling := func(name string) *term { return terms[in.fields.Find(d.Fields, name)] }
	for _, f := range d.Fields {
		if terms[f] == nil || !trusted.holds(f) {
			continue
		}
		for _, constraint := range f.Constraints {
			for _, o := range ordersOf(constraint, terms[f], sibling) {
				if o.low != nil && o.high != nil && values.Comparable(o.low.dataType, o.high.dataType) {
					premises = append(premises, premise{order: o})
				}
			}
		}
	}
	return premises
}

// ordersOf returns the clauses of a fieldRange. A side is nil if there is no such field.
func ordersOf(c contract.Constraint, own *term, sibling func(name string) *term) (orders []order) {
	if c.Kind == contract.FieldRange && c.Min != nil {
		orders = append(orders, order{sibling(c.Min.Value), own, c.Min.Strict})
	}
	if c.Kind == contract.FieldRange && c.Max != nil {
		orders = append(orders, order{own, sibling(c.Max.Value), c.Max.Strict})
	}
	return orders
}

// axioms returns what a field's declaration says of a column. The field may be nil.
func axioms(f *contract.Field, t contract.Type, name string, trusted trust) facts {
	known := anything(t).by("the input contract")
	known.whyNull = name + " is not declared 'nullable: false'"
	if f == nil || len(f.Constraints) == 0 || !trusted.holds(f) {
		known.doubt = name + " declares no constraint"
	}
	if trusted.doubt != "" {
		known.doubt = "the contract is not assumed of " + name + ", since " + trusted.doubt
	}
	if f == nil {
		if trusted.doubt != "" {
			known.whyNull = known.doubt
		}
		return known
	}
	known.members = memberAxioms(f, t, name, trusted)
	if !trusted.holds(f) {
		return known
	}
	known.mayBeNull = f.Nullable && !f.PrimaryKey
	if trusted.doubt != "" {
		return known
	}
	for _, c := range f.Constraints {
		if f.AnyWidth && t.IsFloating() && hasTooFineNumber(c) {
			continue
		}
		if check, err := values.Compile(c, t); err == nil {
			known = known.meet(allowedBy(check, t))
		}
	}
	if known.isImpossible() {
		// No row meets the contract. That is a mistake in it, and no ground for guarantees.
		return anything(t).doubting("no value meets the constraints of " + name)
	}
	return known
}

func memberAxioms(f *contract.Field, t contract.Type, name string, trusted trust) map[int]facts {
	if len(f.Properties) == 0 {
		return nil
	}
	if len(t.Elements) > 0 {
		elementType := t.Elements[len(t.Elements)-1]
		element := anything(elementType)
		element.members = memberAxioms(f, elementType, name, trusted)
		return map[int]facts{anyElement: element}
	}
	members := map[int]facts{}
	for at, m := range t.Members {
		for _, p := range f.Properties {
			if strings.EqualFold(p.Name, m.Name) && p.DeclaredType().Accepts(m.Type) {
				members[at] = axioms(p, m.Type, name+"."+m.Name, trusted)
			}
		}
	}
	return members
}

// allowedBy covers the values that meet a constraint.
func allowedBy(check *values.Check, t contract.Type) facts {
	f := anything(t)
	bounds := func(g grid) interval {
		span := wholeRange(g.Type)
		if check.Min != nil {
			span = span.meet(g.above(check.Low, check.Min.Strict))
		}
		if check.Max != nil {
			span = span.meet(g.below(check.High, check.Max.Strict))
		}
		return span
	}
	switch check.Kind {
	case contract.Equals, contract.OneOf:
		f.set = newSet(check.Allowed)
	case contract.Range:
		f.span = bounds(grid{t})
	case contract.Length:
		f.length = lengthsIn(bounds(grid{contract.Type{Name: "integer"}}))
	case contract.Pattern:
		f.patterns = []string{bareRegex(check.Regex)}
	case contract.FieldRange:
	}
	return f.normal()
}

// bareRegex drops the anchors that a match of the whole value makes needless.
func bareRegex(regex string) string {
	if bare, ok := strings.CutSuffix(regex, "$"); ok && !strings.HasSuffix(bare, `\`) && !strings.Contains(bare, `\Q`) {
		regex = bare
	}
	return strings.TrimPrefix(regex, "^")
}
