package fingerprint

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/plans/internal/prove"
)

// blindToNames lists calls that only pass on or compare their arguments.
// Their values do not depend on what the members of those are called, and their types follow from those.
var blindToNames = strings.Fields(`field struct case coalesce in = <=> < <= > >= isnull isnotnull greatest least hash xxhash64
	min max first last any_value min_by max_by count collect_list collect_set lag lead size
	array sort_array array_sort array_distinct array_min array_max getarrayitem element_at transform filter explode posexplode inline`)

func readsNames(e *ir.Expr) bool {
	switch {
	case e.Kind == ir.UDF:
		return true
	case e.Kind == ir.Over || e.Kind == ir.Lambda || e.Kind == ir.Subquery || ir.IsOrdering(e) || e.Is(ir.PartitionBy, ir.OrderBy):
		return false
	case e.Is(ir.Cast):
		return !e.Type.IsContainer()
	}
	return !slices.Contains(blindToNames, e.Name)
}

// ownType spells as much of an expression's type as may not follow from its arguments.
func ownType(e *ir.Expr) string {
	switch {
	case e.Is(ir.Cast):
		return layout(e.Type)
	case e.Kind == ir.Subquery || len(e.Args) > 0 && !readsNames(e):
		return ""
	}
	return typeText(e.Type)
}

// headOf covers an expression without its arguments.
func headOf(e *ir.Expr) hash {
	label, options := e.Label(), ir.OptionsText(e.Options)
	switch {
	case e.Kind == ir.UDF && e.Options["digest"] != "":
		label = ""
	case e.Is("now"):
		label = "current_timestamp"
	case e.Kind == ir.Over:
		label = plainFrame(label)
	case len(e.Options) == 1 && e.Options["unit"] != "":
		options = strings.ToLower(options) // a keyword, kept as it was typed
	}
	text := make([]byte, 0, 128)
	for _, part := range []string{string(e.Kind), label, ownType(e), string(e.Mode), options} {
		text = append(append(text, part...), 0)
	}
	for _, isSet := range []bool{e.Null, e.Distinct, e.Volatile} {
		text = strconv.AppendBool(text, isSet)
	}
	return sha256.Sum256(text)
}

func (in *inliner) list(exprs []*ir.Expr, rows *selection) []*meaning {
	all := make([]*meaning, len(exprs))
	for i, e := range exprs {
		all[i] = in.expr(e, rows)
	}
	return all
}

func (in *inliner) expr(e *ir.Expr, rows *selection) *meaning {
	switch {
	case e.Kind == ir.Ref:
		return in.columns[e.Column]
	case e.Kind == ir.Subquery:
		return in.subquery(e, rows)
	case e.Kind == ir.Varying:
		return in.varying(e, rows)
	case e.Kind == ir.Lambda:
		return in.lambda(e, rows)
	case isPlain(e) && e.Is("and", "or"):
		return junction(e.Name, in.list(e.AppendOperands(nil, e.Name), rows))
	}
	args := in.list(e.Args, rows)
	for i, arg := range args {
		if arg.builds && readsNames(e) {
			args[i] = arg.named(e.Args[i].Type)
		}
	}
	if plainer := in.respell(e, args); plainer != nil {
		return plainer.writtenAs(spelled(e, args))
	}
	if e.Is(ir.Field) {
		return member(e, args[0])
	}
	m := apply(e, args...)
	if e.Kind == ir.Aggregate || e.Kind == ir.Over {
		m.over(rows)
	}
	if e.Kind == ir.Aggregate && e.Name == "count" && len(args) == 1 && args[0].isLiteral("integer", "1") && rows.first != nil {
		// With a column, two counts in one line can say whose rows they count.
		m.written.Args[0] = rows.first.star.Expr()
	}
	if e.IsRandom() {
		// Two calls give two values, and one call that is used twice gives one.
		in.expansions[e]++
		m.over(rows)
		m.exact = tag("call", m.exact, number(int64(in.order().ranks[e])), number(int64(in.expansions[e])))
		m.random = true
	}
	return m
}

// apply returns the meaning of a call as it stands.
func apply(e *ir.Expr, args ...*meaning) *meaning {
	m := build(headOf(e), e, args...)
	m.volatile = m.volatile || e.Volatile
	m.builds = m.builds || e.Is(ir.Struct, ir.Cast) && e.Type.IsContainer()
	m.widens = isPlain(e) && e.Is(ir.Cast) && keepsNumbers(e.Args[0].Type, e.Type)
	if len(args) > 0 && (e.Is(ir.Field, "not", "=", "<", "<=", ">", ">=") || prove.IsStrict(e)) {
		for _, arg := range args {
			m.nullWith = max(m.nullWith, arg.nullWith)
		}
	}
	return m
}

// member selects from a struct. It does not depend on the members that it leaves.
func member(e *ir.Expr, parent *meaning) *meaning {
	if parent.untyped != nil {
		return apply(e, parent.untyped).typed(e.Type)
	}
	if !parent.builds {
		return apply(e, parent)
	}
	at := slices.IndexFunc(e.Args[0].Type.Nested(), func(m contract.Member) bool { return m.Name == e.Member() })
	if parent.call.Is(ir.Struct) && at >= 0 && at < len(parent.args) {
		return parent.args[at]
	}
	m := build(tag("member", number(int64(at))), e, parent)
	m.nullWith = parent.nullWith
	return m
}

func (in *inliner) lambda(e *ir.Expr, rows *selection) *meaning {
	in.depth++
	defer func() { in.depth-- }()
	for i, variable := range e.Variables() {
		m := build(leaf(fmt.Sprint("variable ", in.depth, " ", i)), variable.Expr())
		m.builds = true
		in.columns[variable] = m
	}
	return apply(e, in.list(e.Args, rows)...)
}

// callsPerClause is about what a clause of a subquery takes of a line.
const callsPerClause = 4

func (in *inliner) subquery(e *ir.Expr, rows *selection) *meaning {
	args := in.list(e.Args, rows)
	written := spelled(e, args)

	around, clausesBefore := in.reads, in.clauses
	in.reads = map[string]int{}
	in.depth++
	inner := in.node(e.Plan)
	in.depth--
	in.reads = around

	if e.Form != ir.Exists {
		args = append(args, in.outputOf(e.Plan)...)
	}
	m := assemble(headOf(e), e, args)
	m.identity = combine(m.head, append(identitiesOf(args), inner.identity())...)
	m.written = written
	m.size = min(m.size+callsPerClause*(in.clauses-clausesBefore), fitsOnALine+1)
	m.rows = inner
	return m
}
