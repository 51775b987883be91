package contract

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/internal/javaregex"
	"github.com/invaract/invaract-lint/internal/suggest"
	"github.com/invaract/invaract-lint/report"
)

var constraintKeys = map[string][]string{
	string(Equals):     {"type", "value"},
	string(OneOf):      {"type", "values"},
	string(Range):      {"type", "gte", "gt", "lte", "lt"},
	string(Length):     {"type", "exact", "min", "max"},
	string(FieldRange): {"type", "gte", "gt", "lte", "lt"},
	string(Pattern):    {"type", "regex"},
}

// constraints reads a field's constraints. siblings is nil for a nested field.
func (r reader) constraints(f *Field, list *yamldoc.Node, siblings *fieldIndex) {
	fieldType := f.DeclaredType()
	for n := range r.Maps(list) {
		kind := r.NeedText(n, "type")
		keys, known := constraintKeys[kind]
		if !known {
			if strings.TrimSpace(kind) != "" {
				r.Add(report.UnknownConstraintType, n.Get("type"), fmt.Sprintf("the constraint type '%s' is unknown, so it is not checked", kind),
					suggest.Fix(kind, slices.Sorted(maps.Keys(constraintKeys))))
			}
			continue
		}
		r.RefuseUnknownKeys(n, keys...)
		c := Constraint{Kind: ConstraintKind(kind), Position: r.At(n)}
		switch c.Kind {
		case Equals:
			c.Values = r.literal(nil, r.Need(n, "value"), fieldType)
		case OneOf:
			c.Values = r.literals(r.Need(n, "values"), fieldType)
		case Range:
			r.numericRange(&c, n)
		case Length:
			r.length(&c, n)
		case FieldRange:
			r.bounds(&c, n, func(bound *yamldoc.Node) string { return r.siblingName(bound, f, siblings) })
		case Pattern:
			c.Regex = r.regex(r.Need(n, "regex"))
		}
		r.warnMisfit(n, c.Kind, fieldType)
		f.Constraints = append(f.Constraints, c)
	}
}

func (r reader) leftToData(list *yamldoc.Node) []string {
	for item := range list.All {
		known := append(slices.Sorted(maps.Keys(constraintKeys)), "notNull")
		if item.Kind == yamldoc.Scalar && !slices.Contains(known, item.Text) {
			r.Add(report.UnknownValue, item, fmt.Sprintf("'%s' is neither notNull nor a type of constraint", item.Text), suggest.Fix(item.Text, known))
		}
	}
	return r.Strings(list)
}

func (r reader) warnMisfit(n *yamldoc.Node, kind ConstraintKind, t Type) {
	if (kind == Range || kind == FieldRange) && !t.IsNumeric() {
		r.Add(report.ConstraintMisfit, n, fmt.Sprintf("Invaract checks a %s only on numbers, and the field is a %s", kind, t), "Change the field's type, or remove the constraint.")
	}
	if (kind == Length || kind == Pattern) && t.Name != "string" {
		r.Add(report.ConstraintMisfit, n, fmt.Sprintf("a %s applies to a string, and the field is a %s", kind, t), "Change the field's type, or remove the constraint.")
	}
}

func (r reader) literals(list *yamldoc.Node, t Type) (values []string) {
	if !r.Is(list, yamldoc.List) {
		return nil
	}
	if len(list.Children) == 0 {
		r.Fail(list, "the list is empty, so no value is allowed", "List at least one value.")
	}
	for item := range list.All {
		values = r.literal(values, item, t)
	}
	return values
}

// literal appends a value in the form that its field's type calls for.
func (r reader) literal(values []string, n *yamldoc.Node, t Type) []string {
	if n != nil && n.Kind == yamldoc.Null {
		r.Fail(n, "a value is null", "Remove it: 'nullable' says whether NULL is allowed. Quote it if it is meant as text.")
		return values
	}
	if !r.Is(n, yamldoc.Scalar) {
		return values
	}
	number, isNumber := n.Number()
	truth, isBool := n.Bool()
	switch {
	case t.IsNumeric() && isNumber:
		return append(values, number)
	case t.Name == "boolean" && isBool:
		return append(values, strconv.FormatBool(truth))
	case t.Name == "string" && !n.IsString():
		r.NeedsQuotes(n)
	case t.IsNumeric() || isNumber:
		r.Add(report.ConstraintMisfit, n, fmt.Sprintf("only one of the value '%s' and the field's type %s is numeric", n.Text, t), "Write a value of the field's type.")
	}
	return append(values, n.Text)
}

func (r reader) bounds(c *Constraint, n *yamldoc.Node, read func(*yamldoc.Node) string) {
	side := func(inclusiveKey, strictKey string) *Bound {
		inclusive, strict := n.Get(inclusiveKey), n.Get(strictKey)
		switch {
		case inclusive != nil && strict != nil:
			r.Fail(strict, fmt.Sprintf("both '%s' and '%s' are given", inclusiveKey, strictKey), "Keep one of the two.")
		case inclusive == nil && strict == nil:
			return nil
		}
		return &Bound{Value: read(orElse(inclusive, strict)), Strict: inclusive == nil}
	}
	c.Min, c.Max = side("gte", "gt"), side("lte", "lt")
	if c.Min == nil && c.Max == nil {
		r.Fail(n, "the constraint has no bound", "Give at least one of gte, gt, lte and lt.")
	}
}

// number returns a number or numeric string as decimal text, or "0" after reporting an error.
func (r reader) number(n *yamldoc.Node) string {
	text, isNumber := n.Number()
	if !isNumber {
		text = strings.TrimSpace(n.String())
	}
	if parseNumber(text) == nil {
		r.FailFor(yamldoc.WrongType, n, "expected a number, found "+yamldoc.Describe(n),
			"Write a number such as 0 or 99.5.")
		return "0"
	}
	return text
}

func (r reader) numericRange(c *Constraint, n *yamldoc.Node) {
	before := len(r.Findings)
	r.bounds(c, n, r.number)
	if c.Min == nil || c.Max == nil || len(r.Findings) > before {
		return
	}
	if order := c.Min.Number().Cmp(c.Max.Number()); order > 0 || order == 0 && (c.Min.Strict || c.Max.Strict) {
		r.Add(report.InvertedRange, n, fmt.Sprintf("no value meets %s", c), "Swap or mend the bounds.")
	}
}

func (r reader) length(c *Constraint, n *yamldoc.Node) {
	whole := func(key string) *Bound {
		bound := n.Get(key)
		if bound == nil {
			return nil
		}
		if small, err := strconv.ParseUint(bound.Text, 10, 32); err == nil && bound.Text[0] != '0' {
			return &Bound{Value: strconv.FormatUint(small, 10)} // this spares most lengths the exact arithmetic
		}
		value := parseNumber(r.number(bound))
		if !value.IsInt() || value.Sign() < 0 {
			r.Fail(bound, "a length is a whole number, 0 or more", "Write a number such as 10.")
		}
		return &Bound{Value: value.FloatString(0)}
	}
	exact := whole("exact")
	c.Min, c.Max = whole("min"), whole("max")
	switch ranged := c.Min != nil || c.Max != nil; {
	case exact != nil && ranged:
		r.Fail(n, "'exact' is given beside 'min' or 'max'", "Keep either 'exact' or the bounds.")
	case exact != nil:
		c.Min, c.Max = exact, exact
	case !ranged:
		r.Fail(n, "the constraint has no bound", "Give 'exact', or 'min', 'max' or both.")
	case c.Min != nil && c.Max != nil && c.Min.Number().Cmp(c.Max.Number()) > 0:
		r.Fail(n, "'min' is above 'max'", "Swap or mend the bounds.")
	}
}

func (r reader) siblingName(n *yamldoc.Node, f *Field, siblings *fieldIndex) string {
	name := strings.TrimSpace(n.String())
	if _, isNumber := n.Number(); name == "" || isNumber {
		r.FailFor(yamldoc.WrongType, n, "expected the name of another field, found "+yamldoc.Describe(n),
			"Name a top-level field, or use the type 'range' for a number.")
		return name
	}
	if siblings == nil {
		r.Add(report.ConstraintMisfit, n, "a fieldRange on a nested field cannot be proved", "Move it to a top-level field.")
		return name
	}
	switch other := siblings.find(name); {
	case other == nil:
		r.Add(report.ConstraintMisfit, n, fmt.Sprintf("no top-level field is named '%s'", name), suggest.Fix(name, siblings.names()))
	case other == f:
		r.Add(report.ConstraintMisfit, n, "the field is compared with itself", "Name another field.")
	case f.DeclaredType().IsNumeric() && !other.DeclaredType().IsNumeric():
		r.Add(report.ConstraintMisfit, n, fmt.Sprintf("'%s' is not numeric", name), "Name a numeric field.")
	}
	return name
}

func (r reader) regex(n *yamldoc.Node) string {
	pattern := r.Text(n)
	if _, err := javaregex.Compile(pattern); err != nil {
		r.Fail(n, "the regular expression is invalid: "+err.Error(), "Write it in Java's syntax, in single quotes.")
	}
	return pattern
}
