package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/overwrite"
	"github.com/invaract/invaract-lint/internal/repo/graph"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/rows"
	"github.com/invaract/invaract-lint/internal/rulespec"
	"github.com/invaract/invaract-lint/internal/values"
	"github.com/invaract/invaract-lint/report"
	"github.com/invaract/invaract-lint/report/render"
)

type dataCommand struct {
	Contract string   `arg:"" help:"The contract's file or id."`
	Files    []string `arg:"" optional:"" help:"CSV, JSON Lines or Parquet files, or folders of them. With --emit-sql, one table or path; by default the dataset's location."`
	Dataset  string   `help:"The dataset that the rows belong to. Default: the only output." placeholder:"NAME"`
	Mode     string   `help:"With 'block', a bad row is an error. Default: warn." enum:"warn,block" default:"warn" placeholder:"warn|block"`
	Out      string   `help:"Write the good rows, in the input's format. In warn mode, every row." placeholder:"FILE"`
	DLQ      string   `help:"Add the bad rows to this dead-letter file. Needs --mode block." placeholder:"FILE" name:"dlq"`
	Replay   string   `help:"Check the rows of a dead-letter file again." placeholder:"DLQ"`
	RunID    string   `help:"Name the pipeline run, in dead letters and in the JSON report. Default: a random id." placeholder:"ID" name:"run-id"`
	EmitSQL  bool     `help:"Print Spark SQL that splits the rows by the same constraints." name:"emit-sql"`
	Now      string   `help:"The time at which freshness is judged, such as 2027-03-15T06:00:00Z. Without a zone, it is in UTC. Default: the clock." placeholder:"TIME"`
	outputFlags
}

func (c *dataCommand) checkUsage() error {
	switch {
	case c.EmitSQL && (len(c.Files) > 1 || c.Out+c.DLQ+c.Replay != ""):
		return usage("--emit-sql takes one table or path, and no --out, --dlq or --replay")
	case !c.EmitSQL && (len(c.Files) == 0) == (c.Replay == ""):
		return usage("name the files or folders to check, or --replay DLQ, but not both")
	case c.DLQ != "" && c.Mode != "block":
		return usage("--dlq needs --mode block; warn mode keeps every row")
	case c.Out != "" && c.DLQ == "" && c.Mode == "block":
		return usage("with --mode block, --out needs --dlq, or the bad rows would be lost")
	}
	return c.check()
}

func (c *dataCommand) Run(a *app) error {
	if err := c.checkUsage(); err != nil {
		return err
	}
	now, err := c.now()
	if err != nil {
		return err
	}
	// The policy can switch on rejectUndeclaredFields, which the SQL does not check.
	request := project.Request{NoPolicy: c.EmitSQL}
	if !c.EmitSQL {
		request.Policy = os.Getenv(policyVariable)
	}
	u, err := a.find(c.Contract, request)
	if err != nil {
		return err
	}
	view := u.View()
	defer view.Files.Close()
	dataset, err := c.dataset(u)
	if err != nil {
		return err
	}
	flaws := rows.Flaws(u, dataset)
	if c.EmitSQL {
		for _, f := range flaws {
			a.warn("%s:%d: %s", f.File, f.Line, f.Message)
		}
		return c.emitSQL(a.stdout, dataset, view.Settings.Locations, now)
	}
	if err := c.guard(u); err != nil {
		return err
	}
	options := rows.Options{
		Contract:         u.Contract(),
		Dataset:          dataset,
		Files:            c.Files,
		Tagged:           rows.Tagged(u, dataset),
		RunID:            c.RunID,
		Block:            c.Mode == "block",
		Out:              c.Out,
		DeadLetters:      c.DLQ,
		RejectUndeclared: slices.Contains(view.Settings.OptionsFor(u), rulespec.RejectUndeclaredFields),
		Now:              now,
		Progress:         a.rowProgress(),
	}
	if c.Replay != "" {
		options.Files = []string{c.Replay}
		options.Replay = true
	}
	collectOften()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	result, err := rows.Check(ctx, options)
	if err != nil {
		return err
	}
	result.Findings = slices.Concat(flaws, result.Findings)
	if err := c.write(a, result); err != nil || !report.HasError(result.Findings) {
		return err
	}
	return errReported
}

// now is zero for SQL that should read Spark's clock.
func (c *dataCommand) now() (time.Time, error) {
	switch {
	case c.Now == "" && c.EmitSQL:
		return time.Time{}, nil
	case c.Now == "":
		return time.Now(), nil
	}
	given, err := values.Parse(c.Now, contract.Type{Name: "timestamp"})
	if err != nil {
		return time.Time{}, usage("--now: '%s' is not a time. Write one such as 2027-03-15T06:00:00Z", c.Now)
	}
	return time.UnixMicro(given.Int), nil
}

// guard keeps the outputs off each other, off all that the run reads, and off earlier dead letters.
func (c *dataCommand) guard(u *project.Unit) error {
	read := readingOf(u.View(), slices.Concat(c.Files, []string{c.Replay})...)
	// The other contracts and their plans are read for their tags.
	for _, each := range append([]*project.Unit{u}, u.View().Units()...) {
		read.addNames(each.Name, each.PlanFile().Name)
	}
	read.addRepository()
	out := overwrite.Output{What: "--out", Path: c.Out}
	letters := overwrite.Output{What: "--dlq", Path: c.DLQ}
	if err := read.spare(append([]overwrite.Output{out, letters}, c.reportFiles()...)...); err != nil {
		return err
	}
	for _, output := range append(c.reportFiles(), out) {
		if !overwrite.IsStream(output.Path) && rows.HoldsDeadLetters(output.Path) {
			return fmt.Errorf("%s %s would be written over dead letters. Give it another name", output.What, output.Path)
		}
	}
	return nil
}

func (c *dataCommand) dataset(u *project.Unit) (*contract.Dataset, error) {
	of := u.Contract()
	var names []string
	// An output goes before an input of the same name.
	for _, d := range slices.Concat(of.Outputs, of.Inputs) {
		names = append(names, d.Name)
		isOnlyOutput := c.Dataset == "" && len(of.Outputs) == 1
		if d.Name != c.Dataset && !isOnlyOutput {
			continue
		}
		if at := slices.Index(of.Inputs, d); at >= 0 && d.Fields == nil {
			d = graph.Of(u.View(), u).Contract(u).Inputs[at]
		}
		if len(d.Fields) == 0 {
			return nil, fmt.Errorf("the dataset '%s' in %s has no schema to check rows against. Declare its fields", d.Name, c.Contract)
		}
		return d, nil
	}
	return nil, usage("choose one of the datasets of %s with --dataset: %s", c.Contract, strings.Join(names, ", "))
}

func (c *dataCommand) emitSQL(out io.Writer, dataset *contract.Dataset, locations map[string]string, now time.Time) error {
	from := string(dataset.Location.Resolve(locations))
	if len(c.Files) > 0 {
		from = c.Files[0]
	}
	if strings.HasPrefix(from, "ref://") {
		return usage("--emit-sql: name the table or path that %s stands for", from)
	}
	sql, err := rows.SQL(dataset, from, now)
	if err == nil {
		_, err = io.WriteString(out, sql)
	}
	return err
}

func (a *app) rowProgress() func(file string, rows int64) {
	const interval = 2 * time.Second
	last := time.Now()
	return func(file string, rows int64) {
		if !a.Quiet && time.Since(last) > interval {
			last = time.Now()
			a.say("%s: %d rows so far", render.Plain(file), rows)
		}
	}
}
