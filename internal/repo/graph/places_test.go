package graph_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/invaract/invaract-lint/internal/repo/graph"
	"github.com/invaract/invaract-lint/internal/repo/repotest"
)

const taggedEmail = "schema: {fields: [{name: id, type: long}, {name: email, type: string, sensitivityTags: [pii]}]}"

// pair returns a writer and a reader, given the rest of their datasets.
func pair(output, input string) repotest.Tree {
	return repotest.Tree{
		"writer.yaml": "id: writer\nversion: 1.0.0\noutputs: [{name: out, " + output + "}]\n",
		"reader.yaml": "id: reader\nversion: 1.0.0\ninputs: [{name: in, " + input + "}]\noutputs: [{name: out, location: gold.end}]\n",
	}
}

func tagsOfReader(t *testing.T, tree repotest.Tree) (tags []string) {
	t.Helper()
	view := tree.Load(t, nil)
	for _, tag := range graphOf(view).Tags(view.UnitAt(view.Files.Named("reader.yaml")), nil) {
		tags = append(tags, strings.Join(tag.Path, ".")+" "+tag.Name)
	}
	return tags
}

func TestAPlaceHasSeveralNames(t *testing.T) {
	const inCatalog = "silver.people, catalog: {required: true, location: 's3://lake/t1', namespace: [crm], table: persons}"
	for _, test := range []struct {
		written, read     string
		supplies, hasTags bool
	}{
		{"silver.people", "SILVER.People", true, true},
		{"silver.people", "'`silver`.`people`'", true, true},
		{"silver.people", "spark_catalog.silver.people", true, true},
		{"silver.people", "main.silver.people", true, true},
		{"main.silver.people", "silver.people", true, true},
		{"dev.silver.people", "main.silver.people", false, false},
		{"'${catalog}.silver.people'", "prod.silver.people", true, true},
		{"'${var.catalog}.silver.people'", "prod.silver.people", true, true},
		{"lake_prod.silver.people", "'lake_${env}.silver.people'", true, true},
		{"main.silver.people", "'lake_${env}.silver.people'", false, false},
		{"'${catalog}.silver.people'", "prod.gold.people", false, false},
		{"silver.people", "gold.people", false, false},
		{inCatalog, "s3a://lake/t1/", true, true},
		{inCatalog, "crm.persons", true, true},
		{"s3://lake/people", "s3://lake/people/day=1", true, true},
		{"s3://lake/people", "s3://lake/people/*.parquet", true, true},
		{"s3://lake/people/region=eu", "s3://lake/people", true, true},
		{"s3://lake/people/region=eu", "'s3://lake/people/region=${region}'", true, true},
		{"s3://lake/people/region=eu", "s3://lake/people/region=us", false, false},
		{"s3://lake/in/people.csv", "s3://lake/in/*.csv", true, true},
		{"s3://lake/in/people_*.csv", "s3://lake/in/orders_*.csv", false, false},
		{"s3://lake/in/people_*.csv", "s3://lake/in/people_1.csv", true, true},
		{"'s3://lake/${region}/people'", "s3://lake/eu/people", true, true},
		{"'s3://lake/${region}/people'", "s3://lake/eu/orders", false, false},
		{"'s3://lake/people/${year}/${month}'", "s3://lake/people/2026/01", true, true},
		{"s3://lake/silver/people", "s3://lake/silver", false, true},
		{"s3://lake/people", "s3://lake/people/2026/01", false, true},
		{"s3://lake/people", "s3://lake/people_v2", false, false},
	} {
		t.Run(test.written+" as "+test.read, func(t *testing.T) {
			tree := pair("location: "+test.written+", "+taggedEmail, "location: "+test.read)
			view := tree.Load(t, nil)
			reader := view.UnitAt(view.Files.Named("reader.yaml"))
			writer := view.UnitAt(view.Files.Named("writer.yaml"))
			// Each question gets a graph of its own, so that each has to pass the search of the files' text.
			suppliers := graphOf(view).Suppliers(graph.Declaration{Unit: reader, Dataset: reader.Contract().Inputs[0]})
			readers := graphOf(view).Readers(graph.Declaration{Unit: writer, Dataset: writer.Contract().Outputs[0]})
			if (suppliers != nil) != test.supplies || (readers != nil) != test.supplies {
				t.Errorf("got %d suppliers and %d readers", len(suppliers), len(readers))
			}
			if tags := tagsOfReader(t, tree); (tags != nil) != test.hasTags {
				t.Errorf("got the tags %q", tags)
			}
		})
	}
}

func TestAnyDeclarationTagsThePlace(t *testing.T) {
	tree := pair("location: silver.people", "location: silver.people").With(repotest.Tree{
		"other.yaml": "id: other\nversion: 1.0.0\noutputs: [{name: out, location: gold.other}]\n" +
			"inputs: [{name: in, location: silver.people, schema: {fields: [{name: home, type: struct, properties: [" +
			"{name: street, type: string, sensitivityTags: [pii]}, {name: country, type: string}]}]}}]\n",
	})
	expect(t, "tags", tagsOfReader(t, tree), "home.street pii")
}

func TestCSVColumnsAreTaggedByPositionUnderOtherNames(t *testing.T) {
	const written = "location: in/people, format: csv, " + taggedEmail
	const renamed = "location: in/people, schema: {fields: [{name: id, type: long}, {name: contact, type: string}]}"
	const reordered = "location: in/people, schema: {fields: [{name: email, type: string}, {name: id, type: long}]}"
	expect(t, "other names", tagsOfReader(t, pair(written, renamed)), "email pii", "contact pii")
	expect(t, "another order", tagsOfReader(t, pair(written, reordered)), "email pii")
}

func inheritedBy(t *testing.T, tree repotest.Tree) (described []string) {
	t.Helper()
	view := tree.Load(t, nil)
	input := graphOf(view).Contract(repotest.Find(t, view, "reader")).Inputs[0]
	for path, f := range input.AllFields() {
		described = append(described, fmt.Sprint(path, " ", f.Type, " required=", f.Required, " nullable=", f.Nullable, " ", f.Constraints))
		if f.Position.File != "reader.yaml" {
			t.Errorf("%s stands at %s", path, f.Position)
		}
	}
	return append(described, input.Format+input.CSV["delimiter"])
}

func TestAnInputWithoutASchemaTakesItsProducers(t *testing.T) {
	const written = "location: in/fares, format: csv, csv: {delimiter: ';'}, schema: {fields: [" +
		"{name: id, type: long, required: true}, {name: fare, type: double, constraints: [{type: range, gte: 0}]}]}"
	tree := pair(written, "location: in/fares")
	expect(t, "one producer", inheritedBy(t, tree),
		"id long required=false nullable=false []", "fare double required=false nullable=true [range(gte=0)]", "csv;")

	second := "id: writer2\nversion: 1.0.0\noutputs: [{name: out, location: in/fares, schema: {fields: [" +
		"{name: fare, type: double, constraints: [{type: range, gte: -5}]}, {name: tip, type: double, required: true}]}}]\n"
	expect(t, "two promise only what both do", inheritedBy(t, tree.With(repotest.Tree{"a.yaml": second})),
		"id long required=false nullable=true []", "fare double required=false nullable=true []", "tip double required=false nullable=true []", "csv;")

	byHand := pair(written, "location: in/fares, schema: {fields: [{name: id, type: long}]}")
	expect(t, "a schema of its own", inheritedBy(t, byHand), "id long required=false nullable=true []", "")

	itself := repotest.Tree{"reader.yaml": "id: reader\nversion: 1.0.0\ninputs: [{name: in, location: in/fares}]\noutputs: [{name: out, " + written + "}]\n"}
	expect(t, "its own output", inheritedBy(t, itself), "")
}
