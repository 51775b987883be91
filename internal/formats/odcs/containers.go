package odcs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
)

// vectorTypes gives a vector's type by that of its elements. Spark has no floats of 16 bits, and no unsigned bytes.
var vectorTypes = map[string]string{
	"float32": "array<float>", "float16": "array<float>", "bfloat16": "array<float>", "float64": "array<double>",
	"int8": "array<byte>", "uint8": "array<short>", "binary": "binary",
}

// readContainer reports whether a field is an array, a map or a struct. If so, it settles the type and the members.
func (c *converter) readContainer(f *field) bool {
	items := c.ofKind(f.property.Get("items"), yamldoc.Map)
	entries := c.ofKind(f.property.Get("map"), yamldoc.Map)
	f.members = c.fields(f.property, f.place, false)
	spelled, isSpelled := c.nestedType(f.physicalType())

	switch logical := f.logicalType(); {
	case items != nil:
		c.readItems(f, items)
		if entries != nil {
			c.omit(f.place, "a map beside items")
		}
	case entries != nil:
		c.readEntries(f, entries)
	case logical == "vector":
		elementType := cmp.Or(f.options.Get("elementType").String(), "float32")
		f.typeName = cmp.Or(vectorTypes[elementType], "array")
	case logical == "array" || logical == "map":
		f.typeName = logical
	case logical == "object" || f.property.Get("properties") != nil:
		f.typeName = "struct"
	case !isSpelled:
		return false
	}

	if isSpelled {
		c.omitLengths(f, spelled)
	}
	// A physical type says more than logical ones do, unless the members have rules of their own to carry.
	switch {
	case isSpelled && f.members == nil:
		c.takePhysicalType(f, spelled.dataType)
	case !isSpelled && f.members == nil && strings.ContainsAny(f.physicalType(), "<["):
		c.omitPhysicalType(f)
	}
	return true
}

// omitLengths makes a promise of each length inside a physical type, so that neither their order nor their spelling counts.
func (c *converter) omitLengths(f *field, spelled spelledType) {
	for _, length := range spelled.lengths {
		c.omitPromise(f.place, "the length of "+f.name.String()+length, "the lengths inside "+f.physicalType())
	}
}

// takePhysicalType gives a container the type that it is stored as, and says so if that is not its logical one.
func (c *converter) takePhysicalType(f *field, stored dataType) {
	logical := cmp.Or(f.dataType, logicalTypes[f.logicalType()])
	what := "the logical type " + logical.typeName + " of what is stored as " + stored.typeName
	switch {
	case logical.typeName == "" || logical.isEnsuredInsideBy(stored):
	case logical.keyword() == stored.keyword():
		c.omitPromise(f.place, "logicalType: "+logical.typeName, what)
	default:
		c.omit(f.place, "%s", what) // no value can have both types, so nobody relies on it
	}
	f.dataType = stored
}

// isEnsuredInsideBy is isEnsuredBy for a type that may hold others. Elements that it does not spell may be of any type.
func (t dataType) isEnsuredInsideBy(stored dataType) bool {
	switch {
	case !t.isContainer():
		return t.isEnsuredBy(stored)
	case t.is("struct"): // ODCS before v3.2 has only object for a map too
		return stored.is("struct", "map")
	case t.elements() == nil:
		return t.keyword() == stored.keyword()
	}
	return slices.EqualFunc(t.elements(), stored.elements(), dataType.isEnsuredInsideBy)
}

func (c *converter) readItems(f *field, items *node) {
	item := c.element(f, items, "an array's items")
	f.tags = append(f.tags, item.tags...)
	f.members = c.unite(f.members, item.members)
	f.anyWidth = item.anyWidth
	f.typeName = "array<" + item.typeName + ">"
	if item.typeName == "struct" {
		f.typeName = "array"
	}
}

func (c *converter) readEntries(f *field, entries *node) {
	key := c.element(f, entries.Get("key"), "a map's keys")
	value := c.element(f, entries.Get("value"), "a map's values")
	// A field's properties are those of its values, so the members of a key go into the type.
	if slices.ContainsFunc(key.members, (*field).hasRulesInside) {
		c.omitPromise(f.place, "a map's keys with "+valuesOf(key.property, "properties"), "the rules on a map's keys")
	}
	f.tags = slices.Concat(f.tags, key.allTags(), value.tags)
	f.members = c.unite(f.members, value.members)
	f.typeName = "map<" + key.spelledOut() + "," + value.typeName + ">"

	f.anyWidth = key.anyWidth || value.anyWidth
	hasFixedWidth := func(side *field) bool { return side.isNumeric() && !side.anyWidth }
	if f.anyWidth && (hasFixedWidth(key) || hasFixedWidth(value)) {
		c.omit(f.place, "the width of one side of a map, where the other has none")
	}
}

// element reads an array's items, or a map's keys or values. Their rules have no place in a contract.
func (c *converter) element(container *field, property *node, noun string) *field {
	if c.ofKind(property, yamldoc.Map) == nil {
		property = yamldoc.NewMap().At(container.property)
	}
	element := &field{place: container.place, property: property}
	c.readField(element)
	if element.hasRules() {
		rules := valuesOf(property, "required", "unique", "primaryKey", "enum", "logicalTypeOptions", "quality")
		c.omitPromise(container.place, noun+" with "+rules, "the rules on "+noun)
	}
	return element
}

// unite joins the properties that stand on a container, where ODCS has none, with those of its elements.
func (c *converter) unite(own, inner []*field) []*field {
	if own == nil {
		return inner
	}
	byPath := map[string]*field{}
	for _, f := range inner {
		byPath[f.path] = f
	}
	for _, f := range own {
		if first := byPath[f.path]; first != nil {
			c.omit(f.place, "a second property of one name")
			first.tags = append(first.tags, f.allTags()...)
		} else {
			inner = append(inner, f)
		}
	}
	return inner
}

func (f *field) hasRulesInside() bool {
	return f.hasRules() || slices.ContainsFunc(f.members, (*field).hasRulesInside)
}

// spelledOut returns the type with the members of a struct in it.
func (f *field) spelledOut() string {
	if f.members == nil || !f.is("struct") {
		return f.typeName
	}
	var members []string
	for _, m := range f.members {
		members = append(members, memberName(m.name.String())+":"+m.spelledOut())
	}
	return "struct<" + strings.Join(members, ",") + ">"
}
