package contract

import (
	"fmt"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/formats/dataformats"
	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/internal/suggest"
	"github.com/invaract/invaract-lint/report"
)

var (
	datasetKeys = []string{
		"name", "location", "format", "saveMode", "type", "description", "derivedFrom", "partitionOverwriteMode",
		"schema", "catalog", "csv", "freshness", "rowCount", "thresholds",
	}
	catalogKeys  = []string{"required", "technology", "catalogName", "location", "table", "namespace"}
	saveModes    = strings.Fields("append overwrite ignore error")
	technologies = strings.Fields("hive delta iceberg hudi jdbc glue bigquery in-memory")
)

// datasets reads the inputs, or the outputs of the contract whose inputs were read.
func (r reader) datasets(list *yamldoc.Node, withInputs *Contract) []*Dataset {
	var datasets []*Dataset
	names, locations := map[string]bool{}, map[string]string{}
	for n := range r.Maps(list) {
		d := r.dataset(n, withInputs != nil)
		datasets = append(datasets, d)
		if d.Name != "" && names[d.Name] {
			r.Fail(n.Get("name"), fmt.Sprintf("the name '%s' is repeated", d.Name), "Give each dataset its own name.")
		}
		names[d.Name] = true
		if !d.Output {
			continue
		}
		if len(list.Children) > 1 {
			location := d.Location.Canonical()
			if other, taken := locations[location]; taken && location != "" {
				message := fmt.Sprintf("output '%s' has the same location", other)
				r.Add(report.DuplicateOutputLocation, n.Get("location"), message, "Give each output its own location.")
			}
			locations[location] = d.Name
		}
		for item := range n.Get("derivedFrom").All {
			if inputs := datasetNames(withInputs.Inputs); item.Kind == yamldoc.Scalar && !slices.Contains(inputs, item.Text) {
				r.Fail(item, fmt.Sprintf("no input is named '%s'", item.Text), suggest.Fix(item.Text, inputs))
			}
		}
	}
	return datasets
}

func (r reader) dataset(n *yamldoc.Node, output bool) *Dataset {
	r.WarnUnknownKeys(n, datasetKeys, odcsKeys...)
	d := &Dataset{
		Name:        r.NeedText(n, "name"),
		Output:      output,
		Location:    Location(r.NeedText(n, "location")),
		Type:        DatasetType(r.Choice(n.Get("type"), "", string(DataAsset), string(Source), string(Control))),
		Description: r.Text(n.Get("description")),
		Format:      strings.ToLower(r.openChoice(n.Get("format"), dataformats.Known)),
		SaveMode:    strings.ToLower(r.openChoice(n.Get("saveMode"), saveModes)),
		DerivedFrom: r.Strings(n.Get("derivedFrom")),
		Catalog:     r.catalog(n.Get("catalog")),
		Position:    r.At(n),
		keys:        make([]keyPlace, 0, len(n.Children)),
	}
	d.PartitionOverwriteMode = r.Choice(n.Get("partitionOverwriteMode"), "", "static", "dynamic")
	for child := range n.All {
		d.keys = append(d.keys, keyPlace{child.Key, child.Line, child.Column})
	}
	r.csv(d, n.Get("csv"))
	r.schema(d, n.Entry("schema"))
	r.serviceLevels(d, n)
	if d.PartitionOverwriteMode != "" && len(d.PartitionKeys()) == 0 {
		r.Add(report.IneffectiveSetting, n.Get("partitionOverwriteMode"), "no field is a partition key", "Mark the keys with 'partitioned: true', or remove the mode.")
	}
	if output && d.Type == Source {
		r.Add(report.SourceAsOutput, n.Get("type"), "an output is declared SOURCE, which means produced by others", "Use DATA_ASSET or CONTROL.")
	}
	for _, key := range []string{"saveMode", "derivedFrom"} {
		if setting := n.Get(key); setting != nil && !output {
			r.Add(report.IneffectiveSetting, setting, "this has no effect on an input", "Remove it, or move it to an output.")
		}
	}
	return d
}

// openChoice returns trimmed text, with a warning if it is not a known value.
func (r reader) openChoice(n *yamldoc.Node, known []string) string {
	text := strings.TrimSpace(r.Text(n))
	if text != "" && !slices.Contains(known, strings.ToLower(text)) {
		r.Add(report.UnknownValue, n, fmt.Sprintf("'%s' is not a known %s", text, n.Key), suggest.Fix(text, known))
	}
	return text
}

func (r reader) catalog(n *yamldoc.Node) Catalog {
	if !r.Is(n, yamldoc.Map) {
		return Catalog{}
	}
	r.WarnUnknownKeys(n, catalogKeys, odcsKeys...)
	required, declared := r.Bool(r.Need(n, "required"))
	catalog := Catalog{
		Required:   required,
		Technology: r.openChoice(n.Get("technology"), technologies),
		Name:       r.Text(n.Get("catalogName")),
		Location:   r.Text(n.Get("location")),
		Table:      r.Text(n.Get("table")),
		Namespace:  r.Strings(n.Get("namespace")),
	}
	if declared && !required && catalog.String() != "" {
		r.Add(report.IneffectiveSetting, n.Get("required"), "the other catalog values are not checked while this is false", "Set it to true, or remove them.")
	}
	return catalog
}

// String lists the declared values other than Required.
func (c Catalog) String() string {
	var parts []string
	for _, pair := range [][2]string{
		{"technology", strings.ToLower(c.Technology)}, {"catalogName", c.Name}, {"location", c.Location},
		{"namespace", strings.Join(c.Namespace, ".")}, {"table", c.Table},
	} {
		if pair[1] != "" {
			parts = append(parts, pair[0]+"="+pair[1])
		}
	}
	return strings.Join(parts, ", ")
}

func (r reader) schema(d *Dataset, n *yamldoc.Node) {
	if !r.Is(n, yamldoc.Map) {
		return
	}
	r.WarnUnknownKeys(n, []string{"fields"}, odcsKeys...)
	list := r.Need(n, "fields")
	d.Fields = r.fields(list, true)
	if d.Fields != nil && len(list.Children) == 0 {
		r.Add(report.NoFields, list, "the schema lists no fields", "List the fields, or remove the schema.")
	}
	r.checkPartitionKeys(d, list)
}

// checkPartitionKeys reports what is wrong with the keys as a whole. list is the node of the dataset's fields.
func (r reader) checkPartitionKeys(d *Dataset, list *yamldoc.Node) {
	nameAt := map[int32]string{}
	keys := 0
	for _, f := range d.Fields {
		if !f.Partitioned {
			continue
		}
		keys++
		position := f.PartitionKeyPosition
		if other, repeated := nameAt[position]; repeated && position > 0 {
			message := fmt.Sprintf("partition keys '%s' and '%s' both have position %d", other, f.Name, position)
			finding := report.InvalidContract.At(f.Position, "%s", message).Fix("Give each key its own position.")
			finding.End = r.endOfField(f, list)
			r.Record(finding, yamldoc.Cause{Path: r.PathOf(list), Problem: message})
		}
		nameAt[position] = f.Name
	}
	if keys > 0 && keys == len(d.Fields) {
		r.Fail(list, "every field is a partition key, which leaves no data column", "Keep at least one field unpartitioned.")
	}
}

// endOfField returns the end of the list's item that a field was read from.
func (r reader) endOfField(f *Field, list *yamldoc.Node) report.Position {
	for item := range list.All {
		if r.At(item) == f.Position {
			return r.End(item)
		}
	}
	return report.Position{}
}
