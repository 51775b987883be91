package fingerprint

import (
	"strconv"
	"testing"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans/internal/ir"
)

func TestALongListHashesAsItsPartsDo(t *testing.T) {
	long := contract.Type{Name: "long"}
	source := &ir.Node{Op: ir.Read, Dataset: ir.Dataset{Table: "raw.in"}, Columns: []*ir.Column{{Name: "a", Type: long}}}
	in := ir.NewCall("in", "boolean", source.Seal().Output[0].Expr())
	for i := range 2 * shortList {
		in.Args = append(in.Args, &ir.Expr{Kind: ir.Literal, Type: long, Value: strconv.Itoa(i)})
	}
	c := newConverter(&ir.Statement{Query: source})
	input := c.plan(source)
	h := newHasher(input)

	listed, whole := c.expr(in), c.call(in, c.exprs(in.Args))
	if listed.list == nil {
		t.Fatal("the list is not taken for a long one")
	}
	if h.inline(listed, input) != h.inline(whole, input) {
		t.Error("the expressions hash differently")
	}
	if h.lineage(listed, input).hash() != h.lineage(whole, input).hash() {
		t.Error("the lineages hash differently")
	}
}

func TestALongListInTheSourceOfAMergeKeepsItsQualifiers(t *testing.T) {
	long := contract.Type{Name: "long"}
	read := func(table string) *ir.Node {
		n := &ir.Node{Op: ir.Read, Dataset: ir.Dataset{Table: table}, Columns: []*ir.Column{{Name: "a", Type: long}}}
		return n.Seal()
	}
	source := read("raw.in")
	in := ir.NewCall("in", "boolean", source.Output[0].Expr())
	for i := range 2 * shortList {
		in.Args = append(in.Args, &ir.Expr{Kind: ir.Literal, Type: long, Value: strconv.Itoa(i)})
	}
	merge := &ir.Statement{Verb: ir.Merge, Existing: read("lake.out"), Query: source}
	c := newConverter(merge)
	listed, whole := c.expr(in), c.call(in, c.exprs(in.Args))

	root, _ := c.write(merge)
	h := newHasher(root)
	if h.plain(listed) != h.plain(whole) {
		t.Error("the expressions hash differently")
	}
}
