package odcs

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/internal/javatext"
)

// dataset is an object of the schema, on its way to being an output.
type dataset struct {
	place
	object *node
	fields []*field
	// byName is built on first use.
	byName     map[string]*field
	rowCount   *rowCount
	freshness  *freshness
	thresholds *node
}

var (
	// outputSettings are the keys of an output that an object's custom properties can set.
	outputSettings = strings.Fields("location format saveMode derivedFrom partitionOverwriteMode csv catalog")
	catalogServers = []string{"databricks", "hive", "glue", "bigquery"}
)

func (c *converter) dataset(object *node, index int) *dataset {
	d := &dataset{place: place{index, object.Get("name").String()}, object: object}
	d.fields = c.fields(object, d.place, true)
	inherited := slices.Concat(c.tags(c.root.Get("tags"), allDatasets), c.tags(object.Get("tags"), d.place))
	for _, f := range d.fields {
		f.tags = slices.Concat(inherited, f.tags)
		for _, threshold := range f.thresholds {
			d.thresholds = d.thresholds.Append(threshold)
		}
	}
	c.omitRelationships(object, d.place)
	for rule := range c.Maps(object.Get("quality")) {
		if isAdvisory(rule) || !c.objectRule(d, rule) {
			c.omitRule(d.place, rule)
		}
	}
	return d
}

// field finds a top-level field by its name, or else by its physical name, or else by its id. It returns nil if there is none.
func (d *dataset) field(name string) *field {
	if d.byName != nil {
		return d.byName[name]
	}
	d.byName = make(map[string]*field, len(d.fields))
	for _, key := range []string{"id", "physicalName", "name"} {
		for _, f := range d.fields {
			if own := f.property.Get(key).String(); own != "" {
				d.byName[own] = f
			}
		}
	}
	return d.byName[name]
}

func (c *converter) omitRelationships(n *node, at place) {
	list := n.Get("relationships")
	if list != nil && list.Kind != yamldoc.List {
		c.omitPromise(at, valuesOf(n, "relationships"), "relationships")
		return
	}
	for relationship := range list.All {
		c.omitPromise(at, "a relationship "+valuesOf(relationship, "from", "to"), "relationships")
	}
}

// output returns a dataset in Invaract's form.
func (c *converter) output(d *dataset) *node {
	table := cmp.Or(d.object.Get("physicalName").String(), d.object.Get("name").String())
	isAlone := len(c.root.Get("schema").Children) == 1

	output := yamldoc.NewMap().At(d.object)
	output.Set("name", asText(c.Need(d.object, "name")))
	output.Set("description", asText(d.object.Get("description")))
	output.Set("location", yamldoc.NewText(cmp.Or(location(c.server, table, isAlone), "unnamed")))
	output.Set("format", asText(c.server.Get("format")))
	output.Set("catalog", catalogOf(c.server))
	custom := c.customProperties(d.object)
	for _, key := range outputSettings {
		output.Set(key, custom.Get(key))
	}
	output.Set("type", custom.Get("datasetType"))
	c.setTextOptions(output, d.place)

	output.Set("freshness", d.freshness.node())
	output.Set("rowCount", d.rowCount.node())
	output.Set("thresholds", d.thresholds)
	if d.fields != nil {
		output.Set("schema", yamldoc.NewMap().At(d.object.Get("properties")).Set("fields", c.fieldNodes(d.fields)))
	}
	return output
}

// catalogOf returns nil unless the server is a catalog.
func catalogOf(server *node) *node {
	technology := server.Get("type")
	if !slices.Contains(catalogServers, technology.String()) {
		return nil
	}
	catalog := yamldoc.NewMap().At(server).Set("required", flag(true))
	if technology.Text != "databricks" {
		catalog.Set("technology", technology)
	}
	return catalog
}

// setTextOptions gives an output the server's delimiter and encoding, unless its own csv options have them.
func (c *converter) setTextOptions(output *node, at place) {
	isCSV := strings.EqualFold(output.Get("format").String(), "csv")
	options := yamldoc.NewMap().At(output)
	if own := output.Get("csv"); own != nil {
		*options = *own
		options.Children = slices.Clone(own.Children)
	}

	switch delimiter := c.server.Get("delimiter"); {
	case delimiter == nil, delimiter.Text == "new_line", cmp.Or(options.Get("delimiter"), options.Get("sep")) != nil:
	case isCSV && (utf8.RuneCountInString(delimiter.Text) == 1 || delimiter.Text == `\t`):
		options.Set("delimiter", asText(delimiter))
	default:
		c.omit(at, "the server's delimiter %s", yamldoc.Describe(delimiter))
	}

	encoding := c.server.Get("encoding")
	switch charset, _ := javatext.Charset(encoding.String()); {
	case encoding == nil, strings.EqualFold(charset, "UTF-8"), options.Get("encoding") != nil:
	case isCSV && charset != "":
		options.Set("encoding", asText(encoding))
	default:
		c.omit(at, "the server's encoding %s", yamldoc.Describe(encoding))
	}

	if options.Kind == yamldoc.Map && len(options.Children) > 0 {
		output.Set("csv", options)
	}
}
