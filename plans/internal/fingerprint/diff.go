package fingerprint

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/report"
)

// logic is what one statement does, in the four parts that can change.
type logic struct {
	*ir.Statement
	qualifiers map[*ir.Column]string
	names      []string
	columns    map[string]*meaning
	rows       selection
	mutation   []*meaning
	io         []string
}

func logicOf(s *ir.Statement) *logic {
	in := newInliner(s)
	l := &logic{Statement: s, qualifiers: in.qualifiers, columns: map[string]*meaning{}, io: append(ioOf(s), unlikeReads(in.order.reads)...)}
	if s.Existing != nil {
		in.node(s.Existing)
	}
	if s.Query != nil && s.Verb != ir.Define {
		l.rows = in.node(s.Query)
	}
	if s.Verb == ir.Write {
		for _, c := range s.Query.Output {
			l.names, l.columns[strings.ToLower(c.Name)] = append(l.names, c.Name), in.columns[c]
		}
	}
	if s.Condition != nil {
		l.mutation = []*meaning{phrase(map[bool]string{true: "ON ", false: "WHERE "}[s.Verb == ir.Merge], "", in.expr(s.Condition, l.rows.hash))}
	}
	for _, clause := range s.Clauses {
		l.mutation = append(l.mutation, in.clause(s, clause, l.rows.hash)...)
	}
	return l
}

func (in *inliner) clause(s *ir.Statement, clause ir.Clause, rows hash) (steps []*meaning) {
	when, then := "WHEN "+strings.ToUpper(clause.When), strings.ToUpper(clause.Then)
	if clause.Condition != nil {
		steps = []*meaning{phrase(when+" AND ", " THEN "+then, in.expr(clause.Condition, rows))}
	} else if s.Verb == ir.Merge {
		steps = []*meaning{phrase(when+" THEN "+then, "")}
	}
	for _, set := range slices.SortedFunc(slices.Values(clause.Set), func(a, b ir.Assignment) int { return cmp.Compare(a.FieldPath(), b.FieldPath()) }) {
		if !set.KeepsValue() {
			verb := map[string]string{ir.InsertRow: "INSERT ", ir.UpdateRow: "SET "}[clause.Then]
			steps = append(steps, phrase(verb+set.FieldPath()+" = ", "", in.expr(set.Value, rows)))
		}
	}
	return steps
}

func placeText(d ir.Dataset) string {
	text := d.Key()
	if d.Table != "" && d.Path != "" {
		text += " at " + contract.Location(d.FullPath()).Canonical()
	}
	if d.Format != "" {
		text += " as " + d.Format
	}
	if len(d.Options) > 0 {
		text += " (" + ir.OptionsText(d.Options) + ")"
	}
	return text
}

// ioOf words where and how a statement reads and writes.
func ioOf(s *ir.Statement) []string {
	facts := []string{strings.Join(strings.Fields(string(s.Verb)+" "+s.Name), " ") + " " + placeText(s.Target)}
	add := func(applies bool, fact string) {
		if applies && !slices.Contains(facts, fact) {
			facts = append(facts, fact)
		}
	}
	add(s.Mode != "", "mode "+s.Mode)
	add(len(s.PartitionBy) > 0, "partitioned by "+strings.ToLower(strings.Join(s.PartitionBy, ", ")))
	add(s.Dynamic, "dynamic partition overwrite")
	for _, key := range slices.Sorted(maps.Keys(s.Settings)) {
		add(true, key+"="+s.Settings[key])
	}
	for n := range s.Nodes() {
		add(n.Op == ir.Read && n != s.Existing, "read "+placeText(n.Dataset))
	}
	if s.Verb == ir.Define {
		for _, c := range s.Query.Output {
			add(true, "column "+c.Name+" "+c.Type.String())
		}
	}
	return facts
}

// unlikeReads says which read is which, for each place that is read in more than one way.
func unlikeReads(reads []*ir.Node) (facts []string) {
	ways := map[string][]string{}
	for _, n := range reads {
		ways[n.Dataset.Key()] = append(ways[n.Dataset.Key()], placeText(n.Dataset))
	}
	for _, key := range slices.Sorted(maps.Keys(ways)) {
		if texts := ways[key]; slices.Min(texts) != slices.Max(texts) {
			facts = append(facts, "read "+strings.Join(texts, ", then "))
		}
	}
	return facts
}

func (l *logic) hash() string {
	parts := []hash{l.rows.hash, tag("io", sorted(each(l.io, leaf))...), tag("mutation", each(l.mutation, func(m *meaning) hash { return m.exact })...)}
	for _, name := range slices.Sorted(maps.Keys(l.columns)) {
		parts = append(parts, leaf(name), l.columns[name].exact)
	}
	return tag("", parts...).String()
}

// Diff says what changed between two recordings of a job.
func Diff(before, after *ir.Plan) (differences []Difference) {
	var sides [2][]*logic
	for i, p := range []*ir.Plan{before, after} {
		for _, s := range p.Statements {
			sides[i] = append(sides[i], logicOf(s))
		}
	}
	pairs := pairUp(sides[0], sides[1], (*logic).hash, func(l *logic) string { return string(l.Verb) + l.Target.Key() },
		func(l *logic) string { return l.Target.Key() }, func(l *logic) string { return string(l.Verb) })
	for _, pair := range pairs {
		l := cmp.Or(pair[1], pair[0])
		for _, change := range diffPair(pair[0], pair[1]) {
			differences = append(differences, Difference{change, l.Target.String()})
		}
	}
	return append(differences, reorderings(pairs, sides[0])...)
}

// reorderings finds the statements that changed places with another that uses their target.
func reorderings(pairs [][2]*logic, before []*logic) (differences []Difference) {
	touches := func(l *logic, place ir.Dataset) bool {
		return l.Target.Key() == place.Key() || slices.ContainsFunc(slices.Collect(l.Nodes()), func(n *ir.Node) bool { return n.Op == ir.Read && n.Dataset.Key() == place.Key() })
	}
	position := map[*logic]int{}
	for i, l := range before {
		position[l] = i
	}
	pairs = slices.DeleteFunc(slices.Clone(pairs), func(pair [2]*logic) bool { return pair[0] == nil || pair[1] == nil })
	for i, first := range pairs {
		for _, second := range pairs[i+1:] {
			if a, b := first[1], second[1]; position[first[0]] > position[second[0]] && (touches(a, b.Target) || touches(b, a.Target)) {
				change := report.Change{Kind: report.IOChange, Summary: "statements changed their order", Before: b.io[0] + ", then " + a.io[0], After: a.io[0] + ", then " + b.io[0]}
				differences = append(differences, Difference{change, a.Target.String()})
				break
			}
		}
	}
	return differences
}

func diffPair(old, l *logic) (changes []report.Change) {
	if old == nil || l == nil {
		only := cmp.Or(l, old)
		change := report.Change{Kind: report.IOChange, Summary: "a statement was added", After: strings.Join(only.io, "; ")}
		if only.Verb != ir.Write && only.Verb != ir.Define {
			change.Kind = report.MutationChange
		}
		if l == nil {
			change.Summary, change.Before, change.After = "a statement was removed", change.After, ""
		}
		return []report.Change{change}
	}
	sides := comparison{old, l}
	if old.Verb == l.Verb {
		changes = sides.columns()
	}
	if old.rows.hash != l.rows.hash {
		changes = append(changes, sides.steps(report.RowsChange, "the choice of rows changed", old.rows.steps, l.rows.steps))
	}
	same := func(a, b *meaning) bool {
		return a.shape == b.shape && (a.exact == b.exact || old.rows.hash != l.rows.hash)
	}
	if !slices.EqualFunc(old.mutation, l.mutation, same) || old.Verb != l.Verb {
		changes = append(changes, sides.steps(report.MutationChange, "the "+strings.ToUpper(string(l.Verb))+" changed", old.mutation, l.mutation))
	}
	if gone, added := without(old.io, l.io, leaf), without(l.io, old.io, leaf); gone != nil || added != nil {
		changes = append(changes, report.Change{Kind: report.IOChange, Summary: "what is read or written changed", Before: strings.Join(gone, "; "), After: strings.Join(added, "; ")})
	}
	return changes
}

// without takes each of others out of items, once.
func without[T any](items, others []T, key func(T) hash) (rest []T) {
	counts := map[hash]int{}
	for _, other := range others {
		counts[key(other)]++
	}
	for _, item := range items {
		if counts[key(item)]--; counts[key(item)] < 0 {
			rest = append(rest, item)
		}
	}
	return rest
}

// comparison is the old and the new side of one statement.
type comparison [2]*logic

func (c comparison) columns() (changes []report.Change) {
	seen := map[string]bool{}
	for _, name := range slices.Concat(c[1].names, c[0].names) {
		key := strings.ToLower(name)
		a, b := c[0].columns[key], c[1].columns[key]
		if seen[key] || a != nil && b != nil && a.shape == b.shape && (a.exact == b.exact || c[0].rows.hash != c[1].rows.hash) {
			continue
		}
		seen[key] = true
		change := report.Change{Kind: report.ColumnChange, Field: contract.FieldPath("", name), Summary: "its logic changed"}
		switch {
		case a == nil:
			change.Summary, change.After = "the job now writes it", ir.Printer{}.SQL(b.expr)
		case b == nil:
			change.Summary, change.Before = "the job no longer writes it", ir.Printer{}.SQL(a.expr)
		case a.shape == b.shape:
			change.Summary, change.Before, change.After = "it is computed at another step, over other rows", ir.Printer{}.SQL(a.expr), ir.Printer{}.SQL(b.expr)
		default:
			x, y := smallest(a, b)
			if change.Before, change.After = c.print([]*meaning{x}, []*meaning{y}); changedUDF(x, y) != "" {
				change.Summary = "the body of the UDF " + changedUDF(x, y) + " changed"
			} else if change.Before == change.After {
				change.Before, change.After = c.print([]*meaning{a}, []*meaning{b})
			}
		}
		if b != nil && b.volatile {
			change.Summary += " (non-deterministic)"
		}
		changes = append(changes, change)
	}
	return changes
}

// differing returns the index of the only argument in which two expressions differ, or -1.
func differing(a, b *meaning) int {
	at := -1
	if a.head != b.head || len(a.args) != len(b.args) {
		return -1
	}
	for i := range a.args {
		if x, y := a.args[i].shape, b.args[i].shape; x == y || at >= 0 && x == a.args[at].shape && y == b.args[at].shape {
			continue
		} else if at >= 0 {
			return -1
		}
		at = i
	}
	return at
}

// smallest returns the smallest parts that hold all the difference. A changed column or constant keeps the call around it.
func smallest(a, b *meaning) (x, y *meaning) {
	x, y = a, b
	for at := differing(a, b); at >= 0; at = differing(a, b) {
		a, b = a.args[at], b.args[at]
		if speaks(a) || speaks(b) {
			x, y = a, b
		}
	}
	return x, y
}

// speaks reports whether an expression makes sense to a reader by itself.
func speaks(m *meaning) bool {
	e := m.expr.Uncast()
	return len(e.Args) > 0 && !e.Is(ir.Where, ir.PartitionBy, ir.OrderBy) && !ir.IsOrdering(e)
}

func changedUDF(a, b *meaning) string {
	if a.expr.Kind == ir.UDF && b.expr.Kind == ir.UDF && a.expr.Options["digest"] != b.expr.Options["digest"] {
		return b.expr.Name
	}
	return ""
}

// print shows as little detail as still tells the two sides apart.
func (c comparison) print(before, after []*meaning) (a, b string) {
	for detail := 0; detail < 3 && a == b; detail++ {
		var texts [2][]string
		for side, parts := range [][]*meaning{before, after} {
			printer := ir.Printer{Exact: detail == 2}
			if detail == 1 || detail == 0 && c[side].joins() && len(parts) > 0 && parts[0].expr.Name == "" {
				printer.Qualifiers = c[side].qualifiers
			}
			for _, part := range parts {
				texts[side] = append(texts[side], strings.TrimSpace(printer.SQL(part.expr)))
			}
		}
		a, b = strings.Join(texts[0], "; "), strings.Join(texts[1], "; ")
	}
	return a, b
}

func (l *logic) joins() bool {
	return l.Verb == ir.Merge || slices.ContainsFunc(slices.Collect(l.Nodes()), func(n *ir.Node) bool { return n.Op == ir.Join })
}

func (c comparison) steps(kind report.ChangeKind, summary string, before, after []*meaning) report.Change {
	const mostShown = 6
	shape := func(m *meaning) hash { return m.shape }
	gone, added := without(before, after, shape), without(after, before, shape)
	if gone == nil && added == nil {
		// The same steps are in another order.
		for gone, added = before, after; len(gone) > 0 && gone[0].exact == added[0].exact; {
			gone, added = gone[1:], added[1:]
		}
	}
	change := report.Change{Kind: kind, Summary: summary}
	change.Before, change.After = c.print(gone[:min(len(gone), mostShown)], added[:min(len(added), mostShown)])
	if len(gone) == 1 && len(added) == 1 && change.Before == change.After {
		x, y := smallest(gone[0], added[0])
		change.Before, change.After = c.print([]*meaning{x}, []*meaning{y})
	}
	return change
}

// Inlined returns each written column of a statement as SQL over the columns that are read.
func Inlined(s *ir.Statement) map[string]string {
	l, texts := logicOf(s), map[string]string{}
	var printer ir.Printer
	if l.joins() {
		printer.Qualifiers = l.qualifiers
	}
	for _, name := range l.names {
		texts[name] = printer.SQL(l.columns[strings.ToLower(name)].expr)
	}
	return texts
}
