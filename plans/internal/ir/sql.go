package ir

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/invaract/invaract-lint/contract"
)

// printBudget bounds the characters of one printed expression, which inlining can make exponentially long.
const printBudget = 400

var (
	sqlTypes = map[string]string{"long": "BIGINT", "integer": "INT", "short": "SMALLINT", "byte": "TINYINT"}
	escaper  = strings.NewReplacer(`\`, `\\`, "'", `\'`)
)

// Printer writes expressions as SQL for people. The zero Printer leaves out what the job did not write.
type Printer struct {
	// Qualifiers gives the prefix of the columns that need one.
	Qualifiers map[*Column]string
	// Exact also shows added casts, modes, options and the types of literals.
	Exact bool
	// Subqueries prints each subquery in full, not only the places that it reads.
	Subqueries bool
	// Budget, unless it is 0, replaces printBudget.
	Budget int
}

// SQL returns the expression as the job might have written it.
func (e *Expr) SQL() string { return Printer{}.SQL(e) }

// SQL returns the expressions, separated by commas, and cut short if they are very long.
// Different columns of one name get a prefix each.
func (p Printer) SQL(exprs ...*Expr) string {
	p.Budget = cmp.Or(p.Budget, printBudget)
	w := &sqlWriter{Printer: p}
	w.list(exprs)
	if prefixes := w.namesakes(); prefixes != nil {
		w = &sqlWriter{Printer: p, prefixes: prefixes}
		w.list(exprs)
	}
	if utf8.RuneCountInString(w.String()) > p.Budget || w.cut {
		text := []rune(w.String())
		return string(text[:min(len(text), p.Budget)]) + "…"
	}
	return w.String()
}

// Qualified returns a printer that prefixes the columns of these nodes with their aliases.
func Qualified(nodes ...*Node) Printer {
	p := Printer{Qualifiers: map[*Column]string{}}
	for len(nodes) > 0 {
		n := nodes[0]
		nodes = nodes[1:]
		switch {
		case n == nil:
		case len(n.Aliases) > 0:
			for _, c := range n.Output {
				p.Qualifiers[c] = n.Aliases[len(n.Aliases)-1]
			}
		case n.Op == Join || n.Op == Filter:
			nodes = append(nodes, n.Inputs...)
		}
	}
	return p
}

type sqlWriter struct {
	Printer
	strings.Builder
	steps int
	cut   bool
	// mentions lists the columns that were written, and prefixes has those of the ones that share a name.
	mentions []mention
	prefixes map[*Column]string
	// blocks holds the SELECTs that are being written, innermost last.
	blocks []*block
}

// Identifier quotes a name if SQL needs that.
func Identifier(name string) string {
	isOdd := func(r rune) bool { return r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z') }
	if name != "" && name[0] > '9' && !strings.ContainsFunc(name, isOdd) {
		return name
	}
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}

func (w *sqlWriter) put(parts ...string) {
	for _, part := range parts {
		w.WriteString(part)
	}
}

func (w *sqlWriter) list(exprs []*Expr) {
	for i, e := range exprs {
		if w.cut {
			return
		}
		if i > 0 {
			w.put(", ")
		}
		w.write(e, 0)
	}
}

// step reports whether the budget allows for one more.
func (w *sqlWriter) step() bool {
	w.steps++
	w.cut = w.cut || w.Len() > 4*w.Budget || w.steps > 100*w.Budget
	return !w.cut
}

func (w *sqlWriter) write(e *Expr, context int) {
	if !w.step() {
		return
	}
	if !w.Exact {
		e = e.Uncast()
	}
	switch e.Kind {
	case Ref:
		w.column(e.Column, context)
	case Literal:
		w.literal(e)
	case Param:
		w.put(e.Value)
	case Varying:
		w.varying(e)
	case Lambda:
		w.lambda(e)
	case Over:
		w.over(e)
	case Subquery:
		w.subquery(e, " IN ")
	case phrase:
		w.phrase(e)
	case Call:
		w.call(e, context)
	default:
		w.function(e)
	}
	if w.Exact && e.Mode == ANSI {
		w.put(" /* ANSI */")
	}
}

func (w *sqlWriter) varying(e *Expr) {
	w.put("at_run_time(")
	w.list(e.Args)
	w.put(")")
	if w.Exact && e.Name != "" {
		w.put(" /* code ", e.Name, " */")
	}
}

func (w *sqlWriter) literal(e *Expr) {
	switch name := e.Type.Name; {
	case e.Null:
		w.put("NULL")
	case name == "date" || strings.HasPrefix(name, "timestamp"):
		w.put(strings.ToUpper(name), " '", e.Value, "'")
	case name == "binary":
		w.put("X'", e.Value, "'")
	case strings.HasPrefix(name, "string"):
		w.put("'", escaper.Replace(e.Value), "'")
	case strings.HasPrefix(name, "interval"):
		w.put(intervalSQL(e))
	default:
		w.put(e.Value)
	}
	if w.Exact && (e.Null || e.Type.IsNumeric()) {
		w.put("::", TypeSQL(e.Type))
	}
}

// TypeSQL spells a type as a CAST does.
func TypeSQL(t contract.Type) string {
	if t.IsContainer() {
		return t.String()
	}
	return cmp.Or(sqlTypes[t.Name], strings.ToUpper(t.String()))
}

func (w *sqlWriter) lambda(e *Expr) {
	var names []string
	for _, v := range e.Variables() {
		names = append(names, Identifier(v.Name))
	}
	if len(names) == 1 {
		w.put(names[0], " -> ")
	} else {
		w.put("(", strings.Join(names, ", "), ") -> ")
	}
	w.write(e.Args[0], 0)
}

func (w *sqlWriter) over(e *Expr) {
	w.write(e.Args[0], tightest)
	w.put(" OVER (")
	gap := ""
	for _, keys := range e.Args[1:] {
		if len(keys.Args) > 0 {
			w.put(gap, strings.ToUpper(keys.Name), " ")
			w.list(keys.Args)
			gap = " "
		}
	}
	const whole = "ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING"
	implied := e.Args[0].Kind != Aggregate || e.Frame() == whole && len(e.Args[2].Args) == 0 || e.Frame() == "RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW"
	if !implied || w.Exact {
		w.put(gap, e.Frame())
	}
	w.put(")")
}

// subquery puts the keyword between the values that are looked for, if there are any, and the query.
func (w *sqlWriter) subquery(e *Expr, keyword string) {
	switch {
	case e.Form == Exists:
		w.put("EXISTS ")
	case len(e.Args) == 1:
		w.write(e.Args[0], comparison+1)
		w.put(keyword)
	case len(e.Args) > 1:
		w.put("(")
		w.list(e.Args)
		w.put(")", keyword)
	}
	w.put("(")
	if w.Subqueries {
		w.query(e.Plan, e.Form == Exists)
	} else {
		w.put("SELECT … FROM ", cmp.Or(strings.Join(e.Plan.ReadPlaces(), ", "), "…"))
	}
	w.put(")")
}

// OptionsText lists options in order, as key=value.
func OptionsText(options map[string]string) string {
	if len(options) == 0 {
		return ""
	}
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(options)) {
		parts = append(parts, key+"="+options[key])
	}
	return strings.Join(parts, ", ")
}

// Labelled puts a label before a value, unless the value is empty.
func Labelled(label, value string) string {
	if value == "" {
		return ""
	}
	return label + value
}
