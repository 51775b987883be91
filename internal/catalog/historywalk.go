package catalog

import (
	"fmt"
	"slices"

	"github.com/invaract/invaract-lint/internal/gitrepo"
	"github.com/invaract/invaract-lint/internal/repo/source"
)

// historyWalk follows one contract from the working tree back through every commit.
// It reads the contract only where a commit touches the files that belong to it.
type historyWalk struct {
	*past
	scope   *scope
	history *History
	// versions holds the contract in each commit that was reached so far, by the commit's index.
	versions []*version
}

// moment is a version, and a commit that has it. The commit is nil for the working tree, and for the time before the first.
type moment struct {
	*version
	commit *gitrepo.Ancestor
}

// follow returns the history of what a scope selects from a contract. A limit of 0 is none.
func (p *past) follow(today *version, s *scope, limit int) *History {
	h := &History{Contract: today.id, File: today.name, Field: s.field}
	w := &historyWalk{past: p, scope: s, history: h, versions: make([]*version, len(p.commits))}
	if today.isReadable() && s.isIn(today) && !today.unit.HasPlan() && !today.isRecorded() {
		w.note(HistoryGap{GapPlanMissing, "it has no recorded plan, so a change of its job's logic cannot be shown"})
	}
	if reason := p.whyNoHistory(today); reason != "" {
		w.note(HistoryGap{GapNoHistory, reason})
		return h
	}
	for _, id := range p.replaced {
		const message = "%.7s is read as it was committed, so what 'git replace' or a graft puts in its place is not shown"
		w.note(HistoryGap{GapReplaced, fmt.Sprintf(message, id)})
	}
	if head, err := p.earlierVersion(today, nil, p.commits[0]); err != nil {
		w.noteEnd(p.commits[0], err)
	} else {
		w.versions[0] = head
		w.add(nil, w.entry(moment{head, p.commits[0]}, moment{version: today}))
	}
	for _, commit := range p.commits {
		if w.versions[commit.Index] != nil {
			w.visit(moment{w.versions[commit.Index], commit})
		}
		if limit > 0 && len(h.Entries) > limit {
			h.Entries = h.Entries[:limit]
			h.More = true
			break
		}
	}
	return h
}

func (p *past) whyNoHistory(today *version) string {
	switch {
	case source.IsOutside(today.name) || today.exists() && today.unit.IsUpstream() && !p.workTree.Files.Holds(today.name):
		return "it belongs to another repository, which has its history"
	case len(p.commits) == 0:
		return "there is no commit yet"
	}
	return ""
}

func (w *historyWalk) visit(now moment) {
	commit := now.commit
	if commit.IsCut() {
		const message = "this clone is shallow, and its history ends at %.7s. Run 'git fetch --unshallow' to see the rest"
		w.note(HistoryGap{GapShallow, fmt.Sprintf(message, commit.ID)})
	}
	isKnown := !commit.IsCut()
	untouched := 0
	for _, edge := range commit.Edges {
		parent, isTouched := w.across(now, edge)
		isKnown = isKnown && parent.version != nil
		if !isTouched {
			untouched++
		}
	}
	switch {
	case !isKnown:
	case len(commit.Edges) == 0:
		w.add(commit, w.entry(moment{version: absentVersion(now.name, now.id)}, now))
	case untouched == len(commit.Edges):
	case len(commit.Edges) == 1:
		w.add(commit, w.entry(w.at(commit.Edges[0].Parent), now))
	default:
		w.add(commit, w.mergeEntry(now, untouched > 0))
	}
}

func (w *historyWalk) at(commit *gitrepo.Ancestor) moment {
	return moment{w.versions[commit.Index], commit}
}

// across finds the contract in an earlier commit, and reports whether its files differ there.
// The version is nil if the clone lacks what it takes to tell.
func (w *historyWalk) across(now moment, edge gitrepo.Edge) (_ moment, isTouched bool) {
	isTouched, err := edge.Diff.Touches(&now.watched)
	known := w.versions[edge.Parent.Index]
	// One branch may have lost track of a contract that another has followed through a move.
	if err == nil && (known == nil || !known.exists()) {
		earlier := now.version
		if isTouched {
			earlier, err = w.earlierVersion(now.version, now.commit, edge.Parent)
		}
		if err == nil {
			w.versions[edge.Parent.Index] = earlier
		}
	}
	if err != nil {
		w.noteEnd(now.commit, err)
		return moment{}, true
	}
	return w.at(edge.Parent), isTouched
}

// lastWhere goes back from a moment to the first whose version passes a test. Its version is nil if there is none.
// At a merge it takes the parent from which the contract came.
func (w *historyWalk) lastWhere(from moment, passes func(*version) bool) moment {
	for from.version != nil && !passes(from.version) {
		var next moment
		if from.commit == nil {
			return next
		}
		for i, edge := range from.commit.Edges {
			parent, isTouched := w.across(from, edge)
			if i == 0 || !isTouched {
				next = parent
			}
			if !isTouched {
				break
			}
		}
		from = next
	}
	return from
}

// add leaves out an entry that has nothing to say. The commit is nil for the working tree.
func (w *historyWalk) add(commit *gitrepo.Ancestor, e *HistoryEntry) {
	if len(e.Changes) == 0 && len(e.Gaps) == 0 {
		return
	}
	e.Uncommitted = commit == nil
	if commit != nil {
		details, err := w.repo.Details(commit.Commit)
		if err != nil {
			e.Gaps = append(e.Gaps, *missingGap("the commit cannot be read", err))
		}
		e.Commit = Commit{ID: commit.ID, Details: details}
	}
	w.history.Entries = append(w.history.Entries, e)
}

func (w *historyWalk) noteEnd(commit *gitrepo.Ancestor, err error) {
	w.note(*missingGap(fmt.Sprintf("the history ends at %.7s", commit.ID), err))
}

func (w *historyWalk) note(gap HistoryGap) {
	if !slices.Contains(w.history.Gaps, gap) {
		w.history.Gaps = append(w.history.Gaps, gap)
	}
}
