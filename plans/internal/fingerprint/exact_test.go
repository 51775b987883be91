package fingerprint

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/plans/internal/plantest"
	"github.com/invaract/invaract-lint/plans/internal/prove"
)

func generated(seed uint64) *ir.Plan { return plantest.Plan(seed, seed%2 == 0) }

func exactHash(p *ir.Plan) string { return logicOf(p.Statements[0]).hash() }

// renameAliases renames all but the columns that are read and written.
func renameAliases(s *ir.Statement, random *rand.Rand) {
	for n := range s.Nodes() {
		n.Aliases = []string{fmt.Sprint("step", random.IntN(9))}
		if n.Op != ir.Read && n != s.Query {
			for _, c := range n.Columns {
				c.Name = fmt.Sprint("alias", random.IntN(9))
			}
		}
	}
	for n := range s.Nodes() {
		if n.Op == ir.Use {
			for _, c := range n.Columns {
				c.Name = c.Source().Name // a use has no names of its own
			}
		}
	}
}

// splitProjections moves random parts of each projection into a new step below it.
func splitProjections(s *ir.Statement, random *rand.Rand) {
	for n := range s.Nodes() {
		if n.Op != ir.Project {
			continue
		}
		below := &ir.Node{Op: ir.Project, Inputs: n.Inputs}
		var move func(exprs []*ir.Expr)
		move = func(exprs []*ir.Expr) {
			for i, e := range exprs {
				if e.Kind != ir.Ref && random.IntN(3) > 0 {
					move(e.Args)
					continue
				}
				c := &ir.Column{Name: fmt.Sprint("part", len(below.Columns)), Type: e.Type}
				below.Columns = append(below.Columns, c)
				below.Exprs = append(below.Exprs, e)
				exprs[i] = c.Expr()
			}
		}
		move(n.Exprs)
		n.Inputs = []*ir.Node{below.Seal()}
	}
}

func TestRefactoringKeepsTheExactHash(t *testing.T) {
	for name, refactor := range map[string]func(*ir.Statement, *rand.Rand){"renamed aliases": renameAliases, "split projections": splitProjections} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(1000) {
				before, refactored := generated(seed), generated(seed)
				refactor(refactored.Statements[0], rand.New(rand.NewPCG(seed, 1)))
				// Reading it back shows that the refactored plan is a valid one.
				after, err := ir.Decode(ir.Encode(refactored))
				if err != nil {
					t.Fatalf("seed %d: %v", seed, err)
				}
				if exactHash(before) != exactHash(after) {
					t.Fatalf("seed %d: the hash moved, by %+v\n%s%s", seed, Diff(before, after), ir.Encode(before), ir.Encode(after))
				}
			}
		})
	}
}

// edit is one change to a plan.
type edit struct {
	kind  string
	apply func() (undo func())
}

func setting[T any](kind string, at *T, value T) edit {
	return edit{kind, func() func() {
		old := *at
		*at = value
		return func() { *at = old }
	}}
}

// families lists the operators that can stand in for each other.
var families = []string{
	"+,-,*,/,div,%,pmod", "=,<=>,<,<=,>,>=", "and,or", "isnull,isnotnull", "abs,negate,sqrt,floor,ceil", "coalesce,greatest,least,concat", "upper,lower,trim,length",
	"lpad,rpad", "min,max,count,sum", "row_number,rank", "rand,randn", "asc nulls first,desc nulls last", "inner,left,right,full", "semi,anti",
	"ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW,ROWS BETWEEN 1 PRECEDING AND CURRENT ROW",
}

// editor lists the edits to what reaches an output. It shares no code with the hashes.
type editor struct {
	edits     []edit
	seen      map[any]bool
	constants prove.Constants
}

func (ed *editor) first(part any) bool {
	seen := ed.seen[part]
	ed.seen[part] = true
	return !seen
}

func (ed *editor) add(e edit) { ed.edits = append(ed.edits, e) }

func (ed *editor) operator(name *string) {
	for _, family := range families {
		names := strings.Split(family, ",")
		if at := slices.Index(names, *name); at >= 0 {
			ed.add(setting("operator", name, names[(at+1)%len(names)]))
		}
	}
}

func (ed *editor) query(n *ir.Node) {
	ed.rows(n)
	for _, c := range n.Output {
		ed.exprs(c.Expr())
	}
}

func (ed *editor) rows(n *ir.Node) {
	if !ed.first(n) {
		return
	}
	ed.operator((*string)(&n.JoinType))
	for key, value := range n.Dataset.Options {
		ed.add(setting("read option", &n.Dataset.Options, map[string]string{key: fmt.Sprint(value != "true")}))
	}
	if len(n.Columns) == 0 {
		ed.exprs(n.Expressions()...)
	} else {
		ed.exprs(n.Keys...)
	}
	for _, input := range n.Inputs {
		ed.rows(input)
	}
}

func (ed *editor) exprs(exprs ...*ir.Expr) {
	for _, e := range exprs {
		if !ed.first(e) || ed.mayHideAnEdit(e) {
			continue
		}
		switch e.Kind {
		case ir.Ref:
			ed.exprs(e.Column.Definitions()...)
		case ir.Subquery:
			ed.query(e.Plan)
		case ir.Literal:
			ed.add(setting("literal", &e.Null, !e.Null))
			if !e.Null {
				ed.add(setting("literal", &e.Value, "7"))
			}
		case ir.Param:
			ed.add(setting("parameter", &e.Value, "${other}"))
		default:
			ed.call(e)
		}
	}
}

// mayHideAnEdit reports whether an edit could leave the value of a call as it is, as in 0 * 1 or x IN (1, 1).
func (ed *editor) mayHideAnEdit(e *ir.Expr) bool {
	if e.Kind != ir.Call {
		return false
	}
	for part := range e.All() {
		if _, isConstant := ed.constants.Value(part); isConstant && part.Kind == ir.Call && (part == e || e.Is("and", "or")) {
			return true
		}
	}
	return len(e.Args) > 1 && e.Is("and", "or", "in") && e.Args[len(e.Args)-1].Equal(e.Args[len(e.Args)-2])
}

func (ed *editor) call(e *ir.Expr) {
	ed.operator(&e.Name)
	if e.Kind == ir.Over {
		ed.operator(&e.Details.Frame)
	}
	switch {
	case e.Kind == ir.Aggregate:
		ed.add(setting("distinct", &e.Distinct, true))
	case e.Is(ir.Cast):
		ed.add(setting("cast type", &e.Type, contract.Type{Name: "decimal", Precision: 9, Scale: 3}))
	case e.Mode != ir.Legacy:
		ed.add(setting("mode", &e.Mode, ir.Legacy))
	}
	ed.exprs(e.Args...)
}

func TestEveryEditMovesTheExactHash(t *testing.T) {
	counts := map[string]int{}
	for seed := range uint64(250) {
		before, after := generated(seed), generated(seed)
		original, ed := exactHash(before), editor{seen: map[any]bool{}}
		ed.query(after.Statements[0].Query)
		for _, e := range ed.edits {
			counts[e.kind]++
			undo := e.apply()
			if exactHash(after) == original || len(Diff(before, after)) == 0 {
				t.Fatalf("seed %d: a changed %s is missed\n%s%s", seed, e.kind, ir.Encode(before), ir.Encode(after))
			}
			undo()
		}
		if exactHash(after) != original {
			t.Fatalf("seed %d: the hash differs with every edit undone", seed)
		}
	}
	t.Log(counts)
	for _, kind := range []string{"operator", "literal", "parameter", "read option", "distinct", "cast type", "mode"} {
		if counts[kind] == 0 {
			t.Errorf("no %s was changed", kind)
		}
	}
}
