package ir

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans/internal/jsontree"
)

// ErrNewer says that a snapshot's format is newer than FormatVersion.
var ErrNewer = errors.New("it was written by a newer invaract-lint")

// Decode reads a snapshot. Whatever it returns without an error is safe to walk.
func Decode(data []byte) (*Plan, error) {
	tree, err := jsontree.Parse(data)
	if err != nil {
		return nil, err
	}
	d := &decoder{}
	file := d.object(tree, "the file")
	version := file.Int("version")
	statements := file.Typed("statements", jsontree.List)
	p := &Plan{Origin: file.origin()}
	file.Close()
	switch {
	case version > FormatVersion:
		return nil, fmt.Errorf("%w: its format is version %d, and this one reads up to %d", ErrNewer, version, FormatVersion)
	case d.Err != nil:
		return nil, d.Err
	case version < 1 || statements.Kind == jsontree.Null || len(p.Jobs) == 0:
		return nil, errors.New("it lacks 'version', 'jobs' or 'statements'")
	}
	p.Version = version
	for raw := range statements.Items() {
		s := d.statement(raw)
		p.Statements = append(p.Statements, s)
		if s.Verb == ReadBack {
			d.readBacks = append(d.readBacks, s.Query)
		}
		if d.Err != nil {
			return nil, fmt.Errorf("statement %d: %w", len(p.Statements), d.Err)
		}
	}
	return p, nil
}

type decoder struct {
	jsontree.Reader
	types  map[string]contract.Type
	shared map[string]*Node
	// readBacks holds the query of each ReadBack so far.
	readBacks []*Node
}

type object struct {
	jsontree.Members
	d *decoder
}

func (d *decoder) object(raw jsontree.Value, what string) object {
	return object{d.Members(raw, what), d}
}

func (o object) origin() Origin {
	origin := Origin{
		Spark: o.Text("spark"), ANSI: o.Flag("ansi"),
		Sources: o.TextMap("sources"), Folders: o.TextMap("folders"), Present: o.Texts("present"), Absent: o.Texts("absent"),
		StandIns: o.TextMap("standIns"), Refs: o.TextMap("refs"), Stubs: o.Texts("stubs"), Notes: o.Texts("notes"),
	}
	for raw := range o.Each(o.List("jobs")) {
		job := o.d.object(raw, "a job")
		origin.Jobs = append(origin.Jobs, Job{job.Text("path"), job.Text("digest"), job.Text("settings"), job.Flag("given"), job.Flag("givenArgs")})
		job.Close()
	}
	return origin
}

func (o object) dataType() contract.Type {
	text := o.Text("type")
	t, known := o.d.types[text]
	if known || text == "" {
		return t
	}
	t, err := contract.ParseType(text)
	if err != nil {
		o.Fail("the type '%s' is invalid: %w", text, err)
	}
	if t.Name != text {
		if o.d.types == nil {
			o.d.types = map[string]contract.Type{}
		}
		o.d.types[text] = t
	}
	return t
}

func (o object) dataset() Dataset {
	return Dataset{Table: o.Text("table"), Path: o.Text("path"), Below: o.Text("below"), Format: o.Text("format"), Options: o.TextMap("options")}
}

func (d *decoder) statement(raw jsontree.Value) *Statement {
	o := d.object(raw, "a statement")
	defer o.Close()
	d.shared = map[string]*Node{}
	for each := range d.Each(o.List("shared")) {
		shared := d.object(each, "a shared plan")
		d.shared[shared.Text("name")] = shared.child("plan", nil)
		shared.Close()
	}
	s := &Statement{
		Verb: Verb(o.Text("verb")), Target: o.dataset(), Mode: o.Text("mode"), Stream: o.Text("stream"),
		IntoExisting: o.Flag("intoExisting"), PartitionBy: o.Texts("partitionBy"), Dynamic: o.Flag("dynamic"),
		Settings: o.TextMap("settings"), NotNull: o.Texts("notNull"), Query: o.child("query", nil), Existing: o.child("existing", nil),
	}
	s.Replaced = o.child("replaced", nil)
	s.VaryingFolder = o.Flag("varyingFolder")
	in := (*scope)(nil).withOutputs(s.Existing, s.Query)
	s.Condition = o.optional("condition", in)
	for each := range d.Each(o.List("clauses")) {
		s.Clauses = append(s.Clauses, d.clause(each, in))
	}
	if d.Err == nil {
		s.nodes = s.allNodes()
		d.Err = s.validate()
	}
	if label := o.Text("name"); !s.setLabel(label) {
		d.Fail("a statement with the verb '%s' cannot have the name '%s'", s.Verb, label)
	}
	return s
}

func (d *decoder) clause(raw jsontree.Value, in *scope) Clause {
	o := d.object(raw, "a clause")
	defer o.Close()
	c := Clause{When: When(o.Text("when")), Then: Action(o.Text("then")), Condition: o.optional("condition", in)}
	for each := range d.Each(o.List("set")) {
		if pair := d.exprs(d.As(each, jsontree.List, "an assignment"), in); len(pair) == 2 {
			c.Set = append(c.Set, Assignment{pair[0], pair[1]})
		} else {
			d.Fail("an assignment is not a field and a value")
		}
	}
	return c
}

func (o object) child(key string, outer *scope) *Node {
	if raw := o.Take(key); raw.Kind != jsontree.Null {
		n, _ := o.d.node(raw, outer)
		return n
	}
	return nil
}

// node also returns the node's output as a list that its parent may take over.
func (d *decoder) node(raw jsontree.Value, outer *scope) (*Node, *columnList) {
	o := d.object(raw, "a step")
	defer o.Close()
	n := &Node{Op: Op(o.Text("op")), Aliases: o.Texts("as"), Lateral: o.Flag("lateral")}
	label := o.Text("name")
	if n.Op == Use {
		n = d.use(n, o.Text("of"))
		return n, &columnList{columns: n.Output}
	}
	if n.Op == Read {
		n.Dataset = o.dataset()
		n.GivenSchema = o.Flag("givenSchema")
	}
	scopes := o.inputs(n, outer)
	in := outer
	for i := range slices.Backward(scopes) {
		scopes[i].outer, in = in, &scopes[i]
	}
	n.Options = o.TextMap("options")
	n.Condition = o.optional("condition", in)
	n.Keys = d.exprs(o.List("keys"), in)
	if computesColumns(n.Op) {
		d.computed(n, o.List("columns"), in)
	} else {
		n.Columns, n.Exprs = d.columns(o.List("columns")), d.exprs(o.List("args"), in)
	}
	rows := o.List("rows")
	n.Rows = slices.Grow(n.Rows, roomFor(rows))
	for row := range d.Each(rows) {
		n.Rows = append(n.Rows, d.exprs(d.As(row, jsontree.List, "a row"), in))
	}
	takesLabel := n.setLabel(label)
	if d.Err == nil {
		d.Err = n.validate()
	}
	if !takesLabel {
		d.Fail("a step with the op '%s' cannot have the name '%s'", n.Op, label)
	}
	if d.Err != nil {
		return n, &columnList{}
	}
	output := &columnList{}
	if n.keepsInput() {
		output = scopes[0].columnList
	}
	output.columns = n.sealOver(output.columns)
	return n, output
}

// inputs gives the node its inputs, and returns a scope of each one's output.
func (o object) inputs(n *Node, outer *scope) (scopes []scope) {
	add := func(raw jsontree.Value) {
		input, output := o.d.node(raw, inputScope(n, len(n.Inputs), outer))
		n.Inputs = append(n.Inputs, input)
		scopes = append(scopes, scope{columnList: output})
	}
	further := o.List("inputs")
	if first := o.Take("input"); first.Kind != jsontree.Null {
		add(first)
	}
	for raw := range o.Each(further) {
		add(raw)
	}
	return scopes
}

// NewUse returns a node that stands for a shared one.
func NewUse(shared *Node) *Node {
	n := &Node{Op: Use, Inputs: []*Node{shared}}
	for _, c := range shared.Output {
		n.Columns = append(n.Columns, &Column{Name: c.Name, Type: c.Type})
	}
	return n.Seal()
}

func (d *decoder) use(n *Node, name string) *Node {
	if d.shared[name] == nil {
		d.Fail("the shared plan '%s' is not defined before it is used", name)
		return n
	}
	use := NewUse(d.shared[name])
	use.Aliases = n.Aliases
	return use
}

// roomFor says how many items to make room for. It is bounded, since they may turn out to be invalid.
func roomFor(list jsontree.Value) int { return min(list.Len(), 1<<16) }

func (d *decoder) columns(list jsontree.Value) []*Column {
	columns := slices.Grow([]*Column(nil), roomFor(list))
	for raw := range d.Each(list) {
		o := d.object(raw, "a column")
		columns = append(columns, &Column{Name: o.Text("name"), Type: o.dataType()})
		o.Close()
	}
	return columns
}

func (d *decoder) computed(n *Node, list jsontree.Value, in *scope) {
	room := roomFor(list)
	n.Columns, n.Exprs = slices.Grow(n.Columns, room), slices.Grow(n.Exprs, room)
	for raw := range d.Each(list) {
		var (
			name string
			e    *Expr
		)
		if raw.Kind == jsontree.String {
			e = d.expr(raw, in)
			name = e.Column.Name
		} else {
			o := d.object(raw, "a column")
			name, e = o.Text("name"), d.expr(o.Take("is"), in)
			o.Close()
		}
		n.Columns, n.Exprs = append(n.Columns, &Column{Name: name, Type: e.Type}), append(n.Exprs, e)
	}
}

func (o object) optional(key string, in *scope) *Expr {
	if raw := o.Take(key); raw.Kind != jsontree.Null {
		return o.d.expr(raw, in)
	}
	return nil
}

func (d *decoder) exprs(list jsontree.Value, in *scope) []*Expr {
	all := slices.Grow([]*Expr(nil), list.Len())
	for raw := range d.Each(list) {
		all = append(all, d.expr(raw, in))
	}
	return all
}

var namedKinds = []Kind{Call, Param, Varying, Aggregate, Over, UDF, Subquery}

func (d *decoder) expr(raw jsontree.Value, in *scope) *Expr {
	if raw.Kind == jsontree.String {
		c := in.resolve(raw.Text)
		if c == nil {
			d.Fail("no column '%s' is in scope", raw.Text)
			c = &Column{}
		}
		if c.reference == nil {
			c.reference = c.Expr()
		}
		return c.reference
	}
	o := d.object(raw, "an expression")
	defer o.Close()
	e := &Expr{}
	if at := slices.IndexFunc(namedKinds, func(kind Kind) bool { return o.Has(string(kind)) }); at >= 0 {
		e.Kind = namedKinds[at]
		e.setLabel(o.Text(string(e.Kind)))
	} else if o.Has("literal") {
		value := o.Take("literal")
		e.Kind, e.Value, e.Null = Literal, value.Text, value.Kind == jsontree.Null
		if value.Kind >= jsontree.List {
			d.Fail("a literal is a list or an object")
		}
	} else if o.Has("lambda") {
		e.Kind = Lambda
		e.Details = &Details{Variables: d.columns(o.List("lambda"))}
		in = in.with(e.Variables())
	}
	e.Args = d.exprs(o.List("args"), in)
	e.Type = o.dataType()
	e.Plan = o.child("plan", in)
	if from := d.from(o.Texts("from")); from != nil {
		e.Details = &Details{Frame: e.Frame(), Variables: e.Variables(), From: from}
	}
	e.MayBeNull = o.Flag("mayBeNull")
	e.Mode = Mode(o.Text("mode"))
	e.Options = o.TextMap("options")
	e.Spelled = o.Text("spelled")
	e.Distinct = o.Flag("distinct")
	e.Implicit = o.Flag("implicit")
	e.Volatile = o.Flag("volatile")
	e.NullOnlyForNull = o.Flag("nullOnlyForNull")
	e.Rewritten = o.Flag("rewritten")
	if d.Err == nil {
		d.Err = e.validate()
	}
	return e
}

// from finds the queries that are read back, by their numbers.
func (d *decoder) from(numbers []string) (queries []*Node) {
	for _, text := range numbers {
		number, err := strconv.Atoi(text)
		if err != nil || number < 1 || number > len(d.readBacks) {
			d.Fail("a value comes from the query '%s', which is not read back before it", text)
			return nil
		}
		queries = append(queries, d.readBacks[number-1])
	}
	return queries
}
