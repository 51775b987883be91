package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/dbtparts"
	"github.com/invaract/invaract-lint/internal/gitrepo"
	"github.com/invaract/invaract-lint/internal/jobs"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/plans"
	"github.com/invaract/invaract-lint/report"
)

// version is a contract with its job and its recording, as it stood in some commits.
type version struct {
	// name and id are those of the next later version, where this one is absent or has no id.
	name, id string
	// unit is nil where the contract is absent.
	unit *project.Unit
	// problem is set if it is there, and cannot be read.
	problem *HistoryGap
	// recording is held so that the unit does not read it again.
	recording *project.Recording
	// watched holds the paths whose change makes another version.
	watched gitrepo.Paths
}

func absentVersion(name, id string) *version {
	v := &version{name: name, id: id}
	v.watched.Add(name)
	return v
}

// today returns the version in the working tree. The unit may be that of a narrowed view.
func (p *past) today(u *project.Unit) *version {
	if !u.IsUpstream() {
		u = p.workTree.UnitAt(u.File)
	}
	return p.newVersion(p.state(nil), u, "")
}

func (p *past) newVersion(state *commitState, u *project.Unit, laterID string) *version {
	v := &version{name: u.Name, id: cmp.Or(u.ID(), laterID), unit: u}
	v.watch(u.Name)
	if u.Contract() == nil {
		v.problem = unreadableGap(GapContractUnreadable, "the contract", state.Files, u.Name, u.Document().Findings)
		return v
	}
	if slices.ContainsFunc(u.Contract().Datasets(), isRef) {
		v.problem = state.configProblem
		v.watch(p.configNames...)
	}
	v.recording = u.Recording()
	v.watch(u.PlanFile().Name, u.FingerprintsFile().Name)
	v.watchJobs()
	return v
}

func isRef(d *contract.Dataset) bool {
	_, is := d.Location.Ref()
	return is
}

// watch adds files or folders, and what they link to.
func (v *version) watch(names ...string) {
	for _, name := range names {
		v.watched.Add(name)
		if target, _, err := v.unit.View().Files.Resolve(name); err == nil && target != name {
			v.watched.Add(target)
		}
	}
}

func (v *version) watchJobs() {
	for _, kind := range jobs.Kinds {
		if kind.Beside {
			v.watch(v.unit.Sibling(kind.Suffix).Name)
		}
	}
	var paths []string
	for _, job := range v.unit.Jobs() {
		paths = append(paths, job.Path, job.Dbt)
		for _, glob := range job.Sources {
			start, _ := doublestar.SplitPattern(glob)
			paths = append(paths, start)
		}
		if job.Module != "" && v.plan() == nil {
			v.watch(".") // only a plan says where Python finds the module
		}
	}
	if plan := v.plan(); plan != nil {
		paths = append(paths, plan.Sources()...)
	}
	for _, each := range paths {
		if each != "" {
			file, _ := dbtparts.Split(each) // a part of a dbt project may be anywhere in its folder
			v.watch(v.unit.Folder().NameOf(file))
		}
	}
}

func (v *version) exists() bool { return v.unit != nil }

func (v *version) isReadable() bool { return v.exists() && v.problem == nil }

// number returns the version that the contract states, or "".
func (v *version) number() string {
	if !v.isReadable() {
		return ""
	}
	return v.unit.Contract().Version.String()
}

// plan returns nil if there is none to read.
func (v *version) plan() *plans.Snapshot {
	if !v.isReadable() {
		return nil
	}
	plan, _ := v.recording.Plan()
	return plan
}

func (v *version) hasFingerprints() bool {
	if !v.isReadable() {
		return false
	}
	fingerprints, _ := v.recording.Fingerprints()
	return fingerprints != nil
}

// isRecorded reports whether there is a plan to read or, in place of any, fingerprints.
func (v *version) isRecorded() bool {
	return v.plan() != nil || v.hasFingerprints() && !v.unit.HasPlan()
}

// isComparableTo reports whether two versions have recordings of the same kind.
func (v *version) isComparableTo(other *version) bool {
	if !v.isRecorded() || !other.isRecorded() {
		return false
	}
	return v.plan() != nil && other.plan() != nil || v.hasFingerprints() && other.hasFingerprints()
}

// recordingProblem says why a readable version's recording may not show what its job does, or returns nil.
func (v *version) recordingProblem() *HistoryGap {
	u := v.unit
	plan, findings := v.recording.Plan()
	switch {
	case plan != nil:
		return staleness(u, plan)
	case u.HasPlan():
		return unreadableGap(GapPlanUnreadable, "the plan", u.View().Files, u.PlanFile().Name, findings)
	case u.HasFingerprints() && !v.hasFingerprints():
		_, findings = v.recording.Fingerprints()
		return unreadableGap(GapPlanUnreadable, "the fingerprints", u.View().Files, u.FingerprintsFile().Name, findings)
	}
	return &HistoryGap{GapPlanMissing, "there is no recorded plan, so what the job does is unknown"}
}

// staleness looks only at the job. An edited declaration is listed as a change in its own right,
// and to judge an inherited one would take all the commit's contracts.
func staleness(u *project.Unit, plan *plans.Snapshot) *HistoryGap {
	for _, f := range plan.JobFreshness(u.Contract(), u.Jobs(), u.Folder()) {
		if f.Code == report.PlanStale {
			return &HistoryGap{GapPlanStale, "the job was edited without a new recording, so what it does is unknown"}
		}
		if f.Code == report.PlanFreshnessUnverified {
			return missingSource(u, plan)
		}
	}
	return nil
}

// missingSource returns a gap if the clone lacks a file that the plan was recorded from.
func missingSource(u *project.Unit, plan *plans.Snapshot) *HistoryGap {
	for _, file := range plan.Sources() {
		if _, err := u.Folder().ReadFile(file); gitrepo.IsMissing(err) {
			return missingGap("the job cannot be read", err)
		}
	}
	return nil
}

// unreadableGap tells a file that is broken from one that a partial clone lacks.
func unreadableGap(kind HistoryGapKind, what string, files *source.FS, name string, findings []report.Finding) *HistoryGap {
	if _, err := files.Read(name, 0); gitrepo.IsMissing(err) {
		return missingGap(what+" cannot be read", err)
	}
	message := what + " cannot be read"
	if errs := project.ErrorsAmong(findings); errs != nil {
		message += ": " + strings.TrimPrefix(errs[0].Message, message+": ")
	}
	return &HistoryGap{kind, message}
}

func missingGap(consequence string, err error) *HistoryGap {
	mend := "git fetch --refetch --no-filter"
	if gitrepo.IsDamaged(err) {
		mend = "git fsck"
	}
	return &HistoryGap{GapNotInClone, fmt.Sprintf("%s: %v. Run '%s'", consequence, source.Cause(err), mend)}
}

// earlierVersion finds, in an earlier commit, the contract that a later one has.
func (p *past) earlierVersion(v *version, later, earlier *gitrepo.Ancestor) (*version, error) {
	state := p.state(earlier)
	u, err := unitIn(state.View, v.name)
	if err != nil {
		return nil, err
	}
	if u != nil && (u.ID() == v.id || u.ID() == "" && u.CountsAsContract()) {
		return p.newVersion(state, u, v.id), nil
	}
	if !v.exists() {
		return absentVersion(v.name, v.id), nil
	}
	names, err := p.earlierNames(earlier, later)
	if name := names[v.name]; name != "" {
		return p.newVersion(state, state.UnitAt(state.Files.Named(name)), v.id), nil
	}
	if err != nil {
		return nil, err
	}
	return p.beforeSplitMove(v, earlier), nil
}

// unitIn returns nil if there is no such file. The error says that the clone lacks a folder on the way.
func unitIn(view *project.View, name string) (*project.Unit, error) {
	resolved, mode, err := view.Files.Resolve(name)
	if gitrepo.IsMissing(err) {
		return nil, err
	}
	if err == nil && mode.IsRegular() {
		return view.UnitAt(view.Files.Named(resolved)), nil
	}
	return nil, nil
}
