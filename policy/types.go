package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/yamldoc"
)

// builtIn describes a policy type: its own keys, and how to read them into a check.
type builtIn struct {
	name string
	keys []string
	// wholeContract is set for a type that ignores scope and when.
	wholeContract bool
	read          func(properties) Type
}

var builtIns = []builtIn{
	requireCatalog,
	requireField,
	fieldNamingConvention,
	requireFormat,
	requireDatasetDescription,
	requireDatasetType,
	requireAbsoluteLocation,
	forbidControlSensitivityTags,
	requireControlRegistration,
	requireExtension,
	requireExtensionIf,
	celExpression,
}

func findBuiltIn(name string) *builtIn {
	if i := slices.IndexFunc(builtIns, func(b builtIn) bool { return b.name == name }); i >= 0 {
		return &builtIns[i]
	}
	return nil
}

// eachDataset makes a Type of a check that returns nil for a compliant dataset.
func eachDataset(check func(*contract.Dataset) *Violation) Type {
	return func(s Subject) (violations []Violation, _ error) {
		for _, d := range s.Datasets() {
			if v := check(d); v != nil {
				v.Dataset = d
				violations = append(violations, *v)
			}
		}
		return violations, nil
	}
}

// requires words a dataset's violation, placed at one of its keys.
func requires(d *contract.Dataset, key, demand, reality, fix string) *Violation {
	return &Violation{
		Position:    d.PositionOf(key),
		Message:     fmt.Sprintf("requires dataset '%s' to %s, but %s.", d.Name, demand, reality),
		Remediation: fix,
	}
}

// properties reads the keys of one rule.
type properties struct {
	*yamldoc.Reader
	node *yamldoc.Node
}

// text returns a mandatory property, which may be empty.
func (p properties) text(key string) string { return p.Text(p.Need(p.node, key)) }

// pin returns an optional property that demands one value. As in Invaract, a null one demands the text "null".
func (p properties) pin(key string) (text string, pinned bool) {
	switch n := p.node.Entry(key); {
	case n == nil:
		return "", false
	case n.Kind == yamldoc.Null:
		return n.JavaText(), true
	default:
		return p.Text(n), true
	}
}

// names reads a scalar or a list. It returns nil if the key is absent.
func (p properties) names(n *yamldoc.Node) []string {
	if n == nil {
		return nil
	}
	var names []string
	switch n.Kind {
	case yamldoc.List:
		names = p.Strings(n)
	case yamldoc.Null:
	default:
		names = []string{p.Text(n)}
	}
	if names = slices.DeleteFunc(names, func(name string) bool { return name == "" }); len(names) == 0 {
		p.Fail(n, "no name is given", "Give a name or a list of names.")
	}
	return names
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(each string) bool { return strings.EqualFold(each, name) })
}

func quoted(names []string) string { return "'" + strings.Join(names, "', '") + "'" }

// declared words what a dataset has where a rule wants something else.
func declared(value string) string {
	if value == "" {
		return "it declares none"
	}
	return "it declares '" + value + "'"
}
