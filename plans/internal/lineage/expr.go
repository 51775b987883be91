package lineage

import (
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/plans/internal/ir"
)

// keepsMembers lists the functions whose result has the structs of an argument, unchanged.
var keepsMembers = strings.Fields(`coalesce array getarrayitem getmapvalue element_at explode posexplode first last any_value
	collect_list lag lead flatten slice concat assertnotnull`)

// scope traces the expressions that are evaluated on the rows of some steps.
type scope struct {
	*Tracer
	inputs []*ir.Node
}

func (t *Tracer) over(inputs []*ir.Node) scope { return scope{t, inputs} }

// of returns the lineage of an expression, or of the member at a path inside it.
func (s scope) of(e *ir.Expr, path ...string) Lineage {
	switch {
	case e.Kind == ir.Ref:
		return s.column(e.Column, path)
	case e.Kind == ir.Literal || e.Kind == ir.Param || s.stopsAt(e):
		return Lineage{}
	case e.Kind == ir.Over:
		return s.window(e, path)
	case e.Is(ir.Field):
		return s.of(e.Args[0], append([]string{e.Member()}, path...)...)
	case asksOnlyForPresence(e):
		return s.of(e.Args[0], presence)
	case e.Is("transform", "filter", "exists", "forall") && len(e.Args) == 2 && len(e.Args[1].Variables()) > 0:
		return s.overElements(e, path)
	}
	parts := append(make([]Lineage, 0, 4), s.beyondArguments(e))
	for i, arg := range e.Args {
		if inner, feeds := pathInto(e, i, path); feeds && (!s.options.skipsTests || !isTest(e, i)) {
			parts = append(parts, s.of(arg, inner...))
		}
	}
	return joined(parts...)
}

// isTest reports whether an argument only decides whether another counts.
func isTest(e *ir.Expr, arg int) bool {
	switch {
	case e.Kind == ir.Aggregate && (e.Name == "max_by" || e.Name == "min_by"):
		return arg == 1
	case e.Is(ir.Case):
		return arg%2 == 0 && arg+1 < len(e.Args)
	}
	return e.Is(ir.Where)
}

func (s scope) all(exprs []*ir.Expr) Lineage {
	parts := make([]Lineage, len(exprs))
	for i, e := range exprs {
		parts[i] = s.of(e)
	}
	return joined(parts...)
}

func (s scope) stopsAt(e *ir.Expr) bool {
	if s.options.ends != nil && s.options.ends(e) {
		return true
	}
	return slices.ContainsFunc(s.options.StopAt, func(name string) bool {
		return strings.EqualFold(name, e.Label()) || strings.EqualFold(name, e.Spelled)
	})
}

// beyondArguments returns what a call depends on that it is not given.
func (s scope) beyondArguments(e *ir.Expr) Lineage {
	switch {
	case e.Kind == ir.UDF:
		return Lineage{Opaque: true}
	case e.Kind == ir.Subquery:
		return s.subquery(e)
	case e.Kind == ir.Varying:
		return s.readBack(e.From())
	case e.Is("input_file_name"):
		return s.ofEach(s.inputs, paths)
	case dependsOnOrder(e) && !s.options.ArgumentsOnly:
		return s.ofEach(s.inputs, order)
	}
	return Lineage{}
}

// subquery counts all that chooses the subquery's rows, since the value is made of them.
func (s scope) subquery(e *ir.Expr) Lineage {
	var parts []Lineage
	if e.Form != ir.Exists {
		for _, c := range e.Plan.Output {
			parts = append(parts, s.column(c, nil))
		}
	}
	if !s.options.ArgumentsOnly {
		parts = append(parts, s.ofRows(e.Plan, choice))
	}
	return joined(parts...)
}

// readBack takes each query as a subquery, since the job's code may make anything of its rows.
func (s scope) readBack(queries []*ir.Node) Lineage {
	parts := make([]Lineage, len(queries))
	for i, query := range queries {
		parts[i] = s.subquery(&ir.Expr{Kind: ir.Subquery, Form: ir.Scalar, Plan: query})
	}
	return joined(parts...)
}

func (s scope) window(e *ir.Expr, path []string) Lineage {
	function, keys := e.Args[0], e.Args[1:]
	switch {
	case s.stopsAt(function) || s.options.ArgumentsOnly && function.IsRank():
		return Lineage{}
	case s.options.ArgumentsOnly:
		return s.of(function, path...)
	case function.Kind == ir.Aggregate && !dependsOnOrder(function) && strings.HasSuffix(e.Frame(), wholePartition):
		return joined(s.of(function, path...), s.of(keys[0]))
	case !refersToColumn(keys[1]):
		// With no order of its own, it takes the rows as they come.
		return joined(s.of(function, path...), s.of(keys[0]), s.ofEach(s.inputs, order))
	}
	return joined(s.of(function, path...), s.all(keys))
}

const wholePartition = "BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING"

func refersToColumn(e *ir.Expr) bool {
	return e.Kind == ir.Ref || slices.ContainsFunc(e.Args, refersToColumn)
}

// pathInto returns the part of an argument that feeds the part of a call at path.
func pathInto(e *ir.Expr, arg int, path []string) (inner []string, feeds bool) {
	given := e.Args[arg].Type.Nested()
	switch {
	case len(path) == 0:
	case e.Is(ir.Struct):
		return path[1:], strings.EqualFold(e.Type.Members[arg].Name, path[0])
	case given == nil || e.Kind == ir.UDF || e.Args[arg].Type.Name == "map" && !e.Is("getmapvalue", "element_at"):
	case e.Is(ir.Cast):
		// A cast pairs members by position.
		at := ir.MemberIndex(e.Type.Nested(), path[0])
		if at >= 0 && at < len(given) {
			return []string{given[at].Name}, true
		}
	case e.Is(ir.Case) || slices.Contains(keepsMembers, e.Name):
		return path, true
	}
	return nil, true
}
