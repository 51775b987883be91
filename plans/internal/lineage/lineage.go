// Package lineage finds the input fields that each written value derives from.
// A CASE's tests and a UDF's arguments count; filters, join keys, grouping and window specifications do not.
package lineage

import (
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans/internal/ir"
)

// presence is the path that asks only whether a struct is NULL. No member has this name.
const presence = "\x00"

// keepsMembers lists the functions whose result has the structs of an argument, unchanged.
var keepsMembers = strings.Fields(`coalesce array getarrayitem getmapvalue element_at explode posexplode first last any_value
	collect_list collect_set lag lead flatten slice concat assertnotnull`)

// Source is a field that the job reads.
type Source struct {
	// Dataset is nil for a place that only the job itself wrote.
	Dataset *contract.Dataset
	Place   string
	// Path leads from the column to one of its members. It is empty if any field may be meant.
	Path []string
	id   int
}

// Lineage is what a value derives from.
type Lineage struct {
	Sources []*Source
	// Opaque is set if a UDF or an unknown step is on the way.
	Opaque bool
}

// Tracer follows values back through one plan.
type Tracer struct {
	contract *contract.Contract
	matcher  ir.Matcher
	stopAt   []string
	// earlier holds, for each read, the statements before its own.
	earlier map[*ir.Node][]*ir.Statement
	sources map[sourceKey]*Source
	memo    map[question]Lineage
	bound   map[*ir.Column]*ir.Expr
}

type sourceKey struct {
	dataset     *contract.Dataset
	place, path string
}

type question struct {
	column *ir.Column
	path   string
}

// New returns a tracer for which nothing flows through the functions that stopAt names.
func New(p *ir.Plan, c *contract.Contract, matcher ir.Matcher, stopAt ...string) *Tracer {
	t := &Tracer{c, matcher, stopAt, map[*ir.Node][]*ir.Statement{}, map[sourceKey]*Source{}, map[question]Lineage{}, map[*ir.Column]*ir.Expr{}}
	for i, s := range p.Statements[min(1, len(p.Statements)):] {
		for n := range s.Nodes() {
			t.earlier[n] = p.Statements[:i+1]
		}
	}
	return t
}

// Written is a value that a statement stores.
type Written struct {
	// Path leads from the column to the member that is assigned.
	Path  []string
	Value *ir.Expr
}

// WrittenBy lists a write's columns, or the assignments of a MERGE or UPDATE.
func WrittenBy(s *ir.Statement) (all []Written) {
	if s.Verb == ir.Write {
		for _, c := range s.Query.Output {
			all = append(all, Written{[]string{c.Name}, c.Expr()})
		}
	}
	for _, clause := range s.Clauses {
		for _, set := range clause.Set {
			if column, members := set.Field.Path(); !set.KeepsValue() {
				all = append(all, Written{append([]string{column.Name}, members...), set.Value})
			}
		}
	}
	return all
}

func (l Lineage) with(other Lineage) Lineage {
	l.Opaque = l.Opaque || other.Opaque
	if len(l.Sources) == 0 {
		l.Sources = other.Sources
	} else if len(other.Sources) > 0 {
		l.Sources = slices.Compact(slices.SortedFunc(slices.Values(slices.Concat(l.Sources, other.Sources)), func(a, b *Source) int { return a.id - b.id }))
	}
	return l
}

// Of returns the lineage of an expression, or of the member at a path inside it.
func (t *Tracer) Of(e *ir.Expr, path ...string) (l Lineage) {
	stops := func(name string) bool { return strings.EqualFold(name, e.Name) || strings.EqualFold(name, e.Spelled) }
	switch {
	case e.Kind == ir.Ref:
		return t.column(e.Column, path)
	case e.Kind == ir.Literal || e.Kind == ir.Param || slices.ContainsFunc(t.stopAt, stops):
		return l
	case e.Kind == ir.Over:
		return t.Of(e.Args[0], path...)
	case e.Is(ir.Field):
		return t.Of(e.Args[0], append([]string{e.Member()}, path...)...)
	case e.Is("isnull", "isnotnull") && e.Args[0].Type.Name == "struct":
		return t.Of(e.Args[0], presence)
	case e.Is("transform") && len(e.Args) == 2 && len(e.Args[1].Variables) > 0:
		t.bound[e.Args[1].Variables[0]] = e.Args[0]
		return t.Of(e.Args[1].Args[0], path...)
	case e.Kind == ir.Subquery && e.Name != "exists":
		for _, c := range e.Plan.Output {
			l = l.with(t.column(c, nil))
		}
	}
	for i, arg := range e.Args {
		if inner, feeds := pathInto(e, i, path); feeds {
			l = l.with(t.Of(arg, inner...))
		}
	}
	l.Opaque = l.Opaque || e.Kind == ir.UDF
	return l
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
		at := slices.IndexFunc(e.Type.Nested(), func(m contract.Member) bool { return strings.EqualFold(m.Name, path[0]) })
		if at >= 0 && at < len(given) {
			return []string{given[at].Name}, true
		}
	case e.Is(ir.Case) || slices.Contains(keepsMembers, e.Name):
		return path, true
	}
	return nil, true
}

func (t *Tracer) column(c *ir.Column, path []string) Lineage {
	key := question{c, strings.Join(path, presence)}
	l, known := t.memo[key]
	if known {
		return l
	}
	switch n := c.Node; {
	case n == nil:
		if element := t.bound[c]; element != nil {
			l = t.Of(element, path...)
		}
	case n.Op == ir.Read:
		l = t.read(c, path)
	case n.Op == ir.Unknown && len(n.Inputs) == 0 && n.Name != "LocalRelation":
		for _, d := range t.contract.Inputs {
			l = l.with(t.source(d, string(d.Location), nil))
		}
		l.Opaque = true
	default:
		l = t.computed(c, path)
	}
	t.memo[key] = l
	return l
}

func (t *Tracer) computed(c *ir.Column, path []string) (l Lineage) {
	n := c.Node
	l.Opaque = n.Op == ir.Unknown
	for _, definition := range c.Definitions() {
		inner := path
		// A union pairs members by position, whatever their names.
		if n.Op == ir.Unknown || !c.Type.Accepts(definition.Type) && n.Op != ir.Generate {
			inner = nil
		}
		if n.Op == ir.Generate && definition.Is("inline") && len(definition.Args) == 1 && c.Index < len(definition.Args[0].Type.Nested()) {
			definition, inner = definition.Args[0], append([]string{definition.Args[0].Type.Nested()[c.Index].Name}, path...)
		}
		l = l.with(t.Of(definition, inner...))
	}
	return l
}

func (t *Tracer) read(c *ir.Column, path []string) Lineage {
	place := c.Node.Dataset
	d := t.matcher.Best(t.contract.Datasets(), place, false).Dataset
	var l Lineage
	for _, name := range declaredNames(d, c) {
		if name == "" {
			l = l.with(t.source(d, place.String(), nil))
		} else {
			l = l.with(t.source(d, place.String(), append([]string{name}, path...)))
		}
	}
	for _, s := range t.earlier[c.Node] {
		if s.Target.Key() != place.Key() && (d == nil || t.matcher.Best(t.contract.Datasets(), s.Target, false).Dataset != d) {
			continue
		}
		for _, w := range WrittenBy(s) {
			if strings.EqualFold(w.Path[0], c.Name) || place.Format == "csv" || place.Format == "text" {
				l = l.with(t.Of(w.Value))
			}
		}
	}
	return l
}

// declaredNames returns the fields that a column of a read can hold. "" stands for any of them.
func declaredNames(d *contract.Dataset, c *ir.Column) []string {
	if d == nil || len(d.Fields) == 0 || c.Name == "_metadata" {
		return []string{c.Name}
	}
	named := slices.ContainsFunc(d.Fields, func(f *contract.Field) bool { return strings.EqualFold(f.Name, c.Name) })
	switch format := c.Node.Dataset.Format; {
	case format == "csv" && c.Index < len(d.Fields) && !named:
		return []string{d.Fields[c.Index].Name}
	case format == "csv" && len(c.Node.Columns) == len(d.Fields):
		return []string{c.Name, d.Fields[c.Index].Name}
	case !named && (format == "text" || format == "csv" || c.Name == "_corrupt_record"):
		return []string{""}
	}
	return []string{c.Name}
}

func (t *Tracer) source(d *contract.Dataset, place string, path []string) Lineage {
	key := sourceKey{d, place, strings.Join(path, presence)}
	if t.sources[key] == nil {
		t.sources[key] = &Source{d, place, path, len(t.sources)}
	}
	return Lineage{Sources: []*Source{t.sources[key]}}
}
