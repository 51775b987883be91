package plans

import (
	"cmp"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/role"
	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/plans/internal/lineage"
)

// Step is how a job gives a field its value or, if Field is empty, one of the ways in which it chooses a dataset's rows.
type Step struct {
	// Output is made up for a place that the contract does not declare.
	Output *contract.Dataset
	Field  string
	SQL    string
	// Opaque is set if a UDF or an unknown step is on the way.
	Opaque bool
	Inputs []StepInput
}

// StepInput is a field that a step reads.
type StepInput struct {
	// Dataset is one of the contract's, or else made up. An empty Field stands for any.
	Dataset *contract.Dataset
	Field   string
	// Role is identity, transformation or aggregation for a part of the value, and conditional or window for what steers it.
	// For rows it is filter, join, groupBy or sort, or else rows for a dataset whose rows are read.
	Role role.Role
	// Masked is set if only a hash or a count of the field is kept.
	Masked bool
}

// Steps lists the values that the job writes, as deep as the declared fields go, and what chooses their rows.
func (s *Snapshot) Steps(c *contract.Contract, locations map[string]string) (steps []Step) {
	roles := lineage.NewRoles(s.plan, lineage.Declare(c, locations))
	for _, statement := range s.plan.Statements {
		declared := roles.Best(statement.Target, ir.Target).Dataset
		if !statement.StoresRows() {
			steps = append(steps, unseenSteps(roles, statement, declared)...)
			continue
		}
		output := cmp.Or(declared, &contract.Dataset{Location: statement.Target.TargetLocation(), Output: true})
		f := formulasOf(statement)
		steps = append(steps, valueSteps(roles, f, statement, output)...)
		for _, choice := range roles.ChoicesOf(statement) {
			sql := choiceSQL(f, statement, choice.Node)
			steps = append(steps, Step{Output: output, SQL: sql, Opaque: choice.IsOpaque, Inputs: stepInputs(choice.Parts)})
		}
	}
	return steps
}

func valueSteps(roles *lineage.Roles, f *formulas, statement *ir.Statement, output *contract.Dataset) (steps []Step) {
	for _, w := range lineage.WrittenBy(statement) {
		roles.Leaves(w, output, func(path, inside []string) {
			parts, isOpaque := roles.PartsOf(w, inside...)
			step := Step{Output: output, Field: lineage.PathText(path), SQL: f.of(w), Opaque: isOpaque, Inputs: stepInputs(parts)}
			if len(inside) > 0 {
				step.SQL = "(" + step.SQL + ")." + lineage.PathText(inside)
			}
			steps = append(steps, step)
		})
	}
	return steps
}

// unseenSteps covers the statements that can fill an output's columns with no query: a rename, and a command that is not known.
func unseenSteps(roles *lineage.Roles, statement *ir.Statement, output *contract.Dataset) (steps []Step) {
	if output == nil {
		return nil
	}
	sql := "ALTER TABLE"
	columns, parts := roles.Renamed(statement)
	if statement.Verb == ir.Other {
		sql = statement.EngineName
		columns = columnNames(output)
		parts = roles.AnyInput(statement)
	}
	inputs := stepInputs(parts)
	for _, name := range columns {
		steps = append(steps, Step{Output: output, Field: contract.FieldPath("", name), SQL: sql, Opaque: true, Inputs: inputs})
	}
	return steps
}

// columnNames returns a star for a dataset without a schema.
func columnNames(d *contract.Dataset) (names []string) {
	if d.Fields == nil {
		return []string{"*"}
	}
	for _, f := range d.Fields {
		names = append(names, f.Name)
	}
	return names
}

func stepInputs(parts []lineage.Part) []StepInput {
	inputs := make([]StepInput, len(parts))
	for i, part := range parts {
		dataset := part.Dataset
		if dataset == nil {
			dataset = &contract.Dataset{Location: contract.Location(part.Place)}
		}
		inputs[i] = StepInput{Dataset: dataset, Field: lineage.PathText(part.Path), Role: part.Role, Masked: part.Masked}
	}
	slices.SortStableFunc(inputs, func(a, b StepInput) int {
		return cmp.Or(cmp.Compare(a.Dataset.Location, b.Dataset.Location), cmp.Compare(a.Field, b.Field))
	})
	return inputs
}

// choiceSQL words a step that chooses rows. Without a node, it is the statement's own condition.
func choiceSQL(f *formulas, statement *ir.Statement, n *ir.Node) string {
	if n == nil {
		return conditionSQL(f, statement)
	}
	//exhaustive:ignore // The default suits a new op too.
	switch n.Op {
	case ir.Read:
		return "FROM " + n.Dataset.String()
	case ir.Filter:
		return "WHERE " + f.sql(n.Condition)
	case ir.Join:
		return strings.ToUpper(n.Label()) + " JOIN ON " + f.sql(n.Expressions()...)
	case ir.Group:
		return "GROUP BY " + f.sql(n.Keys...)
	case ir.Sort:
		return "ORDER BY " + f.sql(n.Keys...)
	default:
		return strings.TrimSpace(strings.ToUpper(string(n.Op)) + " " + f.sql(n.Expressions()...))
	}
}

func conditionSQL(f *formulas, statement *ir.Statement) string {
	words := []string{strings.ToUpper(string(statement.Verb))}
	switch {
	case statement.Condition == nil:
	case statement.Verb == ir.Merge:
		words = append(words, "ON", f.sql(statement.Condition))
	default:
		words = append(words, "WHERE", f.sql(statement.Condition))
	}
	for _, clause := range statement.Clauses {
		if clause.Condition != nil {
			words = append(words, "WHEN", strings.ToUpper(string(clause.When)), "AND", f.sql(clause.Condition))
			words = append(words, "THEN", strings.ToUpper(string(clause.Then)))
		}
	}
	return strings.Join(words, " ")
}
