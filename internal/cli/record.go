package cli

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/repo/graph"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/plans/record"
	"github.com/invaract/invaract-lint/report/render"
)

type recordCommand struct {
	Paths []string `arg:"" optional:"" help:"Contracts or folders. Default: the config's paths. Whatever follows -- goes to the job."`
	Job   string   `help:"The job of the one contract: SQL, Python, a notebook or a jar." placeholder:"FILE"`
	Stale bool     `help:"Record only the plans that are missing, out of date or unreadable."`
	Check bool     `help:"Write nothing, and fail if a fresh recording differs from the files."`
}

// recording is one run of the record command.
type recording struct {
	*recordCommand
	*app
	view  *project.View
	graph *graph.Graph
	// units holds the contract of each task.
	units        []*project.Unit
	tasks        []record.Task
	done, failed int
}

func (c *recordCommand) Run(a *app) error {
	view, err := a.load(project.Request{Paths: c.Paths, NoPolicy: true, SearchWorkDir: true})
	if err != nil {
		return err
	}
	defer view.Files.Close()
	units, problems := view.Contracts(mayHaveJob)
	if problems != nil {
		err = a.complain(problems...)
	}
	if c.Job != "" && len(units) != 1 && err == nil {
		return usage("--job needs exactly one contract, and %d were found", len(units))
	}
	r := &recording{recordCommand: c, app: a, view: view, graph: graph.Of(view, units...)}
	anyJob := false
	for _, u := range units {
		hasJob := r.add(u)
		anyJob = anyJob || hasJob
	}
	if !anyJob && err == nil {
		return errors.New("no contract here has a job. Put its SQL, script or notebook beside it under the same name, name it under extensions.invaractLint.job, or pass --job")
	}
	if failure := r.run(); failure != nil {
		return failure
	}
	if r.failed > 0 {
		return errReported
	}
	return err
}

// mayHaveJob reports whether a file that is no valid contract would be recorded if it were one.
func mayHaveJob(invalid *project.Unit) bool {
	declaresJob := false
	_ = invalid.WithText(func(text []byte) { // a file that cannot be read is reported anyway
		declaresJob = bytes.Contains(text, []byte("invaractLint"))
	})
	return declaresJob || invalid.HasPlan() || len(invalid.Jobs()) > 0
}

// add queues a contract, if it needs recording. It reports whether the contract has a job.
func (r *recording) add(u *project.Unit) bool {
	if r.Stale && r.Job == "" && r.isUpToDate(u) {
		return true
	}
	task, err := r.taskFor(u)
	switch {
	case err != nil:
		r.fail(u, err, "")
	case len(task.Jobs) == 0:
		return false
	default:
		r.units = append(r.units, u)
		r.tasks = append(r.tasks, task)
	}
	return true
}

// taskFor chooses the job: the one of --job, the contract's own, or the one that --job named when it was last recorded.
func (r *recording) taskFor(u *project.Unit) (record.Task, error) {
	c := r.graph.Contract(u)
	files := r.view.Files
	task := record.Task{Contract: c, Folder: files.Path(path.Dir(u.Name)), Jobs: u.Jobs(), Args: r.jobArgs}
	old, err := u.LastPlan()
	if err != nil {
		return task, err
	}
	if r.Job != "" {
		task.Jobs = []contract.Job{c.JobAt(files.Path(files.Name(r.Job)))}
		task.Given = true
		return task, nil
	}
	var (
		lastJob string
		hadArgs bool
	)
	if old != nil { // a damaged one is recorded anew
		lastJob, hadArgs = old.GivenJob()
	}
	switch {
	case len(task.Jobs) == 0 && old == nil && u.HasPlan():
		return task, errors.New("its plan cannot be read, and nothing else names its job. Name it again with --job")
	case len(task.Jobs) == 0 && lastJob == "":
		return task, nil
	case len(task.Jobs) == 0 && !exists(filepath.Join(task.Folder, lastJob)):
		return task, fmt.Errorf("its job, %s, is not in the repository. Name it again with --job", lastJob)
	case len(task.Jobs) == 0:
		task.Jobs = []contract.Job{c.JobAt(lastJob)}
		task.Given = true
	case len(task.Jobs) > 1 && c.Jobs == nil:
		const message = "both %s and %s stand beside it. Name the job, or both in order, under extensions.invaractLint.job"
		return task, fmt.Errorf(message, task.Jobs[0].Path, task.Jobs[1].Path)
	}
	if hadArgs && r.jobArgs == nil && c.Jobs == nil {
		return task, errors.New("it was recorded with arguments, which are not stored. Give them again after --, or under extensions.invaractLint.job")
	}
	return task, nil
}

func (r *recording) run() error {
	if len(r.tasks) == 0 {
		if r.failed == 0 && r.Stale {
			r.progress("Every plan is up to date.")
		}
		return nil
	}
	if err := r.spare(); err != nil {
		return err
	}
	ctx, stop := untilInterrupted()
	defer stop()
	r.progress("Starting Spark to record %s.", render.Count(len(r.tasks), "contract"))
	options := record.Options{
		Root:      r.view.Files.Top,
		Locations: r.view.Settings.Locations,
		Spark:     r.view.Settings.Spark,
		Committed: r.isCommitted,
	}
	err := record.Run(ctx, r.tasks, options, r.finish)
	if ctx.Err() != nil {
		return fmt.Errorf("interrupted after %d of %d. The other contracts' files are as they were", r.done, len(r.tasks))
	}
	return err
}

// isCommitted also counts, without Git, what is in the folder of a contract.
func (r *recording) isCommitted(file string) bool {
	files := r.view.Files
	name := files.Name(file)
	if files.IsShared(name) {
		return true
	}
	isInFolderOf := func(u *project.Unit) bool { return source.IsWithin(name, path.Dir(u.Name)) }
	return files.Repo == nil && slices.ContainsFunc(r.units, isInFolderOf)
}

func (r *recording) fail(u *project.Unit, err error, log string) {
	r.failed++
	r.sayFailure(u.Shown, err, log)
}

func (r *recording) finish(task int, result record.Result) {
	r.done++
	u := r.units[task]
	if result.Err != nil {
		r.fail(u, result.Err, result.Log)
		return
	}
	outcome, err := r.store(u, result.Snapshot)
	if err != nil {
		r.fail(u, err, result.Log)
		return
	}
	r.progress("[ OK ] %s: %s (%d/%d)", render.Plain(u.Shown), outcome, r.done, len(r.tasks))
}
