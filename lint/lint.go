// Package lint runs one check of a repository of contracts: it discovers and loads them, applies the policy,
// verifies their recorded plans, checks them against each other, and compares them with the base.
// It never runs anything from the repository, never writes, and never uses the network.
package lint

import (
	"errors"
	"time"

	"github.com/invaract/invaract-lint/internal/checks"
	"github.com/invaract/invaract-lint/internal/repo/source"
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
	// MostReaders, unless it is 0, leaves each change only so many of its readers: the first by id.
	// A change can reach every contract, so to list all for each takes memory that grows with the square.
	MostReaders int
	// Getenv gives the variables in which a CI system names the base. If it is nil, there are none.
	Getenv func(name string) string

	// PolicyTypes and RuleTypes implement custom types by name. A built-in type wins a clash.
	PolicyTypes map[string]policy.Type
	RuleTypes   map[string]plans.RuleType
}

// ErrNoRepository is returned if Staged is set outside a Git repository.
var ErrNoRepository = errors.New("--staged needs a Git repository, and this folder is in none")

// Run checks the contracts. All that is wrong with them, the policy or the config is in the report.
func Run(options Options) (*report.Report, error) {
	root, err := source.Open(options.Dir, options.Paths)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if options.Today.IsZero() {
		options.Today = time.Now()
	}
	files, staged, err := headFiles(root, options.Staged)
	if err != nil {
		return nil, err
	}
	result := &report.Report{}
	repo := load(files, staged, options, result)
	result.Stopped = repo == nil || !check(repo, options, result)
	locate(result, files)
	return result, nil
}

// check judges the selected contracts into the report. It returns false if there are none, and there should be.
func check(repo *repository, options Options, result *report.Report) bool {
	head := repo.judge(repo.input(repo.head.Settings, repo.head.Units(), repo.selected, options.Today))
	result.Findings = append(result.Findings, head.Findings...)
	for _, u := range repo.selected {
		if u.CountsAsContract() {
			result.Contracts = append(result.Contracts, u.Shown)
		}
		if u.Contract() != nil && !u.HasPlan() {
			result.WithoutPlan++
		}
	}
	if len(result.Contracts) == 0 && repo.staged == nil {
		result.Findings = append(result.Findings, noContracts(repo.head.Settings))
		return false
	}
	result.DataQuality = head.Proofs
	result.Changes = head.Changes
	result.Findings = append(result.Findings, repo.foreignRoots()...)
	result.Findings = append(result.Findings, repo.lackedFiles()...)
	if repo.staged == nil || repo.staged.TouchesSettings(repo.head.Settings) {
		result.Findings = append(result.Findings, checks.OnSettingsChange(head.Input)...)
	}
	conclude(repo, head, options, result)
	return true
}
