package catalog

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/invaract/invaract-lint/internal/gitrepo"
	"github.com/invaract/invaract-lint/internal/rejudge"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/repo/source"
)

// olderInARow is the number of commits from before the span after which no further one is looked at. One may be misdated.
const olderInARow = 100

// zones is how far the dates of two time zones can be apart.
const zones = 24 * time.Hour

// datedCommit is a commit with the day by which it is judged.
type datedCommit struct {
	*Commit
	stored *gitrepo.Commit
	day    time.Time
}

// timeline is the commits of a span, the oldest first.
type timeline struct {
	commits []datedCommit
	// startsEarlier is set if the first commit's own changes are not in the span, or cannot be told.
	startsEarlier bool
}

func (l *ViolationLog) note(format string, args ...any) {
	l.Notes = append(l.Notes, fmt.Sprintf(format, args...))
}

func (l *ViolationLog) readHistory(root *source.Root, request project.Request) {
	line := l.readTimeline(root.Repo)
	judge := rejudge.New(root, request)
	book := newLedger(judge)
	lapseUntil := func(last time.Time) {
		for day, found := judge.NextLapse(last); found; day, found = judge.NextLapse(last) {
			book.enter(judge.Day(day), Event{Cause: Lapsed, Day: day})
		}
	}
	unjudged := 0
	for i, commit := range line.commits {
		lapseUntil(commit.day)
		change, err := judge.Commit(commit.stored, commit.day)
		if err != nil {
			l.addUnjudged(commit.Commit, err.Error(), unjudged > 0)
			unjudged++
			continue
		}
		event := Event{Cause: Committed, Day: commit.day, Commit: commit.Commit, AfterUnjudged: unjudged}
		if i == 0 && line.startsEarlier {
			event.Cause = Earlier
		}
		book.enter(change, event)
		l.Judged = true
		unjudged = 0
	}
	lapseUntil(l.Today)
	for _, v := range book.violations {
		v.OpenAtStart = v.Began.Day.Before(l.Since)
		if v.Ended == nil && unjudged > 0 {
			v.Doubt = "the last commit could not be judged"
		}
		if v.Ended == nil || !v.Ended.Day.Before(l.Since) {
			l.Violations = append(l.Violations, v)
		}
	}
	for _, file := range judge.FromDisk() {
		l.note("Git does not hold '%s', so the commits were judged by that file as it is now.", file)
	}
}

func (l *ViolationLog) addUnjudged(commit *Commit, reason string, followsOne bool) {
	if !followsOne || l.Unjudged[len(l.Unjudged)-1].Reason != reason {
		l.Unjudged = append(l.Unjudged, &Unjudged{Reason: reason})
	}
	last := l.Unjudged[len(l.Unjudged)-1]
	last.Commits = append(last.Commits, commit)
}

// readTimeline returns the commits of the span, after the one that was the head when it began.
func (l *ViolationLog) readTimeline(repo *gitrepo.Repo) timeline {
	if repo == nil {
		l.note("This folder is in no Git repository, so there is no history to judge.")
		return timeline{}
	}
	head, err := repo.Resolve("HEAD")
	if errors.Is(err, gitrepo.ErrUnknownRevision) {
		l.note("There is no commit yet, so there is no history to judge.")
		return timeline{}
	}
	l.HasHistory = true
	var commits []datedCommit
	if err == nil {
		commits, err = recentCommits(repo, head, l.Since)
	}
	if commits == nil {
		l.note("HEAD cannot be read: %v.", err)
		return timeline{}
	}
	l.Head = commits[len(commits)-1].Commit
	redated := putInOrder(commits, l.Today)
	first := slices.IndexFunc(commits, func(c datedCommit) bool { return !c.day.Before(l.Since) })
	if first < 0 {
		first = len(commits)
	}
	l.Commits = len(commits) - first
	for _, c := range redated {
		if !c.day.Before(l.Since) {
			l.note("Commit %.7s is dated %s, out of order, so it counts as of %s.", c.ID, dateOf(c.Committed), dateOf(c.day))
		}
	}
	if last := commits[len(commits)-1].day; last.Sub(l.Today) > zones {
		l.note("The history goes on to %s, and the commits after %s are judged too.", dateOf(last), dateOf(l.Today))
	}
	if first > 0 {
		return timeline{commits: commits[first-1:], startsEarlier: true}
	}
	if err != nil {
		l.noteEndOfHistory(repo, commits[0], err)
	}
	return timeline{commits: commits, startsEarlier: err != nil}
}

func (l *ViolationLog) noteEndOfHistory(repo *gitrepo.Repo, oldest datedCommit, err error) {
	if repo.IsShallow() {
		l.note("This clone is shallow: its history ends at %.7s of %s. Run 'git fetch --unshallow' to see what was before.",
			oldest.ID, dateOf(oldest.day))
		return
	}
	l.note("The history before %.7s of %s cannot be read: %v.", oldest.ID, dateOf(oldest.day), err)
}

// recentCommits returns the first parents back to well before a day, the oldest first. The error says why they end early.
func recentCommits(repo *gitrepo.Repo, head *gitrepo.Commit, since time.Time) (commits []datedCommit, failure error) {
	older := 0
	for stored, err := range repo.FirstParents(head) {
		var details gitrepo.Details
		if err == nil {
			details, err = repo.Details(stored)
		}
		if err != nil || older == olderInARow {
			failure = err
			break
		}
		day := dayOf(details.Committed)
		commits = append(commits, datedCommit{Commit: &Commit{ID: stored.ID, Details: details}, stored: stored, day: day})
		older++
		if !day.Before(since) {
			older = 0
		}
	}
	slices.Reverse(commits)
	return commits, failure
}

// putInOrder keeps the days from going backwards, and returns the commits that are off by more than time zones explain.
// A commit takes its parent's day if its own is earlier, or is after both today and the head's.
func putInOrder(commits []datedCommit, today time.Time) (redated []datedCommit) {
	headDay := commits[len(commits)-1].day
	isFuture := func(c datedCommit) bool { return c.day.After(today) && c.day.After(headDay) }
	// The first commit has no parent to go by.
	last := commits[slices.IndexFunc(commits, func(c datedCommit) bool { return !isFuture(c) })].day
	for i := range commits {
		c := &commits[i]
		own := c.day
		if own.Before(last) || isFuture(*c) {
			c.day = last
		}
		if own.Sub(c.day).Abs() > zones {
			redated = append(redated, *c)
		}
		last = c.day
	}
	return redated
}

func dateOf(t time.Time) string { return t.Format(time.DateOnly) }
