package odcs

import (
	"cmp"
	"slices"

	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/internal/javaregex"
)

func newConstraint(kind string, at *node) *node {
	return yamldoc.NewMap().At(at).Set("type", yamldoc.NewText(kind))
}

// newBounds is newConstraint for the ranges and lengths that most fields have, in memory that the reader recycles.
func (c *converter) newBounds(kind string, at *node) *node {
	const mostKeys = 3
	constraint := &append(c.Room(1), node{Kind: yamldoc.Map, Children: c.Room(mostKeys)})[0]
	return constraint.At(at).Set("type", yamldoc.NewText(kind))
}

func isPattern(constraint *node) bool { return constraint.Get("type").String() == "pattern" }

// regex returns a pattern as one for the field's whole value, or nil if it cannot be applied.
func (f *field) regex(pattern *node) *node {
	if pattern == nil || pattern.Kind != yamldoc.Scalar || hasVariable(pattern) || !f.is("string") {
		return nil
	}
	whole := javaregex.Anywhere(pattern.Text)
	if _, err := javaregex.Compile(whole); err != nil {
		return nil
	}
	return yamldoc.NewText(whole).At(pattern)
}

// addPattern reports whether the pattern could be applied.
func (f *field) addPattern(pattern *node) bool {
	regex := f.regex(pattern)
	if regex != nil {
		f.constraints = append(f.constraints, newConstraint("pattern", pattern).Set("regex", regex))
	}
	return regex != nil
}

// literal returns a value in the form that the field's type calls for, or nil if the field cannot hold it.
func (f *field) literal(value *node) *node {
	_, isBool := value.Bool()
	_, isNumber := value.Number()
	switch {
	case value.Kind != yamldoc.Scalar || f.isContainer():
		return nil
	case f.is("string"):
		return asText(value)
	case f.isNumeric() && numberText(value) != "":
		return yamldoc.NewPlain(numberText(value)).At(value)
	case f.is("boolean") && (isBool || value.Text == "true" || value.Text == "false"):
		return yamldoc.NewPlain(value.Text).At(value)
	case f.isNumeric() || f.is("boolean") || isNumber:
		return nil
	}
	return asText(value)
}

// literals returns a list of allowed values. It is nil if there are none, or if one of them cannot be applied.
func (f *field) literals(values []*node) (list *node) {
	for _, value := range values {
		literal := f.literal(value)
		if literal == nil || hasVariable(value) {
			return nil
		}
		list = list.Append(literal)
	}
	return list
}

func (f *field) addOneOf(values *node) {
	f.constraints = append(f.constraints, newConstraint("oneOf", values).Set("values", values))
}

func (c *converter) readEnum(f *field) {
	enum := c.ofKind(f.property.Get("enum"), yamldoc.List)
	if enum == nil {
		return
	}
	var given []*node
	for entry := range enum.All {
		given = append(given, cmp.Or(entry.Entry("value"), entry))
		// The standard's own example sorts values by their tags, as in "terminal", so they are no sensitivity tags.
		if len(c.scalars(entry.Get("tags"))) > 0 {
			c.omit(f.place, "the tags of an enum's entries")
		}
	}
	// Whether NULL is allowed is for 'required' to say.
	given = slices.DeleteFunc(given, func(value *node) bool { return value.Kind == yamldoc.Null })
	if values := f.literals(given); values != nil {
		f.addOneOf(values.At(enum))
	} else {
		c.omitPromise(f.place, valuesOf(f.property, "enum"), "an enum whose values are not all of the type "+f.keyword())
	}
}
