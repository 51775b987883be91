package prove

import (
	"cmp"
	"slices"

	"github.com/invaract/invaract-lint/plans/internal/ir"
)

// maxExpansions bounds the steps that are followed through shared plans.
const maxExpansions = 5000

// reader turns a plan into terms, one for each column of any one row of a result.
type reader struct {
	terms
	failures
	widths
	inputs  *inputs
	session session
	// columns holds the term of each column, as of the step that was read last.
	columns map[*ir.Column]*term
	steps   int
	// variables holds the term of each input column, for the search for a witness.
	variables map[*ir.Column]*term
	summaries map[summaryKey]*term
	// unknownWidths says of each column so far whether its type was chosen for one run's value.
	unknownWidths map[*ir.Column]bool
}

func newReader(in *inputs) *reader {
	return &reader{
		terms:    terms{known: map[string]*term{}},
		failures: failures{checked: map[*ir.Expr]*term{}, safe: map[*term]bool{}},
		widths:   widths{anyWidth: map[*ir.Column]bool{}, overflowing: map[*ir.Expr]bool{}},
		inputs:   in, columns: map[*ir.Column]*term{}, variables: map[*ir.Column]*term{}, summaries: map[summaryKey]*term{},
		unknownWidths: map[*ir.Column]bool{},
	}
}

// rows is the result of a step.
type rows struct {
	node     *ir.Node
	premises []premise
	state    *state
}

func (r *rows) known() *state {
	if r.state == nil {
		r.state = newState(r.premises)
	}
	*r.state.steps, *r.state.orderSteps = 0, 0
	return r.state
}

// read defines the node's columns, and returns what holds in each of its rows. The caller may append to that.
func (r *reader) read(n *ir.Node) []premise {
	r.steps++
	switch n.Op {
	case ir.Read:
		premises := r.source(n)
		r.assumeCalendar(n)
		return premises
	case ir.Join:
		return r.join(n)
	case ir.Union:
		return r.union(n)
	case ir.Values:
		r.alternatives(n, "VALUES")
		return nil
	case ir.Unknown:
		return r.unknown(n, "the step "+n.EngineName)
	case ir.Use:
		return r.use(n)
	case ir.Filter:
		input := r.inputOf(n)
		return append(input.premises, premise{condition: r.term(n.Condition, input)})
	case ir.Project, ir.Window, ir.Group:
		input := r.inputOf(n)
		r.define(n.Columns, r.list(n.Exprs, input))
		if n.Op == ir.Group && len(n.Keys) == 0 {
			return nil // it has a row even if its input has none
		}
		return input.premises
	case ir.Expand:
		input := r.inputOf(n)
		r.alternatives(n, "grouping sets")
		return input.premises
	case ir.Generate:
		input := r.inputOf(n)
		r.generate(n, input)
		return input.premises
	case ir.Distinct, ir.Sort, ir.Limit, ir.Offset, ir.Sample, ir.Intersect, ir.Except:
		// Each row is a row of the first input, unchanged.
		return r.read(n.Inputs[0])
	}
	// An op that is not listed may add or change rows, so nothing that holds in its input is known to hold after it.
	return r.unknown(n, "the step "+string(n.Op))
}

// assumeCalendar takes the dates of an input to have years of four digits. The job's own may have left that range.
func (r *reader) assumeCalendar(read *ir.Node) {
	if changed, _ := r.inputs.rewritten(read.Dataset); changed {
		return
	}
	for _, c := range read.Columns {
		if t := r.columns[c]; t.expr == nil && isTemporal(c.Type) && !t.given.onCalendar(c.Type).isImpossible() {
			t.given = t.given.onCalendar(c.Type)
		}
	}
}

// inputOf reads the only input of a node.
func (r *reader) inputOf(n *ir.Node) *rows {
	return &rows{node: n, premises: r.read(n.Inputs[0])}
}

func (r *reader) use(n *ir.Node) []premise {
	if r.steps > maxExpansions {
		return r.unknown(n, "")
	}
	premises := r.read(n.Inputs[0])
	r.define(n.Columns, r.outputOf(n.Inputs[0]))
	return premises
}

func (r *reader) define(columns []*ir.Column, terms []*term) {
	for i, c := range columns {
		r.columns[c] = terms[i]
	}
}

func (r *reader) outputOf(n *ir.Node) (all []*term) {
	for _, c := range n.Output {
		all = append(all, r.columns[c])
	}
	return all
}

// unknown lets each column of the result have any value, even one that the node keeps from its input.
func (r *reader) unknown(n *ir.Node, what string) []premise {
	for _, c := range n.Output {
		r.columns[c] = r.opaque(c.Type, anything(c.Type).doubting(spentBudget).orNull(spentBudget), what)
	}
	return nil
}

func (r *reader) choose(columns []*ir.Column, name string, premises [][]premise, alternatives [][]*term) {
	c := r.newChoice(name, premises)
	for i, column := range columns {
		var each []*term
		for _, alternative := range alternatives {
			each = append(each, alternative[i])
		}
		r.columns[column] = r.pick(c, column.Type, each)
	}
}

func (r *reader) alternatives(n *ir.Node, name string) {
	var all [][]*term
	for _, row := range n.Rows {
		all = append(all, r.list(row, &rows{node: n}))
	}
	r.choose(n.Columns, name, make([][]premise, len(all)), all)
}

func (r *reader) union(n *ir.Node) []premise {
	var (
		premises [][]premise
		branches [][]*term
	)
	for _, input := range n.Branches() {
		premises = append(premises, r.read(input))
		branches = append(branches, r.outputOf(input))
	}
	r.choose(n.Columns, "union", premises, branches)
	return nil
}

func (r *reader) join(n *ir.Node) []premise {
	sides := [2][]premise{r.read(n.Inputs[0]), r.read(n.Inputs[1])}
	var condition []premise
	if n.Condition != nil {
		condition = []premise{{condition: r.term(n.Condition, &rows{node: n})}}
	}
	var always []premise
	switch n.JoinType {
	case ir.Anti:
		return sides[0]
	case ir.Inner, ir.Cross, ir.Semi:
		return append(append(sides[0], sides[1]...), condition...)
	case ir.Left:
		always, sides[0] = sides[0], nil
	case ir.Right:
		always, sides[1] = sides[1], nil
	}
	var columns []*ir.Column
	matched := slices.Concat(sides[0], sides[1], condition)
	premises, alternatives := [][]premise{matched}, [][]*term{nil}
	for side, input := range n.Inputs {
		if n.NullsSide(side) {
			columns, alternatives[0] = append(columns, input.Output...), append(alternatives[0], r.outputOf(input)...)
		}
	}
	for side, input := range n.Inputs {
		if n.NullsSide(side) {
			unmatched := slices.Clone(alternatives[0])
			start := slices.Index(columns, slices.Concat(input.Output, []*ir.Column{nil})[0])
			for i, c := range input.Output {
				unmatched[start+i] = r.null(c.Type, "the "+string(n.JoinType)+" join gives NULL for a row without a match")
			}
			premises, alternatives = append(premises, sides[1-side]), append(alternatives, unmatched)
		}
	}
	r.choose(columns, "join", premises, alternatives)
	return always
}

func (r *reader) generate(n *ir.Node, input *rows) {
	generator := n.Exprs[0]
	isInferred := slices.ContainsFunc(r.list(generator.Args, input), func(arg *term) bool { return arg.inferred })
	for i, c := range n.Columns {
		f, opaque := anything(c.Type).doubting("nothing is known of "+generator.Name+"()"), ""
		if generator.Is("explode", "posexplode") && len(generator.Args) == 1 {
			switch container := r.term(generator.Args[0], input); {
			case generator.Is("posexplode") && i == 0:
				f = inSpan(c.Type, anyLength.asInterval())
			case i == len(n.Columns)-1:
				f, opaque = input.known().facts(container).member(anyElement, c.Type), container.opaque
			default:
				f = anyValue(c.Type) // a map's key
			}
		}
		if generator.Is("stack") && len(generator.Args) > 0 {
			f, opaque = r.stacked(n, i, input)
		}
		if n.Outer {
			f = f.orNull("an outer " + generator.Name + " gives NULL for an empty array")
		}
		r.columns[c] = r.opaque(c.Type, f, opaque)
		r.columns[c].inferred = isInferred
	}
}

// stacked covers a column of stack(rows, values...), which fills its last places with NULL.
func (r *reader) stacked(n *ir.Node, column int, input *rows) (f facts, opaque string) {
	args, width := n.Exprs[0].Args, len(n.Columns)
	taken := 0
	for at := 1 + column; at < len(args); at += width {
		t := r.term(args[at], input)
		f, opaque = f.join(input.known().facts(t)), cmp.Or(opaque, t.opaque)
		taken++
	}
	if count := r.term(args[0], input); !input.known().facts(count).isWithin(1, int64(taken)) {
		f = f.orNull("stack has too few values for its rows")
	}
	return f, opaque
}

func (r *reader) list(exprs []*ir.Expr, input *rows) (all []*term) {
	for _, e := range exprs {
		all = append(all, r.term(e, input))
	}
	return all
}

func (r *reader) term(e *ir.Expr, input *rows) *term {
	if r.session.unsettles(e) {
		return r.unsettled(e, input)
	}
	switch e.Kind {
	case ir.Ref:
		if t := r.columns[e.Column]; t != nil {
			return t
		}
	case ir.Literal, ir.Param:
		return r.constant(e)
	case ir.Varying:
		return r.varying(e, input)
	case ir.UDF:
		return r.opaque(e.Type, anything(e.Type), "the UDF "+e.Name)
	case ir.Aggregate:
		return r.forgetWidth(e, r.aggregate(e, scope{input: input, hasRows: len(input.node.Keys) > 0}))
	case ir.Over:
		return r.window(e, input)
	case ir.Subquery:
		return r.subquery(e, input)
	case ir.Call:
		args := r.blurDigits(e, r.blurInferred(e, r.list(e.Args, input)))
		if e.Is(ir.Case) && len(args)%2 == 0 {
			args = append(args, r.missingElse(e.Type))
		}
		t := r.call(e, args...)
		t.shifted = t.shifted || r.session.shiftsTime(e)
		if e.Mode == ir.ANSI {
			r.checked[e] = t
		}
		return r.forgetWidth(e, r.widen(e, t))
	}
	return r.variable(e.Type, anything(e.Type))
}

// unsettled keeps of an expression only what Spark said of its NULLs, which it did under the job's settings.
func (r *reader) unsettled(e *ir.Expr, input *rows) *term {
	known := anyValue(e.Type).doubting(r.session.doubt())
	mayBeNull := func(arg *ir.Expr) bool {
		t := r.term(arg, input)
		return input.known().facts(t).mayBeNull
	}
	if !e.NullOnlyForNull || slices.ContainsFunc(e.Args, mayBeNull) {
		known = known.orNull(r.session.doubt())
	}
	return r.variable(e.Type, known)
}

func (r *reader) subquery(e *ir.Expr, input *rows) *term {
	if e.Form == ir.Exists {
		return r.variable(e.Type, anyValue(e.Type))
	}
	args, inner := r.list(e.Args, input), &rows{premises: r.read(e.Plan)}
	if len(e.Plan.Output) != 1 {
		return r.variable(e.Type, anything(e.Type))
	}
	column := r.columns[e.Plan.Output[0]]
	found := inner.known().facts(column)
	if e.Form == ir.In {
		if args[0].inferred && !args[0].dataType.IsNumeric() {
			found = anything(column.dataType) // as a number, it is also among the texts that spell it otherwise
		}
		return r.add(&term{dataType: e.Type, given: anything(e.Type), args: args, among: &found})
	}
	if !e.Plan.HasRow() {
		found = found.orNull("the subquery gives NULL if it finds no row")
	}
	t := r.opaque(e.Type, found, column.opaque)
	t.inferred = column.inferred
	return t
}
