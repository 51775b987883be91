// Package prove judges an output's constraints from the plan alone.
//
// A guarantee comes from abstract interpretation: the plan becomes terms (relation.go), and each term gets facts that
// cover all its values (facts.go and a file for each domain), by the table in functions.go. Orders between
// terms are searched for (order.go), and session.go says what a job's settings leave of all that. A violation comes from
// running the plan on small input rows (witness.go, replay.go). Whatever neither shows is not guaranteed.
package prove

import (
	"cmp"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/values"
	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/report"
)

// NotNull is the kind of the proof for nullable: false.
const NotNull = "notNull"

const spentBudget = "the proof ran out of its step budget"

// Result is the verdict on one constraint, over all the statements that write its field.
type Result struct {
	report.Proof
	Position report.Position
	// BySchema is set if the engine's own schema shows that the field is never NULL.
	BySchema bool
	// ByStorage is set if the job's queries never give NULL for the field, and only the way that it is stored can.
	ByStorage bool
	// LeftToData is set if the contract holds only rows to the constraint.
	LeftToData bool
}

// Prove judges each constraint of each output field that the plan writes.
func Prove(p *ir.Plan, c *contract.Contract, places *ir.Places) []Result {
	results, usedStorage := proveEveryRun(p, c, places, true)
	mayBeNull := func(r Result) bool { return r.Kind == NotNull && r.Verdict != report.Guaranteed }
	if !usedStorage || !slices.ContainsFunc(results, mayBeNull) {
		return results
	}
	asQueried, _ := proveEveryRun(p, c, places, false)
	for i, r := range results {
		if mayBeNull(r) && asQueried[i].Verdict == report.Guaranteed {
			results[i].Verdict = report.NotGuaranteed
			results[i].Witness = nil
			results[i].ByStorage = true
		}
	}
	return results
}

// proveOnce judges one run of the job.
func proveOnce(p *ir.Plan, in *inputs) []Result {
	verdicts := newLedger()
	for _, s := range p.Statements {
		if output := in.places.Best(s.Target, ir.Target).Dataset; output != nil && slices.ContainsFunc(output.Fields, isConstrained) {
			in.judgeStatement(s, output, verdicts)
		}
		in.follow(s)
	}
	for _, s := range p.Statements {
		if output := in.places.Best(s.Target, ir.Output).Dataset; s.Verb == ir.Other && output != nil && in.followsStorage {
			in.usedStorage = true
			verdicts.doubt(output, nil, "the job also runs "+s.EngineName+", which may store any rows")
		}
	}
	return verdicts.results()
}

func (in *inputs) judgeStatement(s *ir.Statement, output *contract.Dataset, verdicts *ledger) {
	verdicts.outlive(s, output)
	if added := in.alterations[s].Added; added != nil {
		verdicts.doubt(output, added, "the job adds or renames that column after it has written the table")
	}
	for _, w := range in.writesOf(s, output) {
		p := judge(w, output, in, s)
		for _, j := range p.judged {
			verdicts.add(j, s, output)
			proved, seen := in.proved[j.field]
			in.proved[j.field] = j.Verdict == report.Guaranteed && (proved || !seen)
		}
		for _, f := range p.lacked {
			verdicts.lacked[f] = true
			in.proved[f] = false
		}
	}
}

func isConstrained(f *contract.Field) bool {
	return !f.Nullable || len(f.Constraints) > 0 || slices.ContainsFunc(f.Properties, isConstrained)
}

type judgement struct {
	Result
	field *contract.Field
	// column is the top-level field that holds it.
	column string
}

// prover judges one write.
type prover struct {
	*reader
	write
	output *contract.Dataset
	rows   *rows
	search *search
	judged []judgement
	// lacked holds the fields that must not be NULL, and that the write does not have.
	lacked []*contract.Field
	// isOverBudget is set if the statement is too large to read.
	isOverBudget bool
}

// target is a field of the output, as it is written.
type target struct {
	field *contract.Field
	path  string
	term  *term
	// column and members lead to the field in the query's rows.
	column  *ir.Column
	members []string
	// parents must not be NULL for the field to exist.
	parents []*term
	notNull bool
	// doubtsSchema is set if the engine's schema may call a part of the column not-null wrongly.
	doubtsSchema bool
}

func judge(w write, output *contract.Dataset, in *inputs, s *ir.Statement) *prover {
	p := &prover{reader: newReader(in), write: w, output: output}
	p.session = sessionOf(s.Settings)
	p.isOverBudget = Skips(s, output)
	if p.isOverBudget {
		p.skipQuery()
	} else {
		p.rows = &rows{premises: p.read(w.query)}
	}
	mayVary := p.isOverBudget && p.mayDifferFromSchema()
	notNull := map[string]bool{}
	for _, name := range w.notNull {
		notNull[strings.ToLower(name)] = true
	}
	varyingNulls := map[*ir.Column]bool{}
	for _, f := range output.Fields {
		c := in.columns.Find(w.query.Output, f.Name)
		if c == nil {
			p.lack(f)
			continue
		}
		t := target{field: f, path: contract.FieldPath("", f.Name), term: p.columns[c], column: c}
		t.doubtsSchema = w.nulledByStorage[c] || mayVary || !p.isOverBudget && p.takesVaryingNull(c, varyingNulls)
		t.notNull = notNull[strings.ToLower(f.Name)] && !t.doubtsSchema
		p.field(t)
	}
	return p
}

func (p *prover) lack(f *contract.Field) {
	if !f.Nullable {
		p.lacked = append(p.lacked, f)
	}
}

func (p *prover) field(t target) {
	touched := !p.untouched[t.column.Name]
	if touched && p.inputs.observe != nil {
		p.inputs.observe(t.field, p.observed(t))
	}
	if !t.field.Nullable && touched {
		p.add(t, NotNull, NotNull, t.field.Position, p.notNull(t))
	}
	for _, c := range t.field.Constraints {
		if c.Kind == contract.FieldRange && (touched || p.touches(c.Min) || p.touches(c.Max)) {
			p.add(t, string(c.Kind), c.String(), c.Position, p.fieldRange(t, c))
		} else if touched {
			p.add(t, string(c.Kind), c.String(), c.Position, p.constraint(t, c))
		}
	}
	if len(t.field.Properties) == 0 {
		return
	}
	for len(t.term.dataType.Elements) > 0 {
		elements := t.term.dataType.Elements
		t.parents, t.members = append(slices.Clip(t.parents), t.term), append(slices.Clip(t.members), elementKey)
		t.term = p.part(t.term, elementKey, elements[len(elements)-1])
	}
	for _, property := range t.field.Properties {
		if ir.MemberIndex(t.term.dataType.Members, property.Name) < 0 {
			p.lack(property)
		}
		for _, m := range t.term.dataType.Members {
			if strings.EqualFold(m.Name, property.Name) {
				p.field(target{
					property, contract.FieldPath(t.path, property.Name), p.part(t.term, m.Name, m.Type), t.column,
					append(slices.Clip(t.members), m.Name), append(slices.Clip(t.parents), t.term), m.NotNull && !t.doubtsSchema, t.doubtsSchema,
				})
			}
		}
	}
}

func (p *prover) touches(sibling *contract.Bound) bool {
	return sibling != nil && !p.untouched[sibling.Value]
}

func (p *prover) add(t target, kind, label string, at report.Position, proof report.Proof) {
	bySchema := kind == NotNull && t.notNull
	if p.isOverBudget && !bySchema {
		proof = overBudget
	}
	proof.Contract = p.inputs.contract.ID
	proof.Dataset = p.output.Name
	proof.Field = t.path
	proof.Kind = kind
	proof.Constraint = label
	result := Result{Proof: proof, Position: at, BySchema: bySchema, LeftToData: slices.Contains(t.field.Details().LeftToData, kind)}
	p.judged = append(p.judged, judgement{result, t.field, t.column.Name})
}

// stateOf returns what holds in a row in which the field exists, with a fresh budget.
func (p *prover) stateOf(t target) *state {
	s := p.rows.known().child("")
	for _, parent := range t.parents {
		s.narrow(parent, anyValue(parent.dataType))
	}
	return s
}

// holds reports whether a test passes for a term, or for each of its branches.
func (s *state) holds(t *term, test func(facts) bool) bool {
	if s.impossible || test(s.facts(t)) {
		return true
	}
	if !t.branches() || s.isSpent() {
		return false
	}
	for branch, inside := range s.branches(t) {
		if !inside.holds(branch, test) {
			return false
		}
	}
	return true
}

func guaranteed(s *state, claim, because string) report.Proof {
	if s.impossible {
		return report.Proof{Verdict: report.Guaranteed, Reason: "no row that meets the input contract passes the job's conditions"}
	}
	return report.Proof{Verdict: report.Guaranteed, Reason: claim + " by " + cmp.Or(because, "its type")}
}

func (p *prover) notNull(t target) report.Proof {
	s := p.stateOf(t)
	f := s.facts(t.term)
	switch claim := t.path + " is never NULL"; {
	case t.notNull:
		return guaranteed(s, claim, "Spark's own schema")
	case !f.mayBeNull || s.impossible:
		return guaranteed(s, claim, f.because)
	}
	return p.refute(s, cmp.Or(f.whyNull, t.path+" may be NULL"), goal{targets: []target{t}, always: !f.mayBeValue, wantsNull: true,
		breaks: func(found []values.Value) bool { return found[0].IsNull() }})
}

func (p *prover) constraint(t target, c contract.Constraint) report.Proof {
	dataType := t.term.dataType
	check, err := values.Compile(c, dataType)
	s := p.stateOf(t)
	f := s.facts(t.term)
	switch {
	case !f.mayBeValue:
		return guaranteed(s, t.path+" is always NULL, which breaks no "+string(c.Kind)+",", f.because)
	case err != nil:
		return report.Proof{Verdict: report.NotGuaranteed, Reason: err.Error()}
	}
	allowed := allowedBy(check, dataType)
	isMet := func(f facts) bool {
		return meets(f, check, allowed, dataType) && !p.leansOnWidth(t, check, f) && !p.leansOnDigits(t, check, f)
	}
	if s.holds(t.term, isMet) {
		return guaranteed(s, claimOf(t.path, c), f.because)
	}
	doubt := t.path + " " + describe(f, c, dataType)
	if strings.HasPrefix(f.doubt, "may wrap") {
		doubt = f.doubt
	} else if f.doubt != "" {
		doubt += ": " + f.doubt
	}
	return p.refute(s, doubt, goal{targets: []target{t}, always: !f.meet(allowed).mayBeValue, near: allowed,
		breaks: func(found []values.Value) bool {
			holds, err := check.Holds(found[0])
			return err == nil && !holds
		}})
}

func meets(f facts, check *values.Check, allowed facts, t contract.Type) bool {
	if all, listed := f.enumerate(t, max(len(f.set), len(check.Allowed))); listed {
		return !slices.ContainsFunc(all, func(v values.Value) bool {
			holds, err := check.Holds(v)
			return err != nil || !holds
		})
	}
	if !allowed.mayBeValue {
		return false
	}
	switch check.Kind {
	case contract.Range:
		return f.span.inside(allowed.span)
	case contract.Length:
		return f.length.inside(allowed.length) || f.measured().length.inside(allowed.length)
	case contract.Pattern:
		return slices.Contains(f.patterns, bareRegex(check.Regex)) || f.texts().AllMatch(check.Regex)
	default:
		if t.Name == "string" {
			return f.allMatch(anyOf(check.Allowed))
		}
		return f.span.hasNumbers() && !f.span.nan && values.Compare(f.span.low, f.span.high) == 0 && allowed.admits(f.span.low)
	}
}

func (p *prover) fieldRange(t target, c contract.Constraint) report.Proof {
	const depth = 8
	siblings := map[*term]target{t.term: t}
	orders := ordersOf(c, t.term, func(name string) *term {
		column := p.inputs.columns.Find(p.query.Output, name)
		if column == nil || len(t.members) > 0 {
			return nil
		}
		if _, same := siblings[p.columns[column]]; !same {
			siblings[p.columns[column]] = target{path: name, term: p.columns[column], column: column}
		}
		return p.columns[column]
	})
	s := p.stateOf(t)
	result := guaranteed(s, claimOf(t.path, c), "the way that both are computed")
	for _, o := range orders {
		if o.low == nil || o.high == nil || !values.Comparable(o.low.dataType, o.high.dataType) {
			return report.Proof{Verdict: report.NotGuaranteed, Reason: "a fieldRange needs two written top-level fields whose types can be compared"}
		}
		s = p.stateOf(t)
		if s.proves(o, depth) {
			continue
		}
		doubt := "nothing shows that " + claimOf(t.path, c)
		if cause := cmp.Or(s.facts(o.high).doubt, s.facts(o.low).doubt); cause != "" {
			doubt += ": " + cause
		}
		always := !s.isSpent() && p.stateOf(t).proves(order{o.high, o.low, !o.strict}, depth)
		refuted := p.refute(s, doubt, goal{targets: []target{siblings[o.low], siblings[o.high]}, always: always,
			breaks: func(found []values.Value) bool { return !values.Ordered(found[0], found[1], o.strict) }})
		if badness[refuted.Verdict] > badness[result.Verdict] {
			result = refuted
		}
	}
	return result
}

// refute gives the verdict on a constraint that was not proved.
func (p *prover) refute(s *state, doubt string, g goal) report.Proof {
	if p.isOverBudget {
		return overBudget
	}
	spent := s.isSpent()
	// A replay knows only how Spark works without unknown settings. A witness must also get through storage.
	if p.session.unknownSetting == "" && p.inputs.followsStorage {
		if p.search == nil {
			p.search = newSearch(p)
		}
		if proof, found := p.search.find(g); found {
			return proof
		}
	}
	for _, t := range g.targets {
		if t.term.opaque != "" && !spent {
			reason := t.path + " comes from " + t.term.opaque
			if strings.HasPrefix(doubt, "may wrap") || g.wantsNull && !strings.Contains(doubt, spentBudget) && !strings.HasSuffix(doubt, "may be NULL") {
				reason += "; " + doubt
			}
			return report.Proof{Verdict: report.NotStaticallyVerifiable, Reason: reason}
		}
	}
	if spent {
		doubt = spentBudget
	}
	return report.Proof{Verdict: report.NotGuaranteed, Reason: doubt}
}
