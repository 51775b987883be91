// Package rulespec reads the rules that a job's plan must obey. Contracts
// declare them and policies inject them, in one format.
package rulespec

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/celrule"
	"github.com/invaract/invaract-lint/internal/memo"
	"github.com/invaract/invaract-lint/internal/suggest"
	"github.com/invaract/invaract-lint/internal/yamldoc"
	"github.com/invaract/invaract-lint/report"
)

// The built-in rule types.
const (
	MergeCondition            = "merge_condition"
	ForbidUnconditionalDelete = "forbid_unconditional_delete"
	AllowedUpdateColumns      = "allowed_update_columns"
	RequiredGroupBy           = "required_group_by"
	ForbidCrossJoin           = "forbid_cross_join"
	RequiredJoinColumns       = "required_join_columns"
	RequiredFilterColumns     = "required_filter_columns"
	ForbidTagFlow             = "forbid_tag_flow"
	CEL                       = "cel"
	// Compatibility is known to Invaract, and has no effect.
	Compatibility = "compatibility"
)

// properties lists each built-in type's keys. The first after "type" is mandatory, except for Compatibility.
var properties = map[string][]string{
	MergeCondition:            {"type", "columns"},
	ForbidUnconditionalDelete: {"type"},
	AllowedUpdateColumns:      {"type", "columns"},
	RequiredGroupBy:           {"type", "columns"},
	ForbidCrossJoin:           {"type"},
	RequiredJoinColumns:       {"type", "columns"},
	RequiredFilterColumns:     {"type", "columns"},
	ForbidTagFlow:             {"type", "tags", "outputs", "allowThrough"},
	CEL:                       {"type", "expr", "message"},
	Compatibility:             {"type", "mode"},
}

// Types lists the built-in rule types.
func Types() []string { return slices.Sorted(maps.Keys(properties)) }

// IsBuiltIn reports whether a rule type needs no custom implementation.
func IsBuiltIn(ruleType string) bool { return properties[ruleType] != nil }

// Rule is one entry of a contract's rules, or of a policy's inject.rules.
type Rule struct {
	Type     string
	Position report.Position
	// Columns belongs to the DML and shape rules.
	Columns []string
	// Tags, Outputs and AllowThrough belong to forbid_tag_flow.
	Tags, Outputs, AllowThrough []string
	// Expr and Message belong to cel.
	Expr, Message string
	// Properties holds every key as written, for custom types.
	Properties map[string]any
}

// Read reads one rule.
func Read(r *yamldoc.Reader, n *yamldoc.Node) Rule {
	rule := Rule{Type: r.NeedText(n, "type"), Position: r.At(n)}
	rule.Properties, _ = n.Value().(map[string]any)
	keys := properties[rule.Type]
	if keys != nil {
		r.WarnUnknownKeys(n, keys, "description")
	}
	switch {
	case slices.Contains(keys, "columns"):
		rule.Columns = someNames(r, r.Need(n, "columns"))
	case rule.Type == ForbidTagFlow:
		rule.Tags = someNames(r, r.Need(n, "tags"))
		rule.Outputs = someNames(r, n.Get("outputs"))
		rule.AllowThrough = r.Strings(n.Get("allowThrough"))
	case rule.Type == CEL:
		rule.Expr, rule.Message = r.NeedText(n, "expr"), r.Text(n.Get("message"))
		if _, err := Compile(rule.Expr); err != nil && rule.Expr != "" {
			r.Fail(n.Get("expr"), "the CEL expression is invalid: "+err.Error(), "Mend it. A rule sees 'contract' and 'mutation'.")
		}
	}
	return rule
}

// Compile compiles the CEL expression of a rule or of its twin.
func Compile(expr string) (*celrule.Program, error) { return compiled(expr) }

const mostExpressions = 64

var compiled = memo.Of(mostExpressions, func(expr string) (*celrule.Program, error) {
	return celrule.Compile(expr, "contract", "mutation", "rule")
})

func someNames(r *yamldoc.Reader, n *yamldoc.Node) []string {
	names := r.Strings(n)
	if names != nil && len(n.Children) == 0 {
		r.Fail(n, "the list is empty", "List at least one name.")
	}
	return names
}

// Unknown returns the warning for a rule whose type nothing implements.
func Unknown(rule Rule) report.Finding {
	return report.UnknownRuleType.At(rule.Position, "the rule type '%s' is unknown, so the rule is not checked", rule.Type).
		Fix("%s", suggest.Fix(rule.Type, Types()))
}

// Identity is equal for two rules that demand the same, whatever their order, case and prose.
func Identity(rule Rule) string {
	set := func(names []string) string {
		return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", ")
	}
	lower := func(names []string) []string {
		return strings.Split(strings.ToLower(strings.Join(names, "\x00")), "\x00")
	}
	switch {
	case rule.Columns != nil:
		return fmt.Sprintf("%s(%s)", rule.Type, set(lower(rule.Columns)))
	case rule.Type == ForbidTagFlow:
		return fmt.Sprintf("%s(tags: %s; outputs: %s; allowThrough: %s)", rule.Type, set(rule.Tags), set(rule.Outputs), set(lower(rule.AllowThrough)))
	}
	rest := maps.Clone(rule.Properties)
	for _, prose := range []string{"type", "description", "message"} {
		delete(rest, prose)
	}
	if len(rest) == 0 {
		return rule.Type
	}
	text, err := json.Marshal(rest)
	if err != nil { // NaN has no JSON form
		return fmt.Sprint(rule.Type, rest)
	}
	return rule.Type + string(text)
}

// NeedsTwin words the error for a custom type that only a JVM class implements.
func NeedsTwin(name, class string) (message, fix string) {
	return fmt.Sprintf("the type '%s' is the JVM class %s, which cannot run here", name, class),
		fmt.Sprintf("Under 'customTypes' in the config, give it a CEL twin, '%s: {expr: ..., message: ...}', or write '%[1]s: skip'.", name)
}
