package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/mermaid"
	"github.com/invaract/invaract-lint/internal/repo/graph"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/plans"
	"github.com/invaract/invaract-lint/report"
	"github.com/invaract/invaract-lint/report/render"
)

type showCommand struct {
	Contract string `arg:"" help:"The contract's file or id, or the job beside it."`
	Format   string `help:"With 'mermaid', draw the column lineage." enum:"text,mermaid" default:"text" placeholder:"text|mermaid"`
	Mermaid  bool   `help:"The same as --format mermaid."`
}

func (c *showCommand) Run(a *app) error {
	u, err := a.find(c.Contract, project.Request{NoPolicy: true})
	if err != nil {
		return err
	}
	defer u.View().Files.Close()
	plan, err := u.NeedPlan()
	if err != nil {
		return err
	}
	locations := u.View().Settings.Locations
	g := graph.Of(u.View(), u)
	columns := plan.Lineage(g.Contract(u), locations)
	addPlaceTags(columns, g.Tags(u, nil))
	var out bytes.Buffer
	if c.Mermaid || c.Format == "mermaid" {
		out.WriteString(drawLineage(columns))
	} else {
		describePlan(&out, g.Contract(u), plan, columns)
		_, proofs := plan.Verify(g.Contract(u), plans.Settings{Locations: locations})
		if proofs != nil {
			out.WriteString("\nConstraints:\n")
			err = render.Proofs(&out, proofs, a.optionsFor(a.stdout))
		}
	}
	if stale := g.Freshness(u, plan); report.HasError(stale) {
		a.warn("%s: %s", u.Shown, stale[0].Message)
	}
	_, errWrite := out.WriteTo(a.stdout)
	return cmp.Or(err, errWrite)
}

// addPlaceTags gives the sources the tags that other contracts declare on them, or carry to them.
func addPlaceTags(columns []plans.Column, tags []plans.Tag) {
	for _, column := range columns {
		for i, source := range column.Sources {
			for _, tag := range tags {
				if graph.IsOn(tag, source) && !slices.Contains(column.Sources[i].Tags, tag.Name) {
					column.Sources[i].Tags = append(column.Sources[i].Tags, tag.Name)
				}
			}
		}
	}
}

func drawLineage(columns []plans.Column) string {
	var chart mermaid.Flowchart
	for _, column := range columns {
		target := chart.Node("output "+column.Dataset, column.Field, nil)
		for _, source := range column.Sources {
			chart.Edge(chart.Node("input "+source.Dataset, cmp.Or(source.Field, "*"), source.Tags), target, "", column.Opaque)
		}
	}
	return chart.String()
}

func describePlan(out *bytes.Buffer, c *contract.Contract, plan *plans.Snapshot, columns []plans.Column) {
	line := func(format string, args ...any) { out.WriteString(render.Plain(fmt.Sprintf(format, args...)) + "\n") }
	line("Contract %s %s, recorded on Spark %s", c.ID, c.Version, plan.Spark())
	for _, input := range c.Inputs {
		if input.FieldsFrom != "" {
			line("Input %s has the schema of contract %s", input.Name, input.FieldsFrom)
		}
	}
	for _, note := range plan.Notes() {
		line("Note: %s", note)
	}
	out.WriteString("\nPlan:\n")
	for _, step := range plan.Outline() {
		line("  %s", step)
	}
	out.WriteString("\nColumns:\n")
	for _, column := range columns {
		line("  - %s.%s = %s", column.Dataset, column.Field, column.SQL)
		line("      from %s", describeSources(column))
	}
}

func describeSources(column plans.Column) string {
	var names []string
	for _, source := range column.Sources {
		name := source.Dataset + "." + cmp.Or(source.Field, "*")
		if len(source.Tags) > 0 {
			name += " [" + strings.Join(source.Tags, ", ") + "]"
		}
		names = append(names, name)
	}
	text := cmp.Or(strings.Join(names, ", "), "no input field")
	if column.Opaque {
		text += ", through a UDF or an unknown step"
	}
	return text
}
