package cli

import (
	"github.com/invaract/invaract-lint/internal/catalog"
	"github.com/invaract/invaract-lint/internal/catalog/export"
	"github.com/invaract/invaract-lint/internal/repo/project"
)

type logCommand struct {
	Target string `arg:"" help:"A contract's id or file, or a location, with or without .FIELD. It need not exist any more."`
	Format string `help:"The format. Default: text." enum:"text,json" default:"text" placeholder:"text|json"`
}

func (c *logCommand) Run(a *app) error {
	collectSeldom()
	// Unlike the catalog's other commands, this one has an answer even if no valid contract is left.
	view, err := a.load(project.Request{NoPolicy: true, SearchWorkDir: true})
	if err != nil {
		return err
	}
	defer view.Files.Close()
	histories, leftOut, err := catalog.Log(view, c.Target)
	for _, gap := range leftOut {
		a.warn("%s: %s", gap.File, gap.Message)
	}
	if err != nil {
		return err
	}
	if c.Format == "json" {
		return export.LogJSON(a.stdout, histories)
	}
	return export.LogText(a.stdout, histories)
}
