package prove_test

import (
	"fmt"
	"testing"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/plans/internal/prove"
	"github.com/invaract/invaract-lint/report"
)

const widthContract = `
id: widths
version: '1.0'
inputs: [{name: src, location: raw.src, schema: {fields: [{name: "n", type: long, nullable: false, %s}]}}]
outputs: [{name: out, location: gold.out, schema: {fields: [{name: "n", %s}]}}]
`

func within(bounds string) string { return "constraints: [{type: range, " + bounds + "}]" }

func typed(typeName string, e *ir.Expr) *ir.Expr {
	e.Type, _ = contract.ParseType(typeName)
	e.Mode = ir.Legacy
	return e
}

func castTo(typeName string) func(*ir.Expr) *ir.Expr {
	return func(n *ir.Expr) *ir.Expr { return typed(typeName, ir.NewCall(ir.Cast, "", n)) }
}

func copyOf(n *ir.Expr) *ir.Expr  { return n }
func doubled(n *ir.Expr) *ir.Expr { return typed("long", ir.NewCall("+", "", n, n)) }

// isProved judges the one promise of an output that is computed from n. write holds what else the statement does.
func isProved(t *testing.T, input, output string, compute func(*ir.Expr) *ir.Expr, write ir.Statement) bool {
	t.Helper()
	c, findings := contract.Parse("widths.yaml", fmt.Appendf(nil, widthContract, input, output))
	if c == nil {
		t.Fatal(findings)
	}
	read := readOfSource()
	e := compute(read.Output[0].Expr())
	query := &ir.Node{Op: ir.Project, Inputs: []*ir.Node{read}, Columns: []*ir.Column{{Name: "n", Type: e.Type}}, Exprs: []*ir.Expr{e}}
	write.Verb, write.Target, write.Query = ir.Write, ir.Dataset{Table: "gold.out"}, query.Seal()
	results := prove.Prove(&ir.Plan{Statements: []*ir.Statement{&write}}, c, ir.NewPlaces(c, nil))
	return results[0].Verdict == report.Guaranteed
}

func TestNoProofAssumesTheWidthOfAnInput(t *testing.T) {
	small := within("gte: 0, lte: 100")
	for _, test := range []struct {
		name, input, output string
		compute             func(*ir.Expr) *ir.Expr
		inAnyWidth          bool
	}{
		{"a copy", small, "type: long, " + small, copyOf, true},
		{"a copy is not NULL", "", "type: long, nullable: false", copyOf, true},
		{"a cast of a small number", small, "type: integer, " + small, castTo("integer"), true},
		{"its text is not NULL", "", "type: string, nullable: false", castTo("string"), true},
		{
			"a sum after a cast", small, "type: long, " + within("gte: 0, lte: 200"),
			func(n *ir.Expr) *ir.Expr { return doubled(castTo("long")(n)) }, true,
		},
		{"a byte wraps", small, "type: long, " + within("gte: 0"), doubled, false},
		{"a decimal overflows", "", "type: long, nullable: false", doubled, false},
		{"a decimal exceeds a long", "", "type: long, " + within("lte: 9223372036854775807"), copyOf, false},
		{"and so a cast of it may fail", "", "type: 'decimal(20,0)', nullable: false", castTo("decimal(20,0)"), false},
		{"or be larger", "", "type: double, " + within("lte: 1e19"), castTo("double"), false},
		{
			"its text is longer", "", "type: string, constraints: [{type: length, max: 20}]",
			castTo("string"), false,
		},
	} {
		if !isProved(t, test.input, test.output, test.compute, ir.Statement{}) {
			t.Errorf("%s: not proved of a long", test.name)
		}
		if got := isProved(t, "anyWidth: true, "+test.input, test.output, test.compute, ir.Statement{}); got != test.inAnyWidth {
			t.Errorf("%s: got proved = %t in any width", test.name, got)
		}
	}
}

func TestNoProofAssumesTheWidthOfAnExistingTable(t *testing.T) {
	input := within("gte: 1, lte: 9")
	tenth := func(n *ir.Expr) *ir.Expr {
		ten := &ir.Expr{Kind: ir.Literal, Type: contract.Type{Name: "double"}, Value: "10"}
		return typed("double", ir.NewCall("/", "", castTo("double")(n), ten))
	}
	legacy := map[string]string{"spark.sql.storeAssignmentPolicy": "legacy"}
	for _, test := range []struct {
		name, output string
		compute      func(*ir.Expr) *ir.Expr
		settings     map[string]string
		inAnyWidth   bool
	}{
		{"a whole number is kept", "type: long, " + input, copyOf, nil, true},
		{"unless it may wrap", "type: long, " + input, copyOf, legacy, false},
		{"whole bounds outlast rounding", "type: double, " + within("gte: 0, lte: 1"), tenth, nil, true},
		{"a tenth may become 0", "type: double, " + within("gt: 0"), tenth, nil, false},
	} {
		insert := ir.Statement{IntoExisting: true, Settings: test.settings}
		if !isProved(t, input, test.output, test.compute, insert) {
			t.Errorf("%s: not proved of a fixed width", test.name)
		}
		if got := isProved(t, input, "anyWidth: true, "+test.output, test.compute, insert); got != test.inAnyWidth {
			t.Errorf("%s: got proved = %t in any width", test.name, got)
		}
	}
}
