// Package lint runs one check of a repository of contracts: it discovers and loads them, applies the policy,
// verifies their recorded plans, checks them against each other, and compares them with the base.
// It never runs anything from the repository, never writes, and never uses the network.
package lint

import (
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/invaract/invaract-lint/internal/workspace"
	"github.com/invaract/invaract-lint/plans"
	"github.com/invaract/invaract-lint/policy"
	"github.com/invaract/invaract-lint/report"
)

// Options says what to check. Whatever is left empty comes from the config file, if there is one.
type Options struct {
	// Dir is the working folder, from which the other paths start. It defaults to the process's.
	Dir string
	// Config defaults to the nearest .invaract-lint.yaml.
	Config   string
	Policy   string
	NoPolicy bool
	Overlays []string
	Paths    []string

	// Today defaults to the local date.
	Today time.Time
	// WarnExpiringWithinDays is the look-ahead for exemptions. At 0 only those on their last day are reported.
	WarnExpiringWithinDays int

	Base   string
	NoBase bool
	// Staged judges the index, and in it the contracts that the commit touches.
	Staged bool
	// NewOnly turns an error into a warning if the base has it too.
	NewOnly bool
	// PolicyFromBase also judges the contracts that the change touches by the base's policy and config.
	PolicyFromBase bool
	// Getenv gives the variables in which a CI system names the base. If it is nil, there are none.
	Getenv func(name string) string

	// PolicyTypes and RuleTypes implement custom types by name. A built-in type wins a clash.
	PolicyTypes map[string]policy.Type
	RuleTypes   map[string]plans.RuleType
}

// ErrNoRepository is returned if Staged is set outside a Git repository.
var ErrNoRepository = errors.New("--staged needs a Git repository, and this folder is in none")

// run is the state of one check.
type run struct {
	Options
	workspace *workspace.Workspace
	report    *report.Report
	head      *side
	settings  *settings
	// base is nil if there is nothing to compare with.
	base *base
	// touched holds the files that a staged commit changes. It is nil if every contract is judged.
	touched []string
}

// Run checks the contracts. All that is wrong with them, the policy or the config is in the report.
func Run(options Options) (*report.Report, error) {
	w, err := workspace.Open(options.Dir, options.Paths)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	if options.Today.IsZero() {
		options.Today = time.Now()
	}
	r := &run{Options: options, workspace: w, report: &report.Report{}, head: newSide(w.Disk())}
	if r.Staged {
		if err := r.stage(); err != nil {
			return nil, err
		}
	}
	if !r.check() {
		r.report.Stopped, r.report.Contracts = true, nil
	}
	r.locate()
	return r.report, nil
}

func (r *run) add(findings ...report.Finding) {
	r.report.Findings = append(r.report.Findings, findings...)
}

// check returns false if it could not get as far as judging contracts.
func (r *run) check() bool {
	var findings []report.Finding
	r.settings, findings = r.loadSettings(r.head.source, false)
	if r.add(findings...); r.settings == nil {
		return false
	}
	// Git is read by one goroutine at a time, so the others parse the head meanwhile.
	var finder sync.WaitGroup
	finder.Go(func() { r.base, findings = r.findBase() })
	entries, discovered, ok := r.discover()
	subjects := r.subjectsAmong(entries)
	loadAll(subjects)
	finder.Wait()
	if r.base != nil {
		r.report.Base = new(r.base.Base)
	}
	if r.add(append(findings, discovered...)...); !ok {
		return false
	}
	result := r.judge(r.settings, entries, subjects)
	r.add(result.findings...)
	if r.publish(result); len(r.report.Contracts) == 0 && r.touched == nil {
		r.add(r.noContracts())
		return false
	}
	if r.base != nil || r.Staged {
		r.add(r.foreignRoots()...)
	}
	if r.base != nil {
		r.add(r.weakenings()...)
	}
	r.report.Findings = r.settle(result)
	return true
}

// settle decides each finding's severity, and adds those on exemptions and waivers.
func (r *run) settle(result *verdicts) []report.Finding {
	findings, used := r.settings.tune(r.report.Findings, r.Today)
	lapsing, _ := r.settings.tune(r.exemptions(result, used), r.Today)
	findings = append(lapsing, findings...)
	results := []*verdicts{result}
	if second := r.judgeByBasePolicy(result); second != nil {
		findings, results = r.withErrorsOf(second, findings), append(results, second)
	}
	if r.base != nil && r.NewOnly {
		r.lowerOldErrors(findings, results)
	}
	place := make(map[string]int, len(r.report.Contracts))
	for i, file := range r.report.Contracts {
		place[file] = i + 1
	}
	slices.SortStableFunc(findings, func(a, b report.Finding) int { return place[a.ContractFile] - place[b.ContractFile] })
	return findings
}

func (r *run) publish(result *verdicts) {
	for _, e := range result.subjects {
		if e.isContract() {
			r.report.Contracts = append(r.report.Contracts, e.Shown)
		}
		if e.contract != nil && !e.has(workspace.PlanSuffix) {
			r.report.WithoutPlan++
		}
	}
	r.report.DataQuality, r.report.Changes = result.proofs, result.changes
}
