package cli

import (
	"fmt"
	"strings"

	"github.com/invaract/invaract-lint/internal/explain"
	"github.com/invaract/invaract-lint/internal/suggest"
	"github.com/invaract/invaract-lint/report"
)

type explainCommand struct {
	Code string `arg:"" optional:"" help:"A finding's code. Without one, all are listed."`
}

func (c *explainCommand) Run(a *app) error {
	var lines []string
	name := strings.ToUpper(strings.ReplaceAll(strings.Trim(c.Code, "[]"), "-", "_"))
	switch check := report.Code(name).Check(); {
	case c.Code == "":
		for _, each := range report.Checks() {
			lines = append(lines, fmt.Sprintf("%-38s %-7s  %s", each.Code, each.Severity, each.Doc))
		}
		lines = append(lines, "", "'invaract-lint explain CODE' gives the reason, an example and its fix.")
	case check.Code == "":
		if nearest := suggest.Nearest(name, report.Names()); nearest != "" {
			return usage("'%s' is not a code. Did you mean %s?", c.Code, nearest)
		}
		return usage("'%s' is not a code. 'invaract-lint explain' lists them. A lower-case name in a finding's brackets is the id of a rule in your policy", c.Code)
	default:
		example, tuning := explain.For(check.Code), "'severity' and 'ignore' in the config can change it"
		if check.Fixed {
			tuning = "the config cannot lower it"
		}
		lines = []string{fmt.Sprintf("%s (%s; %s)", check.Code, check.Severity, tuning), "", check.Doc, example.Reason, "", "Example (-) and its fix (+):"}
		for _, line := range example.Lines() {
			lines = append(lines, "  "+line)
		}
	}
	_, err := fmt.Fprintln(a.stdout, strings.Join(lines, "\n"))
	return err
}
