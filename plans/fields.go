package plans

import (
	"slices"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/plans/internal/lineage"
	"github.com/invaract/invaract-lint/plans/internal/verify"
)

// Use is a field of an input that the job refers to.
type Use struct {
	Input *contract.Dataset
	Name  string
	// Type is the field's as the job read it, less the members that this use does not need.
	Type contract.Type
	// Idle is set if the field changes nothing that is stored. The plan cannot tell whether the job named it or said *.
	Idle bool
	// Position is the place in a line of CSV, from 1, that the job takes the field from. It is 0 if it goes by the name.
	Position int
}

// Uses lists the fields of its inputs that the job refers to, in values as well as in filters, joins and orders.
func (s *Snapshot) Uses(c *contract.Contract, locations map[string]string) (uses []Use) {
	found := lineage.Uses(s.plan, lineage.Declare(c, locations))
	uses = slices.Grow(uses, len(found))
	for _, use := range found {
		uses = append(uses, Use(use))
	}
	return uses
}

// Unwritten is a declared field of an output to which the job gives no value.
type Unwritten struct {
	Output *contract.Dataset
	// Field is a dotted path.
	Field string
	// Absent is set if the data has no such column at all. Otherwise it is NULL, or the table or another job fills it.
	Absent bool
}

// Unwritten lists the declared fields of its outputs to which the job gives no value.
func (s *Snapshot) Unwritten(c *contract.Contract, locations map[string]string) (fields []Unwritten) {
	for _, field := range verify.UnwrittenFields(s.plan, c, ir.NewPlaces(c, locations)) {
		fields = append(fields, Unwritten(field))
	}
	return fields
}
