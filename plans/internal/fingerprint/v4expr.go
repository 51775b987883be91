package fingerprint

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/memo"
	"github.com/invaract/invaract-lint/internal/values"
	"github.com/invaract/invaract-lint/plans/internal/ir"
)

var v4Names = map[string]string{
	"random": "RAND", "now": "CURRENT_TIMESTAMP", "curdate": "CURRENT_DATE", "monotonically_increasing_id": "ROW_ID",
	"input_file_name": "SOURCE_FILE_NAME", "spark_partition_id": "PARTITION_ID",
	"input_file_block_start": "SOURCE_BLOCK_START", "input_file_block_length": "SOURCE_BLOCK_LENGTH", "div": "/",
}

func v4Name(name string) string { return cmp.Or(v4Names[name], strings.ToUpper(name)) }

func v4Type(t contract.Type) *formula {
	name, _, _ := strings.Cut(t.Name, " collate ")
	return word(name)
}

// functionWord lets all calls of a function share the formula of its name.
var functionWord = memo.Of(1000, func(name string) (*formula, error) { return word(name), nil })

func function(name string, args ...*formula) *formula {
	if name == "RAND" || name == "RANDN" {
		args = nil
	}
	head, _ := functionWord(name) // it never fails
	return &formula{tag: "Function", name: name, parts: append([]*formula{head}, args...)}
}

func aggregateCall(name string, distinct bool, arg *formula) *formula {
	return &formula{tag: "AggregateCall", name: name, distinct: distinct, parts: []*formula{word(name), fixed(flag(distinct)), arg}}
}

func (c *converter) exprs(list []*ir.Expr) (all []*formula) {
	for _, e := range list {
		all = append(all, c.expr(e))
	}
	return all
}

// expr returns nil for nil.
func (c *converter) expr(e *ir.Expr) *formula {
	switch {
	case e == nil:
		return nil
	case e.Rewritten:
		inner := *e
		inner.Rewritten, inner.Spelled = false, ""
		return function(v4Name(e.Spelled), c.expr(&inner))
	case isLongList(e):
		call := function(v4Name(cmp.Or(e.Spelled, e.Name)))
		call.list = &longList{args: e.Args, converter: *c}
		return call
	}
	switch e.Kind {
	case ir.Ref:
		if e.Column.Node == nil {
			return function("NAMEDLAMBDAVARIABLE")
		}
		return reference(e.Column.Name, c.qualifiers[c.attribute(e.Column)])
	case ir.Literal:
		return node("Literal", fixed(v4Value(e)), v4Type(e.Type))
	case ir.Param:
		c.doubt("the plan has the param " + e.Value + ", whose value is not stored")
		return node("Literal", node("Param", word(e.Value)), v4Type(e.Type))
	case ir.Varying:
		c.doubt("the plan has a value that differs between runs")
		if len(e.Args) == 0 {
			return node("Literal", node("Param", word("?")), v4Type(e.Type))
		}
		return c.expr(e.Args[0])
	case ir.Over:
		return c.expr(e.Args[0])
	case ir.Aggregate:
		return c.aggregate(e)
	case ir.Subquery:
		return c.subquery(e)
	case ir.Lambda:
		return function("LAMBDAFUNCTION", append(c.exprs(e.Args), slices.Repeat([]*formula{function("NAMEDLAMBDAVARIABLE")}, len(e.Variables()))...)...)
	case ir.UDF:
		name := e.Name
		if name == "UDF" || name == "<lambda>" {
			name = ""
		}
		return node("UDF", fixed(optional(name)), node("Args", c.exprs(e.Args)...))
	default:
		return c.call(e, c.exprs(e.Args))
	}
}

func (c *converter) call(e *ir.Expr, args []*formula) *formula {
	operator := func(tag, name string) *formula { return node(tag, append([]*formula{word(name)}, args...)...) }
	switch {
	case e.Is("pmod"):
		return operator("Arithmetic", e.Name)
	case e.Is("+", "-", "*", "/", "div", "%", "&", "|", "^", "negate"):
		return operator("Arithmetic", v4Name(e.Name))
	case e.Is("=", "<=>", "<", "<=", ">", ">="):
		return operator("Comparison", e.Name)
	case e.Is("and", "or", "not"):
		return operator("BooleanExpr", v4Name(e.Name))
	case e.Is(ir.Cast):
		return node("Cast", args[0], v4Type(e.Type))
	case e.Is(ir.Field):
		return node("StructField", args[0], word(e.Member()))
	case ir.IsOrdering(e):
		return node("SortOrder", args[0], fixed(flag(strings.HasPrefix(e.Name, "asc"))), fixed(flag(strings.HasSuffix(e.Name, "first"))))
	case e.Is(ir.Struct):
		for i, member := range e.Type.Members {
			args[i] = node("Field", word(member.Name), args[i])
		}
		return node("StructConstruct", args...)
	case e.Is(ir.Case):
		var parts []*formula
		for len(args) >= 2 {
			parts, args = append(parts, node("Branch", args[0], args[1])), args[2:]
		}
		return node("Conditional", append(parts, node("Else", node("Option", args...)))...)
	}
	return function(v4Name(cmp.Or(e.Spelled, e.Name)), args...)
}

func (c *converter) aggregate(e *ir.Expr) *formula {
	exprs, where := e.Filtered()
	args := c.exprs(exprs)
	arg := function("ARGS", args...)
	switch len(args) {
	case 0:
		arg = node("Literal", node("String", word("*")), word("wildcard"))
	case 1:
		arg = args[0]
	}
	if where != nil {
		arg = node("Conditional", node("Branch", c.expr(where), arg), node("Else", maybe(nil)))
	}
	return aggregateCall(v4Name(cmp.Or(e.Spelled, e.Name)), e.Distinct, arg)
}

func (c *converter) subquery(e *ir.Expr) *formula {
	c.doubt("the layout of a subquery is not published")
	scope, args := fmt.Sprint("subquery#", c.subqueries), c.exprs(e.Args)
	c.subqueries++
	s := &step{tag: "Project", inputs: []*step{c.plan(e.Plan)}, named: c.passing(e.Plan.Output)}
	for i := range s.named {
		s.named[i].name = scope + "." + s.named[i].name
		if e.Form != ir.Exists {
			args = append(args, reference(s.named[i].name, scope))
		}
	}
	c.pending = append(c.pending, s)
	if e.Form == ir.Scalar {
		return args[len(args)-1]
	}
	return function(v4Name(string(e.Form)), args...)
}

func v4Value(e *ir.Expr) hash {
	v, err := values.Parse(e.Value, e.Type)
	whole, errWhole := strconv.ParseInt(e.Value, 10, 64)
	switch name := e.Type.Name; {
	case e.Null:
		return tag("Null")
	case name == "boolean":
		return tag("Boolean", flag(v.Int != 0))
	case strings.HasPrefix(name, "string"):
		return tag("String", leaf(norm.NFC.String(e.Value)))
	case name == "binary":
		raw, _ := hex.DecodeString(e.Value) // a damaged one hashes as its valid start
		return tag("Binary", leaf(string(raw)))
	case name == "double" && v.IsNaN():
		return tag("Double", number(0x7ff8000000000000))
	case name == "double":
		return tag("Double", number(int64(math.Float64bits(v.Float))))
	case name == "float" && v.IsNaN():
		return tag("Float", number(0x7fc00000))
	case name == "float":
		return tag("Float", number(int64(int32(math.Float32bits(float32(v.Float))))))
	case name == "decimal":
		return tag("UnrecognizedLiteralValueType", leaf(javaDecimal(e.Value)))
	case err == nil:
		return tag("Int", number(v.Int))
	case errWhole == nil:
		return tag("Int", number(whole))
	}
	return tag("UnrecognizedLiteralValueType", leaf(e.Value))
}

// javaDecimal prints plain decimal text as BigDecimal does: with an exponent if it is below a millionth.
func javaDecimal(plain string) string {
	unsigned := strings.TrimPrefix(plain, "-")
	whole, fraction, _ := strings.Cut(unsigned, ".")
	digits := cmp.Or(strings.TrimLeft(whole+fraction, "0"), "0")
	exponent := len(digits) - 1 - len(fraction)
	if exponent >= -6 {
		return plain
	}
	return plain[:len(plain)-len(unsigned)] + strings.TrimSuffix(digits[:1]+"."+digits[1:], ".") + "E" + strconv.Itoa(exponent)
}
