package cli

import (
	"errors"
	"fmt"

	"github.com/invaract/invaract-lint/internal/atomicfile"
	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/internal/overwrite"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/plans"
	"github.com/invaract/invaract-lint/report"
	"github.com/invaract/invaract-lint/report/render"
)

// spare refuses to write a plan or its fingerprints over a file that the run reads, or over another's.
func (r *recording) spare() error {
	if r.Check {
		return nil
	}
	read := readingOf(r.view, r.Job)
	read.addContracts(read.units())
	var outputs []overwrite.Output
	for _, u := range r.units {
		outputs = append(outputs, planOutput(u), fingerprintsOutput(u))
	}
	return read.spare(outputs...)
}

// store writes a fresh snapshot and its fingerprints, or with --check compares them with the files. It says what it did.
func (r *recording) store(u *project.Unit, snapshot []byte) (outcome string, _ error) {
	plan, findings := plans.Parse(u.PlanFile().Shown, snapshot)
	if plan == nil {
		return "", errors.New(findings[0].Message)
	}
	for _, note := range plan.Notes() {
		r.progress("[NOTE] %s: %s", render.Plain(u.Shown), render.Plain(note))
	}
	if r.Job != "" && !r.isFresh(u, plan) {
		r.progress("[NOTE] %s: this is not the contract's own job, so a check will call the plan stale", render.Plain(u.Shown))
	}
	files := r.view.Files
	switch {
	case holds(files, u.PlanFile(), snapshot) && hasFingerprintsOf(u, plan):
		return "unchanged", nil
	case r.Check && r.holdsInOlderFormat(u, plan):
		return "unchanged, in an older format", nil
	case r.Check:
		const message = "a fresh recording differs from %s or its fingerprints. Run 'invaract-lint record', and commit what it writes"
		return "", fmt.Errorf(message, u.PlanFile().Shown)
	}
	return "recorded", atomicfile.WriteAll(0o644, map[string][]byte{
		files.Path(u.PlanFile().Name):         snapshot,
		files.Path(u.FingerprintsFile().Name): plan.Fingerprint().Bytes(),
	})
}

// isUpToDate reports whether a unit has a plan of its present jobs, and that plan's fingerprints.
func (r *recording) isUpToDate(u *project.Unit) bool {
	plan, _ := u.Recording().Plan() // a damaged one is out of date
	return plan != nil && r.isFresh(u, plan) && hasFingerprintsOf(u, plan)
}

// holdsInOlderFormat reports whether an earlier release stored the same logic, from the same sources.
func (r *recording) holdsInOlderFormat(u *project.Unit, plan *plans.Snapshot) bool {
	old, _ := u.Recording().Plan() // a damaged one differs
	if old == nil || !old.HasOlderFormat() || old.Spark() != plan.Spark() {
		return false
	}
	return hasFingerprintsOf(u, plan) && r.isFresh(u, old) && plan.Diff(old, u.Contract(), u.View().Settings.Locations) == nil
}

func (r *recording) isFresh(u *project.Unit, plan *plans.Snapshot) bool {
	return !report.HasError(r.graph.Freshness(u, plan))
}

func hasFingerprintsOf(u *project.Unit, plan *plans.Snapshot) bool {
	return holds(u.View().Files, u.FingerprintsFile(), plan.Fingerprint().Bytes())
}

// holds reports whether a file has this content, whatever its line ends.
func holds(files *source.FS, file source.File, content []byte) bool {
	old, err := files.Read(file.Name, plans.MaxBytes)
	return err == nil && yamldoc.Text(old) == string(content)
}
