package fingerprint

import (
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/plans/internal/ir"
)

// texts is the SQL of what was, and of what is now.
type texts [2]string

func (t texts) differ() bool { return t[0] != t[1] }

func (c clause) shapeKey() hash { return tag(c.role, c.shape) }
func (c clause) exactKey() hash { return tag(c.role, c.exact) }

// expressions shows the smallest parts of two expressions that tell them apart.
func (c comparison) expressions(a, b *meaning) texts {
	x, y := smallest(a, b)
	x, y = narrowedSubqueries(x, y, maxNesting)
	for _, shown := range [][2]*meaning{{x, y}, {a, b}} {
		if t := c.print([]clause{{meaning: shown[0]}}, []clause{{meaning: shown[1]}}); t.differ() {
			return t
		}
	}
	return c.hidden(a, b)
}

// clauses shows the clauses that only one side has.
func (c comparison) clauses(before, after []clause) texts {
	gone, added := onlyOnOneSide(before, after, clause.shapeKey)
	if gone == nil && added == nil {
		gone, added = onlyOnOneSide(before, after, clause.exactKey)
	}
	if gone == nil && added == nil {
		gone, added = reordered(before, after)
	}
	if t := c.print(narrowed(gone, added, maxNesting)); t.differ() {
		return t
	}
	if t := c.print(gone, added); t.differ() || len(gone) == 0 || len(added) == 0 {
		return t
	}
	return c.hidden(gone[0].meaning, added[0].meaning)
}

func onlyOnOneSide[T any](before, after []T, key func(T) hash) (gone, added []T) {
	return without(before, after, key), without(after, before, key)
}

// maxNesting bounds the subqueries, one inside the other, that are narrowed down to their difference.
const maxNesting = 3

// narrowed cuts each long clause down to the part in which it differs from its counterpart, if they pair up.
func narrowed(gone, added []clause, nesting int) (before, after []clause) {
	const maxPairs = 6
	if len(gone) != len(added) || len(gone) > maxPairs {
		return gone, added
	}
	before, after = slices.Clone(gone), slices.Clone(added)
	for i := range gone {
		a, b := gone[i].meaning, added[i].meaning
		if gone[i].role != added[i].role || a.size <= fitsOnALine {
			continue
		}
		x, y := smallest(a, b)
		isPart := x.shape != a.shape
		x, y = narrowedSubqueries(x, y, nesting)
		if isPart {
			x, y = phrase("… ", " …", x), phrase("… ", " …", y)
		}
		before[i].meaning, after[i].meaning = x, y
	}
	return before, after
}

// narrowedSubqueries keeps only the clauses in which two long subqueries differ. It leaves any other expressions as they are.
func narrowedSubqueries(a, b *meaning, nesting int) (x, y *meaning) {
	sameShape := func(a, b *meaning) bool { return a.shape == b.shape }
	isLong := a.call.Kind == ir.Subquery && a.size > fitsOnALine
	if nesting == 0 || !isLong || a.head != b.head || !slices.EqualFunc(a.args, b.args, sameShape) {
		return a, b
	}
	gone, added := onlyOnOneSide(a.rows.clauses(), b.rows.clauses(), clause.shapeKey)
	gone, added = narrowed(gone, added, nesting-1)
	return withOnly(a, gone), withOnly(b, added)
}

// withOnly returns a subquery that prints just these clauses.
func withOnly(subquery *meaning, clauses []clause) *meaning {
	query := ir.Phrase("(SELECT …)", "")
	if len(clauses) > 0 {
		query = ir.Phrase("(SELECT … ", ")", sentence(clauses))
	}
	switch e := subquery.written; e.Form {
	case ir.Exists:
		query = ir.Phrase("EXISTS ", "", query)
	case ir.In:
		query = ir.Words(ir.Phrase("", " IN", e.Args...), query)
	case ir.Scalar:
	}
	return subquery.writtenAs(query)
}

// reordered returns the stretch in which two lists of the same clauses differ. That may be only in what each applies to.
func reordered(before, after []clause) (gone, added []clause) {
	start, end := 0, len(before)
	for start < end && before[start].exactKey() == after[start].exactKey() {
		start++
	}
	if start == end {
		return before, after
	}
	for before[end-1].exactKey() == after[end-1].exactKey() {
		end--
	}
	return before[start:end], after[start:end]
}

// hidden finds a difference that the SQL of two expressions does not show: one of the rows that a part sees, or of its type.
func (c comparison) hidden(a, b *meaning) texts {
	exact := func(m *meaning) hash { return m.exact }
	for a.head == b.head && !seeOtherRows(a, b) {
		gone, added := onlyOnOneSide(a.args, b.args, exact)
		if gone == nil || added == nil {
			break
		}
		a, b = gone[0], added[0]
	}
	t := c.print([]clause{{meaning: a}}, []clause{{meaning: b}})
	switch {
	case t.differ():
		return t
	case a.head != b.head && a.call.Kind == ir.Ref && ir.TypeSQL(a.written.Type) == ir.TypeSQL(b.written.Type):
		return texts{t[0], t[1] + " /* from another source */"}
	case a.head != b.head:
		return texts{t[0] + "::" + ir.TypeSQL(a.written.Type), t[1] + "::" + ir.TypeSQL(b.written.Type)}
	case !seeOtherRows(a, b):
		return texts{t[0], t[1] + " /* another call */"}
	}
	rows := c.clauses(a.rows.clauses(), b.rows.clauses())
	if a.call.Kind == ir.Subquery {
		return rows
	}
	for side, text := range rows {
		if text != "" {
			t[side] += " /* after " + text + " */"
		}
	}
	return t
}

func seeOtherRows(a, b *meaning) bool {
	return a.rows != nil && b.rows != nil && a.rows.identity() != b.rows.identity()
}

// differing returns the index of the only argument in which two expressions differ, or -1.
func differing(a, b *meaning) int {
	at := -1
	if a.head != b.head || len(a.args) != len(b.args) || a.call.Kind == ir.Subquery {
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
	for at := differing(a, b); at >= 0 && !a.written.Is("in"); at = differing(a, b) {
		a, b = a.args[at], b.args[at]
		if speaks(a) || speaks(b) {
			x, y = a, b
		}
	}
	return elided(x, y)
}

// elided leaves out the long arguments that are the same on both sides, which would push the difference off the line.
func elided(a, b *meaning) (x, y *meaning) {
	isAsWritten := func(m *meaning) bool { return m.call.Name == m.written.Name && len(m.args) == len(m.written.Args) }
	if a.head != b.head || len(a.args) != len(b.args) || a.size <= fitsOnALine || a.rows != nil || !isAsWritten(a) || !isAsWritten(b) {
		return a, b
	}
	first, second := slices.Clone(a.args), slices.Clone(b.args)
	for i, arg := range a.args {
		if arg.shape == b.args[i].shape && arg.size > fitsOnALine {
			first[i] = phrase("…", "")
			second[i] = first[i]
		}
	}
	return a.writtenAs(spelled(a.written, first)), b.writtenAs(spelled(b.written, second))
}

// speaks reports whether an expression makes sense to a reader by itself.
func speaks(m *meaning) bool {
	e := m.written.Uncast()
	return e.Kind == ir.Subquery || len(e.Args) > 0 && !e.Is(ir.Where, ir.PartitionBy, ir.OrderBy) && !ir.IsOrdering(e)
}

// print shows as little detail as still tells the two sides apart. If none does, it shows the least.
func (c comparison) print(before, after []clause) texts {
	// Only what lies around the difference is kept of this much.
	const longest = 8000
	var plainest texts
	for detail := range 3 {
		var t texts
		for side, clauses := range [][]clause{before, after} {
			printer := ir.Printer{Subqueries: true, Exact: detail == 2, Budget: longest}
			if detail == 1 || detail == 0 && c[side].joins && len(clauses) > 0 && clauses[0].isQualified() {
				printer.Qualifiers = c[side].qualifiers
			}
			t[side] = printer.SQL(sentence(clauses))
		}
		if t.differ() {
			return t.aroundDifference()
		}
		if detail == 0 {
			plainest = t.aroundDifference()
		}
	}
	return plainest
}

// isQualified reports whether a clause of a join is hard to read without the tables of its columns.
func (c clause) isQualified() bool { return c.keyword != "" || c.written.Kind == ir.Ref }

// sentence strings clauses together as a query has them. An ellipsis stands for those that are left out between two.
func sentence(clauses []clause) *ir.Expr {
	var parts []*ir.Expr
	for i := 0; i < len(clauses); i++ {
		c := clauses[i]
		if c.keyword == "FROM" && i+1 < len(clauses) && clauses[i+1].joins(c) {
			continue
		}
		text := c.written
		for c.isCondition() && i+1 < len(clauses) && clauses[i+1].keyword == c.keyword {
			i++
			text = ir.NewCall("and", boolean.Name, text, clauses[i].written)
		}
		parts = append(parts, ir.Phrase(strings.TrimLeft(c.keyword+" ", " "), "", text))
		if i+1 < len(clauses) && clauses[i+1].position > clauses[i].position+2 {
			parts = append(parts, ir.Phrase("…", ""))
		}
	}
	return ir.Words(parts...)
}

func (c clause) isCondition() bool {
	return c.keyword == "WHERE" || c.keyword == "ON" || c.keyword == "HAVING"
}

// joins reports whether c is the join that names the source of another clause.
func (c clause) joins(from clause) bool {
	return strings.Contains(c.keyword, "JOIN") && c.head == from.head
}

// aroundDifference cuts long texts down to the words in which they differ, with some on either side.
func (t texts) aroundDifference() texts {
	const (
		longest = 400
		context = 10
	)
	if len(t[0]) <= longest && len(t[1]) <= longest {
		return texts{strings.TrimSpace(t[0]), strings.TrimSpace(t[1])}
	}
	a, b := strings.Split(t[0], " "), strings.Split(t[1], " ")
	start, end := 0, 0
	for t.differ() && start < min(len(a), len(b)) && a[start] == b[start] {
		start++
	}
	for t.differ() && start+end < min(len(a), len(b)) && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	// It is not worth an ellipsis to save a few words.
	cut := func(same int) int {
		if same < 2*context {
			return 0
		}
		return same - context
	}
	start, end = cut(start), cut(end)
	for side, words := range [][]string{a, b} {
		text := []rune(strings.Join(words[start:len(words)-end], " "))
		t[side] = string(text[:min(len(text), longest)])
		if start > 0 {
			t[side] = "… " + t[side]
		}
		if end > 0 || len(text) > longest {
			t[side] += " …"
		}
	}
	return t
}
