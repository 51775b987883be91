package catalog

import (
	"slices"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/parallel"
	"github.com/invaract/invaract-lint/internal/role"
	"github.com/invaract/invaract-lint/plans"
	"github.com/invaract/invaract-lint/report"
)

// PlanState says how far a contract's plan can be trusted.
type PlanState string

// The states of a plan. That of a stale one is shown, though the job may now do something else.
const (
	PlanRecorded   PlanState = "recorded"
	PlanStale      PlanState = "stale"
	PlanMissing    PlanState = "missing"
	PlanUnreadable PlanState = "unreadable"
	// PlanUnverified may be stale, since its job is not in the repository.
	PlanUnverified PlanState = "unverified"
)

// Step is how a job gives a column its value, or one of the ways in which it chooses a place's rows.
type Step struct {
	Contract *Contract
	Column   *Column
	SQL      string
	// Opaque is set if a UDF or an unknown step is on the way.
	Opaque bool
	Links  []*Link
}

// Link leads from a column to a step that reads it.
type Link struct {
	From *Column
	Step *Step
	Role role.Role
	// Masked is set if only a hash or a count of the column is kept.
	Masked bool
}

// To returns the column that the link leads to.
func (l *Link) To() *Column { return l.Step.Column }

// Plan returns the state of the contract's plan. It is empty until a question has needed that.
func (c *Contract) Plan() PlanState { return c.plan }

// Steps returns all that the contract's job does, once a question has needed its plan.
func (c *Contract) Steps() []*Step { return c.steps }

// trace reads the plans that were not read yet, and links their steps to the columns.
func (c *Catalog) trace(contracts []*Contract) {
	var untraced []*Contract
	for _, each := range contracts {
		if each.plan == "" {
			each.plan = PlanMissing
			untraced = append(untraced, each)
		}
	}
	steps := make([][]plans.Step, len(untraced))
	parallel.For(len(untraced), func(i int) { steps[i] = c.readPlan(untraced[i]) })
	for i, each := range untraced {
		c.addSteps(each, steps[i])
	}
}

func (c *Catalog) readPlan(of *Contract) []plans.Step {
	plan, _ := of.Unit.Recording().Plan() // a check says what is wrong with it
	switch {
	case !of.Unit.HasPlan():
		return nil
	case plan == nil:
		of.plan = PlanUnreadable
		return nil
	}
	of.plan = stateBy(c.graph.Freshness(of.Unit, plan))
	return plan.Steps(of.Contract, c.graph.LocationsOf(of.Unit))
}

func stateBy(freshness []report.Finding) PlanState {
	isUnverified := func(f report.Finding) bool { return f.Code == report.PlanFreshnessUnverified }
	switch {
	case report.HasError(freshness):
		return PlanStale
	case slices.ContainsFunc(freshness, isUnverified):
		return PlanUnverified
	}
	return PlanRecorded
}

func (c *Catalog) addSteps(of *Contract, steps []plans.Step) {
	datasets := map[*contract.Dataset]*Dataset{}
	for _, d := range of.Datasets() {
		datasets[d.Dataset] = d
	}
	datasetOf := func(declared *contract.Dataset) *Dataset {
		if datasets[declared] == nil {
			datasets[declared] = c.newDataset(of, declared)
			datasets[declared].isUndeclared = true
		}
		return datasets[declared]
	}
	for _, traced := range steps {
		output := datasetOf(traced.Output)
		columns := []*Column{output.Places[0].Rows}
		if traced.Field != "" {
			columns = output.need(traced.Field)
		}
		for _, column := range columns {
			step := stepFor(of, column, traced)
			for _, input := range traced.Inputs {
				from := datasetOf(input.Dataset)
				for _, link := range step.link(from, input) {
					if output.isUndeclared || from.isUndeclared || link.From.hasStrayTags {
						c.carryStrayTags(link)
					}
				}
			}
		}
	}
}

// stepFor adds a step, unless the job has the same one in another statement or clause.
func stepFor(of *Contract, column *Column, traced plans.Step) *Step {
	for _, earlier := range slices.Backward(column.Steps) {
		if earlier.Contract != of {
			break
		}
		if earlier.SQL == traced.SQL {
			earlier.Opaque = earlier.Opaque || traced.Opaque
			return earlier
		}
	}
	step := &Step{Contract: of, Column: column, SQL: traced.SQL, Opaque: traced.Opaque}
	column.Steps = append(column.Steps, step)
	of.steps = append(of.steps, step)
	return step
}

// link returns the links that are new.
func (s *Step) link(d *Dataset, input plans.StepInput) (added []*Link) {
	for _, from := range columnsRead(d, input) {
		isSame := func(l *Link) bool { return l.From == from && l.Role == input.Role }
		if at := slices.IndexFunc(s.Links, isSame); at >= 0 {
			// One part of the column may be hashed, and another not.
			s.Links[at].Masked = s.Links[at].Masked && input.Masked
			continue
		}
		link := &Link{From: from, Step: s, Role: input.Role, Masked: input.Masked}
		s.Links = append(s.Links, link)
		from.Uses = append(from.Uses, link)
		added = append(added, link)
	}
	return added
}

func columnsRead(d *Dataset, input plans.StepInput) (columns []*Column) {
	if input.Role != role.Rows {
		return d.need(input.Field)
	}
	for _, place := range d.Places {
		columns = append(columns, place.Rows)
	}
	return columns
}
