package odcs

import (
	"cmp"
	"slices"

	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
)

// field is a property on its way to being a field. An array's items, and a map's key and value, are read as fields too.
type field struct {
	place
	property, name *node
	// options is the property's logicalTypeOptions, or nil.
	options *node
	// isColumn is set at the top level, where alone a field can have thresholds.
	isColumn bool

	dataType
	members []*field

	required, notNull, unique, primaryKey, partitioned bool

	dateFormat                    *node
	tags, constraints, thresholds []*node
	// formatPattern is the constraint that a format such as uuid stands for, or nil.
	formatPattern *node
}

// fields converts the properties of an object, or of a property.
func (c *converter) fields(parent *node, at place, areColumns bool) (fields []*field) {
	properties := parent.Get("properties")
	if properties == nil {
		return nil
	}
	required := map[string]bool{}
	for name := range parent.Get("logicalTypeOptions").Get("required").All {
		required[name.Text] = true
	}
	byName := make(map[string]*field, len(properties.Children))
	for property := range c.Maps(properties) {
		// A plan and a file know a column by its physical name.
		name := c.Need(property, "name")
		if physical := property.Get("physicalName"); physical != nil && !isBlank(physical) {
			name = physical
		}
		f := &field{place: at.member(name.String()), property: property, name: name, isColumn: areColumns}
		f.required = required[property.Get("name").String()]
		c.readField(f)
		if hasVariable(name) {
			c.omit(f.place, "the value of a variable in a name")
		}
		if first := byName[name.String()]; first != nil && name != nil {
			c.omit(f.place, "a second property of one name")
			first.tags = append(first.tags, f.allTags()...)
			continue
		}
		byName[name.String()] = f
		fields = append(fields, f)
	}
	return fields
}

// readField fills a field from its property.
func (c *converter) readField(f *field) {
	property := f.property
	f.options = c.ofKind(property.Get("logicalTypeOptions"), yamldoc.Map)
	f.required = c.Flag(property.Get("required")) || f.required
	f.notNull = f.required
	f.unique = c.Flag(property.Get("unique"))
	f.primaryKey = c.Flag(property.Get("primaryKey"))
	f.partitioned = c.Flag(property.Get("partitioned"))
	f.tags = slices.Concat(c.tags(property.Get("tags"), f.place), c.tags(property.Get("classification"), f.place))

	c.readType(f)
	c.readOptions(f)
	c.readEnum(f)
	for rule := range c.Maps(property.Get("quality")) {
		if isAdvisory(rule) || !c.propertyRule(f, rule) {
			c.omitRule(f.place, rule)
		}
	}
	c.omitRelationships(property, f.place)
	if property.Get("semanticType").String() == "measure" {
		c.omit(f.place, "how a measure is aggregated")
	}
}

func (c *converter) tags(n *node, at place) (tags []*node) {
	for _, tag := range c.scalars(n) {
		if hasVariable(tag) {
			c.omit(at, "the value of the tag %s", tag)
		}
		if tag.Text != "" {
			tags = append(tags, asText(tag))
		}
	}
	return tags
}

// allTags returns the tags of a field and of its members at any depth.
func (f *field) allTags() []*node {
	tags := slices.Clone(f.tags)
	for _, member := range f.members {
		tags = append(tags, member.allTags()...)
	}
	return tags
}

// hasRules reports whether the field says more of its own values than their type.
func (f *field) hasRules() bool {
	hasConstraints := f.constraints != nil || f.formatPattern != nil || f.dateFormat != nil
	return hasConstraints || f.notNull || f.unique || f.primaryKey || f.partitioned
}

func (c *converter) fieldNodes(fields []*field) *node {
	if len(fields) == 0 {
		return nil
	}
	list := &node{Kind: yamldoc.List, Line: fields[0].property.Line, Column: fields[0].property.Column}
	list.Children = c.Room(len(fields))
	for _, f := range fields {
		list.Children = append(list.Children, c.fieldNode(f))
	}
	return list
}

// fieldNode returns a field in Invaract's form.
func (c *converter) fieldNode(f *field) node {
	const usualKeys = 5
	property := f.property
	typeAt := cmp.Or(property.Get("physicalType"), property.Get("logicalType"), property)

	n := yamldoc.NewMap().At(property)
	n.Children = c.Room(usualKeys)
	n.Set("name", asText(f.name))
	n.Set("type", yamldoc.NewText(f.typeName).At(typeAt))
	n.Set("anyWidth", flag(f.anyWidth))
	n.Set("dateFormat", f.dateFormat)
	n.Set("required", flag(f.required))
	n.Set("primaryKey", flag(f.primaryKey))
	n.Set("unique", flag(f.unique))
	n.Set("partitioned", flag(f.partitioned))
	if position, _ := count(property.Get("partitionKeyPosition")); f.partitioned && position > 0 {
		n.Set("partitionKeyPosition", wholeNumber(position).At(property.Get("partitionKeyPosition")))
	}
	if f.notNull {
		n.Set("nullable", yamldoc.NewPlain("false"))
	}
	n.Set("description", asText(property.Get("description")))
	n.Set("sensitivityTags", distinct(f.tags))
	n.Set("constraints", c.listOf(f.constraints).Append(f.formatPattern))
	// A format describes the rows. No job can be asked to prove one, unless the property spells out a pattern too.
	if f.formatPattern != nil && !slices.ContainsFunc(f.constraints, isPattern) {
		n.Set("leftToData", yamldoc.NewList(yamldoc.NewText("pattern").At(f.formatPattern)))
	}
	n.Set("properties", c.fieldNodes(f.members))
	return *n
}

func distinct(scalars []*node) (list *node) {
	seen := map[string]bool{}
	for _, n := range scalars {
		if !seen[n.Text] {
			list = list.Append(n)
		}
		seen[n.Text] = true
	}
	return list
}
