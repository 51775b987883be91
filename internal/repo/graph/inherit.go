package graph

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/plans"
	"github.com/invaract/invaract-lint/report"
)

// Contract returns a valid contract in which each input without a schema has its producer's.
// That is the contract which a job is recorded with, and its plan is judged by.
func (g *Graph) Contract(u *project.Unit) *contract.Contract {
	own := u.Contract()
	if !slices.ContainsFunc(own.Inputs, lacksSchema) {
		return own
	}
	return g.contracts.get(u, func() *contract.Contract { return g.Complete(u, own) })
}

// Complete is Contract for any version of a unit's contract. It returns a copy.
func (g *Graph) Complete(u *project.Unit, c *contract.Contract) *contract.Contract {
	completed := *c
	completed.Inputs = slices.Clone(c.Inputs)
	for i, input := range c.Inputs {
		if lacksSchema(input) {
			completed.Inputs[i] = g.Inherit(Declaration{Unit: u, Dataset: input})
		}
	}
	return &completed
}

func lacksSchema(d *contract.Dataset) bool { return d.Fields == nil }

// Inherit returns an input with its producer's schema, or as it is if no other contract says what it holds.
func (g *Graph) Inherit(input Declaration) *contract.Dataset {
	suppliers := g.Suppliers(input)
	if !slices.ContainsFunc(suppliers, func(d Declaration) bool { return d.Unit != input.Unit }) {
		return input.Dataset
	}
	promise := g.promises.get(keyOf(g.namesOf(input)), func() *contract.Dataset { return promiseOf(suppliers) })
	if len(promise.Fields) == 0 {
		return input.Dataset
	}
	d := *input.Dataset
	d.Fields = inherited(promise.Fields, d.Position)
	d.FieldsFrom = promise.FieldsFrom
	// The constraints hold only for a job that reads the files as they were written.
	d.Format = cmp.Or(d.Format, promise.Format)
	if d.Format == promise.Format && promise.CSV != nil {
		d.CSV = maps.Clone(promise.CSV)
		maps.Copy(d.CSV, input.Dataset.CSV)
	}
	return &d
}

// inherited copies fields for a reader. It need not read them all, and findings on them belong in its own file.
func inherited(fields []*contract.Field, position report.Position) (copies []*contract.Field) {
	for _, f := range fields {
		copied := *f
		copied.Required = false
		copied.Position = position
		copied.Properties = inherited(f.Properties, position)
		copies = append(copies, &copied)
	}
	return copies
}

// promiseOf returns what holds for the rows of all the outputs together.
func promiseOf(outputs []Declaration) *contract.Dataset {
	// The fields' order is part of a recording, so it must not depend on how the files were found.
	outputs = slices.Clone(outputs)
	slices.SortStableFunc(outputs, func(a, b Declaration) int { return strings.Compare(a.Unit.ID(), b.Unit.ID()) })
	first := outputs[0].Dataset
	promise := &contract.Dataset{Fields: first.Fields, FieldsFrom: outputs[0].Unit.ID(), Format: first.Format, CSV: first.CSV}
	for _, other := range outputs[1:] {
		promise.Fields = united(promise.Fields, other.Dataset.Fields)
		promise.Format = cmp.Or(promise.Format, other.Dataset.Format)
	}
	return promise
}

// united returns the fields of two outputs at one place. Each has the tags of either, and promises only what both do.
func united(ours, theirs []*contract.Field) (all []*contract.Field) {
	unpaired := make(map[string]*contract.Field, len(theirs))
	for _, f := range theirs {
		unpaired[strings.ToLower(f.Name)] = f
	}
	for _, f := range ours {
		all = append(all, unitedField(f, unpaired[strings.ToLower(f.Name)]))
		delete(unpaired, strings.ToLower(f.Name))
	}
	for _, f := range theirs {
		if unpaired[strings.ToLower(f.Name)] != nil {
			all = append(all, unitedField(f, nil))
		}
	}
	return all
}

// unitedField takes nil for a field that the other output does not declare.
func unitedField(ours, theirs *contract.Field) *contract.Field {
	if theirs == nil {
		theirs = &contract.Field{Nullable: true}
	}
	f := *ours
	f.Nullable = ours.Nullable || theirs.Nullable
	f.AnyWidth = ours.AnyWidth || theirs.AnyWidth
	// Two jobs can each write a key once.
	f.PrimaryKey = false
	f.Unique = false
	f.Constraints = slices.DeleteFunc(slices.Clone(ours.Constraints), func(c contract.Constraint) bool { return !theirs.Promises(c) })
	f.SensitivityTags = slices.Compact(slices.Sorted(slices.Values(slices.Concat(ours.SensitivityTags, theirs.SensitivityTags))))
	f.Properties = united(ours.Properties, theirs.Properties)
	return &f
}

// Freshness says whether a unit's jobs, or what they were recorded with, have changed since a plan was recorded.
func (g *Graph) Freshness(u *project.Unit, plan *plans.Snapshot) []report.Finding {
	against := func(c *contract.Contract) []report.Finding {
		return plan.FreshnessWith(g.LocationsOf(u), c, u.Jobs(), u.Folder())
	}
	findings := against(g.Contract(u))
	if !report.HasError(findings) || g.Contract(u) == u.Contract() {
		return findings
	}
	// A job that gives its reader a schema needs no producer's, and may have been recorded before there was one.
	if asWritten := against(u.Contract()); !report.HasError(asWritten) {
		return asWritten
	}
	return findings
}
