package lint

import (
	"slices"

	"github.com/invaract/invaract-lint/internal/workspace"
	"github.com/invaract/invaract-lint/plans"
	"github.com/invaract/invaract-lint/report"
)

func (e *entry) has(suffix string) bool { return e.side.source.HasSibling(e.File, suffix) }

// sibling reads the contract's snapshot or fingerprint file. data is nil if there is none.
func (e *entry) sibling(suffix string) (data []byte, _ []report.Finding) {
	if !e.has(suffix) {
		return nil, nil
	}
	file := e.Sibling(suffix)
	data, err := e.side.read(nil, file.Name, plans.MaxBytes)
	switch {
	case err != nil:
		return nil, []report.Finding{workspace.Unreadable(report.InvalidPlan, file, err)}
	case workspace.IsLFSPointer(data):
		return nil, []report.Finding{report.InvalidPlan.At(report.Position{File: file.Shown}, "the file is a Git LFS pointer").Fix("Keep it in Git itself.")}
	}
	return data, nil
}

// recording is what stands beside a contract. Snapshots are large, so an entry does not keep it.
type recording struct {
	plan         *plans.Snapshot
	fingerprints *plans.Fingerprints
	findings     []report.Finding
	// identities is in the order of recordingSuffixes.
	identities [2]identity
}

var recordingSuffixes = [2]string{workspace.PlanSuffix, workspace.FingerprintsSuffix}

func (e *entry) recording() (rec recording) {
	for _, suffix := range recordingSuffixes {
		rec.read(e, suffix)
	}
	return rec
}

// plan returns the snapshot alone, or nil if there is no usable one.
func (e *entry) plan() (snapshot *plans.Snapshot) {
	if data, _ := e.sibling(workspace.PlanSuffix); data != nil {
		snapshot, _ = plans.Parse(e.Sibling(workspace.PlanSuffix).Shown, data) // its faults are reported where it is judged
	}
	return snapshot
}

// read adds one of the two files.
func (rec *recording) read(e *entry, suffix string) {
	data, findings := e.sibling(suffix)
	if data != nil && suffix == workspace.PlanSuffix {
		rec.plan, findings = plans.Parse(e.Sibling(suffix).Shown, data)
	} else if data != nil {
		rec.fingerprints, findings = plans.ParseFingerprints(e.Sibling(suffix).Shown, data)
	}
	rec.findings = append(rec.findings, findings...)
	if repo := e.side.source.Repo; repo != nil && data != nil {
		rec.identities[slices.Index(recordingSuffixes[:], suffix)] = identify(repo, data)
	}
}
