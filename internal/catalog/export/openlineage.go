package export

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/invaract/invaract-lint/internal/catalog"
	"github.com/invaract/invaract-lint/internal/role"
)

const (
	producer = "https://github.com/invaract/invaract-lint"
	specs    = "https://openlineage.io/spec/"
)

// OpenLineage says what an event needs that no contract does.
type OpenLineage struct {
	Time time.Time
	// JobNamespace holds the jobs, and TableNamespace the tables, as in hive://HOST:PORT.
	JobNamespace, TableNamespace string
}

// event is a RunEvent, since not every catalog takes a JobEvent.
type event struct {
	EventType string `json:"eventType"`
	EventTime string `json:"eventTime"`
	Producer  string `json:"producer"`
	SchemaURL string `json:"schemaURL"`
	Run       struct {
		RunID string `json:"runId"`
	} `json:"run"`
	Job     entity   `json:"job"`
	Inputs  []entity `json:"inputs"`
	Outputs []entity `json:"outputs"`
}

// entity is a job or a dataset.
type entity struct {
	entityName
	Facets map[string]facet `json:"facets"`
}

type entityName struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// Write writes an event for each job on the trails, one on each line. An event is whole, since a catalog replaces a facet.
func (o OpenLineage) Write(out io.Writer, c *catalog.Catalog, trails []*catalog.Trail) error {
	buffer := bufio.NewWriter(out)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	for _, job := range c.JobsOn(trails) {
		e := o.eventOf(job)
		content, _ := json.Marshal(e) // it holds only text, lists and maps
		// The same event keeps its run, so that sending it twice adds nothing.
		e.Run.RunID = uuid.NewSHA1(uuid.NameSpaceURL, content).String()
		if err := encoder.Encode(e); err != nil {
			return err
		}
	}
	return buffer.Flush()
}

func (o OpenLineage) eventOf(job *catalog.Contract) event {
	e := event{
		EventType: "COMPLETE",
		EventTime: o.Time.UTC().Format(time.RFC3339),
		Producer:  producer,
		SchemaURL: specs + "2-0-2/OpenLineage.json#/$defs/RunEvent",
		Job:       entity{entityName{o.JobNamespace, job.ID}, jobFacets(job)},
		Inputs:    []entity{},
		Outputs:   []entity{},
	}
	var read []*catalog.Place
	for _, input := range job.Reads {
		for _, place := range input.Places {
			if !slices.Contains(read, place) {
				read = append(read, place)
				e.Inputs = append(e.Inputs, entity{o.nameOf(place), placeFacets(place)})
			}
		}
	}
	for _, output := range job.Writes {
		place := output.Places[0]
		facets := placeFacets(place)
		if job.Owner() != "" {
			facets["ownership"] = ownership("OwnershipDatasetFacet", job)
		}
		if job.Steps() != nil {
			facets["columnLineage"] = o.columnLineage(job, place)
		}
		e.Outputs = append(e.Outputs, entity{o.nameOf(place), facets})
	}
	return e
}

type inputField struct {
	entityName
	Field           string           `json:"field"`
	Transformations []transformation `json:"transformations"`
}

type transformation struct {
	Type        string `json:"type"`
	Subtype     string `json:"subtype"`
	Description string `json:"description"`
	Masking     bool   `json:"masking"`
}

var subtypes = map[role.Role]string{
	role.Identity: "IDENTITY", role.Transformation: "TRANSFORMATION", role.Aggregation: "AGGREGATION",
	role.Conditional: "CONDITIONAL", role.Window: "WINDOW",
	role.Filter: "FILTER", role.Join: "JOIN", role.GroupBy: "GROUP_BY", role.Sort: "SORT",
}

func (o OpenLineage) columnLineage(job *catalog.Contract, place *catalog.Place) facet {
	type sources struct {
		InputFields []inputField `json:"inputFields"`
	}
	fields := map[string]sources{}
	for _, column := range place.Columns() {
		if inputs := o.inputFields(job, column); len(inputs) > 0 {
			fields[column.Field] = sources{inputs}
		}
	}
	return newFacet("1-2-0", "ColumnLineageDatasetFacet", facet{"fields": fields, "dataset": o.inputFields(job, place.Rows)})
}

// inputFields lists each source of a column once, with all the parts that it plays in a job's steps.
func (o OpenLineage) inputFields(job *catalog.Contract, column *catalog.Column) []inputField {
	inputs := []inputField{}
	indexOf := map[*catalog.Column]int{}
	for _, step := range column.Steps {
		for _, link := range step.Links {
			if step.Contract != job || link.Role == role.Rows {
				continue
			}
			at, isListed := indexOf[link.From]
			if !isListed {
				at = len(inputs)
				indexOf[link.From] = at
				inputs = append(inputs, inputField{entityName: o.nameOf(link.From.Place), Field: link.From.Field})
			}
			inputs[at].Transformations = append(inputs[at].Transformations, transformationOf(link))
		}
	}
	return inputs
}

func transformationOf(link *catalog.Link) transformation {
	t := transformation{Type: "INDIRECT", Subtype: subtypes[link.Role], Description: link.Step.SQL, Masking: link.Masked}
	if link.Role.IsDirect() {
		t.Type = "DIRECT"
	}
	return t
}

func (o OpenLineage) nameOf(place *catalog.Place) entityName {
	return datasetName(place, cmp.Or(o.TableNamespace, "spark_catalog"))
}
