// Package plans reads a job's recorded plan, and answers what can be asked of it:
// whether it honours its contract, what its columns derive from, and how it differs from another.
package plans

import (
	"errors"
	"fmt"
	"slices"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/rulespec"
	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/plans/internal/lineage"
	"github.com/invaract/invaract-lint/plans/internal/prove"
	"github.com/invaract/invaract-lint/plans/internal/verify"
	"github.com/invaract/invaract-lint/report"
)

// MaxBytes is the size of the largest snapshot or fingerprint file that is read.
const MaxBytes = 64 << 20

// Snapshot is a recorded plan. It is safe for concurrent use.
type Snapshot struct {
	file string
	plan *ir.Plan
}

// Parse reads a snapshot. It is nil if there is a finding. file is only used in positions.
func Parse(file string, data []byte) (*Snapshot, []report.Finding) {
	var plan *ir.Plan
	err := checkSize(data)
	if err == nil {
		plan, err = ir.Decode(data)
	}
	if err == nil {
		return &Snapshot{file, plan}, nil
	}
	fix := "Run 'invaract-lint record' to write it again. It is not meant to be edited or merged by hand."
	if errors.Is(err, ir.ErrNewer) {
		fix = "Upgrade invaract-lint."
	}
	return nil, []report.Finding{report.InvalidPlan.At(report.Position{File: file}, "the plan snapshot cannot be read: %v", err).Fix("%s", fix)}
}

func checkSize(data []byte) error {
	if len(data) > MaxBytes {
		return fmt.Errorf("it is larger than the limit of %d MiB", MaxBytes>>20)
	}
	return nil
}

// Spark returns the version of Spark that recorded the plan.
func (s *Snapshot) Spark() string { return s.plan.Spark }

// HasOlderFormat reports whether an earlier release recorded the plan, so that recording again would see more.
func (s *Snapshot) HasOlderFormat() bool { return s.plan.Version < ir.FormatVersion }

// RuleType implements a custom rule type. It is asked once for each MERGE, UPDATE and DELETE, which it sees as
// CEL rules do, and returns true for a compliant one. It may be called from several goroutines at once.
type RuleType func(c *contract.Contract, rule contract.Rule, mutation map[string]any) (bool, error)

// Settings is what a policy and the config add to a verification.
type Settings struct {
	// Locations maps each ref:// id to its location.
	Locations map[string]string
	// Rules replaces the contract's own rules, unless it is nil. InjectedRules come from policies.
	Rules, InjectedRules []contract.Rule
	RuleTypes            map[string]RuleType
	// Options names the verification options that are on, and MinOptions those that a policy demands.
	Options, MinOptions []string
	// Tags gives those that the contract's fields get from other contracts, where no tag flows through the functions. It may be nil.
	Tags func(allowThrough []string) []Tag
}

// Verify checks the plan against its contract, and tries to prove each constraint of each output.
func (s *Snapshot) Verify(c *contract.Contract, settings Settings) ([]report.Finding, []report.Proof) {
	given := verify.Settings{Options: map[string]bool{}}
	if settings.Tags != nil {
		given.Tags = func(allowThrough []string) []lineage.Tag { return forTracer(settings.Tags(allowThrough)) }
	}
	if settings.Rules == nil {
		settings.Rules = c.Rules
	}
	for i, rules := range [][]contract.Rule{settings.Rules, settings.InjectedRules} {
		for _, rule := range rules {
			each := verify.Rule{Rule: rule, Injected: i == 1}
			if custom := settings.RuleTypes[rule.Type]; custom != nil && !rulespec.IsBuiltIn(rule.Type) {
				each.Holds = func(mutation map[string]any) (bool, error) { return custom(c, rule, mutation) }
				each.Expr = ""
			}
			given.Rules = append(given.Rules, each)
		}
	}
	for i, names := range [][]string{settings.Options, settings.MinOptions} {
		for _, name := range names {
			given.Options[name] = i == 1
		}
	}
	declarations := lineage.Declare(c, settings.Locations)
	results := prove.Prove(s.plan, c, declarations.Places)
	proofs := slices.Grow([]report.Proof(nil), len(results))
	for _, result := range results {
		proofs = append(proofs, result.Proof)
	}
	return verify.Verify(s.plan, c, declarations, given, results), proofs
}

// Notes says why the job may do something else in production.
func (s *Snapshot) Notes() []string { return slices.Clone(s.plan.Notes) }
