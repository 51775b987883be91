package fingerprint

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/plans/internal/ir"
)

// mostExpansions bounds the steps that are followed through shared plans. Past it, a shared plan's uses are only numbered.
const mostExpansions = 5000

// meaning is an expression with every column replaced by its definition, down to the reads.
type meaning struct {
	// expr is for printing. Its arguments are those of args.
	expr *ir.Expr
	args []*meaning
	// head covers the expression without its arguments, and shape with them.
	// exact also covers the rows that each aggregate, window or random call sees.
	head, shape, exact hash
	// strict is set if it is NULL whenever an outer join fills its columns with NULL.
	strict, volatile bool
}

// selection is the way that a result's rows are chosen.
type selection struct {
	hash hash
	// steps lists its filters, joins and so on, for printing.
	steps []*meaning
}

// inliner works out the meaning of one statement. Names of aliases, steps and lambda variables play no part.
type inliner struct {
	columns map[*ir.Column]*meaning
	// reads counts the reads of each place so far, which tells the sides of a self-join apart.
	reads        map[string]int
	depth, steps int
	order        *useOrder
	// expansions counts the times that each random call was met, which is more than once in a shared plan.
	expansions map[*ir.Expr]int
	shared     map[*ir.Node]sharedResult
	qualifiers map[*ir.Column]string
}

type sharedResult struct {
	rows    selection
	columns []*meaning
}

func newInliner(s *ir.Statement) *inliner {
	return &inliner{
		columns: map[*ir.Column]*meaning{}, reads: map[string]int{}, order: useOrderOf(s), expansions: map[*ir.Expr]int{},
		shared: map[*ir.Node]sharedResult{}, qualifiers: map[*ir.Column]string{},
	}
}

func build(head hash, like *ir.Expr, args ...*meaning) *meaning {
	printed := *like
	printed.Args = nil
	m, shapes, exacts := &meaning{expr: &printed, args: args, head: head}, []hash{head}, []hash{head}
	for _, arg := range args {
		printed.Args, shapes, exacts = append(printed.Args, arg.expr), append(shapes, arg.shape), append(exacts, arg.exact)
		m.volatile = m.volatile || arg.volatile
	}
	m.shape, m.exact = tag("", shapes...), tag("", exacts...)
	return m
}

func phrase(before, after string, args ...*meaning) *meaning {
	return build(leaf(before+"\x00"+after), ir.Phrase(before, after), args...)
}

// over makes a meaning depend on the rows that it sees.
func (m *meaning) over(rows hash) *meaning {
	m.exact = tag("over", m.exact, rows)
	return m
}

func (s selection) then(step *meaning, others ...selection) selection {
	next := selection{tag("then", s.hash, step.exact), slices.Clip(s.steps)}
	for _, other := range others {
		next.hash, next.steps = tag("with", next.hash, other.hash), append(next.steps, other.steps...)
	}
	if next.steps = append(next.steps, step); len(next.steps) > mostExpansions {
		next.steps = next.steps[:mostExpansions]
	}
	return next
}

func (in *inliner) outputOf(n *ir.Node) (all []*meaning) {
	for _, c := range n.Output {
		all = append(all, in.columns[c])
	}
	return all
}

func (in *inliner) define(n *ir.Node, of func(*ir.Column) *meaning) {
	for _, c := range n.Columns {
		in.columns[c] = of(c)
	}
}

func (in *inliner) node(n *ir.Node) selection {
	in.steps++
	switch n.Op {
	case ir.Read:
		return in.read(n)
	case ir.Join:
		return in.join(n)
	case ir.Use:
		return in.use(n)
	case ir.Union, ir.Intersect, ir.Except:
		return in.setOperation(n)
	case ir.Unknown:
		return in.unknown(n)
	}
	var rows selection
	if n.Op != ir.Values {
		rows = in.node(n.Inputs[0])
	}
	list := func(exprs []*ir.Expr) []*meaning { return in.list(exprs, rows.hash) }
	switch n.Op {
	case ir.Project, ir.Window:
		in.define(n, func(c *ir.Column) *meaning { return in.expr(n.Exprs[c.Index], rows.hash) })
		return rows
	case ir.Filter:
		for _, condition := range list(n.Condition.Conjuncts()) {
			rows = rows.then(phrase("WHERE ", "", condition))
		}
		return rows
	case ir.Group:
		grouped := rows.then(phrase("GROUP BY (", ")", unordered(list(n.Keys))...))
		in.define(n, func(c *ir.Column) *meaning { return in.expr(n.Exprs[c.Index], grouped.hash) })
		return grouped
	case ir.Distinct:
		return rows.then(phrase("DISTINCT ON (", ")", unordered(list(n.Keys))...))
	case ir.Generate:
		generator := list(n.Exprs)[0]
		in.define(n, func(c *ir.Column) *meaning { return part(c, generator) })
		return rows.then(phrase(strings.TrimSpace("LATERAL VIEW "+strings.ToUpper(n.Name))+" ", "", generator))
	case ir.Values, ir.Expand:
		in.define(n, func(c *ir.Column) *meaning { return oneOf(list(c.Definitions())) })
		return rows.then(phrase(fmt.Sprintf("%s (%d rows)", strings.ToUpper(string(n.Op)), len(n.Rows)), ""))
	}
	words := strings.Fields(fmt.Sprint(strings.ToUpper(strings.Replace(string(n.Op), "sort", "order by", 1)), " ", n.Name, " ", ir.OptionsText(n.Options)))
	return rows.then(phrase(strings.Join(words, " ")+" ", "", list(n.Expressions())...))
}

func unordered(keys []*meaning) []*meaning {
	slices.SortFunc(keys, func(a, b *meaning) int { return slices.Compare(a.shape[:], b.shape[:]) })
	return slices.CompactFunc(keys, func(a, b *meaning) bool { return a.exact == b.exact })
}

// part is one of the columns that a generator or an unknown step gives.
func part(c *ir.Column, whole *meaning) *meaning {
	m := phrase("", "", whole)
	if len(c.Node.Columns) > 1 {
		m = phrase("", fmt.Sprintf("[%d]", c.Index+1), whole)
	}
	m.strict = true
	return m
}

// oneOf is a column whose value depends on the branch that its row came from.
func oneOf(branches []*meaning) *meaning {
	m := phrase("either(", ")", branches...)
	if m.strict = true; len(branches) > 0 && !slices.ContainsFunc(branches, func(b *meaning) bool { return b.shape != branches[0].shape }) {
		m.expr = branches[0].expr
	}
	return m
}

func (in *inliner) read(n *ir.Node) selection {
	key := n.Dataset.Key()
	in.reads[key]++
	name, identity := n.Dataset.String(), fmt.Sprint(key, "\x00", in.depth, "\x00", in.reads[key])
	if in.reads[key] > 1 {
		name += fmt.Sprint("#", in.reads[key])
	}
	in.define(n, func(c *ir.Column) *meaning {
		column, id := &ir.Column{Name: c.Name, Type: c.Type}, strings.ToLower(c.Name)
		if n.Dataset.Format == "csv" {
			id = fmt.Sprint(id, "\x00", c.Index)
		}
		in.qualifiers[column] = name[strings.LastIndexAny(strings.TrimRight(name, "/"), "./")+1:]
		m := build(tag("column", leaf(identity), leaf(id)), column.Expr())
		m.strict = true
		return m
	})
	from := phrase("FROM "+name, "")
	from.shape = leaf(identity)
	return selection{leaf(identity), []*meaning{from}}
}

func (in *inliner) join(n *ir.Node) selection {
	left, right := in.node(n.Inputs[0]), in.node(n.Inputs[1])
	words := strings.ToUpper(n.Name) + " JOIN"
	if n.Condition != nil {
		words += " ON "
	}
	rows := left.then(phrase(words, "", in.list(n.Expressions(), tag("pair", left.hash, right.hash))...), right)
	for side, input := range n.Inputs {
		for _, c := range input.Output {
			// Computed before the join, coalesce(x, 0) is NULL in an unmatched row. Computed after it, it is 0.
			if m := in.columns[c]; n.NullsSide(side) && !m.strict {
				in.columns[c] = phrase("if_matched(", ")", m)
				in.columns[c].strict = true
			}
		}
	}
	return rows
}

func (in *inliner) use(n *ir.Node) selection {
	result, seen := in.shared[n.Inputs[0]]
	numbered := seen && in.steps > mostExpansions
	if !numbered {
		result.rows = in.node(n.Inputs[0])
		result.columns = in.outputOf(n.Inputs[0])
		in.shared[n.Inputs[0]] = result
	}
	in.reads[""]++
	in.define(n, func(c *ir.Column) *meaning {
		if numbered {
			return phrase("", fmt.Sprint("#", in.reads[""]), result.columns[c.Index])
		}
		return result.columns[c.Index]
	})
	return result.rows
}

func (in *inliner) setOperation(n *ir.Node) selection {
	var (
		branches []selection
		columns  [][]*meaning
	)
	before, most := in.reads, maps.Clone(in.reads)
	for _, input := range n.Inputs {
		in.reads = maps.Clone(before)
		branches, columns = append(branches, in.node(input)), append(columns, in.outputOf(input))
		for key, count := range in.reads {
			most[key] = max(most[key], count)
		}
	}
	in.reads = most
	words := strings.TrimSpace(strings.ToUpper(string(n.Op) + " " + n.Name))
	if n.Op != ir.Union {
		return branches[0].then(phrase(words+" of (", ")", slices.Concat(columns...)...), branches[1:]...)
	}
	in.define(n, func(c *ir.Column) *meaning {
		var values []*meaning
		for _, branch := range columns {
			values = append(values, branch[c.Index])
		}
		return oneOf(values)
	})
	return branches[0].then(phrase("UNION ALL", ""), branches[1:]...)
}

func (in *inliner) unknown(n *ir.Node) selection {
	var (
		inputs []selection
		args   []*meaning
	)
	for _, input := range n.Inputs {
		inputs = append(inputs, in.node(input))
		args = append(args, in.outputOf(input)...)
	}
	step := phrase(n.Name+"(", ")"+ir.OptionsText(n.Options), append(in.list(n.Exprs, hash{}), args...)...)
	in.define(n, func(c *ir.Column) *meaning { return part(c, step) })
	return selection{}.then(step, inputs...)
}

func (in *inliner) list(exprs []*ir.Expr, rows hash) (all []*meaning) {
	for _, e := range exprs {
		all = append(all, in.expr(e, rows))
	}
	return all
}

// strictCalls give NULL if any argument is NULL.
var strictCalls = strings.Fields(`+ - * / % div negate abs round floor ceil cast field = < <= > >= not
	upper lower trim length substring concat md5 sha2 to_date year month date_add datediff`)

func headOf(e *ir.Expr) hash {
	name := e.Name
	if e.Kind == ir.UDF && e.Options["digest"] != "" {
		name = ""
	}
	// The other types follow from the arguments, so a wider input does not change what is done with it.
	var dataType string
	if len(e.Args) == 0 || e.Is(ir.Cast, ir.Struct) || e.Kind == ir.UDF {
		dataType = strings.ReplaceAll(e.Type.String(), " NOT NULL", "")
	}
	return leaf(strings.Join([]string{string(e.Kind), name, dataType, e.Mode, ir.OptionsText(e.Options), fmt.Sprint(e.Null, e.Distinct)}, "\x00"))
}

// isRandom leaves out the clock, which has one value for a whole run.
func isRandom(e *ir.Expr) bool {
	return e.Volatile && !strings.HasPrefix(e.Name, "current_") && e.Name != "now"
}

func (in *inliner) expr(e *ir.Expr, rows hash) *meaning {
	switch e.Kind {
	case ir.Ref:
		return in.columns[e.Column]
	case ir.Subquery:
		return in.subquery(e, rows)
	case ir.Lambda:
		in.depth++
		defer func() { in.depth-- }()
		for i, variable := range e.Variables {
			in.columns[variable] = build(leaf(fmt.Sprint("variable ", in.depth, " ", i)), variable.Expr())
		}
	}
	m := build(headOf(e), e, in.list(e.Args, rows)...)
	m.strict = e.Is(strictCalls...) && slices.ContainsFunc(m.args, func(arg *meaning) bool { return arg.strict })
	if e.Kind == ir.Aggregate || e.Kind == ir.Over {
		m.over(rows)
	}
	if m.volatile = m.volatile || e.Volatile; isRandom(e) {
		// Two calls give two values, and one call that is used twice gives one.
		in.expansions[e]++
		m.over(tag("call", rows, number(int64(in.order.ranks[e])), number(int64(in.expansions[e]))))
	}
	return m
}

func (in *inliner) subquery(e *ir.Expr, rows hash) *meaning {
	args, around := in.list(e.Args, rows), in.reads
	in.reads = map[string]int{}
	in.depth++
	inner := in.node(e.Plan)
	in.reads = around
	in.depth--
	var selected []*meaning
	if e.Name != "exists" {
		selected = in.outputOf(e.Plan)
	}
	query := phrase("(", ")", append([]*meaning{phrase("SELECT ", "", selected...)}, inner.steps...)...).over(inner.hash)
	switch e.Name {
	case "exists":
		return phrase("EXISTS ", "", query)
	case "in":
		return phrase("", "", phrase("", " IN", args...), query)
	}
	return query
}
