package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/plans"
	"github.com/invaract/invaract-lint/report"
	"github.com/invaract/invaract-lint/report/render"
)

// against compares each contract that the events name with its latest run, or with --write takes that run's hashes.
func (c *fingerprintCommand) against(a *app, view *project.View, units []*project.Unit) error {
	data, err := source.ReadFile(c.Against, plans.MaxBytes)
	if err != nil {
		return a.complain(project.Unreadable(report.InvalidPlan, source.File{Shown: c.Against}, err))
	}
	if len(data) <= plans.MaxBytes {
		data = []byte(yamldoc.Text(data))
	}
	runs, findings := plans.ParseRuns(c.Against, data)
	if runs == nil {
		return a.complain(findings...)
	}
	// One contract and one event are meant for each other, as after a change of id. Another's hashes are never stored.
	isOneEvent := json.Valid(data) && bytes.HasPrefix(bytes.TrimSpace(data), []byte("{"))
	if len(units) == 1 && len(runs) == 1 && (runs[""] != nil || isOneEvent && !c.Write) {
		runs = map[string]*plans.Run{units[0].ID(): slices.Collect(maps.Values(runs))[0]}
	}
	named := slices.DeleteFunc(slices.Clone(units), func(u *project.Unit) bool { return runs[u.ID()] == nil })
	if len(named) == 0 {
		return c.noneNamed(runs)
	}
	if c.Write {
		return c.take(a, view, named, runs)
	}
	var outcome error
	for _, u := range named {
		outcome = cmp.Or(outcome, c.compare(a, u, runs[u.ID()]))
	}
	return cmp.Or(c.sayUncompared(a, units, runs), outcome)
}

func (c *fingerprintCommand) noneNamed(runs map[string]*plans.Run) error {
	delete(runs, "")
	if len(runs) == 0 {
		return usage("--against needs exactly one contract, or an event that names one")
	}
	return fmt.Errorf("nothing was compared: %s has events of no contract here, only of %s", c.Against, some(slices.Sorted(maps.Keys(runs))))
}

// take writes nothing unless it can write all.
func (c *fingerprintCommand) take(a *app, view *project.View, units []*project.Unit, runs map[string]*plans.Run) error {
	taken := make([]*plans.Fingerprints, len(units))
	for i, u := range units {
		if u.HasPlan() {
			return usage("%s has a recorded plan, so its fingerprints come from that. Leave out --write or --against", u.Shown)
		}
		var err error
		taken[i], err = runs[u.ID()].Fingerprints()
		if err != nil {
			return fmt.Errorf("cannot take the fingerprints of %s from %s: %w", u.Shown, c.Against, err)
		}
	}
	if err := c.spare(view, units); err != nil {
		return err
	}
	var errs []error
	for i, u := range units {
		errs = append(errs, c.emit(a, u, taken[i]))
	}
	return errors.Join(errs...)
}

func (c *fingerprintCommand) compare(a *app, u *project.Unit, run *plans.Run) error {
	own, err := u.NeedFingerprints()
	if failure, ok := errors.AsType[*project.Error](err); ok {
		return a.complain(failure.Findings...)
	}
	if err != nil {
		return err
	}
	result := run.Compare(own, u.Contract())
	label, verdict, outcome := "[FAIL]", "the event's fingerprints (-) differ from these (+)", errReported
	switch {
	case result.NotComparable != "" && result.Changes != nil:
		verdict = "not comparable: " + result.NotComparable + ". These hashes differ, perhaps only for that reason"
	case result.NotComparable != "":
		verdict = "not comparable: " + result.NotComparable
	case len(result.Changes) == 0:
		label, verdict, outcome = "[ OK ]", "the event's fingerprints match", nil
	}
	lines := []string{label + " " + u.Shown + ": " + verdict}
	if run.Contract != "" {
		lines = append(lines, fmt.Sprintf("       latest run: %s, at %s:%d", run.Contract, c.Against, run.Line))
	}
	for _, note := range result.Notes {
		lines = append(lines, "       "+note)
	}
	if err := a.printPlain(lines); err != nil || len(result.Changes) == 0 {
		return cmp.Or(err, outcome)
	}
	for i := range result.Changes {
		result.Changes[i].File = u.Shown
	}
	return cmp.Or(render.Changes(a.stdout, result.Changes, a.optionsFor(a.stdout)), outcome)
}

// sayUncompared names the contracts without events, and the events without a contract.
func (c *fingerprintCommand) sayUncompared(a *app, units []*project.Unit, runs map[string]*plans.Run) error {
	var lines, silent []string
	strangers := maps.Clone(runs)
	delete(strangers, "")
	for _, u := range units {
		delete(strangers, u.ID())
		if runs[u.ID()] == nil {
			silent = append(silent, u.Shown)
		}
	}
	if silent != nil {
		lines = append(lines, "[NOTE] not compared, for want of an event: "+some(silent))
	}
	if len(strangers) > 0 {
		lines = append(lines, "[NOTE] not compared: the events of "+some(slices.Sorted(maps.Keys(strangers))))
	}
	if nameless := runs[""]; nameless != nil {
		const note = "[NOTE] not compared: fingerprints that name no contract, the latest at %s:%d"
		lines = append(lines, fmt.Sprintf(note, c.Against, nameless.Line))
	}
	return a.printPlain(lines)
}

func (a *app) printPlain(lines []string) error {
	for _, line := range lines {
		if _, err := fmt.Fprintln(a.stdout, render.Plain(line)); err != nil {
			return err
		}
	}
	return nil
}

// some lists the first few names, and counts the rest.
func some(names []string) string {
	const most = 5
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}
