package contract

import (
	"strconv"

	"github.com/invaract/invaract-lint/internal/formats/odcs"
	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/report"
)

// Document returns the contract under its own YAML keys, as CEL expressions see it.
// extensions includes the unrecognized top-level keys, and the lists and maps at the top are never absent.
func (c *Contract) Document() map[string]any {
	document := map[string]any{}
	if root := tree(c.source); root != nil {
		markText(root)
		addAgesInSeconds(root)
		document, _ = root.Value().(map[string]any)
	}
	extensions := make(map[string]any, len(c.Extensions))
	for key, extension := range c.Extensions {
		extensions[key] = extension.Value
	}
	document["id"] = c.ID
	document["version"] = c.Version.String()
	document["status"] = c.Status
	document["extensions"] = extensions
	for _, key := range []string{"inputs", "outputs", "rules"} {
		if document[key] == nil {
			document[key] = []any{}
		}
	}
	return document
}

// tree returns a contract's source in Invaract's shape. For ODCS, the original keys stay beside the converted ones.
func tree(source string) *yamldoc.Node {
	r, root := yamldoc.Read("", []byte(source), report.InvalidContract)
	if root != nil && odcs.Is(root) {
		converted, _ := odcs.Convert(r, root)
		for n := range converted.All {
			root.Set(n.Key, n)
		}
	}
	return root
}

// addAgesInSeconds lets a policy compare ages. CEL's durations have no unit for days.
func addAgesInSeconds(root *yamldoc.Node) {
	for _, key := range []string{"inputs", "outputs"} {
		for dataset := range root.Get(key).All {
			if freshness := dataset.Get("freshness"); freshness != nil {
				seconds := parseAge(freshness.Get("maxAge").String())
				freshness.Set("maxAgeSeconds", yamldoc.NewPlain(strconv.FormatInt(seconds, 10)))
			}
		}
	}
}

// markText keeps the names that the reader took as typed, such as NO or 2024, from becoming booleans and numbers.
func markText(root *yamldoc.Node) {
	for _, key := range []string{"inputs", "outputs"} {
		for dataset := range root.Get(key).All {
			asText(dataset, "name", "location", "description", "derivedFrom")
			asText(dataset.Get("catalog"), "catalogName", "namespace", "table")
			asText(dataset.Get("freshness"), "field")
			for threshold := range dataset.Get("thresholds").All {
				asText(threshold, "fields")
			}
			markFields(dataset.Get("schema").Get("fields"))
		}
	}
	for rule := range root.Get("rules").All {
		asText(rule, "columns", "tags", "outputs")
	}
}

func markFields(list *yamldoc.Node) {
	for field := range list.All {
		asText(field, "name", "description", "sensitivityTags")
		markFields(field.Get("properties"))
		if t, _ := ParseType(field.Get("type").String()); t.Name == "string" {
			for constraint := range field.Get("constraints").All {
				asText(constraint, "value", "values", "regex")
			}
		}
	}
}

// asText marks the scalars and lists of scalars at the keys.
func asText(parent *yamldoc.Node, keys ...string) {
	for _, key := range keys {
		if n := parent.Get(key); n != nil {
			n.Plain = false
			for item := range n.All {
				item.Plain = false
			}
		}
	}
}
