package draft

import (
	"maps"
	"slices"
	"strconv"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
)

type node = yamldoc.Node

// format writes a contract as YAML. The model may be nil.
func format(c *contract.Contract, m *model) string {
	extensions := yamldoc.NewMap()
	if m != nil {
		extensions.Set("owner", yamldoc.NewText(m.owner))
		extensions.Set("tags", textList(m.Tags))
	}
	for _, job := range c.Jobs {
		extensions.Set("invaractLint", yamldoc.NewMap().Set("job", jobNode(job)))
	}
	root := yamldoc.NewMap().Set("id", yamldoc.NewText(c.ID)).Set("version", yamldoc.NewText("1.0.0"))
	root.Set("extensions", unlessEmpty(extensions))
	root.Set("inputs", listOf(c.Inputs, datasetNode))
	root.Set("outputs", listOf(c.Outputs, datasetNode))
	return yamldoc.Format(root)
}

func listOf[T any](items []T, nodeOf func(T) *node) (list *node) {
	for _, item := range items {
		list = list.Append(nodeOf(item))
	}
	return list
}

func textList(texts []string) *node { return listOf(texts, text) }

// text is for a value that is written even if it is empty.
func text(value string) *node { return &node{Kind: yamldoc.Scalar, Text: value, Line: 1} }

func mapOf[T any](entries map[string]T, nodeOf func(T) *node) *node {
	n := yamldoc.NewMap()
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		n.Set(key, nodeOf(entries[key]))
	}
	return unlessEmpty(n)
}

func unlessEmpty(n *node) *node {
	if len(n.Children) == 0 {
		return nil
	}
	return n
}

func flag(isSet bool) *node {
	if !isSet {
		return nil
	}
	return yamldoc.NewPlain("true")
}

// jobNode returns a plain path for a job without settings.
func jobNode(job contract.Job) *node {
	n := yamldoc.NewMap().
		Set("path", yamldoc.NewText(job.Path)).
		Set("module", yamldoc.NewText(job.Module)).
		Set("dbt", yamldoc.NewText(job.Dbt)).
		Set("model", yamldoc.NewText(job.Model)).
		Set("schema", yamldoc.NewText(job.Schema)).
		Set("mainClass", yamldoc.NewText(job.MainClass)).
		Set("pythonPath", textList(job.PythonPath)).
		Set("stubs", textList(job.Stubs)).
		Set("args", textList(job.Args)).
		Set("params", mapOf(job.Params, text)).
		Set("env", mapOf(job.Env, text)).
		Set("conf", mapOf(job.Conf, text)).
		Set("rows", mapOf(job.Rows, func(rows []any) *node { return listOf(rows, rowNode) }))
	if len(n.Children) == 1 && job.Path != "" {
		return yamldoc.NewText(job.Path)
	}
	return n
}

func rowNode(row any) *node {
	n := yamldoc.NewMap()
	values, _ := row.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		value, _ := values[name].(string)
		n.Set(name, text(value))
	}
	return n
}

func datasetNode(d *contract.Dataset) *node {
	n := yamldoc.NewMap().
		Set("name", yamldoc.NewText(d.Name)).
		Set("description", yamldoc.NewText(d.Description)).
		Set("location", yamldoc.NewText(string(d.Location))).
		Set("format", yamldoc.NewText(d.Format)).
		Set("csv", csvNode(d.CSV)).
		Set("saveMode", yamldoc.NewText(d.SaveMode)).
		Set("partitionOverwriteMode", yamldoc.NewText(d.PartitionOverwriteMode)).
		Set("derivedFrom", textList(d.DerivedFrom)).
		Set("freshness", freshnessNode(d.ServiceLevels))
	if d.DerivedFrom != nil && len(d.DerivedFrom) == 0 {
		n.Set("derivedFrom", &node{Kind: yamldoc.List})
	}
	return n.Set("schema", unlessEmpty(yamldoc.NewMap().Set("fields", listOf(d.Fields, fieldNode))))
}

func freshnessNode(levels []contract.ServiceLevel) *node {
	for _, level := range levels {
		if level.Measure == contract.Freshness {
			return yamldoc.NewMap().Set("field", text(level.Fields[0])).Set("maxAge", text(level.MaxAge()))
		}
	}
	return nil
}

func csvNode(options map[string]string) *node {
	n := mapOf(options, text)
	if header := n.Get("header"); header != nil {
		header.Plain = true
	}
	return n
}

func fieldNode(f *contract.Field) *node {
	n := yamldoc.NewMap().Set("name", text(f.Name)).Set("type", yamldoc.NewText(f.Type))
	n.Set("anyWidth", flag(f.AnyWidth))
	n.Set("dateFormat", yamldoc.NewText(f.Details().DateFormat))
	// A field that is required is not nullable, unless it says so.
	n.Set("required", flag(f.Required && !f.Nullable))
	if !f.Required && !f.Nullable {
		n.Set("nullable", yamldoc.NewPlain("false"))
	}
	n.Set("primaryKey", flag(f.PrimaryKey))
	n.Set("unique", flag(f.Unique))
	n.Set("partitioned", flag(f.Partitioned))
	if f.PartitionKeyPosition > 0 {
		n.Set("partitionKeyPosition", yamldoc.NewPlain(strconv.Itoa(int(f.PartitionKeyPosition))))
	}
	return n.Set("description", yamldoc.NewText(f.Details().Description)).
		Set("sensitivityTags", textList(f.SensitivityTags)).
		Set("constraints", listOf(f.Constraints, func(c contract.Constraint) *node { return constraintNode(c, f.DeclaredType()) })).
		Set("leftToData", textList(f.Details().LeftToData)).
		Set("properties", listOf(f.Properties, fieldNode))
}

func constraintNode(c contract.Constraint, t contract.Type) *node {
	value := text
	if t.IsNumeric() || t.Name == "boolean" {
		value = yamldoc.NewPlain
	}
	n := yamldoc.NewMap().Set("type", yamldoc.NewText(string(c.Kind)))
	switch c.Kind {
	case contract.Equals:
		n.Set("value", value(c.Values[0]))
	case contract.OneOf:
		n.Set("values", listOf(c.Values, value))
	case contract.Pattern:
		n.Set("regex", text(c.Regex))
	case contract.Range:
		setBounds(n, c, yamldoc.NewPlain, "gte", "lte")
	case contract.FieldRange:
		setBounds(n, c, text, "gte", "lte")
	case contract.Length:
		if c.Min != nil && c.Max != nil && *c.Min == *c.Max {
			return n.Set("exact", yamldoc.NewPlain(c.Min.Value))
		}
		setBounds(n, c, yamldoc.NewPlain, "min", "max")
	}
	return n
}

func setBounds(n *node, c contract.Constraint, value func(string) *node, minKey, maxKey string) {
	set := func(bound *contract.Bound, key, strictKey string) {
		if bound != nil && bound.Strict {
			n.Set(strictKey, value(bound.Value))
		} else if bound != nil {
			n.Set(key, value(bound.Value))
		}
	}
	set(c.Min, minKey, "gt")
	set(c.Max, maxKey, "lt")
}
