package fingerprint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/report"
)

// Diff says what changed between two recordings of a job.
func Diff(before, after *ir.Plan) (differences []Difference) {
	if isOverBudget(before) || isOverBudget(after) {
		return diffAsWritten(before, after)
	}
	var sides [2][]*logic
	for i, p := range []*ir.Plan{before, after} {
		for _, s := range p.Statements {
			sides[i] = append(sides[i], logicOf(s))
		}
	}
	pairs := pairUp(sides[0], sides[1], (*logic).hash, func(l *logic) string { return string(l.Verb) + l.Target.Key() },
		func(l *logic) string { return l.Target.Key() }, func(l *logic) string { return string(l.Verb) })
	used := usedReadBacks(before, after)
	for _, pair := range pairs {
		l := cmp.Or(pair[1], pair[0])
		for _, change := range comparison(pair).ownChanges(used) {
			differences = append(differences, Difference{change, l.Target.String()})
		}
	}
	return append(differences, reorderings(pairs, sides[0])...)
}

// reorderings finds the statements that changed places with another, where one affects the other.
func reorderings(pairs [][2]*logic, before []*logic) (differences []Difference) {
	position := map[*logic]int{}
	for i, l := range before {
		position[l] = i
	}
	pairs = slices.DeleteFunc(slices.Clone(pairs), func(pair [2]*logic) bool { return pair[0] == nil || pair[1] == nil })
	if slices.IsSortedFunc(pairs, func(a, b [2]*logic) int { return position[a[0]] - position[b[0]] }) {
		return nil
	}
	for i, first := range pairs {
		for _, second := range pairs[i+1:] {
			if a, b := first[1], second[1]; position[first[0]] > position[second[0]] && (a.affects(b) || b.affects(a)) {
				change := report.Change{Kind: report.IOChange, Summary: "statements changed their order"}
				change.Before = b.io[0] + ", then " + a.io[0]
				change.After = a.io[0] + ", then " + b.io[0]
				differences = append(differences, Difference{change, a.Target.String()})
				break
			}
		}
	}
	return differences
}

// affects reports whether a statement may change something that another one reads or writes.
func (l *logic) affects(other *logic) bool {
	if l.Verb == ir.Other {
		return true
	}
	if l.Target.String() == "" {
		return false
	}
	mayRead := func(n *ir.Node) bool { return n.IsBlind() || n.Op == ir.Read && overlap(n.Dataset, l.Target) }
	return overlap(other.Target, l.Target) || slices.ContainsFunc(other.reads, mayRead)
}

// comparison is the old and the new side of one statement. One is nil for a statement that was added or removed.
type comparison [2]*logic

func (c comparison) changes() (changes []report.Change) {
	old, l := c[0], c[1]
	if old == nil {
		return []report.Change{{Kind: l.kind(), Summary: "a statement was added", After: strings.Join(l.io, "; ")}}
	}
	if l == nil {
		return []report.Change{{Kind: old.kind(), Summary: "a statement was removed", Before: strings.Join(old.io, "; ")}}
	}
	add := func(kind report.ChangeKind, summary string, shown texts) {
		changes = append(changes, report.Change{Kind: kind, Summary: summary, Before: shown[0], After: shown[1]})
	}
	if old.Verb == l.Verb {
		changes = c.columns()
	}
	if c.rowsDiffer() {
		summary := "the choice of rows changed"
		if l.Verb == ir.ReadBack {
			summary = "a query that the job reads back changed"
		}
		add(report.RowsChange, summary, c.clauses(old.rows.clauses(), l.rows.clauses()))
	}
	sameClause := func(a, b clause) bool { return a.role == b.role && c.same(a.meaning, b.meaning) }
	if !slices.EqualFunc(old.mutation, l.mutation, sameClause) || old.Verb != l.Verb {
		add(report.MutationChange, "the "+strings.ToUpper(string(l.Verb))+" changed", c.clauses(old.mutation, l.mutation))
	}
	if before, after := old.sharedOrder(l), l.sharedOrder(old); before != after {
		add(report.IOChange, "the columns of the CSV changed their order", texts{before, after})
	}
	if gone, added := without(old.io, l.io, leaf), without(l.io, old.io, leaf); gone != nil || added != nil {
		add(report.IOChange, "what is read or written changed", texts{strings.Join(gone, "; "), strings.Join(added, "; ")})
	}
	return changes
}

// kind is that of the change that adds or removes the statement.
func (l *logic) kind() report.ChangeKind {
	if l.Verb == ir.Write || l.Verb == ir.Define || l.Verb == ir.ReadBack {
		return report.IOChange
	}
	return report.MutationChange
}

func (c comparison) rowsDiffer() bool {
	return c[0].rows.identity().exact != c[1].rows.identity().exact
}

// same leaves it to the change of rows, if there is one, to say that an expression is computed over other rows.
func (c comparison) same(a, b *meaning) bool {
	return a.shape == b.shape && (a.exact == b.exact || c.rowsDiffer())
}

// sharedOrder lists the columns that both write, if their readers go by position.
func (l *logic) sharedOrder(other *logic) string {
	if l.Target.Format != "csv" || other.Target.Format != "csv" {
		return ""
	}
	return strings.ToLower(strings.Join(slices.DeleteFunc(slices.Clone(l.names), func(name string) bool {
		return other.columns[other.key(name)] == nil || slices.Contains(l.PartitionBy, name) || slices.Contains(other.PartitionBy, name)
	}), ", "))
}

// without takes each of others out of items, once.
func without[T any](items, others []T, key func(T) hash) (rest []T) {
	counts := map[hash]int{}
	for _, other := range others {
		counts[key(other)]++
	}
	for _, item := range items {
		counts[key(item)]--
		if counts[key(item)] < 0 {
			rest = append(rest, item)
		}
	}
	return rest
}

func (c comparison) columns() (changes []report.Change) {
	// Each column of the old side, by the key that it has on the new one.
	old := map[string]*meaning{}
	for _, name := range c[0].names {
		old[c[1].key(name)] = c[0].columns[c[0].key(name)]
	}
	seen := map[string]bool{}
	for _, name := range slices.Concat(c[1].names, c[0].names) {
		key := c[1].key(name)
		a, b := old[key], c[1].columns[key]
		if seen[key] || a != nil && b != nil && c.same(a, b) {
			continue
		}
		seen[key] = true
		summary, shown := c.column(a, b)
		if b != nil && b.volatile {
			summary += " (non-deterministic)"
		}
		change := report.Change{Kind: report.ColumnChange, Field: contract.FieldPath("", name), Summary: summary}
		change.Before, change.After = shown[0], shown[1]
		changes = append(changes, change)
	}
	return changes
}

// column words the change of one column. Either side may be nil.
func (c comparison) column(a, b *meaning) (summary string, shown texts) {
	printer := ir.Printer{Subqueries: true}
	switch {
	case a == nil:
		return "the job now writes it", texts{"", printer.SQL(b.written)}
	case b == nil:
		return "the job no longer writes it", texts{printer.SQL(a.written), ""}
	case a.shape == b.shape:
		return "it is computed at another step, over other rows", c.expressions(a, b)
	}
	if x, y := smallest(a, b); x.call.Kind == ir.UDF && y.call.Kind == ir.UDF && x.call.Options["digest"] != y.call.Options["digest"] {
		return "the body of the UDF " + y.call.Name + " changed", c.expressions(a, b)
	}
	return "its logic changed", c.expressions(a, b)
}
