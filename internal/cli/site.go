package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/invaract/invaract-lint/internal/catalog"
	"github.com/invaract/invaract-lint/internal/catalog/site"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/lint"
	"github.com/invaract/invaract-lint/report/render"
)

// historyOnSite is the number of a contract's latest changes that its page shows.
const historyOnSite = 20

type siteCommand struct {
	Args []string `arg:"" optional:"" name:"policy-and-paths" help:"The policy, then the contracts' files or folders. Default: from the config."`

	Out      string   `help:"The folder to write: a new or empty one, or an earlier site." required:"" placeholder:"DIR"`
	Overlays []string `help:"Further layers of policy, separated by commas. Repeatable." placeholder:"FILE"`
	Policy   string   `help:"The policy, so that every argument is a path. Also $$INVARACT_POLICY." placeholder:"FILE" xor:"policy"`
	NoPolicy bool     `help:"Use no policy, so that every argument is a path." xor:"policy"`
	Today    string   `help:"The date to judge by. Default: the local date." placeholder:"YYYY-MM-DD"`
	Since    string   `help:"Add a page of the violations since this day. It judges each commit, which takes time." placeholder:"YYYY-MM-DD"`
}

func (c *siteCommand) Run(a *app) error {
	if c.Out == "" {
		return usage("--out: name the folder to write")
	}
	options, err := c.options(a)
	if err != nil {
		return err
	}
	past, err := c.pastQuestion(a, options)
	if err != nil {
		return err
	}
	folder, err := site.Open(c.Out)
	if err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	collectSeldom()
	repository, err := a.loadCatalog(project.Request{
		Policy: options.Policy, NoPolicy: options.NoPolicy, Overlays: options.Overlays, Paths: options.Paths,
	})
	if err != nil {
		return err
	}
	defer repository.View.Files.Close()
	content, err := contentOfSite(repository, options, past)
	if err != nil {
		return err
	}
	ctx, stop := untilInterrupted()
	defer stop()
	if err := site.Write(ctx, folder, content); err != nil {
		return fmt.Errorf("no site was written: %w", err)
	}
	a.progress("Wrote the site. Open %s.", render.Plain(filepath.Join(c.Out, "index.html")))
	return nil
}

// options are those of a check. But like the catalog's other commands, it does without a config or paths.
func (c *siteCommand) options(a *app) (lint.Options, error) {
	scope := scopeFlags{Args: c.Args, Overlays: c.Overlays, Policy: c.Policy, NoPolicy: c.NoPolicy, Today: c.Today}
	if c.Args == nil && a.Config == "" && !hasConfig(nil, false) {
		scope.Args = []string{"."}
		scope.NoPolicy = c.NoPolicy || c.Policy == "" && os.Getenv(policyVariable) == ""
	}
	return scope.options(a, false)
}

// pastQuestion asks what the violations command would. It is nil without --since.
func (c *siteCommand) pastQuestion(a *app, options lint.Options) (*catalog.ViolationsQuestion, error) {
	if c.Since == "" {
		return nil, nil
	}
	same := violationsCommand{Since: c.Since, Today: c.Today, Policy: options.Policy, NoPolicy: options.NoPolicy, Overlays: c.Overlays}
	question, err := same.question(a)
	return &question, err
}

func contentOfSite(repository *catalog.Catalog, options lint.Options, past *catalog.ViolationsQuestion) (site.Content, error) {
	content := site.Content{Catalog: repository}
	var err error
	content.Health, err = repository.Health(options)
	if err != nil {
		return content, err
	}
	content.Histories, err = repository.Histories(historyOnSite)
	if err != nil || past == nil {
		return content, err
	}
	content.Violations, err = catalog.Violations(repository.View.Files.Root, *past)
	return content, err
}
