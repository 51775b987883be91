package verify

import (
	"slices"
	"testing"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/plans/internal/lineage"
	"github.com/invaract/invaract-lint/report"
)

func TestABareODCSNumberMayBeWrittenInAnyWidth(t *testing.T) {
	for _, test := range []struct {
		property, written string
		isMismatch        bool
	}{
		{"logicalType: integer", "integer", false},
		{"logicalType: number", "decimal(9,2)", false},
		{"logicalType: array, items: {logicalType: integer}", "array<short>", false},
		{"logicalType: integer", "decimal(9,2)", true},
		{"logicalType: integer, physicalType: bigint", "integer", true},
	} {
		const head = "apiVersion: v3.1.0\nkind: DataContract\nid: dues\nversion: 1.0.0\n"
		c, findings := contract.Parse("dues.yaml", []byte(head+"schema: [{name: gold.dues, properties: [{name: fee, "+test.property+"}]}]"))
		if c == nil {
			t.Fatal(findings)
		}
		written, _ := contract.ParseType(test.written)
		query := &ir.Node{Op: ir.Values, Columns: []*ir.Column{{Name: "fee", Type: written}}}
		plan := &ir.Plan{Statements: []*ir.Statement{{Verb: ir.Write, Target: ir.Dataset{Table: "gold.dues"}, Query: query.Seal()}}}
		findings = Verify(plan, c, lineage.Declare(c, nil), Settings{}, nil)
		isMismatch := func(f report.Finding) bool { return f.Code == report.OutputFieldTypeMismatch }
		if got := slices.ContainsFunc(findings, isMismatch); got != test.isMismatch {
			t.Errorf("%s written as %s: got %v", test.property, test.written, findings)
		}
	}
}
