package catalog

import (
	"errors"

	"github.com/invaract/invaract-lint/internal/parallel"
	"github.com/invaract/invaract-lint/report"
)

// History is how a contract, or one of its columns, has changed.
type History struct {
	// Contract and File are its id and its path from the top of the repository: today's, or else its last.
	Contract, File string
	// Field is empty for a whole contract.
	Field string
	// Entries starts with the newest.
	Entries []*HistoryEntry
	// More is set if a limit has left older entries out.
	More bool
	// Gaps says what the history as a whole cannot show, as where a shallow clone ends.
	Gaps []HistoryGap
}

// HistoryEntry is a commit that changed a contract or a column, or of which it is unknown whether it did.
type HistoryEntry struct {
	// Commit is zero if Uncommitted is set. The entry then stands for the edits in the working tree.
	Commit
	Uncommitted bool
	// File is the contract's path from the top of the repository, in this commit.
	File string
	// VersionBefore and Version are empty where the contract is absent or cannot be read.
	VersionBefore, Version string
	// Changes holds, for a merge, only what the merge itself did.
	Changes []report.Change
	Gaps    []HistoryGap
}

// HistoryGap is something that could not be compared.
type HistoryGap struct {
	Kind    HistoryGapKind
	Message string
}

// HistoryGapKind says why.
type HistoryGapKind string

// The kinds of gap.
const (
	GapShallow            HistoryGapKind = "shallow"
	GapReplaced           HistoryGapKind = "replaced"
	GapNotInClone         HistoryGapKind = "notInClone"
	GapNoHistory          HistoryGapKind = "noHistory"
	GapContractUnreadable HistoryGapKind = "contractUnreadable"
	GapConfigUnreadable   HistoryGapKind = "configUnreadable"
	GapPlanUnreadable     HistoryGapKind = "planUnreadable"
	GapPlanMissing        HistoryGapKind = "planMissing"
	GapPlanStale          HistoryGapKind = "planStale"
	GapFirstRecording     HistoryGapKind = "firstRecording"
	GapToolsMoved         HistoryGapKind = "toolsMoved"
	// GapSpan says that an entry's changes may have been made by the unchecked commits before it.
	GapSpan HistoryGapKind = "span"
)

// Histories returns the latest entries of every contract, at most limit of each, or all if limit is 0.
// It is empty without Git. The contracts share one reading of the commits and their trees.
func (c *Catalog) Histories(limit int) (map[*Contract]*History, error) {
	histories := map[*Contract]*History{}
	p, err := readPast(c.View)
	if errors.Is(err, errNoGit) {
		return histories, nil
	}
	if err != nil {
		return nil, err
	}
	found := make([]*History, len(c.Contracts))
	parallel.For(len(found), func(i int) {
		found[i] = p.follow(p.today(c.Contracts[i].Unit), &scope{}, limit)
	})
	for i, each := range c.Contracts {
		histories[each] = found[i]
	}
	return histories, nil
}
