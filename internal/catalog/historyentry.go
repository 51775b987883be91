package catalog

import (
	"fmt"
	"slices"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/repo/baseline"
	"github.com/invaract/invaract-lint/internal/repo/graph"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/report"
)

// entry says what happened between two moments. Where the earlier one cannot be read, the last that can stands in for it.
func (w *historyWalk) entry(before, now moment) *HistoryEntry {
	e := &HistoryEntry{File: now.name, VersionBefore: before.number(), Version: now.number()}
	switch {
	case !now.exists():
		if before.exists() && (!before.isReadable() || w.scope.isIn(before.version)) {
			e.Changes = []report.Change{{Contract: before.id, Kind: report.SchemaChange, Level: report.Major, Summary: "the contract was deleted"}}
		}
	case !now.isReadable():
		if !before.exists() {
			e.Changes = []report.Change{{Contract: now.id, Kind: report.SchemaChange, Summary: "the contract's file was added"}}
		}
		// What is broken today was broken by a commit, unless it was edited since.
		if now.commit != nil || !before.exists() || before.isReadable() || !now.unit.SameContent(before.unit) {
			e.addGap(*now.problem)
		}
	default:
		w.compare(e, before, now)
	}
	return e
}

// compare fills the entry of a readable version.
func (w *historyWalk) compare(e *HistoryEntry, before, now moment) {
	last := w.lastWhere(before, (*version).isReadable)
	if !before.exists() {
		e.Changes = w.scope.arrival(now.version, "was added")
	} else if last.version == nil {
		e.Changes = w.scope.arrival(now.version, "can first be read here")
	}
	if last.version == nil {
		if w.scope.isIn(now.version) && (now.unit.HasPlan() || len(now.unit.Jobs()) > 0) {
			e.addProblem(now.recordingProblem())
		}
		return
	}
	e.VersionBefore = last.number()
	difference := diffVersions(last.version, now.version)
	e.addChanges(w.scope.filter(schemaChanges(difference), last.version, now.version), last, before)

	isInScope := w.scope.isIn(last.version) || w.scope.isIn(now.version)
	if isInScope && isJobTouched(last.version, now.version) {
		e.addProblem(now.recordingProblem())
	}
	if !now.isRecorded() {
		return
	}
	recorded := w.lastWhere(last, now.isComparableTo)
	if recorded.version == nil {
		if isInScope {
			e.Changes = append(e.Changes, w.scope.formulas(now.version)...)
			e.addGap(HistoryGap{GapFirstRecording, "there is no earlier recording to compare with, so what the job did before is unknown"})
		}
		return
	}
	if recorded.version != last.version {
		difference = diffVersions(recorded.version, now.version)
	}
	logic := w.scope.filter(logicChanges(difference), recorded.version, now.version)
	e.addChanges(logic, recorded, before)
	if logic != nil && recorded.plan() != nil && staleness(recorded.unit, recorded.plan()) != nil {
		e.addGap(HistoryGap{GapSpan, "the job was edited before this recording, so the change may be that of an earlier commit"})
	}
	if isInScope && difference.MovedTools != "" {
		e.addGap(HistoryGap{GapToolsMoved, "the same job has another plan, because " + difference.MovedTools + " moved"})
	}
}

// isJobTouched reports whether a change concerns the job or its recording. To move them, or to reword the contract, does not.
func isJobTouched(old, now *version) bool {
	if !now.unit.HasPlan() && now.isRecorded() && !now.recording.SameContent(old.recording) {
		return false // it has only fingerprints, and they were renewed
	}
	return !now.recording.SameContent(old.recording) || baseline.NeedsRecording(old.unit, now.unit)
}

// addChanges says so if the changes were found against another moment than the one just before.
func (e *HistoryEntry) addChanges(changes []report.Change, since, before moment) {
	e.Changes = append(e.Changes, changes...)
	if changes != nil && since.commit != before.commit {
		const message = "this is compared with %.7s, so the change may be that of a commit between the two"
		e.addGap(HistoryGap{GapSpan, fmt.Sprintf(message, since.commit.ID)})
	}
}

func (e *HistoryEntry) addProblem(problem *HistoryGap) {
	if problem != nil {
		e.addGap(*problem)
	}
}

func (e *HistoryEntry) addGap(gap HistoryGap) {
	if !slices.Contains(e.Gaps, gap) {
		e.Gaps = append(e.Gaps, gap)
	}
}

// diffVersions compares two readable versions. It looks at the commit's other contracts only if the answer can depend on them.
func diffVersions(old, now *version) baseline.Difference {
	view := now.unit.View()
	g := graph.New(view.Settings.Locations, []*project.Unit{now.unit})
	isOtherFormat := old.plan() != nil && now.plan() != nil && old.plan().HasOlderFormat() != now.plan().HasOlderFormat()
	if isOtherFormat || startsToInherit(old.unit.Contract(), now.unit.Contract()) {
		g = graph.Of(view, now.unit)
	}
	return baseline.Diff(old.unit, now.unit, g)
}

// startsToInherit reports whether an input has dropped its schema, which is no change if its producer has the same.
func startsToInherit(old, now *contract.Contract) bool {
	return slices.ContainsFunc(now.Inputs, func(input *contract.Dataset) bool {
		hadSchema := func(earlier *contract.Dataset) bool { return earlier.Name == input.Name && earlier.Fields != nil }
		return input.Fields == nil && slices.ContainsFunc(old.Inputs, hadSchema)
	})
}

func isOfSchema(c report.Change) bool { return c.Kind == report.SchemaChange }

func schemaChanges(d baseline.Difference) []report.Change {
	return slices.DeleteFunc(slices.Concat(d.Deprecation, d.Schema), func(c report.Change) bool { return !isOfSchema(c) })
}

// logicChanges also has the fields that the job has stopped writing, which a check counts against the schema.
func logicChanges(d baseline.Difference) []report.Change {
	return slices.DeleteFunc(slices.Concat(d.Schema, d.Logic), isOfSchema)
}
