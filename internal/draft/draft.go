// Package draft writes a contract for each job, and records it.
//
// It first explores each job, which shows what the job reads and writes. It then takes the jobs in the order in which they
// feed each other, and records each with its drafted contract until that contract and its plan agree.
package draft

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/plans/record"
)

// Request is what the user said on the command line. Its paths start at the working folder.
type Request struct {
	// Jobs names job files, folders of them, and dbt projects.
	Jobs []string
	// Schemas names what import reads, and folders of that. Dialect is that of their SQL.
	Schemas []string
	Dialect string
	// Out defaults to the config's first path.
	Out string
	// Settings holds what the jobs run with, such as arguments and params.
	Settings contract.Job
}

// Listener is told how a run goes.
type Listener interface {
	// Step says what is being done now.
	Step(text string)
	// Warn is about the run, and no one job.
	Warn(text string)
	// Done is called once for each job.
	Done(outcome Outcome)
}

// Outcome is what became of one job. Exactly one of Contract, Skipped and Err is set.
type Outcome struct {
	Job string
	// Contract is the path of the file that was written, and Summary says what is in it.
	Contract, Summary string
	// Skipped says why the job needs no contract.
	Skipped string
	// Err says in its first line what the job needs. Log is the end of what it printed.
	Err error
	Log string
	// Notes says what was guessed or left out.
	Notes []string
}

// drafter is one run.
type drafter struct {
	Request
	view     *project.View
	out      source.File
	listener Listener
	spark    *record.Session
	schemas  *schemas
	// existing holds the contracts that were there before.
	existing []*project.Unit
	jobs     []*job
}

// Run drafts the jobs, and returns the folder of their contracts. A job that fails is told to the listener, and is no error.
func Run(ctx context.Context, view *project.View, request Request, listener Listener) (out string, _ error) {
	d := &drafter{Request: request, view: view, out: outFolder(view, request.Out), listener: listener}
	d.existing = d.existingContracts()
	var err error
	if d.schemas, err = readSchemas(request.Schemas, request.Dialect); err != nil {
		return "", err
	}
	for _, warning := range d.schemas.warnings {
		listener.Warn(warning)
	}
	d.spark = record.Start(ctx, record.Options{
		Root:      view.Files.Top,
		Locations: view.Settings.Locations,
		Spark:     view.Settings.Spark,
		Committed: func(file string) bool { return view.Files.IsShared(view.Files.Name(file)) },
	})
	defer d.spark.Close()
	if err := d.findJobs(); err != nil {
		return "", err
	}
	if len(d.jobs) == 0 {
		return "", errors.New("no job was found. In a folder, a job is a SQL file, a dbt model, or a script or notebook that mentions Spark")
	}
	d.nameJobs()
	if err := d.exploreAll(); err != nil {
		return "", err
	}
	return d.out.Shown, d.finishAll()
}

func outFolder(view *project.View, typed string) source.File {
	switch paths := view.Settings.Paths; {
	case typed != "":
		return view.Files.Typed(typed)
	case len(paths) == 0 && view.Settings.File.Name == "":
		return view.Files.Typed("contracts")
	case len(paths) == 0:
		return view.Settings.Locate("contracts")
	case project.IsYAML(paths[0]):
		return view.Settings.Locate(path.Dir(paths[0]))
	default:
		return view.Settings.Locate(paths[0])
	}
}

// existingContracts also takes those of the folder that is written to, if the config does not name it.
func (d *drafter) existingContracts() []*project.Unit {
	settings := *d.view.Settings
	settings.Roots = []source.File{d.out}
	units := d.view.Related(project.Union(d.view.Units(), d.view.DiscoverBy(&settings).Units), d.view.Settings)
	project.ParseAll(units)
	return slices.DeleteFunc(slices.Clone(units), func(u *project.Unit) bool { return u.Contract() == nil })
}

// open returns the jobs that have no outcome yet.
func (d *drafter) open() []*job {
	return slices.DeleteFunc(slices.Clone(d.jobs), func(j *job) bool { return j.isDone })
}

// exploreAll explores a job again when another has shown what one of its inputs holds.
func (d *drafter) exploreAll() error {
	pending := d.open()
	for i, j := range pending {
		d.listener.Step(fmt.Sprintf("Exploring %s (%d/%d)", j.shown, i+1, len(pending)))
		if err := d.explore(j, &contract.Contract{}); err != nil {
			return err
		}
	}
	for {
		next := d.nextToRetry()
		if next == nil {
			return nil
		}
		d.listener.Step("Exploring " + next.shown + " again, with what other jobs write")
		if err := d.explore(next, &contract.Contract{}); err != nil {
			return err
		}
	}
}

// nextToRetry prefers a job that now has all it asked for. It returns nil if no failed job has anything new.
func (d *drafter) nextToRetry() (next *job) {
	g := d.graphWith(nil, nil)
	for _, j := range d.open() {
		if j.failure == nil || !d.hasNewAnswers(g, j) {
			continue
		}
		if !d.stillWaits(g, j) {
			return j
		}
		next = cmp.Or(next, j)
	}
	return next
}

func (d *drafter) finishAll() error {
	d.skipParts()
	for _, j := range d.inFeedingOrder() {
		if err := d.finish(j); err != nil {
			return err
		}
	}
	return nil
}

// skipParts ends the files of a folder that only serve another job, which imports or runs them.
func (d *drafter) skipParts() {
	users := map[string][]*job{}
	for _, j := range d.open() {
		for _, file := range j.sources {
			users[file] = append(users[file], j)
		}
	}
	for _, part := range d.open() {
		at := slices.IndexFunc(users[part.file], func(user *job) bool { return user != part && !user.isDone && user.writesAllOf(part) })
		if at >= 0 && !part.isNamed && part.settings.Dbt == "" {
			d.end(part, Outcome{Skipped: "it is a part of " + users[part.file][at].shown})
		}
	}
}

// inFeedingOrder puts each open job after those that write what it reads. A cycle is cut where it closes.
func (d *drafter) inFeedingOrder() (ordered []*job) {
	g := d.graphWith(nil, nil)
	byUnit := map[*project.Unit]*job{}
	for _, j := range d.open() {
		byUnit[j.unit] = j
	}
	isMet := map[*job]bool{}
	var visit func(j *job)
	visit = func(j *job) {
		if j == nil || isMet[j] {
			return
		}
		isMet[j] = true
		for _, location := range j.locationsRead() {
			for _, supplier := range g.Suppliers(d.inputAt(location)) {
				visit(byUnit[supplier.Unit])
			}
		}
		ordered = append(ordered, j)
	}
	for _, j := range d.open() {
		visit(j)
	}
	return ordered
}

// end gives a job its outcome. Only a contract that was written goes on to supply the others.
func (d *drafter) end(j *job, outcome Outcome) {
	j.isDone = true
	if outcome.Contract == "" {
		j.unit = nil
	}
	outcome.Job = j.shown
	d.listener.Done(outcome)
}
