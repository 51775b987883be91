package prove

import (
	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/values"
	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/plans/internal/stores"
)

// write is rows that a statement stores, as a query whose columns have their stored names.
type write struct {
	query *ir.Node
	// untouched holds the columns that an UPDATE leaves as they are.
	untouched map[string]bool
	notNull   []string
	// nulledByStorage holds the columns in which a reader may find a NULL that was not written.
	nulledByStorage map[*ir.Column]bool
}

// writesOf makes a query of a write, and of each clause of a MERGE or UPDATE that stores values.
func (in *inputs) writesOf(s *ir.Statement, output *contract.Dataset) (writes []write) {
	if s.Verb == ir.Write {
		return []write{in.returned(write{query: in.cast(s, output), notNull: s.NotNull}, s, output)}
	}
	for i, clause := range s.Clauses {
		if clause.Then == ir.DeleteRow {
			continue
		}
		w := write{query: &ir.Node{Op: ir.Project, Inputs: []*ir.Node{rowsOf(s, i)}}, untouched: map[string]bool{}}
		for _, c := range s.Existing.Output {
			value := c.Expr()
			if clause.Then == ir.InsertRow {
				value = &ir.Expr{Kind: ir.Literal, Null: true, Type: c.Type}
			}
			w.untouched[c.Name] = clause.Then == ir.UpdateRow
			for _, set := range clause.Set {
				if column, members := set.Field.Path(); column == c {
					value, w.untouched[c.Name] = assigned(value, members, set.Value), false
				}
			}
			w.query.Columns, w.query.Exprs = append(w.query.Columns, &ir.Column{Name: c.Name, Type: c.Type}), append(w.query.Exprs, value)
		}
		w.query.Seal()
		writes = append(writes, in.returned(w, s, output))
	}
	return writes
}

// returned makes a write give the values that a reader gets back.
func (in *inputs) returned(w write, s *ir.Statement, output *contract.Dataset) write {
	step, isChanged := stores.Of(s, output), false
	n := &ir.Node{Op: ir.Project, Inputs: []*ir.Node{w.query}}
	w.nulledByStorage = map[*ir.Column]bool{}
	for _, f := range output.Fields {
		written := in.columns.Find(w.query.Output, f.Name)
		column := &ir.Column{Name: f.Name}
		value := step.InFolder(f, in.trustsFolders && !s.VaryingFolder)
		switch {
		case value != nil:
			w.nulledByStorage[column] = true
		case written == nil:
			continue
		case !in.followsStorage || w.untouched[written.Name]:
			// What an UPDATE leaves has been through storage already.
			column.Name, value = written.Name, written.Expr()
		default:
			column.Name, value = written.Name, step.Returned(f, intoAnyWidth(s, f, written.Expr()))
			w.nulledByStorage[column] = stores.MakesNull(value)
			in.usedStorage = in.usedStorage || value.Kind != ir.Ref
		}
		column.Type = value.Type
		isChanged = isChanged || value.Kind != ir.Ref
		n.Columns = append(n.Columns, column)
		n.Exprs = append(n.Exprs, value)
	}
	if isChanged {
		w.query = n.Seal()
	}
	return w
}

// cast adds what an existing table does to a query: it casts, and fills its other columns with NULL.
func (in *inputs) cast(s *ir.Statement, output *contract.Dataset) *ir.Node {
	if !s.IntoExisting {
		return s.Query
	}
	n := &ir.Node{Op: ir.Project, Inputs: []*ir.Node{s.Query}}
	for _, f := range output.Fields {
		value := &ir.Expr{Kind: ir.Literal, Null: true, Type: f.ResolvedType()}
		if c := in.columns.Find(s.Query.Output, f.Name); c != nil {
			value = c.Expr()
			if !c.Type.IsContainer() && !values.Fits(f, c.Type) {
				value = &ir.Expr{Kind: ir.Call, Name: ir.Cast, Type: f.DeclaredType(), Mode: s.StoreMode(), Implicit: true, Args: []*ir.Expr{value}}
			}
		}
		n.Columns, n.Exprs = append(n.Columns, &ir.Column{Name: f.Name, Type: value.Type}), append(n.Exprs, value)
	}
	return n.Seal()
}

// assigned returns a struct with the member at a path replaced.
func assigned(whole *ir.Expr, path []string, value *ir.Expr) *ir.Expr {
	if len(path) == 0 {
		return value
	}
	built := &ir.Expr{Kind: ir.Call, Name: ir.Struct, Type: whole.Type}
	for _, m := range whole.Type.Members {
		member := ir.MemberOf(whole, m)
		if m.Name == path[0] {
			member = assigned(member, path[1:], value)
		}
		built.Args = append(built.Args, member)
	}
	return built
}

// rowsOf returns the rows to which a clause applies.
func rowsOf(s *ir.Statement, index int) *ir.Node {
	n, clause := s.Existing, s.Clauses[index]
	keep := func(condition *ir.Expr) {
		if condition != nil {
			n = (&ir.Node{Op: ir.Filter, Inputs: []*ir.Node{n}, Condition: condition}).Seal()
		}
	}
	join := func(joinType ir.JoinType, left, right *ir.Node) {
		n = (&ir.Node{Op: ir.Join, JoinType: joinType, Inputs: []*ir.Node{left, right}, Condition: s.Condition}).Seal()
	}
	switch {
	case s.Verb == ir.Update:
		keep(s.Condition)
	case clause.When == ir.Matched:
		join(ir.Inner, s.Existing, s.Query)
	case clause.When == ir.NotMatched:
		join(ir.Anti, s.Query, s.Existing)
	default:
		join(ir.Anti, s.Existing, s.Query)
	}
	for _, earlier := range s.Clauses[:index] {
		if earlier.When == clause.When && earlier.Condition != nil {
			keep(ir.NewCall("or", "boolean", ir.NewCall("not", "boolean", earlier.Condition), ir.NewCall("isnull", "boolean", earlier.Condition)))
		}
	}
	keep(clause.Condition)
	return n
}
