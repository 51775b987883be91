package ir

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/invaract/invaract-lint/contract"
)

// ErrNewer says that a snapshot's format is newer than FormatVersion.
var ErrNewer = errors.New("it was written by a newer invaract-lint")

// Decode reads a snapshot. Whatever it returns without an error is safe to walk.
func Decode(data []byte) (*Plan, error) {
	var file struct {
		Version int `json:"version"`
		Origin
		Statements []any `json:"statements"`
	}
	stream := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\uFEFF"))))
	stream.UseNumber()
	stream.DisallowUnknownFields()
	err := stream.Decode(&file)
	switch _, rest := stream.Token(); {
	case file.Version > FormatVersion:
		return nil, fmt.Errorf("%w: its format is version %d, and this one reads up to %d", ErrNewer, file.Version, FormatVersion)
	case err != nil:
		return nil, err
	case !errors.Is(rest, io.EOF):
		return nil, errors.New("there is text after the closing brace")
	case file.Version < 1 || file.Statements == nil || len(file.Jobs) == 0:
		return nil, errors.New("it lacks 'version', 'jobs' or 'statements'")
	}
	p, d := &Plan{Origin: file.Origin}, &decoder{types: map[string]contract.Type{}}
	for i, raw := range file.Statements {
		if p.Statements = append(p.Statements, d.statement(raw)); d.err != nil {
			return nil, fmt.Errorf("statement %d: %w", i+1, d.err)
		}
	}
	return p, nil
}

// decoder keeps its first error, and goes on with harmless values.
type decoder struct {
	err    error
	types  map[string]contract.Type
	shared map[string]*Node
}

func (d *decoder) fail(format string, args ...any) {
	if d.err == nil {
		d.err = fmt.Errorf(format, args...)
	}
}

// object is a JSON object from which keys are taken, so that what is left is unknown.
type object struct {
	*decoder
	keys map[string]any
}

func as[T any](d *decoder, raw any, what string) T {
	value, ok := raw.(T)
	if !ok {
		d.fail("%s has the wrong JSON type", what)
	}
	return value
}

func take[T any](o object, key string) (value T) {
	if raw, present := o.keys[key]; present {
		delete(o.keys, key)
		if raw != nil {
			value = as[T](o.decoder, raw, "'"+key+"'")
		}
	}
	return value
}

func (d *decoder) object(raw any, what string) object {
	return object{d, as[map[string]any](d, raw, what)}
}

func (o object) close() {
	if len(o.keys) > 0 {
		o.fail("the key '%s' is unknown", slices.Min(slices.Collect(maps.Keys(o.keys))))
	}
}

func (o object) text(key string) string { return take[string](o, key) }

func (o object) texts(key string) (all []string) {
	for _, raw := range take[[]any](o, key) {
		all = append(all, as[string](o.decoder, raw, "an item of '"+key+"'"))
	}
	return all
}

func (o object) textMap(key string) map[string]string {
	given := take[map[string]any](o, key)
	if given == nil {
		return nil
	}
	entries := make(map[string]string, len(given))
	for name, raw := range given {
		entries[name] = as[string](o.decoder, raw, "a value of '"+key+"'")
	}
	return entries
}

func (o object) dataType() contract.Type {
	text := o.text("type")
	t, known := o.types[text]
	if !known && text != "" {
		var err error
		if t, err = contract.ParseType(text); err != nil {
			o.fail("the type '%s' is invalid: %w", text, err)
		}
		o.types[text] = t
	}
	return t
}

func (o object) dataset() Dataset {
	return Dataset{Table: o.text("table"), Path: o.text("path"), Below: o.text("below"), Format: o.text("format"), Options: o.textMap("options")}
}

func (d *decoder) statement(raw any) *Statement {
	o := d.object(raw, "a statement")
	defer o.close()
	d.shared = map[string]*Node{}
	for _, each := range take[[]any](o, "shared") {
		shared := d.object(each, "a shared plan")
		d.shared[shared.text("name")] = shared.child("plan", nil)
		shared.close()
	}
	s := &Statement{
		Verb: Verb(o.text("verb")), Name: o.text("name"), Target: o.dataset(), Mode: o.text("mode"),
		IntoExisting: take[bool](o, "intoExisting"), PartitionBy: o.texts("partitionBy"), Dynamic: take[bool](o, "dynamic"),
		Settings: o.textMap("settings"), NotNull: o.texts("notNull"), Query: o.child("query", nil), Existing: o.child("existing", nil),
	}
	in := (*scope)(nil).withOutputs(s.Existing, s.Query)
	s.Condition = o.optional("condition", in)
	for _, each := range take[[]any](o, "clauses") {
		s.Clauses = append(s.Clauses, d.clause(each, in))
	}
	if d.err == nil {
		d.err = s.validate()
	}
	return s
}

func (d *decoder) clause(raw any, in *scope) Clause {
	o := d.object(raw, "a clause")
	defer o.close()
	c := Clause{When: o.text("when"), Then: o.text("then"), Condition: o.optional("condition", in)}
	for _, each := range take[[]any](o, "set") {
		if pair := d.exprs(as[[]any](d, each, "an assignment"), in); len(pair) == 2 {
			c.Set = append(c.Set, Assignment{pair[0], pair[1]})
		} else {
			d.fail("an assignment is not a field and a value")
		}
	}
	return c
}

func (o object) child(key string, outer *scope) *Node {
	if raw := take[any](o, key); raw != nil {
		n, _ := o.node(raw, outer)
		return n
	}
	return nil
}

// node also returns the node's output as a list that its parent may take over.
func (d *decoder) node(raw any, outer *scope) (*Node, *columnList) {
	o := d.object(raw, "a step")
	defer o.close()
	n := &Node{Op: Op(o.text("op")), Name: o.text("name"), Aliases: o.texts("as"), Lateral: take[bool](o, "lateral")}
	if n.Op == Use {
		n = d.use(n, o.text("of"))
		return n, &columnList{columns: n.Output}
	}
	if n.Op == Read {
		n.Dataset = o.dataset()
	}
	inputs := take[[]any](o, "inputs")
	if input := take[any](o, "input"); input != nil {
		inputs = append([]any{input}, inputs...)
	}
	scopes := make([]scope, len(inputs))
	for i, each := range inputs {
		input, output := d.node(each, inputScope(n, i, outer))
		n.Inputs, scopes[i].columnList = append(n.Inputs, input), output
	}
	in := outer
	for i := range slices.Backward(scopes) {
		scopes[i].outer, in = in, &scopes[i]
	}
	n.Options, n.Condition, n.Keys = o.textMap("options"), o.optional("condition", in), d.exprs(take[[]any](o, "keys"), in)
	if computesColumns(n.Op) {
		d.computed(n, take[[]any](o, "columns"), in)
	} else {
		n.Columns, n.Exprs = d.columns(take[[]any](o, "columns")), d.exprs(take[[]any](o, "args"), in)
	}
	for _, row := range take[[]any](o, "rows") {
		n.Rows = append(n.Rows, d.exprs(as[[]any](d, row, "a row"), in))
	}
	if d.err == nil {
		d.err = n.validate()
	}
	if d.err != nil {
		return n, &columnList{}
	}
	output := &columnList{}
	if n.keepsInput() {
		output = scopes[0].columnList
	}
	output.columns = n.sealOver(output.columns)
	return n, output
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
		d.fail("the shared plan '%s' is not defined before it is used", name)
		return n
	}
	use := NewUse(d.shared[name])
	use.Aliases = n.Aliases
	return use
}

func (d *decoder) columns(list []any) (columns []*Column) {
	for _, raw := range list {
		o := d.object(raw, "a column")
		columns = append(columns, &Column{Name: o.text("name"), Type: o.dataType()})
		o.close()
	}
	return columns
}

func (d *decoder) computed(n *Node, list []any, in *scope) {
	for _, raw := range list {
		var (
			name string
			e    *Expr
		)
		if reference, passes := raw.(string); passes {
			e = d.expr(reference, in)
			name = e.Column.Name
		} else {
			o := d.object(raw, "a column")
			name, e = o.text("name"), d.expr(take[any](o, "is"), in)
			o.close()
		}
		n.Columns, n.Exprs = append(n.Columns, &Column{Name: name, Type: e.Type}), append(n.Exprs, e)
	}
}

func (o object) optional(key string, in *scope) *Expr {
	if raw := take[any](o, key); raw != nil {
		return o.expr(raw, in)
	}
	return nil
}

func (d *decoder) exprs(list []any, in *scope) (all []*Expr) {
	for _, raw := range list {
		all = append(all, d.expr(raw, in))
	}
	return all
}

var namedKinds = []Kind{Call, Param, Aggregate, Over, UDF, Subquery}

func (d *decoder) expr(raw any, in *scope) *Expr {
	if reference, ok := raw.(string); ok {
		c := in.resolve(reference)
		if c == nil {
			d.fail("no column '%s' is in scope", reference)
			c = &Column{}
		}
		return c.Expr()
	}
	o := d.object(raw, "an expression")
	defer o.close()
	e := &Expr{}
	if at := slices.IndexFunc(namedKinds, func(kind Kind) bool { return o.keys[string(kind)] != nil }); at >= 0 {
		e.Kind, e.Name = namedKinds[at], o.text(string(namedKinds[at]))
	} else if _, ok := o.keys["literal"]; ok {
		e.Kind = Literal
		d.literal(e, take[any](o, "literal"))
	} else if o.keys["lambda"] != nil {
		e.Kind, e.Variables = Lambda, d.columns(take[[]any](o, "lambda"))
		in = in.with(e.Variables)
	}
	e.Args, e.Type, e.Plan = d.exprs(take[[]any](o, "args"), in), o.dataType(), o.child("plan", in)
	if len(o.keys) > 0 {
		e.Mode, e.Options, e.Spelled = o.text("mode"), o.textMap("options"), o.text("spelled")
		e.Distinct, e.Implicit = take[bool](o, "distinct"), take[bool](o, "implicit")
		e.Volatile, e.Rewritten = take[bool](o, "volatile"), take[bool](o, "rewritten")
	}
	if d.err == nil {
		d.err = e.validate()
	}
	return e
}

func (d *decoder) literal(e *Expr, raw any) {
	switch raw.(type) {
	case nil:
		e.Null = true
	case string, bool, json.Number:
		e.Name = fmt.Sprint(raw)
	default:
		d.fail("a literal is a list or an object")
	}
}
