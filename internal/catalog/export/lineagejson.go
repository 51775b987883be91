package export

import (
	"io"

	"github.com/invaract/invaract-lint/internal/catalog"
	"github.com/invaract/invaract-lint/internal/role"
)

type lineageObject struct {
	SchemaVersion int           `json:"schemaVersion"`
	Trails        []trailObject `json:"trails"`
}

type trailObject struct {
	Direction catalog.Direction `json:"direction"`
	Starts    []columnName      `json:"starts"`
	Columns   []columnObject    `json:"columns"`
	Links     []linkObject      `json:"links"`
	Gaps      []gapObject       `json:"gaps"`
}

// columnName has no field for the rows of a place.
type columnName struct {
	Location string `json:"location"`
	Field    string `json:"field,omitempty"`
}

type columnObject struct {
	columnName
	Type  string       `json:"type,omitempty"`
	Tags  []string     `json:"tags"`
	Steps []stepObject `json:"steps"`
}

type stepObject struct {
	Contract   string `json:"contract"`
	Owner      string `json:"owner,omitempty"`
	Expression string `json:"expression"`
	Opaque     bool   `json:"opaque,omitempty"`
}

type linkObject struct {
	From   columnName `json:"from"`
	To     columnName `json:"to"`
	Direct bool       `json:"direct"`
	Role   role.Role  `json:"role"`
	Masked bool       `json:"masked,omitempty"`
	stepObject
}

type gapObject struct {
	columnName
	Contract string            `json:"contract"`
	Plan     catalog.PlanState `json:"plan"`
	Message  string            `json:"message"`
}

// LineageJSON writes the trails as one object.
func LineageJSON(out io.Writer, trails []*catalog.Trail) error {
	object := lineageObject{SchemaVersion: schemaVersion}
	for _, trail := range trails {
		object.Trails = append(object.Trails, trailObjectOf(trail))
	}
	return writeJSON(out, object)
}

func trailObjectOf(t *catalog.Trail) trailObject {
	object := trailObject{
		Direction: t.Direction,
		Starts:    []columnName{}, Columns: []columnObject{}, Links: []linkObject{}, Gaps: []gapObject{},
	}
	for _, start := range t.Starts {
		object.Starts = append(object.Starts, nameOf(start))
	}
	for _, column := range t.Columns {
		object.Columns = append(object.Columns, columnObjectOf(column))
		for _, link := range t.Links(column) {
			object.Links = append(object.Links, linkObject{
				From: nameOf(link.From), To: nameOf(link.To()),
				Direct: link.Role.IsDirect(), Role: link.Role, Masked: link.Masked,
				stepObject: stepObjectOf(link.Step),
			})
		}
		for _, gap := range t.Gaps(column) {
			object.Gaps = append(object.Gaps, gapObject{nameOf(column), gap.ID, gap.Plan(), gap.WhyUnknown(t.Direction)})
		}
	}
	return object
}

func nameOf(column *catalog.Column) columnName {
	return columnName{Location: string(column.Place.Location), Field: column.Field}
}

func columnObjectOf(column *catalog.Column) columnObject {
	object := columnObject{columnName: nameOf(column), Tags: append([]string{}, column.Tags...), Steps: []stepObject{}}
	if column.Declared != nil {
		object.Type = column.Declared.Type
	}
	for _, step := range column.Steps {
		object.Steps = append(object.Steps, stepObjectOf(step))
	}
	return object
}

func stepObjectOf(step *catalog.Step) stepObject {
	return stepObject{Contract: step.Contract.ID, Owner: step.Contract.Owner(), Expression: step.SQL, Opaque: step.Opaque}
}
