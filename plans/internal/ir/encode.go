package ir

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// FormatVersion is the version of the snapshot files that are written, and the newest that can be read.
const FormatVersion = 2

// Encode writes a snapshot: nested JSON with a line for each step and each computed column.
func Encode(p *Plan) []byte {
	e := &encoder{}
	origin, _ := json.MarshalIndent(struct { // an Origin holds only text and flags
		Version int `json:"version"`
		Origin
	}{cmp.Or(p.Version, FormatVersion), p.Origin}, "", "  ")
	e.Write(bytes.TrimSuffix(origin, []byte("\n}")))
	e.depth = 1
	e.lineKey("statements")
	e.lines(len(p.Statements), func(i int) { e.statement(p.Statements[i]) })
	e.WriteString("\n}\n")
	return e.Bytes()
}

type encoder struct {
	bytes.Buffer
	depth  int
	shared map[*Node]string
	// readBacks holds the query of each ReadBack so far. An expression names one by its number, from 1.
	readBacks []*Node
}

func (e *encoder) newline() {
	const deepest = 24
	e.WriteByte('\n')
	e.WriteString(strings.Repeat("  ", min(e.depth, deepest)))
}

func (e *encoder) write(texts ...string) {
	for _, text := range texts {
		e.WriteString(text)
	}
}

func mayNeedEscape(c rune) bool { return c < ' ' || c > '~' || c == '"' || c == '\\' }

func (e *encoder) text(s string) {
	if !strings.ContainsFunc(s, mayNeedEscape) {
		e.write(`"`, s, `"`)
		return
	}
	quoting := json.NewEncoder(e)
	quoting.SetEscapeHTML(false)
	_ = quoting.Encode(s) // a string always encodes
	e.Truncate(e.Len() - 1)
}

func (e *encoder) open(key, value string) {
	e.write(`{"`, key, `": `)
	e.text(value)
}

func (e *encoder) key(name string) { e.write(`, "`, name, `": `) }

func (e *encoder) lineKey(name string) {
	e.WriteByte(',')
	e.newline()
	e.WriteString(`"` + name + `": `)
}

// setText writes a key, unless its text is empty.
func (e *encoder) setText(name, value string) {
	if value != "" {
		e.key(name)
		e.text(value)
	}
}

// setFlag writes a key, unless its flag is off.
func (e *encoder) setFlag(name string, on bool) {
	if on {
		e.key(name)
		e.WriteString("true")
	}
}

// setTexts writes a key, unless its list is empty.
func (e *encoder) setTexts(name string, texts []string) {
	if len(texts) > 0 {
		e.setJSON(name, texts)
	}
}

// setMap writes a key, unless its map is empty.
func (e *encoder) setMap(name string, entries map[string]string) {
	if len(entries) > 0 {
		e.setJSON(name, entries)
	}
}

func (e *encoder) setJSON(name string, value any) {
	e.key(name)
	text, _ := json.Marshal(value) // only lists and maps of text come here
	e.Write(text)
}

func (e *encoder) list(n int, item func(int)) {
	e.WriteByte('[')
	for i := range n {
		if i > 0 {
			e.WriteString(", ")
		}
		item(i)
	}
	e.WriteByte(']')
}

func (e *encoder) lines(n int, item func(int)) {
	e.WriteByte('[')
	e.depth++
	for i := range n {
		if i > 0 {
			e.WriteByte(',')
		}
		e.newline()
		item(i)
	}
	e.depth--
	if n > 0 {
		e.newline()
	}
	e.WriteByte(']')
}

func (e *encoder) dataset(d Dataset) {
	e.setText("table", d.Table)
	e.setText("path", d.Path)
	e.setText("below", d.Below)
	e.setText("format", d.Format)
	e.setMap("options", d.Options)
}

func (e *encoder) statement(s *Statement) {
	e.open("verb", string(s.Verb))
	e.setText("name", s.Label())
	e.dataset(s.Target)
	e.setText("mode", s.Mode)
	e.setText("stream", s.Stream)
	e.setFlag("intoExisting", s.IntoExisting)
	e.setTexts("partitionBy", s.PartitionBy)
	e.setFlag("dynamic", s.Dynamic)
	e.setFlag("varyingFolder", s.VaryingFolder)
	e.setMap("settings", s.Settings)
	e.setTexts("notNull", s.NotNull)
	e.depth++
	e.sharedNodes(s)
	in := (*scope)(nil).withOutputs(s.Existing, s.Query)
	if s.Condition != nil {
		e.lineKey("condition")
		e.expr(s.Condition, in)
	}
	if s.Clauses != nil {
		e.lineKey("clauses")
		e.lines(len(s.Clauses), func(i int) { e.clause(s.Clauses[i], in) })
	}
	e.child("query", s.Query, nil)
	e.child("existing", s.Existing, nil)
	e.child("replaced", s.Replaced, nil)
	if s.Verb == ReadBack {
		e.readBacks = append(e.readBacks, s.Query)
	}
	e.depth--
	e.WriteByte('}')
}

// sharedNodes names what Use nodes share, each after those that it uses itself.
func (e *encoder) sharedNodes(s *Statement) {
	e.shared = map[*Node]string{}
	var ordered []*Node
	var name func(n *Node)
	name = func(n *Node) {
		if n.Op != Use || e.shared[n.Inputs[0]] != "" {
			return
		}
		for below := range n.Inputs[0].Nodes() {
			name(below)
		}
		ordered = append(ordered, n.Inputs[0])
		e.shared[n.Inputs[0]] = fmt.Sprint("shared", len(ordered))
	}
	for n := range s.Nodes() {
		name(n)
	}
	if ordered != nil {
		e.lineKey("shared")
		e.lines(len(ordered), func(i int) {
			e.open("name", e.shared[ordered[i]])
			e.child("plan", ordered[i], nil)
			e.WriteByte('}')
		})
	}
}

func (e *encoder) clause(c Clause, in *scope) {
	e.open("when", string(c.When))
	e.setText("then", string(c.Then))
	e.condition(c.Condition, in)
	if c.Set != nil {
		e.key("set")
		e.lines(len(c.Set), func(i int) { e.exprs([]*Expr{c.Set[i].Field, c.Set[i].Value}, in) })
	}
	e.WriteByte('}')
}

func (e *encoder) condition(condition *Expr, in *scope) {
	if condition != nil {
		e.key("condition")
		e.expr(condition, in)
	}
}

// child does not indent, so that adding a step to a chain moves no other line.
func (e *encoder) child(key string, n *Node, outer *scope) {
	if n != nil {
		e.WriteString(`, "` + key + `":`)
		e.newline()
		e.node(n, outer)
	}
}

func (e *encoder) node(n *Node, outer *scope) {
	e.open("op", string(n.Op))
	e.setText("name", n.Label())
	e.setTexts("as", n.Aliases)
	if n.Op == Use {
		e.setText("of", e.shared[n.Inputs[0]])
		e.WriteByte('}')
		return
	}
	e.dataset(n.Dataset)
	e.setMap("options", n.Options)
	e.setFlag("givenSchema", n.GivenSchema)
	e.setFlag("lateral", n.Lateral)
	in := outer.withOutputs(n.Inputs...)
	e.condition(n.Condition, in)
	if len(n.Keys) > 0 {
		e.key("keys")
		e.exprs(n.Keys, in)
	}
	e.body(n, in)
	if len(n.Inputs) == 1 {
		e.child("input", n.Inputs[0], outer)
	} else if len(n.Inputs) > 1 {
		e.key("inputs")
		e.lines(len(n.Inputs), func(i int) { e.node(n.Inputs[i], inputScope(n, i, outer)) })
	}
	e.WriteByte('}')
}

// inputScope returns what an input can refer to from outside itself.
func inputScope(n *Node, i int, outer *scope) *scope {
	if n.Lateral && i > 0 {
		return outer.withOutputs(n.Inputs[0])
	}
	return outer
}

func computesColumns(op Op) bool { return op == Project || op == Group || op == Window }

func (e *encoder) body(n *Node, in *scope) {
	if computesColumns(n.Op) {
		e.computed(n, in)
		return
	}
	if len(n.Exprs) > 0 {
		e.key("args")
		e.exprs(n.Exprs, in)
	}
	if len(n.Columns) > 0 {
		e.key("columns")
		e.lines(len(n.Columns), func(i int) { e.column(n.Columns[i]) })
	}
	if len(n.Rows) > 0 {
		e.key("rows")
		e.lines(len(n.Rows), func(i int) { e.exprs(n.Rows[i], in) })
	}
}

func (e *encoder) column(c *Column) {
	e.open("name", c.Name)
	e.setText("type", c.Type.String())
	e.WriteByte('}')
}

// computed gives a line to each computed column, and one to each run of columns that pass through.
func (e *encoder) computed(n *Node, in *scope) {
	passes := func(i int) bool { return n.Exprs[i].Kind == Ref && n.Exprs[i].Column.Name == n.Columns[i].Name }
	var starts []int
	for i := range n.Columns {
		if i == 0 || !passes(i) || !passes(i-1) {
			starts = append(starts, i)
		}
	}
	starts = append(starts, len(n.Columns))
	e.key("columns")
	e.lines(len(starts)-1, func(line int) {
		first := starts[line]
		if !passes(first) {
			e.open("name", n.Columns[first].Name)
			e.key("is")
			e.expr(n.Exprs[first], in)
			e.WriteByte('}')
			return
		}
		for i := first; i < starts[line+1]; i++ {
			if i > first {
				e.WriteString(", ")
			}
			e.expr(n.Exprs[i], in)
		}
	})
}

func (e *encoder) exprs(list []*Expr, in *scope) {
	e.list(len(list), func(i int) { e.expr(list[i], in) })
}

func (e *encoder) expr(x *Expr, in *scope) {
	switch x.Kind {
	case Ref:
		e.text(in.reference(x.Column))
		return
	case Literal:
		e.literal(x)
	case Lambda:
		e.WriteString(`{"lambda": `)
		e.list(len(x.Variables()), func(i int) { e.column(x.Variables()[i]) })
		in = in.with(x.Variables())
	default:
		e.open(string(x.Kind), x.Label())
	}
	e.setFlag("distinct", x.Distinct)
	if len(x.Args) > 0 {
		e.key("args")
		e.exprs(x.Args, in)
	}
	e.setText("type", x.Type.String())
	e.setTexts("from", e.numbersOf(x.From()))
	e.setFlag("mayBeNull", x.MayBeNull)
	e.setText("mode", string(x.Mode))
	e.setMap("options", x.Options)
	e.setFlag("implicit", x.Implicit)
	e.setFlag("volatile", x.Volatile)
	e.setFlag("nullOnlyForNull", x.NullOnlyForNull)
	e.setText("spelled", x.Spelled)
	e.setFlag("rewritten", x.Rewritten)
	e.depth++
	e.child("plan", x.Plan, in)
	e.depth--
	e.WriteByte('}')
}

func (e *encoder) numbersOf(queries []*Node) (numbers []string) {
	for _, query := range queries {
		numbers = append(numbers, strconv.Itoa(slices.Index(e.readBacks, query)+1))
	}
	return numbers
}

func (e *encoder) literal(x *Expr) {
	const safeInteger = 1 << 53
	number, err := strconv.ParseFloat(x.Value, 64)
	safe := err == nil && json.Valid([]byte(x.Value)) && x.Value != "-0" &&
		(x.Type.IsFloating() || x.Type.IsIntegral() && math.Abs(number) < safeInteger)
	switch {
	case x.Null:
		e.WriteString(`{"literal": null`)
	case safe || x.Type.Name == "boolean" && slices.Contains([]string{"true", "false"}, x.Value):
		e.WriteString(`{"literal": ` + x.Value)
	default:
		e.open("literal", x.Value)
	}
}

// SameStatements reports whether two plans have the same statements as written. It holds one encoding at a time, since each may be large.
func SameStatements(a, b *Plan) bool {
	digestOf := func(p *Plan) [sha256.Size]byte { return sha256.Sum256(Encode(&Plan{Statements: p.Statements})) }
	return digestOf(a) == digestOf(b)
}
