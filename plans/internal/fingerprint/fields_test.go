package fingerprint

import (
	"reflect"
	"slices"
	"testing"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans/internal/ir"
)

// specimen is a plan that has a part of each kind.
type specimen struct {
	plan                                           *ir.Plan
	write, merge                                   *ir.Statement
	read, values, join, generate, except, sort, op *ir.Node
	call, literal, over, subquery, lambda, varying *ir.Expr
}

func newSpecimen() *specimen {
	columns := func(names ...string) (all []*ir.Column) {
		for _, name := range names {
			all = append(all, &ir.Column{Name: name, Type: integerType})
		}
		return all
	}
	read := func(path string) *ir.Node {
		return (&ir.Node{Op: ir.Read, Dataset: ir.Dataset{Path: path, Format: "csv"}, Columns: columns("a", "b")}).Seal()
	}
	above := func(n *ir.Node, inputs ...*ir.Node) *ir.Node {
		n.Inputs = inputs
		return n.Seal()
	}
	s := &specimen{read: read("lake/in"), literal: constantOf(integerType, "1")}
	a := s.read.Columns[0]
	s.lambda = &ir.Expr{Kind: ir.Lambda, Details: &ir.Details{Variables: columns("x", "y")}}
	s.lambda.Args = []*ir.Expr{s.lambda.Variables()[0].Expr()}
	s.over = &ir.Expr{Kind: ir.Over, Args: []*ir.Expr{ir.NewCall("rank", "integer"), ir.NewCall(ir.PartitionBy, ""), ir.NewCall(ir.OrderBy, "")}}
	s.subquery = &ir.Expr{Kind: ir.Subquery, Form: ir.Exists, Plan: read("lake/in")}
	s.varying = &ir.Expr{Kind: ir.Varying, Type: integerType}
	s.call = ir.NewCall("f", "integer", a.Expr(), s.literal, s.lambda, s.over, s.subquery, s.varying)

	s.values = above(&ir.Node{Op: ir.Values, Columns: columns("c"), Rows: [][]*ir.Expr{{constantOf(integerType, "2")}}})
	s.join = above(&ir.Node{Op: ir.Join, JoinType: ir.Left, Condition: s.call}, s.read, s.values)
	s.generate = above(&ir.Node{Op: ir.Generate, Exprs: []*ir.Expr{a.Expr()}, Columns: columns("d")}, s.join)
	s.sort = above(&ir.Node{Op: ir.Sort, Keys: []*ir.Expr{a.Expr()}}, s.generate)
	s.op = above(&ir.Node{Op: ir.Unknown, EngineName: "Script", Columns: columns("a", "b")}, s.sort)
	s.except = above(&ir.Node{Op: ir.Except}, s.op, read("lake/gone"))
	s.write = &ir.Statement{Verb: ir.Write, Target: ir.Dataset{Path: "lake/out"}, Mode: "overwrite", Query: s.except}

	existing, source := read("lake/out"), read("lake/in")
	set := []ir.Assignment{{Field: existing.Columns[0].Expr(), Value: source.Columns[0].Expr()}}
	s.merge = &ir.Statement{
		Verb: ir.Merge, Target: existing.Dataset, Existing: existing, Query: source, Condition: alwaysTrue,
		Clauses: []ir.Clause{{When: ir.Matched, Then: ir.UpdateRow, Set: set}},
	}
	s.plan = &ir.Plan{Statements: []*ir.Statement{s.write, s.merge}}
	return s
}

var anOption = map[string]string{"key": "value"}

// fieldEdits has, for each field of a plan that can matter, an edit of that field alone.
var fieldEdits = map[string]func(*specimen){
	"Plan.Statements": func(s *specimen) { s.plan.Statements = []*ir.Statement{s.merge, s.write} },

	"Statement.Verb":            func(s *specimen) { s.write.Verb = ir.Define },
	"Statement.EngineName":      func(s *specimen) { s.write.EngineName = "Restore" },
	"Statement.DropsPartitions": func(s *specimen) { s.merge.DropsPartitions = true },
	"Statement.Target":          func(s *specimen) { s.write.Target.Options = anOption },
	"Statement.Mode":            func(s *specimen) { s.write.Mode = "append" },
	"Statement.Stream":          func(s *specimen) { s.write.Stream = "update" },
	"Statement.IntoExisting":    func(s *specimen) { s.write.IntoExisting = true },
	"Statement.PartitionBy":     func(s *specimen) { s.write.PartitionBy = []string{"a"} },
	"Statement.Dynamic":         func(s *specimen) { s.write.Dynamic = true },
	"Statement.Settings":        func(s *specimen) { s.write.Settings = anOption },
	"Statement.Query":           func(s *specimen) { s.write.Query = s.op },
	"Statement.Condition":       func(s *specimen) { s.merge.Condition = s.literal },
	"Statement.Clauses":         func(s *specimen) { s.merge.Clauses = nil },
	"Statement.Existing": func(s *specimen) {
		s.merge.Existing = (&ir.Node{Op: ir.Filter, Condition: s.literal, Inputs: []*ir.Node{s.merge.Existing}}).Seal()
	},

	"Clause.When":      func(s *specimen) { s.merge.Clauses[0].When = ir.NotMatchedBySource },
	"Clause.Then":      func(s *specimen) { s.merge.Clauses[0].Then = ir.InsertRow },
	"Clause.Condition": func(s *specimen) { s.merge.Clauses[0].Condition = s.literal },
	"Clause.Set":       func(s *specimen) { s.merge.Clauses[0].Set = nil },
	"Assignment.Field": func(s *specimen) { s.merge.Clauses[0].Set[0].Field = s.merge.Existing.Columns[1].Expr() },
	"Assignment.Value": func(s *specimen) { s.merge.Clauses[0].Set[0].Value = s.literal },

	"Dataset.Path":    func(s *specimen) { s.read.Dataset.Path = "lake/other" },
	"Dataset.Table":   func(s *specimen) { s.read.Dataset.Table = "raw.in" },
	"Dataset.Below":   func(s *specimen) { s.read.Dataset.Below = "year=2020" },
	"Dataset.Format":  func(s *specimen) { s.read.Dataset.Format = "json" },
	"Dataset.Options": func(s *specimen) { s.read.Dataset.Options = anOption },

	"Node.Op":               func(s *specimen) { s.except.Op = ir.Intersect },
	"Node.Inputs":           func(s *specimen) { s.op.Inputs[0] = s.generate },
	"Node.Dataset":          func(s *specimen) { s.subquery.Plan.Dataset.Options = anOption },
	"Node.Columns":          func(s *specimen) { s.op.Columns[0].Type = doubleType },
	"Node.GivenSchema":      func(s *specimen) { s.read.GivenSchema = true },
	"Node.Exprs":            func(s *specimen) { s.generate.Exprs[0] = s.literal },
	"Node.Keys":             func(s *specimen) { s.sort.Keys[0] = s.literal },
	"Node.Condition":        func(s *specimen) { s.join.Condition = nil },
	"Node.Rows":             func(s *specimen) { s.values.Rows[0][0] = s.literal },
	"Node.Options":          func(s *specimen) { s.sort.Options = anOption },
	"Node.EngineName":       func(s *specimen) { s.op.EngineName = "Pivot" },
	"Node.JoinType":         func(s *specimen) { s.join.JoinType = ir.Full },
	"Node.Lateral":          func(s *specimen) { s.join.Lateral = true },
	"Node.Outer":            func(s *specimen) { s.generate.Outer = true },
	"Node.All":              func(s *specimen) { s.except.All = true },
	"Node.WithinPartitions": func(s *specimen) { s.sort.WithinPartitions = true },

	"Column.Name":  func(s *specimen) { s.read.Columns[0].Name = "A" },
	"Column.Type":  func(s *specimen) { s.read.Columns[0].Type = doubleType },
	"Column.Index": func(s *specimen) { s.read.Columns[0].Index = 2 },

	"Expr.Kind":     func(s *specimen) { s.call.Kind = ir.UDF },
	"Expr.Type":     func(s *specimen) { s.call.Type = contract.Type{Name: "long"} },
	"Expr.Name":     func(s *specimen) { s.call.Name = "g" },
	"Expr.Args":     func(s *specimen) { s.call.Args = s.call.Args[1:] },
	"Expr.Value":    func(s *specimen) { s.literal.Value = "2" },
	"Details.Frame": func(s *specimen) { s.over.Details = &ir.Details{Frame: "ROWS BETWEEN 1 PRECEDING AND CURRENT ROW"} },
	"Expr.Form":     func(s *specimen) { s.subquery.Form = "unheard of" },
	"Expr.Column":   func(s *specimen) { s.call.Args[0].Column = s.read.Columns[1] },
	"Expr.Plan": func(s *specimen) {
		s.subquery.Plan = (&ir.Node{Op: ir.Distinct, Inputs: []*ir.Node{s.subquery.Plan}}).Seal()
	},
	"Details.From":      func(s *specimen) { s.varying.Details = &ir.Details{From: []*ir.Node{s.merge.Query}} },
	"Details.Variables": func(s *specimen) { slices.Reverse(s.lambda.Variables()) },
	"Expr.Mode":         func(s *specimen) { s.call.Mode = ir.Try },
	"Expr.Options":      func(s *specimen) { s.call.Options = anOption },
	"Expr.Null":         func(s *specimen) { s.literal.Null = true },
	"Expr.Distinct":     func(s *specimen) { s.call.Distinct = true },
	"Expr.Volatile":     func(s *specimen) { s.call.Volatile = true },
}

// harmlessFields says why each other field cannot change what a job writes.
var harmlessFields = map[string]string{
	"Plan.Version":            "is the file's",
	"Plan.Origin":             "says what was recorded, and the statements say what came of it",
	"Statement.NotNull":       "follows from the query",
	"Statement.Replaced":      "repeats an option, or says that the job spelled out an overwrite of every row",
	"Statement.VaryingFolder": "says how far the target can be trusted",
	"Node.Aliases":            "are names",
	"Node.Output":             "follows from the columns and the inputs",
	"Column.Node":             "is the node that lists it",
	"Expr.MayBeNull":          "follows from the job's code, of which the name is a digest",
	"Expr.Details":            "only holds other fields",
	"Expr.Spelled":            "is another name of the function",
	"Expr.Rewritten":          "says how the call came about",
	"Expr.Implicit":           "says who wrote the cast",
	"Expr.NullOnlyForNull":    "follows from the call",
}

func TestEveryFieldOfAPlanIsComparedOrHarmless(t *testing.T) {
	count := 0
	for _, part := range []any{ir.Plan{}, ir.Statement{}, ir.Clause{}, ir.Assignment{}, ir.Dataset{}, ir.Node{}, ir.Column{}, ir.Expr{}, ir.Details{}} {
		structure := reflect.TypeOf(part)
		for field := range structure.Fields() {
			if !field.IsExported() {
				continue
			}
			count++
			name := structure.Name() + "." + field.Name
			if (fieldEdits[name] == nil) == (harmlessFields[name] == "") {
				t.Errorf("%s must be hashed and have an edit in fieldEdits, or else have a reason in harmlessFields", name)
			}
		}
	}
	if listed := len(fieldEdits) + len(harmlessFields); listed > count {
		t.Errorf("%d fields are listed, and a plan has only %d", listed, count)
	}
}

func TestAnEditOfAnyFieldIsAChange(t *testing.T) {
	before := newSpecimen().plan
	if differences := Diff(before, newSpecimen().plan); differences != nil {
		t.Fatalf("the same plan differs from itself: %v", differences)
	}
	for field, edit := range fieldEdits {
		after := newSpecimen()
		edit(after)
		if Diff(before, after.plan) == nil {
			t.Errorf("a change of %s is missed", field)
		}
	}
}
