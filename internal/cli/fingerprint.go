package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/atomicfile"
	"github.com/invaract/invaract-lint/internal/workspace"
	"github.com/invaract/invaract-lint/plans"
	"github.com/invaract/invaract-lint/report"
	"github.com/invaract/invaract-lint/report/render"
)

type fingerprintCommand struct {
	Paths   []string `arg:"" optional:"" help:"Contracts or folders. Default: the config's paths."`
	Write   bool     `help:"Write each contract's fingerprint file from its plan. With --against, from the event."`
	Against string   `help:"Compare one contract's fingerprints with those of a production event." placeholder:"EVENT.json"`
}

func (c *fingerprintCommand) Run(a *app) error {
	p, err := a.open(c.Paths...)
	if err != nil {
		return err
	}
	defer p.disk.Close()
	all, problems := p.contracts(c.Paths, func(file workspace.File, _ []byte) bool { return p.hasPlan(file) })
	if c.Against != "" && problems == nil {
		return c.compare(a, p, all)
	}
	planned := 0
	for _, each := range all {
		if !p.hasPlan(each.File) {
			continue
		}
		planned++
		plan, findings := p.plan(each.File)
		if problems = append(problems, findings...); plan != nil {
			err = errors.Join(err, c.emit(a, p, each, plan.Fingerprint()))
		}
	}
	switch {
	case problems != nil:
		return cmp.Or(err, a.complain(problems...))
	case planned == 0:
		return errors.New("no contract here has a recorded plan. Run 'invaract-lint record' first")
	}
	return err
}

func (c *fingerprintCommand) emit(a *app, p project, each located, fingerprints *plans.Fingerprints) error {
	file := each.Sibling(workspace.FingerprintsSuffix)
	if !a.Quiet {
		a.say("%s", render.Plain(file.Shown))
	}
	if c.Write {
		return atomicfile.Write(p.disk.Path(file.Name), fingerprints.Bytes(), 0o644)
	}
	_, err := a.stdout.Write(fingerprints.Bytes())
	return err
}

func (c *fingerprintCommand) compare(a *app, p project, all []located) error {
	data, err := workspace.ReadFile(c.Against, plans.MaxBytes)
	if err != nil {
		return a.complain(workspace.Unreadable(report.InvalidPlan, workspace.File{Shown: c.Against}, err))
	}
	event, findings := plans.ParseFingerprints(c.Against, data)
	if event == nil {
		return a.complain(findings...)
	}
	if len(all) > 1 {
		all = namedBy(data, all)
	}
	if len(all) != 1 {
		return usage("--against needs exactly one contract, or an event that names one")
	}
	if c.Write && p.hasPlan(all[0].File) {
		return usage("%s has a recorded plan, so its fingerprints come from that. Leave out --write or --against", all[0].Shown)
	}
	if c.Write {
		return c.emit(a, p, all[0], event)
	}
	own, findings := p.fingerprints(all[0].File)
	if own == nil {
		return a.complain(findings...)
	}
	return a.showAgainst(all[0], own, event)
}

// namedBy keeps the contracts that an event's "contract": "ID@VERSION" names.
func namedBy(event []byte, all []located) []located {
	var header struct{ Contract string }
	_ = json.Unmarshal(event, &header) // bare fingerprints name none
	id, _, _ := strings.Cut(header.Contract, "@")
	return slices.DeleteFunc(all, func(c located) bool { return c.ID != id })
}

// fingerprints returns those of the plan, or else the committed ones.
func (p project) fingerprints(file workspace.File) (*plans.Fingerprints, []report.Finding) {
	beside := file.Sibling(workspace.FingerprintsSuffix)
	if data, err := p.disk.Read(beside.Name, plans.MaxBytes); err == nil && !p.hasPlan(file) {
		return plans.ParseFingerprints(beside.Shown, data)
	}
	plan, findings := p.plan(file)
	if plan == nil {
		return nil, findings
	}
	return plan.Fingerprint(), nil
}

func (a *app) showAgainst(c located, own, event *plans.Fingerprints) error {
	changes, notComparable := own.Against(event, c.Contract)
	verdict := "[FAIL] %s: the event's fingerprints (-) differ from these (+)\n"
	switch {
	case len(changes) == 0:
		_, err := fmt.Fprintf(a.stdout, "[ OK ] %s: the event's fingerprints match\n", render.Plain(c.Shown))
		return err
	case notComparable != "":
		verdict = "[FAIL] %s: not comparable: " + strings.ReplaceAll(render.Plain(notComparable), "%", "%%") + ". These hashes differ, perhaps only for that reason\n"
	}
	for i := range changes {
		changes[i].File = c.Shown
	}
	_, err := fmt.Fprintf(a.stdout, verdict, render.Plain(c.Shown))
	return cmp.Or(err, render.Changes(a.stdout, changes, a.optionsFor(a.stdout)), errReported)
}
