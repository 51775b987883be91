package catalog

import (
	"slices"

	"github.com/invaract/invaract-lint/internal/gitrepo"
	"github.com/invaract/invaract-lint/report"
)

// mergeEntry says what a merge did by itself: what no branch brought, what it dropped from one, and how it settled a conflict.
// takesOneSide is set if the contract's files are those of a parent.
func (w *historyWalk) mergeEntry(merge moment, takesOneSide bool) *HistoryEntry {
	edges := merge.commit.Edges
	own := &HistoryEntry{File: merge.name, VersionBefore: w.at(edges[0].Parent).number(), Version: merge.number()}
	if takesOneSide && w.dropsNothing(merge) {
		return own
	}
	sides := make([]*HistoryEntry, len(edges))
	for i, edge := range edges {
		sides[i] = w.entry(w.at(edge.Parent), merge)
	}
	for i, side := range sides {
		changes := slices.Clone(side.Changes)
		for j, other := range sides {
			if j != i && changes != nil {
				changes = w.withoutBrought(changes, w.at(edges[i].Parent), w.at(edges[j].Parent), other.Changes)
			}
		}
		// Each subject is told once, against the first parent from which it differs.
		changes = slices.DeleteFunc(changes, func(c report.Change) bool { return hasSubject(own.Changes, c) })
		own.Changes = append(own.Changes, changes...)
		for _, gap := range side.Gaps {
			if len(changes) > 0 || !takesOneSide && isInAll(sides, gap) {
				own.addGap(gap)
			}
		}
	}
	return own
}

// dropsNothing reports whether each parent whose files the merge did not take had left them alone since its branch began.
// That is so for most merges, and needs no plan to be compared.
func (w *historyWalk) dropsNothing(merge moment) bool {
	var taken *gitrepo.Ancestor
	var others []moment
	for _, edge := range merge.commit.Edges {
		if parent, isTouched := w.across(merge, edge); isTouched {
			others = append(others, parent)
		} else {
			taken = edge.Parent
		}
	}
	return !slices.ContainsFunc(others, func(other moment) bool {
		_, isTouched := w.forkOf(other, taken)
		return isTouched
	})
}

// forkOf returns the contract where two branches parted, and whether the first has touched it since.
// The version is nil if they do not meet in this clone.
func (w *historyWalk) forkOf(ours moment, theirs *gitrepo.Ancestor) (_ moment, isTouched bool) {
	fork := gitrepo.Fork(w.commits, ours.commit, theirs)
	if fork == nil {
		return moment{}, false
	}
	return w.across(ours, gitrepo.Edge{Parent: fork, Diff: w.diff(fork, ours.commit)})
}

// withoutBrought takes from a merge's changes against our parent those that came with theirs.
// againstTheirs holds its changes against that one.
func (w *historyWalk) withoutBrought(changes []report.Change, ours, theirs moment, againstTheirs []report.Change) []report.Change {
	var onOurSide, onTheirSide []report.Change
	if fork, _ := w.forkOf(ours, theirs.commit); fork.version != nil {
		onOurSide = w.entry(fork, ours).Changes
		onTheirSide = w.entry(fork, theirs).Changes
	}
	return slices.DeleteFunc(changes, func(c report.Change) bool {
		isSame := func(other report.Change) bool {
			return sameSubject(c, other) && c.Summary == other.Summary && c.Before == other.Before && c.After == other.After
		}
		// One change of logic may be worded otherwise beside the other side's, so its subject counts too.
		tookTheirs := !hasSubject(onOurSide, c) && !hasSubject(againstTheirs, c)
		return tookTheirs || slices.ContainsFunc(onTheirSide, isSame)
	})
}

func sameSubject(a, b report.Change) bool {
	return a.Kind == b.Kind && a.Dataset == b.Dataset && a.Field == b.Field && a.OnInput == b.OnInput
}

func hasSubject(changes []report.Change, c report.Change) bool {
	return slices.ContainsFunc(changes, func(other report.Change) bool { return sameSubject(c, other) })
}

func isInAll(entries []*HistoryEntry, gap HistoryGap) bool {
	return !slices.ContainsFunc(entries, func(e *HistoryEntry) bool { return !slices.Contains(e.Gaps, gap) })
}
