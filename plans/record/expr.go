package record

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/values"
	"github.com/invaract/invaract-lint/plans/internal/ir"
)

var (
	callNames = map[string]string{
		"Add": "+", "Subtract": "-", "Multiply": "*", "Divide": "/", "IntegralDivide": "div", "Remainder": "%", "UnaryMinus": "negate",
		"BitwiseAnd": "&", "BitwiseOr": "|", "BitwiseXor": "^", "And": "and", "Or": "or", "Not": "not", "In": "in",
		"EqualTo": "=", "EqualNullSafe": "<=>", "LessThan": "<", "LessThanOrEqual": "<=", "GreaterThan": ">", "GreaterThanOrEqual": ">=",
		"CaseWhen": ir.Case, "If": ir.Case, "Cast": ir.Cast, "RLike": "rlike", "TimestampAddInterval": "timeadd", "Upper": "upper", "Lower": "lower",
	}
	// wrappers have the value of their first child.
	wrappers = strings.Fields("Alias KnownNotNull KnownNullable CheckOverflowInTableInsert PipeExpression UnaryPositive Between SQLScalarFunction")
	// clockReaders are constant within a run, and so deterministic to Spark.
	clockReaders = strings.Fields("CurrentDate CurrentTimestamp Now LocalTimestamp CurrentUser CurrentTime")
	// noise holds the fields that differ between runs, or that Expr.Mode covers.
	noise = strings.Fields(`timeZoneId randomSeed seed hideSeed exprId resultId evalMode evalContext failOnError ansiEnabled useAnsiAdd useAnsiCast
		initQueryContext queryContext origin mutableAggBufferOffset inputAggBufferOffset dataType nullable udfName isStreaming id
		inputTypes methodInputTypes inputEncoders outputEncoder rdd outputPartitioning outputAttrIds loopId`)
)

func (t *translator) exprs(list []*catalyst, in columns) (all []*ir.Expr) {
	for _, n := range list {
		all = append(all, t.expr(n, in))
	}
	return all
}

func (t *translator) expr(n *catalyst, in columns) *ir.Expr {
	e := t.unmarkedExpr(n, in)
	if n.Class == "Literal" || n.Implicit || t.Err != nil {
		return e
	}
	return t.withMarks(n, e)
}

func (t *translator) unmarkedExpr(n *catalyst, in columns) *ir.Expr {
	t.steps++
	if t.steps > 10*maxSteps {
		t.Fail("the plan has more than %d expressions", 10*maxSteps)
	}
	e := &ir.Expr{Kind: ir.Call, Type: t.dataType(n.Type)}
	switch {
	case t.Err != nil:
		return &ir.Expr{Kind: ir.Literal, Null: true}
	case slices.Contains(wrappers, n.Class):
		return t.expr(t.child(n, 0), in)
	case n.Rewritten:
		e = t.expr(t.child(n, 0), in)
		if e.Kind != ir.Ref && e.Kind != ir.Literal {
			e.Spelled, e.Rewritten = cmp.Or(n.Spelled, n.Name), true
		}
		return e
	}
	if special := t.reference(n, in); special != nil {
		return special
	}
	if !t.syntax(n, e, in) && !t.structure(n, e, in) {
		t.function(n, e, in)
		e = plainPadding(e)
	}
	if e.Is(ir.Cast) && len(e.Args) == 1 && isUntypedNull(e.Args[0]) {
		e.Args[0].Type = e.Type
		return e.Args[0]
	}
	if e.Is(ir.Cast) && len(e.Args) == 1 && sparkType(e.Args[0].Type).String() == sparkType(e.Type).String() && e.Args[0].Type.Name == e.Type.Name {
		return e.Args[0]
	}
	return e
}

// reference translates what stands for a value or for another expression. It returns nil for the rest.
func (t *translator) reference(n *catalyst, in columns) *ir.Expr {
	switch n.Class {
	case "Literal":
		return t.markedLiteral(n, n.Fields["value"], t.dataType(n.Type))
	case "TypedNullLiteral":
		return t.literal(nil, t.dataType(n.Type))
	case "VariableReference":
		return t.variable(n)
	case "NullIfResult":
		value := t.expr(t.child(n, 1), in)
		return &ir.Expr{Kind: ir.Call, Name: ir.Case, Type: value.Type, Args: []*ir.Expr{t.expr(t.child(n, 0), in), t.literal(nil, value.Type), value}}
	case "With":
		for _, definition := range t.list(n.Fields["defs"]) {
			t.common[fmt.Sprint(definition.Fields["id"])] = t.child(definition, 0)
		}
		return t.expr(t.field(n, "child"), in)
	case "CommonExpressionRef":
		id := fmt.Sprint(n.Fields["id"])
		definition := cmp.Or(t.common[id], &catalyst{})
		delete(t.common, id)
		defer func() { t.common[id] = definition }()
		return t.expr(definition, in)
	case "OuterReference":
		n, in = t.field(n, "e"), nil
	case "AttributeReference", "NamedLambdaVariable":
	default:
		return nil
	}
	id := n.Fields.text("exprId")
	if c := in[id]; c != nil {
		return c.Expr()
	}
	for _, outer := range slices.Backward(t.outer) {
		if c := outer[id]; c != nil {
			t.correlations++
			return c.Expr()
		}
	}
	t.Fail("the column '%s' comes from nowhere", n.Fields.text("name"))
	return &ir.Expr{Kind: ir.Literal, Null: true}
}

func (t *translator) literal(value any, dataType contract.Type) *ir.Expr {
	return t.run.maskLiteral(t.plainLiteral(value, dataType))
}

func (t *translator) plainLiteral(value any, dataType contract.Type) *ir.Expr {
	e := &ir.Expr{Kind: ir.Literal, Type: dataType, Null: value == nil}
	if e.Null {
		return e
	}
	e.Value = fmt.Sprint(value)
	if count, err := strconv.ParseInt(e.Value, 10, 64); err == nil && (dataType.Name == "date" || strings.HasPrefix(dataType.Name, "timestamp")) {
		e.Value = values.OfInt(count).Format(dataType)
	}
	switch v, err := values.Parse(e.Value, dataType); {
	case err == nil:
		e.Value = v.Format(dataType)
	case values.Supports(dataType):
		// A year of five digits has no text that reads back.
		return &ir.Expr{Kind: ir.Call, Name: "constant", Type: dataType, Options: map[string]string{"value": e.Value}}
	}
	return e
}

// syntax translates subqueries, lambdas, aggregates and windows.
func (t *translator) syntax(n *catalyst, e *ir.Expr, in columns) (known bool) {
	switch n.Class {
	case "ScalarSubquery":
		e.Kind = ir.Subquery
		e.Form = ir.Scalar
		e.Plan = t.subquery(n, in).Node
	case "Exists":
		e.Kind = ir.Subquery
		e.Form = ir.Exists
		e.Plan = t.subquery(n, in).Node
	case "InSubquery":
		e.Kind = ir.Subquery
		e.Form = ir.In
		e.Plan = t.subquery(t.field(n, "query"), in).Node
		e.Args = t.exprs(t.list(n.Fields["values"]), in)
	case "LambdaFunction":
		variables, inside := t.list(n.Fields["arguments"]), columns{}
		e.Kind, e.Details = ir.Lambda, &ir.Details{Variables: t.declare(variables)}
		for id, c := range in {
			inside[id] = c
		}
		for i, id := range t.idsOf(variables) {
			// PySpark numbers its variables through the whole session.
			e.Variables()[i].Name, inside[id] = strings.TrimRight(e.Variables()[i].Name, "_0123456789"), e.Variables()[i]
		}
		e.Args = []*ir.Expr{t.expr(t.field(n, "function"), inside)}
	case "AggregateExpression":
		function := t.field(n, "aggregateFunction")
		t.function(function, e, in)
		e.Kind, e.Distinct = ir.Aggregate, n.Fields.flag("isDistinct")
		if function.UDF != nil {
			e.Name = "udaf " + e.Name
		}
		if where := t.optional(n, "filter"); where != nil {
			e.Args = append(e.Args, ir.NewCall(ir.Where, "", t.expr(where, in)))
		}
	case "WindowExpression":
		spec := t.field(n, "windowSpec")
		e.Kind, e.Details = ir.Over, &ir.Details{Frame: t.frame(t.field(spec, "frameSpecification"))}
		e.Args = []*ir.Expr{
			t.expr(t.field(n, "windowFunction"), in),
			ir.NewCall(ir.PartitionBy, "", t.exprs(t.list(spec.Fields["partitionSpec"]), in)...),
			ir.NewCall(ir.OrderBy, "", t.exprs(t.list(spec.Fields["orderSpec"]), in)...),
		}
	case "SortOrder":
		e.Name = orderingName(n)
		e.Type, e.Args = contract.Type{}, []*ir.Expr{t.expr(t.child(n, 0), in)}
	default:
		return false
	}
	return true
}

// orderingName words a SortOrder, as in "asc nulls first".
func orderingName(n *catalyst) string {
	direction := "desc"
	if n.Fields.text("direction") == "Ascending" {
		direction = "asc"
	}
	if n.Fields.text("nullOrdering") == "NullsFirst" {
		return direction + " nulls first"
	}
	return direction + " nulls last"
}

func (t *translator) frame(n *catalyst) string {
	if n.Class != "SpecifiedWindowFrame" {
		return "UNSPECIFIED"
	}
	special := map[string]string{"UnboundedPreceding": "UNBOUNDED PRECEDING", "UnboundedFollowing": "UNBOUNDED FOLLOWING", "CurrentRow": "CURRENT ROW"}
	bound := func(key string) string {
		edge := t.field(n, key)
		if special[edge.Class] != "" {
			return special[edge.Class]
		}
		if distance, before := strings.CutPrefix(t.expr(edge, nil).SQL(), "-"); before {
			return distance + " PRECEDING"
		}
		return t.expr(edge, nil).SQL() + " FOLLOWING"
	}
	unit := "RANGE"
	if n.Fields.text("frameType") == "RowFrame" {
		unit = "ROWS"
	}
	return unit + " BETWEEN " + bound("lower") + " AND " + bound("upper")
}

// structure translates what builds or opens a struct.
func (t *translator) structure(n *catalyst, e *ir.Expr, in columns) (known bool) {
	switch n.Class {
	case "GetStructField", "GetArrayStructFields":
		parent := t.expr(t.child(n, 0), in)
		at, err := strconv.Atoi(n.Fields.text("ordinal"))
		if members := parent.Type.Nested(); err == nil && at >= 0 && at < len(members) {
			*e = *ir.MemberOf(parent, contract.Member{Name: members[at].Name, Type: e.Type})
		} else {
			t.Fail("a struct has no member %v", n.Fields["ordinal"])
		}
	case "CreateNamedStruct":
		e.Name = ir.Struct
		for i := 1; i < len(n.Children); i += 2 {
			e.Args = append(e.Args, t.expr(t.child(n, i), in))
		}
	case "UpdateFields":
		parent, built := t.expr(t.child(n, 0), in), &ir.Expr{Kind: ir.Call, Name: ir.Struct, Type: e.Type}
		for _, member := range e.Type.Members {
			value := ir.MemberOf(parent, member)
			for _, change := range t.list(n.Fields["fieldOps"]) {
				if change.Class == "WithField" && change.Fields.text("name") == member.Name {
					value = t.expr(t.child(change, 0), in)
				}
			}
			built.Args = append(built.Args, value)
		}
		e.Name, e.Args = ir.Case, []*ir.Expr{ir.NewCall("isnotnull", "boolean", parent), built}
	default:
		return false
	}
	return true
}

// function translates any expression as its name, its children and its other fields.
func (t *translator) function(n *catalyst, e *ir.Expr, in columns) {
	if n.Class == "" {
		t.Fail("an expression is missing")
	}
	e.Name = cmp.Or(callNames[n.Class], strings.ToLower(n.Name), n.Class)
	e.Args = t.exprs(t.children(n), in)
	e.Options = t.options(n)
	e.Mode = modeOf(n)
	e.Implicit = n.Implicit
	e.NullOnlyForNull = n.NullOnlyForNull && callNames[n.Class] == "" && !e.Is("coalesce", "isnull", "isnotnull") // of these it goes without saying
	e.Volatile = n.Volatile || slices.Contains(clockReaders, n.Class)
	if spelled := strings.ToLower(n.Spelled); spelled != e.Name && (callNames[n.Class] == "" || n.Class == "Upper" || n.Class == "Lower") {
		e.Spelled = spelled
	}
	if n.UDF != nil {
		e.Kind = ir.UDF
		e.Name = *n.UDF
		e.Options = nil
		for _, value := range n.Fields {
			if digest := record(value).text("digest"); digest != "" {
				e.Options = map[string]string{"digest": digest}
			}
		}
	}
	if last := len(e.Args) - 1; n.Volatile && n.UDF == nil && last >= 0 && (n.Fields.flag("hideSeed") || isRandomSeed(asSeen(e.Args[last]))) {
		e.Args = e.Args[:last]
	}
}

func isRandomSeed(e *ir.Expr) bool {
	return e.Kind == ir.Literal && e.Type.Name == "long" && isDrawnSeed(e.Value)
}

// isDrawnSeed tells the seed that the DataFrame API draws from one that a person would write.
func isDrawnSeed(text string) bool {
	seed, err := strconv.ParseFloat(text, 64)
	return err == nil && math.Abs(seed) >= 1<<36
}

func modeOf(n *catalyst) ir.Mode {
	evalMode := cmp.Or(n.Fields.text("evalMode"), record(n.Fields["evalContext"]).text("evalMode"))
	mode := ir.Mode(strings.ToLower(evalMode))
	switch {
	case mode == ir.ANSI || mode == ir.Try:
		return mode
	case slices.ContainsFunc([]string{"failOnError", "ansiEnabled", "useAnsiAdd"}, n.Fields.flag):
		return ir.ANSI
	}
	return ir.Legacy
}

// options returns the fields of a node that are plain values.
func (t *translator) options(n *catalyst) map[string]string {
	var options map[string]string
	for key, value := range n.Fields {
		isEmpty := value == nil || fmt.Sprint(value) == "[]" || fmt.Sprint(value) == "map[]"
		if isEmpty || slices.Contains(noise, key) || len(refsIn(value)) > 0 || key == "escapeChar" && value == `\` {
			continue
		}
		text, isText := value.(string)
		if dataType := record(value).text("type"); dataType != "" {
			text = t.dataType(dataType).String()
		} else if !isText {
			encoded, _ := json.Marshal(value) // it came from JSON
			text = string(encoded)
		}
		if options == nil {
			options = map[string]string{}
		}
		options[key] = t.run.mask(text)
	}
	return options
}
