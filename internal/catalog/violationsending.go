package catalog

import (
	"slices"

	"github.com/invaract/invaract-lint/internal/checks"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/policy"
	"github.com/invaract/invaract-lint/report"
)

// ownCodes can be told from a contract and the settings alone.
var ownCodes = []report.Code{report.OrgPolicyViolation, report.InvalidContract}

// neighbourCodes can be told from the contracts, without a plan.
var neighbourCodes = []report.Code{
	report.TypeGuaranteeViolation, report.RoleConflict, report.DuplicateContractID, report.DuplicateProducer,
	report.PinOutdated, report.PinUnknown,
}

// closing works out what has become of the violations that vanish in one step. Only some of them were mended.
type closing struct {
	*ledger
	event Event
	// broken holds the contracts that the step has made invalid.
	broken []*account
	// undecided holds the violations that were last found under other settings.
	undecided []undecided
}

type undecided struct {
	*entry
	file source.File
}

func (c *closing) end(e *entry, cause Cause) {
	ended := c.event
	ended.Cause = cause
	e.Ended = &ended
	e.Doubt = ""
}

func (c *closing) closeAccount(a *account) {
	a.isClosed = true
	cause := ContractRemoved
	if c.accounts[a.verdict.File.Name] == nil && c.judge.View().Files.Has(a.verdict.File.Name) {
		cause = ContractSkipped
	}
	for _, e := range a.open {
		if e.Ended == nil {
			c.end(e, cause)
		}
	}
}

func (c *closing) endOrHold(a *account, e *entry) {
	view := c.judge.View()
	document := a.verdict.Document
	switch {
	case document == nil:
		c.end(e, c.causeForRepository(e))
		return
	case document.Kind == project.PolicyDocument:
		c.end(e, ContractRemoved)
		return
	}
	u := view.UnitAt(a.verdict.File)
	if e.Doubt = c.doubt(a, e, u); e.Doubt != "" {
		return
	}
	excuse := excuseFor(e, a.verdict.Excuses)
	rule := ruleOf(u, e.fault.policy)
	switch {
	case excuse != nil:
		c.end(e, Exempted)
		if excuse.Kind == "waiver" {
			e.Ended.Cause = Waived
		}
		e.Ended.Reason = excuse.Reason
	case e.fault.policy != "" && rule == nil, hasDroppedDemand(e, u.Contract()):
		c.end(e, RuleRemoved)
	case hasDroppedTag(e, rule, u.Contract()):
		c.end(e, TagRemoved)
	case !u.HasPlan() && !isLookedFor(u, e.Code):
		c.end(e, PlanRemoved)
	case e.settings.Equal(view.Settings):
		c.end(e, Mended)
	default:
		c.undecided = append(c.undecided, undecided{e, u.File})
	}
}

// causeForRepository is for a violation that counts against no contract, such as a path that does not exist.
func (c *closing) causeForRepository(e *entry) Cause {
	switch {
	case c.event.Cause == Lapsed:
		return Lapsed
	case c.judge.View().Settings.Severity[e.Code] != e.settings.Severity[e.Code]:
		return RuleChanged
	}
	return Mended
}

// doubt says why a violation could not be looked for, or returns "".
func (c *closing) doubt(a *account, e *entry, u *project.Unit) string {
	switch {
	case !a.isValid():
		return "its contract is invalid"
	case slices.Contains(ownCodes, e.Code):
		return ""
	}
	needsNoPlan := slices.Contains(neighbourCodes, e.Code)
	if a.verdict.Unverified && !needsNoPlan && !isLookedFor(u, e.Code, report.InvalidPlan) {
		return "its contract has no plan that can be read"
	}
	// If its own contract is as it was, the cause lies elsewhere.
	if e.blockers == nil && (needsNoPlan || e.contract == u.Contract()) {
		e.blockers = slices.Clone(c.broken)
	}
	if slices.ContainsFunc(e.blockers, func(other *account) bool { return !other.isClosed && !other.isValid() }) {
		c.waiting = append(c.waiting, a)
		return "a contract that it may depend on is invalid"
	}
	return ""
}

// isLookedFor reports whether a check looks for a code on a valid contract that has findings of some others.
func isLookedFor(u *project.Unit, code report.Code, raised ...report.Code) bool {
	var findings []report.Finding
	for _, each := range raised {
		findings = append(findings, report.Finding{Code: each, ContractFile: u.Shown})
	}
	return checks.ReachOf(&checks.Input{}, findings).Covers(u, code)
}

func excuseFor(e *entry, excuses []report.Exemption) *report.Exemption {
	for _, excuse := range excuses {
		if slices.Contains(excuse.Covers, e.Rule) {
			return &excuse
		}
	}
	return nil
}

// ruleOf returns the rule with an id in any layer of a unit, or nil.
func ruleOf(u *project.Unit, id string) *policy.Rule {
	for _, layer := range u.View().Settings.LayersOf(u) {
		for _, rule := range slices.Concat(layer.Rules, layer.TypeGuarantees) {
			if rule.ID == id {
				return rule
			}
		}
	}
	return nil
}

// endByEarlierSettings tells a mended contract from a relaxed rule: the settings that found a violation are asked again.
func (c *closing) endByEarlierSettings() {
	bySettings := map[*project.Settings][]undecided{}
	for _, each := range c.undecided {
		bySettings[each.settings] = append(bySettings[each.settings], each)
	}
	for settings, group := range bySettings {
		var files []source.File
		for _, each := range group {
			files = append(files, each.file)
		}
		type faultIn struct {
			fault
			file source.File
		}
		remains := map[faultIn]bool{}
		for _, verdict := range c.judge.Under(settings, slices.Compact(files)) {
			for _, f := range verdict.Violations {
				for _, each := range faultsOf(f, verdict) {
					remains[faultIn{each, verdict.File}] = true
				}
			}
		}
		for _, each := range group {
			c.end(each.entry, Mended)
			if remains[faultIn{each.fault, each.file}] {
				each.Ended.Cause = RuleChanged
			}
		}
	}
}
