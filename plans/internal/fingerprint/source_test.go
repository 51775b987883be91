package fingerprint

import (
	"testing"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans/internal/ir"
)

func TestTheCaseOfAColumnThatIsReadCountsIfTheSessionMindsIt(t *testing.T) {
	job := func(name, caseSensitive string) *ir.Plan {
		long := contract.Type{Name: "long"}
		read := &ir.Node{Op: ir.Read, Dataset: ir.Dataset{Path: "lake/logs", Format: "parquet"}, GivenSchema: true}
		read.Columns = []*ir.Column{{Name: name, Type: long}}
		query := &ir.Node{Op: ir.Project, Inputs: []*ir.Node{read.Seal()}, Exprs: []*ir.Expr{read.Columns[0].Expr()}}
		query.Columns = []*ir.Column{{Name: "v", Type: long}}
		write := &ir.Statement{Verb: ir.Write, Target: ir.Dataset{Table: "gold.out"}, Query: query.Seal()}
		write.Settings = map[string]string{"spark.sql.caseSensitive": caseSensitive}
		return &ir.Plan{Statements: []*ir.Statement{write}}
	}
	for setting, want := range map[string]string{"true": "column", "false": "same"} {
		if got := kindsOf(Diff(job("id", setting), job("ID", setting))); got != want {
			t.Errorf("with caseSensitive=%s: got %s, want %s", setting, got, want)
		}
	}
}

func TestAColumnOfAnotherTableSaysSo(t *testing.T) {
	job := func(table string) *ir.Plan {
		read := &ir.Node{Op: ir.Read, Dataset: ir.Dataset{Table: table}}
		read.Columns = []*ir.Column{{Name: "id", Type: contract.Type{Name: "long"}}}
		return &ir.Plan{Statements: []*ir.Statement{{Verb: ir.Write, Target: ir.Dataset{Table: "gold.out"}, Query: read.Seal()}}}
	}
	got := Diff(job("prod.raw.logs"), job("dev.raw.logs"))[0]
	if got.Before != "id" || got.After != "id /* from another source */" {
		t.Errorf("got %q and %q", got.Before, got.After)
	}
}
