package catalog

import (
	"cmp"
	"slices"
	"time"

	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/report"
)

// defaultDays is how far back the violations go, unless the question says otherwise.
const defaultDays = 90

// ViolationsQuestion says which violations are wanted.
type ViolationsQuestion struct {
	// Request names the config and the layers, if not each commit's own. Its Paths must be empty.
	Request project.Request
	// Today defaults to the local date, and Since to 90 days before it. Only their dates count.
	Today, Since time.Time
	// Files holds the paths of dead-letter files, and of the JSON reports of data.
	Files []string
}

// ViolationLog is the violations of a span of time. Each of its days is a midnight in UTC.
type ViolationLog struct {
	Since, Today time.Time
	// HasHistory is false without Git, and before the first commit.
	HasHistory bool
	// Head is nil if there is none, or it cannot be read.
	Head *Commit
	// Commits counts those in the span, judged or not.
	Commits int
	// Judged is false if no state of the repository could be judged, so that an empty list says nothing.
	Judged bool
	// Violations is in the order in which they began.
	Violations []*Violation
	Unjudged   []*Unjudged
	// Rows holds what the files say, by the time of the run.
	Rows []*RowViolation
	// Notes says, in sentences, what the log leaves out or takes for granted.
	Notes []string
}

// Violation is one breach of one rule, for as long as it lasted. Its description is the last that it had.
type Violation struct {
	// Contract is the id. It is empty for a file that never had one, and for the repository as a whole.
	Contract, Owner string
	// File is the contract's, or else the one that the finding is about.
	File string
	// Rule is the id of a policy's rule, or else the code.
	Rule                    string
	Code                    report.Code
	Dataset, Field, Message string
	// Warns is set if the rule was last in warn mode. WasError is set if it ever failed the check.
	Warns, WasError bool
	// OpenAtStart is set if it began before the span did.
	OpenAtStart bool
	Began       Event
	// Ended is nil while it is open.
	Ended *Event
	// Doubt says, of an open violation, why it could not be looked for at the head. It is empty if it was found there.
	Doubt string
}

// Event is the beginning or the end of a violation.
type Event struct {
	Cause Cause
	// Day is that of the commit or the lapse. If the cause is Earlier, it is a day on which the violation was there already.
	Day time.Time
	// Commit is nil for a lapse.
	Commit *Commit
	// Reason is that of the exemption or waiver.
	Reason string
	// AfterUnjudged counts the commits just before that could not be judged. Any of them may be the true one.
	AfterUnjudged int
}

// Cause says why a violation began or ended.
type Cause string

// A violation begins by one of the first three causes, and ends by any but Earlier and Committed.
const (
	Earlier   Cause = "earlier"
	Committed Cause = "committed"
	Lapsed    Cause = "lapsed"

	Mended          Cause = "mended"
	Exempted        Cause = "exempted"
	Waived          Cause = "waived"
	RuleRemoved     Cause = "rule-removed"
	RuleChanged     Cause = "rule-changed"
	TagRemoved      Cause = "tag-removed"
	PlanRemoved     Cause = "plan-removed"
	ContractRemoved Cause = "contract-removed"
	ContractSkipped Cause = "contract-skipped"
)

// Unjudged is a run of commits that could not be judged, for one reason.
type Unjudged struct {
	Commits []*Commit
	Reason  string
}

// Violations returns those along the first-parent history of HEAD, and those in the question's files.
// Only a file can make it fail: what is wrong with the history is in the log.
func Violations(root *source.Root, question ViolationsQuestion) (*ViolationLog, error) {
	log := &ViolationLog{Today: dayOf(cmp.Or(question.Today, time.Now()))}
	log.Since = dayOf(cmp.Or(question.Since, log.Today.AddDate(0, 0, -defaultDays)))
	if err := log.readRuns(root, question); err != nil {
		return nil, err
	}
	log.readHistory(root, question.Request)
	return log, nil
}

// dayOf returns the date that a time has in its own zone.
func dayOf(t time.Time) time.Time {
	year, month, day := t.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// Tally counts the violations of one rule, or of one owner.
type Tally struct {
	// Name is empty for the contracts without an owner.
	Name string
	// Open, Mended and Dropped count those of the history. One is dropped if it ended without being mended.
	Open, Mended, Dropped int
	// Rows counts the rows of data. A row counts once for each rule that it breaks.
	Rows int64
}

// Total counts the violations of the history.
func (t *Tally) Total() int { return t.Open + t.Mended + t.Dropped }

// ByRule returns a tally for each rule, the largest first.
func (l *ViolationLog) ByRule() []*Tally { return l.tally(func(rule, _ string) string { return rule }) }

// ByOwner returns a tally for each owner, the largest first.
func (l *ViolationLog) ByOwner() []*Tally {
	return l.tally(func(_, owner string) string { return owner })
}

func (l *ViolationLog) tally(nameOf func(rule, owner string) string) (tallies []*Tally) {
	byName := map[string]*Tally{}
	tallyOf := func(name string) *Tally {
		if byName[name] == nil {
			byName[name] = &Tally{Name: name}
			tallies = append(tallies, byName[name])
		}
		return byName[name]
	}
	for _, v := range l.Violations {
		switch t := tallyOf(nameOf(v.Rule, v.Owner)); {
		case v.Ended == nil:
			t.Open++
		case v.Ended.Cause == Mended:
			t.Mended++
		default:
			t.Dropped++
		}
	}
	for _, v := range l.Rows {
		tallyOf(nameOf(v.Rule, v.Owner)).Rows += v.Count
	}
	slices.SortFunc(tallies, func(a, b *Tally) int {
		return cmp.Or(cmp.Compare(b.Total(), a.Total()), cmp.Compare(b.Rows, a.Rows), cmp.Compare(a.Name, b.Name))
	})
	return tallies
}
