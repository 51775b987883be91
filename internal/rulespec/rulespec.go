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
	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/internal/keys"
	"github.com/invaract/invaract-lint/internal/memo"
	"github.com/invaract/invaract-lint/internal/suggest"
	"github.com/invaract/invaract-lint/report"
)

// commonKeys are the keys of every rule.
var commonKeys = keys.List{
	{Name: "type", Type: keys.Text, Required: true,
		Help: "What the rule demands of the job's recorded plan: a custom type, or one of these."},
	{Name: "description", Type: keys.Text, NotSuggested: true, Help: "Why the rule is there. It is only for readers."},
}

func variants() keys.Variants {
	var all keys.Variants
	for _, t := range builtIns {
		all = append(all, keys.Variant{Name: t.name, Help: t.help, Keys: t.keys})
	}
	return all
}

// Schema returns the JSON Schema of one rule.
func Schema() keys.Type { return variants().Object(commonKeys) }

// Types lists the built-in rule types.
func Types() []string { return variants().Names() }

// IsBuiltIn reports whether a rule type needs no custom implementation.
func IsBuiltIn(name string) bool { return findBuiltIn(name) != nil }

// HasEffect reports whether a rule demands anything of a plan.
func HasEffect(rule Rule) bool { return rule.Type != compatibilityRule.name }

func findBuiltIn(name string) *ruleType {
	for i := range builtIns {
		if builtIns[i].name == name {
			return &builtIns[i]
		}
	}
	return nil
}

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

// Read reads one of a contract's own rules.
func Read(r *yamldoc.Reader, n *yamldoc.Node) Rule { return read(r, n, commonKeys) }

func read(r *yamldoc.Reader, n *yamldoc.Node, common keys.List) Rule {
	rule := Rule{Type: common.Read(r, n).Text("type"), Position: r.At(n)}
	rule.Properties, _ = n.Value().(map[string]any)
	builtIn := findBuiltIn(rule.Type)
	if builtIn == nil {
		return rule
	}
	m := builtIn.keys.Read(r, n)
	m.WarnUnknown(common...)
	if builtIn.read != nil {
		builtIn.read(r, m, &rule)
	}
	return rule
}

// Compile compiles the CEL expression of a rule or of its twin.
func Compile(expr string) (*celrule.Program, error) { return compiled(expr) }

const maxCachedExpressions = 64

var compiled = memo.Of(maxCachedExpressions, func(expr string) (*celrule.Program, error) {
	return celrule.Compile(expr, "contract", "mutation", "rule")
})

// Unknown returns the warning for a rule whose type nothing implements.
func Unknown(rule Rule) report.Finding {
	return report.UnknownRuleType.
		At(rule.Position, "the rule type '%s' is unknown, so the rule is not checked", rule.Type).
		Fix("%s", suggest.Fix(rule.Type, Types()))
}

// Identity is equal for two rules that demand the same, whatever their order, case and prose.
func Identity(rule Rule) string {
	switch {
	case rule.Columns != nil:
		return fmt.Sprintf("%s(%s)", rule.Type, setText(lowerCase(rule.Columns)))
	case rule.Type == tagFlowRule.name:
		return fmt.Sprintf("%s(tags: %s; outputs: %s; allowThrough: %s)",
			rule.Type, setText(rule.Tags), setText(rule.Outputs), setText(lowerCase(rule.AllowThrough)))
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

// setText lists names in order, each once.
func setText(names []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", ")
}

func lowerCase(names []string) []string {
	lower := make([]string, len(names))
	for i, name := range names {
		lower[i] = strings.ToLower(name)
	}
	return lower
}

// NeedsTwin words the error for a custom type that only a JVM class implements.
func NeedsTwin(name, class string) (message, fix string) {
	message = fmt.Sprintf("the type '%s' is the JVM class %s, which cannot run here", name, class)
	fix = fmt.Sprintf("Under 'customTypes' in the config, give it a CEL twin, '%s: {expr: ..., message: ...}', "+
		"or write '%[1]s: skip'.", name)
	return message, fix
}
