package cli

import (
	"cmp"
	"errors"
	"slices"

	"github.com/invaract/invaract-lint/internal/atomicfile"
	"github.com/invaract/invaract-lint/internal/overwrite"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/plans"
	"github.com/invaract/invaract-lint/report/render"
)

type fingerprintCommand struct {
	Paths   []string `arg:"" optional:"" help:"Contracts or folders. Default: the config's paths."`
	Write   bool     `help:"Write each contract's fingerprint file from its plan. With --against, from the event."`
	Against string   `help:"Compare with each contract's latest run in a file of production events: Invaract's or OpenLineage." placeholder:"EVENTS.json"`
}

func (c *fingerprintCommand) Run(a *app) error {
	view, err := a.load(project.Request{Paths: c.Paths, NoPolicy: true})
	if err != nil {
		return err
	}
	defer view.Files.Close()
	units, problems := view.Contracts((*project.Unit).HasPlan)
	if c.Against != "" && problems == nil {
		return c.against(a, view, units)
	}
	planned := slices.DeleteFunc(units, func(u *project.Unit) bool { return !u.HasPlan() })
	if c.Write {
		if err := c.spare(view, planned); err != nil {
			return err
		}
	}
	for _, u := range planned {
		plan, findings := u.Recording().Plan()
		problems = append(problems, findings...)
		if plan != nil {
			err = errors.Join(err, c.emit(a, u, plan.Fingerprint()))
		}
	}
	switch {
	case problems != nil:
		return cmp.Or(err, a.complain(problems...))
	case len(planned) == 0:
		return errors.New("no contract here has a recorded plan. Run 'invaract-lint record' first")
	}
	return err
}

func (c *fingerprintCommand) emit(a *app, u *project.Unit, fingerprints *plans.Fingerprints) error {
	file := u.FingerprintsFile()
	if !a.Quiet {
		a.say("%s", render.Plain(file.Shown))
	}
	if c.Write {
		return atomicfile.Write(u.View().Files.Path(file.Name), fingerprints.Bytes(), 0o644)
	}
	_, err := a.stdout.Write(fingerprints.Bytes())
	return err
}

// spare refuses to write the units' fingerprints over a file that the run reads, or over each other.
func (c *fingerprintCommand) spare(view *project.View, units []*project.Unit) error {
	r := readingOf(view, c.Against)
	r.addContracts(view.Units())
	r.addRecorded(view.Units(), (*project.Unit).PlanFile)
	var outputs []overwrite.Output
	for _, u := range units {
		outputs = append(outputs, fingerprintsOutput(u))
	}
	return r.spare(outputs...)
}
