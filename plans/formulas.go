package plans

import (
	"github.com/invaract/invaract-lint/plans/internal/fingerprint"
	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/plans/internal/lineage"
)

// formulas prints the expressions of one statement over the columns that are read, and not over the job's own steps.
type formulas struct {
	// columns holds those of a write, as the diff shows them.
	columns map[string]string
	printer ir.Printer
	// inlined is shared by all expressions, so that 60 steps of x = x + x stay 60 nodes.
	inlined map[*ir.Column]*ir.Expr
}

func formulasOf(s *ir.Statement) *formulas {
	return &formulas{
		columns: fingerprint.Inlined(s),
		printer: ir.Printer{Subqueries: true, Qualifiers: qualifiersOf(s)},
		inlined: map[*ir.Column]*ir.Expr{},
	}
}

// qualifiersOf prefixes each column with its place, if a statement reads more than once. The name is short where that is enough.
func qualifiersOf(s *ir.Statement) map[*ir.Column]string {
	var reads []*ir.Node
	placeCalled, isShared := map[string]string{}, map[string]bool{}
	for n := range s.Nodes() {
		if n.Op != ir.Read {
			continue
		}
		reads = append(reads, n)
		short := ir.ShortName(n.Dataset.String())
		isShared[short] = isShared[short] || placeCalled[short] != "" && placeCalled[short] != n.Dataset.Key()
		placeCalled[short] = n.Dataset.Key()
	}
	if len(reads) < 2 {
		return nil
	}
	qualifiers := map[*ir.Column]string{}
	for _, read := range reads {
		name := ir.ShortName(read.Dataset.String())
		if isShared[name] {
			name = read.Dataset.String()
		}
		for _, c := range read.Output {
			qualifiers[c] = name
		}
	}
	return qualifiers
}

func (f *formulas) of(w lineage.Written) string {
	if sql := f.columns[w.Path[0]]; sql != "" {
		return sql
	}
	return f.sql(w.Value)
}

func (f *formulas) sql(exprs ...*ir.Expr) string { return f.printer.SQL(f.inlineAll(exprs)...) }

func (f *formulas) inlineAll(exprs []*ir.Expr) []*ir.Expr {
	all := make([]*ir.Expr, len(exprs))
	for i, e := range exprs {
		all[i] = f.inline(e)
	}
	return all
}

func (f *formulas) inline(e *ir.Expr) *ir.Expr {
	if e.Kind != ir.Ref {
		copied := *e
		copied.Args = f.inlineAll(e.Args)
		return &copied
	}
	if f.inlined[e.Column] == nil {
		f.inlined[e.Column] = e
		if n := e.Column.Node; n != nil && (n.Op == ir.Project || n.Op == ir.Group || n.Op == ir.Window || n.Op == ir.Use) {
			f.inlined[e.Column] = f.inline(e.Column.Definitions()[0])
		}
	}
	return f.inlined[e.Column]
}
