package baseline

import (
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/repo/graph"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/plans"
	"github.com/invaract/invaract-lint/report"
)

// This file finds what readers lose, although the contract's datasets stay as they are.

// deprecation returns the change that tells readers to move, if there is one.
func deprecation(old, c *contract.Contract) []report.Change {
	for _, status := range []string{"retired", "deprecated"} {
		if c.HasStatus(status) && !old.HasStatus(status, "retired") {
			return []report.Change{{
				Contract: c.ID, Kind: report.SchemaChange, Level: report.Patch,
				Summary: "the contract was " + status, Before: old.Status, After: c.Status,
			}}
		}
	}
	return nil
}

// raiseUnwritten makes a major change of each declared field that the job has stopped writing.
// It then counts as a change of the contract, which 'logic: allow' does not free from a bump.
func (d *Difference) raiseUnwritten(old, u *project.Unit, g *graph.Graph) {
	before := g.Job(old)
	if !before.IsRecorded || d.MovedTools != "" {
		return
	}
	for _, field := range g.Job(u).Unwritten {
		if !wasWritten(field, old.Contract(), before.Unwritten) {
			continue
		}
		change := report.Change{Contract: u.ID(), Dataset: field.Output.Name, Field: field.Field, Kind: report.ColumnChange}
		change.Before = "written"
		isOfField := func(c report.Change) bool {
			return c.Kind == change.Kind && c.Dataset == change.Dataset && strings.EqualFold(c.Field, change.Field)
		}
		if at := slices.IndexFunc(d.Logic, isOfField); at >= 0 {
			change = d.Logic[at]
			d.Logic = slices.Delete(d.Logic, at, at+1)
		}
		change.Level = report.Major
		change.Summary = "the job no longer writes this field"
		d.Schema = append(d.Schema, change)
	}
}

// wasWritten reports whether an earlier contract declares a field, and its job gave a value to it.
func wasWritten(field plans.Unwritten, old *contract.Contract, unwritten []plans.Unwritten) bool {
	isSame := func(other plans.Unwritten) bool {
		isWithin := strings.HasPrefix(strings.ToLower(field.Field)+".", strings.ToLower(other.Field)+".")
		return other.Output.Name == field.Output.Name && isWithin
	}
	for _, output := range old.Outputs {
		for path := range output.AllFields() {
			if output.Name == field.Output.Name && strings.EqualFold(path, field.Field) {
				return !slices.ContainsFunc(unwritten, isSame)
			}
		}
	}
	return false
}
