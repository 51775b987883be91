package prove_test

import (
	"fmt"
	"testing"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/plans/internal/prove"
	"github.com/invaract/invaract-lint/report"
)

// filteredJob selects something of n from the rows in which n stands in a relation to a constant.
type filteredJob struct {
	dataType, input string
	operator        string
	constant        *ir.Expr
	compute         func(*ir.Expr) *ir.Expr
	output          string
}

func (j filteredJob) isProved(t *testing.T, anyWidth bool) bool {
	t.Helper()
	const text = `{id: digits, version: '1.0',
  inputs: [{name: src, location: raw.src, schema: {fields: [{name: "n", type: %[1]s, anyWidth: %[2]t, %[3]s}]}}],
  outputs: [{name: out, location: gold.out, schema: {fields: [{name: "n", type: %[1]s, %[4]s}]}}]}`
	c, findings := contract.Parse("digits.yaml", fmt.Appendf(nil, text, j.dataType, anyWidth, j.input, j.output))
	if c == nil {
		t.Fatal(findings)
	}
	rows := readOfSource()
	n := rows.Output[0]
	n.Type = contract.Type{Name: j.dataType}
	if j.constant != nil {
		rows = keeping(ir.Filter, rows)
		rows.Condition = typed("boolean", ir.NewCall(j.operator, "", n.Expr(), j.constant))
	}
	e := j.compute(n.Expr())
	query := &ir.Node{Op: ir.Project, Inputs: []*ir.Node{rows}, Columns: []*ir.Column{{Name: "n", Type: e.Type}}, Exprs: []*ir.Expr{e}}
	write := &ir.Statement{Verb: ir.Write, Target: ir.Dataset{Table: "gold.out"}, Query: query.Seal()}
	return prove.Prove(&ir.Plan{Statements: []*ir.Statement{write}}, c, ir.NewPlaces(c, nil))[0].Verdict == report.Guaranteed
}

func TestNoProofRestsOnTheLastDigitOfAnyWidth(t *testing.T) {
	number := func(typeName, text string) *ir.Expr { return typed(typeName, &ir.Expr{Kind: ir.Literal, Value: text}) }
	one := castTo("double")(number("integer", "1"))
	one.Implicit = true
	orTwo := func(n *ir.Expr) *ir.Expr {
		return typed("double", ir.NewCall("coalesce", "", n, number("double", "2")))
	}
	const most, least = "9223372036854775807", "-9223372036854775808"
	for name, test := range map[string]struct {
		job        filteredJob
		inAnyWidth bool
	}{
		"a small bound":            {filteredJob{"long", "", "<", number("long", "5"), copyOf, within("lte: 4")}, true},
		"a long bound":             {filteredJob{"long", "", "<", number("long", "1234567890123456789"), copyOf, within("lt: 1234567890123456789")}, true},
		"above the last long":      {filteredJob{"long", "", ">", number("long", most), copyOf, within("lte: 0")}, false},
		"below the first long":     {filteredJob{"long", "", "<", number("long", least), copyOf, within("gte: 0")}, false},
		"from the last long on":    {filteredJob{"long", within("gte: " + most), "", nil, copyOf, "constraints: [{type: equals, value: " + most + "}]"}, false},
		"a strict bound is copied": {filteredJob{"double", within("gt: 1"), "", nil, copyOf, within("gt: 1")}, true},
		"an exact constant":        {filteredJob{"double", "", ">=", one, copyOf, within("gte: 1")}, true},
		"a double's sign":          {filteredJob{"double", "", ">", number("double", "0"), copyOf, within("gt: 0")}, true},
		"a double drops NULLs":     {filteredJob{"double", "", ">=", number("double", "1"), copyOf, "nullable: false"}, true},
		"clear of a double":        {filteredJob{"double", "", ">", number("double", "1"), copyOf, within("gte: 1")}, true},
		"rounded up to a double":   {filteredJob{"double", "", ">=", number("double", "1"), copyOf, within("gte: 1")}, false},
		"rounded by a cast":        {filteredJob{"double", within("gt: 1, lt: 9"), "", nil, castTo("double"), within("gt: 1")}, false},
		"rounded by a default":     {filteredJob{"double", within("gt: 1"), "", nil, orTwo, within("gt: 1")}, false},
		"between two doubles":      {filteredJob{"double", "", ">", one, copyOf, within("gte: 1.0000000000000002")}, false},
		"a bound that is rounded":  {filteredJob{"double", within("gte: 0.99999999999999999999"), "", nil, copyOf, within("gte: 1")}, false},
	} {
		if !test.job.isProved(t, false) {
			t.Errorf("%s: not proved of a fixed width", name)
		}
		if got := test.job.isProved(t, true); got != test.inAnyWidth {
			t.Errorf("%s: got proved = %t in any width", name, got)
		}
	}
}

func TestALongBelowANumberOfAnyWidthMayBeTheLast(t *testing.T) {
	const text = `{id: digits, version: '1.0',
  inputs: [{name: src, location: raw.src, schema: {fields: [{name: m, type: long}, {name: "n", type: long, anyWidth: %t}]}}],
  outputs: [{name: out, location: gold.out, schema: {fields: [{name: m, type: long, %s}]}}]}`
	for _, anyWidth := range []bool{false, true} {
		c, findings := contract.Parse("digits.yaml", fmt.Appendf(nil, text, anyWidth, within("lte: 9223372036854775806")))
		if c == nil {
			t.Fatal(findings)
		}
		long := contract.Type{Name: "long"}
		m, n := &ir.Column{Name: "m", Type: long}, &ir.Column{Name: "n", Type: long}
		read := &ir.Node{Op: ir.Read, Dataset: ir.Dataset{Table: "raw.src"}, Columns: []*ir.Column{m, n}}
		rows := keeping(ir.Filter, read.Seal())
		rows.Condition = typed("boolean", ir.NewCall("<", "", m.Expr(), n.Expr()))
		write := &ir.Statement{Verb: ir.Write, Target: ir.Dataset{Table: "gold.out"}, Query: rows}
		verdict := prove.Prove(&ir.Plan{Statements: []*ir.Statement{write}}, c, ir.NewPlaces(c, nil))[0].Verdict
		if (verdict == report.Guaranteed) == anyWidth {
			t.Errorf("anyWidth %t: got %s", anyWidth, verdict)
		}
	}
}
