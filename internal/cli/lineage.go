package cli

import (
	"github.com/invaract/invaract-lint/internal/catalog"
	"github.com/invaract/invaract-lint/internal/catalog/export"
	"github.com/invaract/invaract-lint/internal/repo/project"
)

type lineageCommand struct {
	Target     string `arg:"" optional:"" help:"A contract's id or file, or a location, with or without .FIELD. Default: the whole repository."`
	Upstream   bool   `help:"Show only where it comes from." xor:"direction"`
	Downstream bool   `help:"Show only where it goes." xor:"direction"`
	Tag        string `help:"Keep to the columns that this sensitivity tag reaches." placeholder:"TAG"`
	Format     string `help:"The format. Default: text." enum:"text,json,mermaid,openlineage" default:"text" placeholder:"text|json|mermaid|openlineage"`

	JobNamespace   string `help:"For OpenLineage, the namespace of the jobs. Default: invaract." default:"invaract" placeholder:"NAME"`
	TableNamespace string `help:"For OpenLineage, the namespace of the tables, such as hive://HOST:PORT. Default: spark_catalog." placeholder:"NAME"`
}

func (c *lineageCommand) Run(a *app) error {
	collectSeldom()
	repository, err := a.loadCatalog(project.Request{NoPolicy: true})
	if err != nil {
		return err
	}
	defer repository.View.Files.Close()
	question := catalog.Question{Direction: c.direction(), Tag: c.Tag}
	if c.Target != "" {
		question.Target, err = repository.Find(c.Target)
		if err != nil {
			return err
		}
	}
	trails, err := repository.Lineage(question)
	if err != nil {
		return err
	}
	switch c.Format {
	case "json":
		return export.LineageJSON(a.stdout, trails)
	case "mermaid":
		return export.LineageMermaid(a.stdout, trails)
	case "openlineage":
		return c.writeEvents(a, repository, trails)
	}
	return export.LineageText(a.stdout, trails)
}

func (c *lineageCommand) direction() catalog.Direction {
	switch {
	case c.Upstream:
		return catalog.Upstream
	case c.Downstream:
		return catalog.Downstream
	}
	return ""
}

// writeEvents says on stderr what an event cannot: that its lineage is missing or out of date.
func (c *lineageCommand) writeEvents(a *app, repository *catalog.Catalog, trails []*catalog.Trail) error {
	for _, job := range repository.JobsOn(trails) {
		if job.Plan() != catalog.PlanRecorded {
			a.warn("%s: %s", job.Unit.Shown, job.Plan().Problem())
		}
	}
	events := export.OpenLineage{Time: repository.Time(), JobNamespace: c.JobNamespace, TableNamespace: c.TableNamespace}
	return events.Write(a.stdout, repository, trails)
}
