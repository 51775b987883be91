package policy

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/rulespec"
	"github.com/invaract/invaract-lint/internal/suggest"
	"github.com/invaract/invaract-lint/internal/yamldoc"
	"github.com/invaract/invaract-lint/report"
)

var (
	rootKeys = []string{"version", "policies", "exemptions", "controlTables", "inject", "typeGuarantees", "customPolicyTypes"}
	ruleKeys = []string{"id", "type", "description", "scope", "when", "mode"}
)

type reader struct {
	*yamldoc.Reader
	custom map[string]Type
}

// Parse reads a policy and returns all that is wrong with it. The policy is nil if any finding is an error.
// custom implements further policy types by name; a built-in wins a clash. file is only used in positions.
func Parse(file string, data []byte, custom map[string]Type) (*Policy, []report.Finding) {
	doc, root := yamldoc.Read(file, data, report.InvalidPolicy)
	if root == nil {
		return nil, doc.Findings
	}
	r, p := reader{doc, custom}, &Policy{File: file}
	if root.Entry("outputs") != nil || root.Entry("apiVersion") != nil && root.Entry("kind").String() == "DataContract" {
		r.Fail(root, "this file is a contract, not a policy", "Name the policy first and the contracts after it, or pass --no-policy.")
		return nil, r.Findings
	}
	r.WarnUnknownKeys(root, rootKeys, "description", "name", "owner")
	if version := r.Need(root, "version"); r.Is(version, yamldoc.Scalar) && strings.TrimSpace(version.Text) == "" {
		r.Fail(version, "'version' is blank", `Write a version such as "1.0".`)
	}
	r.rules(p, root.Entry("policies"))
	r.jvmTypes(root.Entry("customPolicyTypes"), func(name string) bool { return findBuiltIn(name) != nil })
	r.typeGuarantees(p, root.Entry("typeGuarantees"))
	r.exemptions(p, root.Entry("exemptions"))
	r.controlTables(p, root.Entry("controlTables"))
	r.inject(p, root.Entry("inject"))
	if report.HasError(r.Findings) {
		return nil, r.Findings
	}
	return p, r.Findings
}

func (r reader) rules(p *Policy, list *yamldoc.Node) {
	firstLine := map[string]int{}
	for n := range r.Maps(list) {
		rule := r.rule(n)
		if line, repeated := firstLine[rule.ID]; repeated && rule.ID != "" {
			r.Fail(n.Get("id"), fmt.Sprintf("the id '%s' is repeated; it first stands on line %d", rule.ID, line), "Give each rule its own id.")
		} else {
			firstLine[rule.ID] = rule.Position.Line
		}
		p.Rules = append(p.Rules, rule)
	}
}

func (r reader) warnMode(n *yamldoc.Node) bool {
	return r.Choice(n.Get("mode"), "enforce", "enforce", "warn") == "warn"
}

func (r reader) rule(n *yamldoc.Node) *Rule {
	rule := &Rule{
		ID:          r.NeedText(n, "id"),
		Type:        r.NeedText(n, "type"),
		Description: strings.TrimSpace(r.Text(n.Get("description"))),
		Scope:       r.Choice(n.Get("scope"), "all", "inputs", "outputs", "all"),
		Warn:        r.warnMode(n),
		Properties:  map[string]any{},
		Position:    r.At(n),
	}
	if when := n.Get("when"); r.Is(when, yamldoc.Map) {
		r.WarnUnknownKeys(when, []string{"sensitivityTag"})
		rule.WhenTag = r.NeedText(when, "sensitivityTag")
	}
	for child := range n.All {
		if !slices.Contains(ruleKeys, child.Key) {
			rule.Properties[child.Key] = child.Value()
		}
	}
	switch builtIn := findBuiltIn(rule.Type); {
	case builtIn != nil:
		r.WarnUnknownKeys(n, slices.Concat(ruleKeys, builtIn.keys))
		rule.check = builtIn.read(properties{r.Reader, n})
		if builtIn.wholeContract && (rule.Scope != "all" || rule.WhenTag != "") {
			r.Add(report.IneffectiveSetting, n, fmt.Sprintf("'scope' and 'when' have no effect on %s, which judges the whole contract", rule.Type), "Remove them.")
		}
	case r.custom[rule.Type] != nil:
		rule.check = r.custom[rule.Type]
	case strings.TrimSpace(rule.Type) != "":
		var names []string
		for _, b := range builtIns {
			names = append(names, b.name)
		}
		r.Add(report.UnknownPolicyType, n.Get("type"), fmt.Sprintf("the policy type '%s' is unknown, so rule '%s' is not checked", rule.Type, rule.ID), suggest.Fix(rule.Type, names))
	}
	return rule
}

// jvmTypes checks a map of type names to classes, none of which can run here.
func (r reader) jvmTypes(classes *yamldoc.Node, isBuiltIn func(string) bool) {
	for n := range r.Entries(classes) {
		switch {
		case strings.TrimSpace(n.Key) == "" || strings.TrimSpace(n.String()) == "":
			r.Fail(n, "a custom type needs a name and a class", "Write NAME: com.example.ClassName.")
		case isBuiltIn(n.Key):
			r.Add(report.ShadowedType, n, fmt.Sprintf("'%s' is a built-in type, so its class is never used", n.Key), "Give the custom type another name.")
		case r.custom[n.Key] == nil:
			message, fix := rulespec.NeedsTwin(n.Key, n.Text)
			r.Fail(n, message, fix)
		}
	}
}

func (r reader) typeGuarantees(p *Policy, n *yamldoc.Node) {
	if !r.Is(n, yamldoc.Map) {
		return
	}
	r.WarnUnknownKeys(n, []string{"enabled", "mode", "customTypeGuaranteeTypes"})
	r.jvmTypes(n.Entry("customTypeGuaranteeTypes"), func(name string) bool { return slices.Contains(builtInGuarantees, name) })
	warn, enabled := r.warnMode(n), n.Get("enabled")
	if !r.Is(enabled, yamldoc.List) {
		return
	}
	for item := range enabled.All {
		name := item.String()
		rule := &Rule{ID: name, Type: name, Scope: "all", Warn: warn || name == downstreamConsumption, Position: r.At(item)}
		switch {
		case strings.TrimSpace(name) == "":
			r.Fail(item, "expected the name of a guarantee", suggest.Fix("", builtInGuarantees))
		case slices.Contains(builtInGuarantees, name):
		case r.custom[name] != nil:
			rule.check = r.custom[name]
		default:
			r.Add(report.UnknownValue, item, fmt.Sprintf("the type guarantee '%s' is unknown, so it is not checked", name), suggest.Fix(name, builtInGuarantees))
		}
		p.TypeGuarantees = append(p.TypeGuarantees, rule)
	}
}

func (r reader) reviewBy(parent *yamldoc.Node) time.Time {
	n := parent.Get("reviewBy")
	date := r.Date(n)
	if !date.IsZero() && n.Plain {
		r.NeedsQuotes(n)
	}
	return date
}

func (r reader) exemptions(p *Policy, list *yamldoc.Node) {
	var ruleIDs []string
	for _, rule := range p.Rules {
		ruleIDs = append(ruleIDs, rule.ID)
	}
	for n := range r.Maps(list) {
		r.WarnUnknownKeys(n, []string{"contractId", "policyIds", "reason", "reviewBy"})
		ids := r.Need(n, "policyIds")
		e := &Exemption{ContractID: r.NeedText(n, "contractId"), PolicyIDs: r.Strings(ids), Reason: r.NeedText(n, "reason"), ReviewBy: r.reviewBy(n), Position: r.At(n)}
		if e.PolicyIDs != nil && len(ids.Children) == 0 {
			r.Fail(ids, "the list is empty", "List the ids of the rules to exempt the contract from.")
		}
		for _, id := range e.PolicyIDs {
			if !slices.Contains(ruleIDs, id) {
				r.Fail(ids, fmt.Sprintf("this file has no rule '%s', and a layer can only exempt from its own rules", id), suggest.Fix(id, ruleIDs))
			}
		}
		p.Exemptions = append(p.Exemptions, e)
	}
}

func (r reader) controlTables(p *Policy, list *yamldoc.Node) {
	registered := map[string]bool{}
	for n := range r.Maps(list) {
		r.WarnUnknownKeys(n, []string{"location", "owner", "purpose", "requiredFields", "reviewBy"})
		table := &ControlTable{
			Location: contract.Location(r.NeedText(n, "location")), Owner: r.NeedText(n, "owner"),
			RequiredFields: r.Strings(n.Get("requiredFields")), ReviewBy: r.reviewBy(n), Position: r.At(n),
		}
		location := table.Location.Canonical()
		if registered[location] && location != "" {
			r.Fail(n, fmt.Sprintf("the location '%s' is registered twice", table.Location), "Keep one entry for each location.")
		}
		registered[location] = true
		p.ControlTables = append(p.ControlTables, table)
	}
	if p.ControlTables != nil && !slices.ContainsFunc(p.Rules, func(rule *Rule) bool { return rule.Type == controlRegistration }) {
		r.Add(report.IneffectiveSetting, list, "no rule of this file has the type "+controlRegistration, "Add such a rule here: layers do not share their control tables.")
	}
}

func (r reader) inject(p *Policy, n *yamldoc.Node) {
	if !r.Is(n, yamldoc.Map) {
		return
	}
	r.WarnUnknownKeys(n, []string{"rules", "minVerificationOptions"})
	for rule := range r.Maps(n.Entry("rules")) {
		p.InjectedRules = append(p.InjectedRules, rulespec.Read(r.Reader, rule))
	}
	p.MinOptions = rulespec.ReadOptions(r.Reader, n.Entry("minVerificationOptions"))
}
