package export

import (
	"fmt"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/catalog"
)

// facet is one of OpenLineage's objects of metadata.
type facet map[string]any

func newFacet(version, name string, content facet) facet {
	content["_producer"] = producer
	content["_schemaURL"] = fmt.Sprintf("%sfacets/%s/%s.json#/$defs/%[3]s", specs, version, name)
	return content
}

func ownership(name string, job *catalog.Contract) facet {
	return newFacet("1-0-1", name, facet{"owners": []facet{{"name": "team:" + job.Owner(), "type": "MAINTAINER"}}})
}

func jobFacets(job *catalog.Contract) map[string]facet {
	facets := map[string]facet{}
	if job.Owner() != "" {
		facets["ownership"] = ownership("OwnershipJobFacet", job)
	}
	return facets
}

// placeFacets describes a place alike in every event, so that a reader's shorter schema never replaces its producer's.
func placeFacets(place *catalog.Place) map[string]facet {
	facets := map[string]facet{}
	if fields := schemaFields(place.Fields()); fields != nil {
		facets["schema"] = newFacet("1-2-0", "SchemaDatasetFacet", facet{"fields": fields})
	}
	if description := place.Description(); description != "" {
		facets["documentation"] = newFacet("1-1-0", "DocumentationDatasetFacet", facet{"description": description})
	}
	var tags []facet
	for _, column := range place.Columns() {
		for _, tag := range column.Tags {
			tags = append(tags, facet{"key": tag, "value": "true", "field": column.Field})
		}
	}
	if tags != nil {
		facets["tags"] = newFacet("1-0-0", "TagsDatasetFacet", facet{"tags": tags})
	}
	return facets
}

type schemaField struct {
	Name        string        `json:"name"`
	Type        string        `json:"type"`
	Description string        `json:"description,omitempty"`
	Fields      []schemaField `json:"fields,omitempty"`
}

func schemaFields(declared []*contract.Field) (fields []schemaField) {
	for _, f := range declared {
		fields = append(fields, schemaField{f.Name, f.DeclaredType().String(), f.Details().Description, schemaFields(f.Properties)})
	}
	return fields
}
