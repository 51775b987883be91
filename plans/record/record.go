// Package record runs Spark jobs as dry runs on the user's PySpark, and turns what they would write into snapshots.
// It exists for the record command: unlike the other packages, it runs the user's code.
package record

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans/internal/ir"
)

// Task is a contract and the jobs to record for it.
type Task struct {
	Contract *contract.Contract
	// Folder is the absolute path of the contract's folder, from which the jobs' paths start.
	Folder string
	Jobs   []contract.Job
	// Given is set if the command line named the job.
	Given bool
	// Args, unless it is nil, replaces each job's arguments.
	Args []string
}

// Options holds what all the tasks of a run share.
type Options struct {
	// Root is the folder in which jobs run.
	Root      string
	Locations map[string]string
	// Spark, if set, is the version that must be installed, such as "3.5".
	Spark string
	// Committed reports whether a check in another clone could see the file at this absolute path.
	Committed func(path string) bool

	// observe sees each message of each job.
	observe func(job string, m *message)
}

// Result is a task's snapshot, or why there is none.
type Result struct {
	Snapshot []byte
	Err      error
	// Log is the end of what a failed job printed.
	Log string
}

// Run records the tasks and calls done for each, one at a time, as it ends.
// An error means that Spark is unusable or that ctx ended, and that some tasks were not done.
func Run(ctx context.Context, tasks []Task, options Options, done func(task int, result Result)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var (
		reporting sync.Mutex
		workers   sync.WaitGroup
	)
	batches := plan(tasks, &options, func(task int, runs []*dryRun) {
		reporting.Lock()
		defer reporting.Unlock()
		if !slices.ContainsFunc(runs, func(run *dryRun) bool { return !run.ended.Load() }) && !runs[0].reported {
			runs[0].reported = true
			done(task, assemble(tasks[task], runs, &options))
		}
	})
	queue := make(chan []*dryRun, len(batches))
	for _, batch := range batches {
		queue <- batch
	}
	close(queue)
	// A starting JVM keeps two cores busy, and holds about a gigabyte.
	for range min(max(runtime.NumCPU()/2, 1), 4) {
		workers.Go(func() {
			for batch := range queue {
				if err := runBatch(ctx, batch, &options); err != nil {
					cancel(err)
					return
				}
			}
		})
	}
	workers.Wait()
	return context.Cause(ctx)
}

// plan groups the jobs by process: one for all SQL jobs, and one for each other job.
func plan(tasks []Task, options *Options, ended func(task int, runs []*dryRun)) [][]*dryRun {
	batches := [][]*dryRun{nil}
	for i, task := range tasks {
		runs := make([]*dryRun, len(task.Jobs))
		for j, job := range task.Jobs {
			runs[j] = newDryRun(task.Contract, job, options)
			if task.Args != nil {
				runs[j].args = task.Args
			}
			runs[j].onEnd = func() { ended(i, runs) }
		}
		for _, run := range runs {
			switch err := run.prepare(task.Folder); {
			case err != nil:
				run.end(err)
			case run.launch.Kind == sqlJob:
				batches[0] = append(batches[0], run)
			default:
				batches = append(batches, []*dryRun{run})
			}
		}
	}
	return batches
}

func assemble(task Task, runs []*dryRun, options *Options) Result {
	p := &ir.Plan{Origin: ir.Origin{Sources: map[string]string{}, StandIns: map[string]string{}}}
	for _, run := range runs {
		if run.err != nil {
			return Result{Err: run.err, Log: run.log}
		}
		p.Spark, p.Statements = run.spark, append(p.Statements, run.statements...)
		p.Notes = append(p.Notes, run.notes...)
		for d := range run.used {
			name := d.Name
			if d.Output && slices.ContainsFunc(task.Contract.Inputs, func(input *contract.Dataset) bool { return input.Name == name }) {
				name += " (output)"
			}
			p.StandIns[name] = ir.StandInDigest(d)
		}
		if err := stamp(&p.Origin, task, run, options); err != nil {
			return Result{Err: err}
		}
	}
	p.Notes = slices.Compact(slices.Sorted(slices.Values(p.Notes)))
	p.ANSI = slices.ContainsFunc(runs, func(run *dryRun) bool { return run.ansi })
	snapshot := ir.Encode(p)
	if _, err := ir.Decode(snapshot); err != nil {
		return Result{Err: fmt.Errorf("the plan cannot be stored: %w", err)}
	}
	return Result{Snapshot: snapshot}
}

// stamp notes the job and the files that it was recorded from.
func stamp(origin *ir.Origin, task Task, run *dryRun, options *Options) error {
	relative := func(file string) string {
		path, _ := filepath.Rel(task.Folder, file) // both are in the repository
		return filepath.ToSlash(path)
	}
	job := ir.Job{Path: filepath.Base(run.launch.Path), Settings: ir.SettingsDigest(run.job), Given: task.Given, GivenArgs: task.Args != nil}
	if options.Committed(run.launch.Path) {
		if job.Path = relative(run.launch.Path); run.launch.Kind != jarJob || run.job.Sources == nil {
			job.Digest = run.digest
		}
	}
	origin.Jobs = append(origin.Jobs, job)
	files := run.files
	for _, glob := range run.job.Sources {
		base, pattern := doublestar.SplitPattern(glob)
		found, err := doublestar.Glob(os.DirFS(filepath.Join(task.Folder, base)), pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
		if err != nil || len(found) == 0 {
			return errors.Join(fmt.Errorf("no file matches '%s' in the job's 'sources', which start at the contract's folder", glob), err)
		}
		for _, name := range found {
			files = append(files, filepath.Join(task.Folder, base, name))
		}
	}
	for _, file := range files {
		if file == run.launch.Path || !options.Committed(file) || ir.IsRecording(file) {
			continue
		}
		content, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		origin.Sources[relative(file)] = ir.FileDigest(content)
	}
	return nil
}
