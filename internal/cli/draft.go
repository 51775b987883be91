package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/draft"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/lint"
	"github.com/invaract/invaract-lint/report"
	"github.com/invaract/invaract-lint/report/render"
)

type draftCommand struct {
	Jobs    []string `arg:"" help:"Job files, folders of them, or a dbt project. Whatever follows -- goes to each job."`
	Schemas []string `help:"The columns of the inputs: CREATE TABLE statements, a Parquet file, any other file that import reads, or a folder of those." sep:"none" placeholder:"FILE"`
	Dialect string   `help:"The database of the schemas' SQL: ${dialects}. Default: a guess." placeholder:"NAME"`
	Out     string   `help:"The folder for the contracts. Default: the config's first path, or contracts." placeholder:"DIR"`

	Param      map[string]string `help:"A value that varies by run, such as a date. Repeatable, as are the next four." mapsep:"none" placeholder:"NAME=VALUE"`
	Env        map[string]string `help:"An environment variable. It is written into the contract, so make its value up." mapsep:"none" placeholder:"NAME=VALUE"`
	Conf       map[string]string `help:"A Spark setting." mapsep:"none" placeholder:"NAME=VALUE"`
	PythonPath []string          `help:"An import root." sep:"none" placeholder:"DIR"`
	Stub       []string          `help:"An installed module that must not really run, such as boto3." placeholder:"MODULE"`
	MainClass  string            `help:"The entry point of a jar." placeholder:"CLASS"`
	DbtSchema  string            `help:"The schema of dbt's target. Default: that of the project's profiles.yml, or its name." placeholder:"NAME"`
}

// drafting prints how a run of the draft command goes, and keeps its outcomes.
type drafting struct {
	*app
	hasConfig bool
	written   []string
	failed    []draft.Outcome
	skipped   int
}

func (c *draftCommand) Run(a *app) error {
	if err := checkDialect(c.Dialect); err != nil {
		return err
	}
	view, err := a.loadNear(nil, project.Request{NoPolicy: true})
	if err != nil {
		return err
	}
	defer view.Files.Close()
	request := draft.Request{Jobs: c.Jobs, Schemas: c.Schemas, Dialect: c.Dialect, Out: c.Out}
	request.Settings = contract.Job{
		Args: a.jobArgs, Params: c.Param, Env: c.Env, Conf: c.Conf,
		PythonPath: c.PythonPath, Stubs: c.Stub, MainClass: c.MainClass, Schema: c.DbtSchema,
	}
	ctx, stop := untilInterrupted()
	defer stop()
	d := &drafting{app: a, hasConfig: view.Settings.File.Name != ""}
	out, err := draft.Run(ctx, view, request, d)
	if ctx.Err() != nil {
		return fmt.Errorf("interrupted after %s. Run it again to draft the rest", render.Count(len(d.written), "contract"))
	}
	if err != nil {
		return err
	}
	return d.conclude(out)
}

func (d *drafting) Step(text string) { d.progress("%s", render.Plain(text)) }

func (d *drafting) Warn(text string) { d.say("[WARN] %s", render.Plain(text)) }

func (d *drafting) Done(outcome draft.Outcome) {
	switch {
	case outcome.Err != nil:
		d.failed = append(d.failed, outcome)
		d.sayFailure(outcome.Job, outcome.Err, outcome.Log)
	case outcome.Skipped != "":
		d.skipped++
		d.progress("[SKIP] %s", render.Plain(outcome.Job+": "+outcome.Skipped))
	default:
		d.written = append(d.written, outcome.Contract)
		d.progress("[ OK ] %s", render.Plain(outcome.Contract+": "+outcome.Job+" "+outcome.Summary))
		for _, note := range outcome.Notes {
			d.progress("[NOTE] %s", render.Plain(outcome.Contract+": "+note))
		}
	}
}

// conclude shows what a check finds in the new contracts, and sums up.
func (d *drafting) conclude(out string) error {
	findings, err := d.findingsIn(out)
	if err != nil {
		return err
	}
	if err := render.Findings(d.stderr, findings, d.optionsFor(d.stderr)); err != nil {
		return err
	}
	if _, err := fmt.Fprintln(d.stdout, strings.Join(d.summary(out, len(findings)), "\n")); err != nil {
		return err
	}
	if d.failed != nil || report.HasError(findings) {
		return errReported
	}
	return nil
}

func (d *drafting) findingsIn(out string) ([]report.Finding, error) {
	if d.written == nil {
		return nil, nil
	}
	checked, err := lint.Run(lint.Options{Config: d.Config, NoPolicy: true, NoBase: true, Paths: []string{out}})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(checked.Findings, func(f report.Finding) bool {
		return f.Severity == report.Note || !slices.Contains(d.written, f.File)
	}), nil
}

func (d *drafting) summary(out string, findings int) []string {
	lines := []string{"Wrote no contract."}
	if d.written != nil {
		lines[0] = fmt.Sprintf("Wrote and recorded %s in %s.", render.Count(len(d.written), "contract"), render.Plain(out))
	}
	if d.skipped > 0 {
		lines[0] += fmt.Sprintf(" Skipped %s.", render.Count(d.skipped, "file"))
	}
	if findings > 0 {
		lines = append(lines, fmt.Sprintf("A check of them has %s, shown above.", render.Count(findings, "finding")))
	}
	if d.failed != nil {
		lines = append(lines, render.Count(len(d.failed), "job")+" got no contract:")
	}
	for _, outcome := range d.failed {
		need, _, _ := strings.Cut(outcome.Err.Error(), "\n")
		lines = append(lines, "  "+render.Plain(outcome.Job+": "+need))
	}
	if d.failed != nil {
		return append(lines, "Next: give each what it needs, and run this again. A job that has a contract is skipped.")
	}
	if d.written != nil && !d.hasConfig {
		return append(lines, "Next: read them, add owners and tags, and run 'invaract-lint init'.")
	}
	if d.written != nil {
		return append(lines, "Next: read them, add owners and tags, and run 'invaract-lint'.")
	}
	return lines
}
