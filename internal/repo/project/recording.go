package project

import (
	"runtime"
	"sync"
	"syscall"
	"weak"

	"github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/plans"
	"github.com/invaract/invaract-lint/report"
)

// The recorded files of a contract have its name, with these in place of its extension.
const (
	PlanSuffix         = ".plan.json"
	FingerprintsSuffix = ".fingerprints.json"
)

// PlanFile returns where the unit's plan stands, or would.
func (u *Unit) PlanFile() source.File { return u.Sibling(PlanSuffix) }

// FingerprintsFile returns where the unit's fingerprints stand, or would.
func (u *Unit) FingerprintsFile() source.File { return u.Sibling(FingerprintsSuffix) }

// HasPlan reports whether there is a plan file, usable or not.
func (u *Unit) HasPlan() bool { return u.hasSibling(PlanSuffix) }

// LacksPlan reports whether the unit has a job, but no plan file.
func (u *Unit) LacksPlan() bool { return !u.HasPlan() && len(u.Jobs()) > 0 }

// HasFingerprints reports whether there is a fingerprint file, usable or not.
func (u *Unit) HasFingerprints() bool { return u.hasSibling(FingerprintsSuffix) }

// PlanText returns the plan's file unparsed, or nil if there is none to read.
func (u *Unit) PlanText() []byte {
	if !u.HasPlan() {
		return nil
	}
	text, _ := u.view.read(u.PlanFile().Name, plans.MaxBytes) // Recording.Plan says what is wrong
	return text
}

// NeedPlan returns the plan, or an *Error that says why there is none.
func (u *Unit) NeedPlan() (*plans.Snapshot, error) {
	plan, findings := u.Recording().Plan()
	if plan != nil {
		return plan, nil
	}
	if findings == nil {
		missing := Unreadable(report.PlanMissing, u.PlanFile(), syscall.ENOENT)
		findings = []report.Finding{missing.Fix("Run 'invaract-lint record %s' first.", u.Shown)}
	}
	return nil, &Error{findings}
}

// NeedFingerprints returns the fingerprints of the plan, or else the stored ones, or an *Error that says why there are none.
func (u *Unit) NeedFingerprints() (*plans.Fingerprints, error) {
	if u.HasPlan() || !u.HasFingerprints() {
		plan, err := u.NeedPlan()
		if err != nil {
			return nil, err
		}
		return plan.Fingerprint(), nil
	}
	stored, findings := u.Recording().Fingerprints()
	if stored == nil {
		return nil, &Error{findings}
	}
	return stored, nil
}

// FingerprintsEdit returns the edit that gives the unit the fingerprints of a plan.
func (u *Unit) FingerprintsEdit(plan *plans.Snapshot) report.Edit {
	file := u.unlinked().Sibling(FingerprintsSuffix)
	return report.Edit{Start: report.Position{File: file.Shown}, Text: string(plan.Fingerprint().Bytes())}
}

// Recording is the plan and the fingerprints of a unit. Each is parsed when it is first asked for.
type Recording struct {
	plan         recordedFile[plans.Snapshot]
	fingerprints recordedFile[plans.Fingerprints]
}

// noRecording is shared by the units that have neither file.
var noRecording = &Recording{}

// Recording returns what was recorded for the unit. To keep the result is to keep its files in memory.
func (u *Unit) Recording() *Recording {
	if !u.HasPlan() && !u.HasFingerprints() {
		return noRecording
	}
	u.recordingLock.Lock()
	defer u.recordingLock.Unlock()
	if inUse := u.recording.Value(); inUse != nil {
		return inUse
	}
	r := &Recording{}
	if u.HasPlan() {
		r.plan = recordedFile[plans.Snapshot]{view: u.view, file: u.PlanFile(), parse: parsePlan}
	}
	if u.HasFingerprints() {
		r.fingerprints = recordedFile[plans.Fingerprints]{view: u.view, file: u.FingerprintsFile(), parse: plans.ParseFingerprints}
	}
	u.recording = weak.Make(r)
	return r
}

var (
	firstPlan     = make(chan struct{})
	noteFirstPlan = sync.OnceFunc(func() { close(firstPlan) })
)

// FirstPlan is closed when the process starts to parse plans. Unlike contracts, those soon become garbage.
func FirstPlan() <-chan struct{} { return firstPlan }

func parsePlan(shown string, data []byte) (*plans.Snapshot, []report.Finding) {
	noteFirstPlan()
	return plans.Parse(shown, data)
}

// Plan returns the plan. It is nil if there is no file, or if the findings say what is wrong with it.
func (r *Recording) Plan() (*plans.Snapshot, []report.Finding) { return r.plan.get() }

// Fingerprints returns the stored fingerprints. They are nil if there is no file, or if the findings say what is wrong with it.
func (r *Recording) Fingerprints() (*plans.Fingerprints, []report.Finding) {
	return r.fingerprints.get()
}

// largePlan is the size of a file whose plan may take a hundred megabytes to judge.
const largePlan = 1 << 20

// largePlanTurn is held while a large plan is judged. The memory that it guards is the whole process's.
var largePlanTurn sync.Mutex

// TakeTurn waits, if the plan is large, until no other large one has its turn. A turn lasts until end is called.
func (r *Recording) TakeTurn() (end func()) {
	if !r.plan.exists() || r.plan.readIfWithin(largePlan) {
		return func() {}
	}
	largePlanTurn.Lock()
	runtime.GC() // so that this plan takes the place of the last one, and not new memory
	return largePlanTurn.Unlock
}

// SameContent reports whether two recordings have the same files, line ends apart.
func (r *Recording) SameContent(other *Recording) bool {
	return r.plan.sameContent(&other.plan) && r.fingerprints.sameContent(&other.fingerprints)
}

// SamePlan is SameContent for the plans alone.
func (r *Recording) SamePlan(other *Recording) bool { return r.plan.sameContent(&other.plan) }

// recordedFile is one of the two files of a recording. Its zero value stands for a file that does not exist.
type recordedFile[T any] struct {
	view  *View
	file  source.File
	parse func(shown string, data []byte) (*T, []report.Finding)

	once      sync.Once
	value     *T
	findings  []report.Finding
	contentID source.ID
}

func (f *recordedFile[T]) exists() bool { return f.view != nil }

func (f *recordedFile[T]) get() (*T, []report.Finding) {
	if f.exists() {
		f.once.Do(f.read)
	}
	return f.value, f.findings
}

func (f *recordedFile[T]) read() { f.accept(f.view.read(f.file.Name, plans.MaxBytes)) }

// readIfWithin reports whether the file is no larger than the limit. If so, it need not be read again.
func (f *recordedFile[T]) readIfWithin(limit int64) bool {
	data, err := f.view.read(f.file.Name, limit)
	if int64(len(data)) > limit {
		return false
	}
	f.once.Do(func() { f.accept(data, err) })
	return true
}

func (f *recordedFile[T]) accept(data []byte, err error) {
	switch {
	case err != nil:
		f.findings = []report.Finding{Unreadable(report.InvalidPlan, f.file, err)}
	case isLFSPointer(data):
		pointer := report.InvalidPlan.At(report.Position{File: f.file.Shown}, "the file is a Git LFS pointer")
		f.findings = []report.Finding{pointer.Fix("Keep it in Git itself.")}
	default:
		f.contentID = f.view.Files.IDOf(data)
		f.value, f.findings = f.parse(f.file.Shown, data)
	}
}

func (f *recordedFile[T]) sameContent(other *recordedFile[T]) bool {
	if !f.exists() || !other.exists() {
		return f.exists() == other.exists()
	}
	id := f.identify()
	return !id.IsZero() && id.Equal(other.identify())
}

// identify reads the file only if Git does not know its id. It returns the zero ID for a file that cannot be read.
func (f *recordedFile[T]) identify() source.ID {
	files := f.view.Files
	if name, _, err := files.Resolve(f.file.Name); err == nil {
		if stored := files.StoredID(name); !stored.IsZero() {
			return stored
		}
	}
	f.once.Do(f.read)
	return f.contentID
}
