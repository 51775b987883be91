package checks

import (
	"slices"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/rulespec"
	"github.com/invaract/invaract-lint/plans"
	"github.com/invaract/invaract-lint/report"
)

// verification passes on what the verifier makes of the plan and its contract, and says which proofs a change has lost.
var verification = &Check{
	Name:  "verification",
	Scope: EachContract,
	Codes: []report.Code{report.ProofLost},
	Run:   checkPlan,
}

func checkPlan(p *Pass) {
	plan := p.Plan()
	if plan == nil {
		return
	}
	settings := plans.Settings{
		Locations: p.Settings.Locations,
		Rules:     withTwins(p.Contract().Rules, p.Settings),
		RuleTypes: p.Settings.RuleTypes,
		Options:   p.Settings.Options,
		Tags:      func(allowThrough []string) []plans.Tag { return p.Graph.Tags(p.Unit, allowThrough) },
	}
	for _, layer := range p.layersOf(p.Unit) {
		settings.InjectedRules = append(settings.InjectedRules, withTwins(layer.InjectedRules, p.Settings)...)
		settings.MinOptions = append(settings.MinOptions, layer.MinOptions...)
	}
	findings, proofs := plan.Verify(p.Graph.Contract(p.Unit), settings)
	p.Report(findings...)
	p.found.proofs = proofs
	reportLostProofs(p, findings, proofs)
}

// withTwins returns the rules, in which each of a custom type has the expression that the config gives to its type.
func withTwins(rules []contract.Rule, settings *project.Settings) []contract.Rule {
	rules = slices.Clone(rules)
	for i, rule := range rules {
		twin := settings.CustomTypes[rule.Type]
		if twin.Expr != "" && !rulespec.IsBuiltIn(rule.Type) {
			rules[i].Expr = twin.Expr
			rules[i].Message = twin.Message
		}
	}
	return rules
}
