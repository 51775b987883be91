package cli

import (
	"cmp"
	"errors"
	"time"

	"github.com/invaract/invaract-lint/internal/catalog"
	"github.com/invaract/invaract-lint/internal/catalog/export"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/repo/source"
)

type violationsCommand struct {
	Files []string `arg:"" optional:"" name:"file" help:"Dead-letter files, or JSON reports of the data command."`

	Since    string   `help:"The first day. Default: 90 days before --today." placeholder:"YYYY-MM-DD"`
	Today    string   `help:"The day up to which exemptions lapse. Default: the local date." placeholder:"YYYY-MM-DD"`
	Policy   string   `help:"The policy, as each commit has it. Also $$INVARACT_POLICY. Default: from each commit's config." placeholder:"FILE" xor:"policy"`
	Overlays []string `help:"Further layers of policy, separated by commas. Repeatable." placeholder:"FILE"`
	NoPolicy bool     `help:"Use no policy." xor:"policy"`
	Format   string   `help:"The format. Default: text." enum:"text,json,csv" default:"text" placeholder:"text|json|csv"`
}

func (c *violationsCommand) Run(a *app) error {
	question, err := c.question(a)
	if err != nil {
		return err
	}
	root, err := source.Open("", nil)
	if err != nil {
		return err
	}
	defer root.Close()
	if root.Repo == nil && c.Files == nil {
		return errors.New("this folder is in no Git repository, so it has no history. Run this in one, or name dead-letter files")
	}
	// To stream a file makes much garbage and keeps little, which suits Go's default.
	if c.Files == nil {
		collectSeldom()
	}
	log, err := catalog.Violations(root, question)
	if err != nil {
		return err
	}
	if err := c.write(a, log); err != nil {
		return err
	}
	if log.HasHistory && !log.Judged && c.Files == nil {
		return errors.New("no commit could be judged. Commit a config and its policy, or pass --policy or --no-policy")
	}
	return nil
}

func (c *violationsCommand) question(a *app) (question catalog.ViolationsQuestion, err error) {
	question.Files = c.Files
	question.Request = project.Request{
		Config: a.Config, Policy: chosenPolicy(c.Policy, c.NoPolicy), NoPolicy: c.NoPolicy, Overlays: namedOverlays(c.Overlays),
	}
	question.Today, err = parseDay("--today", c.Today)
	if err != nil {
		return question, err
	}
	question.Since, err = parseDay("--since", c.Since)
	if err != nil {
		return question, err
	}
	if today := cmp.Or(c.Today, time.Now().Format(time.DateOnly)); c.Since > today {
		return question, usage("--since: %s is after today, %s", c.Since, today)
	}
	return question, nil
}

func (c *violationsCommand) write(a *app, log *catalog.ViolationLog) error {
	switch c.Format {
	case "json":
		return export.ViolationsJSON(a.stdout, log)
	case "csv":
		return export.ViolationsCSV(a.stdout, log)
	}
	return export.ViolationsText(a.stdout, log)
}
