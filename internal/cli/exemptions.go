package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/lint"
	"github.com/invaract/invaract-lint/report"
	"github.com/invaract/invaract-lint/report/render"
)

type exemptionsCommand struct {
	scopeFlags
	Format string `help:"The format. Default: text." enum:"text,json" default:"text" placeholder:"text|json"`
}

func (c *exemptionsCommand) Run(a *app) error {
	options, err := c.options(a, false)
	if err != nil {
		return err
	}
	result, err := lint.Run(options)
	switch {
	case err != nil:
		return err
	case result.Stopped:
		return a.complain(project.ErrorsAmong(result.Findings)...)
	case c.Format == "json":
		encoder := json.NewEncoder(a.stdout)
		encoder.SetIndent("", "  ")
		return encoder.Encode(struct {
			SchemaVersion int                `json:"schemaVersion"`
			Exemptions    []report.Exemption `json:"exemptions"`
		}{1, append([]report.Exemption{}, result.Exemptions...)})
	case len(result.Exemptions) == 0:
		_, err = fmt.Fprintln(a.stdout, "There are no exemptions or waivers.")
		return err
	}
	rows := []string{"DAYS LEFT\tLAST DAY\tCONTRACT\tCOVERS\tLAYER\tNEEDED\tREASON"}
	for _, e := range result.Exemptions {
		cells := []string{
			daysLeftCell(e), cmp.Or(e.Until, "-"), e.Contract, strings.Join(e.Covers, ", "),
			fmt.Sprint(e.File, ":", e.Line), neededCell(e), e.Reason,
		}
		for i := range cells {
			cells[i] = render.Plain(cells[i])
		}
		rows = append(rows, strings.Join(cells, "\t"))
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	_, err = fmt.Fprintln(table, strings.Join(rows, "\n"))
	return cmp.Or(err, table.Flush())
}

func daysLeftCell(e report.Exemption) string {
	switch {
	case e.DaysLeft == nil:
		return "no end"
	case *e.DaysLeft < 0:
		return fmt.Sprint(*e.DaysLeft, " (lapsed)")
	}
	return fmt.Sprint(*e.DaysLeft)
}

func neededCell(e report.Exemption) string {
	switch {
	case e.Needed == nil:
		return "not checked"
	case *e.Needed:
		return "yes"
	}
	return "no"
}
