package checks

import (
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/rulespec"
	"github.com/invaract/invaract-lint/report"
)

// uncheckedRules names the rules that have no plan to judge.
var uncheckedRules = &Check{
	Name:  "unchecked-rules",
	Scope: EachContract,
	Codes: []report.Code{report.RulesUnchecked},
	Run:   checkUncheckedRules,
}

func checkUncheckedRules(p *Pass) {
	if p.Plan() != nil {
		return
	}
	c := p.Contract()
	if own := withEffect(p, c.Rules); len(own) > 0 {
		p.Report(unchecked(own[0].Position, "the contract's rules", own))
	}
	for _, layer := range p.layersOf(p.Unit) {
		if injected := withEffect(p, layer.InjectedRules); len(injected) > 0 {
			p.Report(unchecked(c.Position, "the rules that "+layer.File.Shown+" injects", injected))
		}
	}
}

// withEffect leaves out the rules that a plan would not get checked either.
func withEffect(p *Pass, rules []contract.Rule) (kept []contract.Rule) {
	for _, rule := range rules {
		if rulespec.HasEffect(rule) && isKnownRuleType(p.Settings, rule.Type) {
			kept = append(kept, rule)
		}
	}
	return kept
}

// unchecked does not name the contract, so that the same note on many contracts can be folded into one.
func unchecked(position report.Position, which string, rules []contract.Rule) report.Finding {
	var types []string
	for _, rule := range rules {
		types = append(types, rule.Type)
	}
	slices.Sort(types)
	list := strings.Join(slices.Compact(types), ", ")
	return report.RulesUnchecked.At(position, "for want of a recorded plan, %s were not checked: %s", which, list).
		Fix("Record the job with 'invaract-lint record'. A policy can demand that with require_recorded_plan.")
}
