// Package celrule compiles and runs the CEL expressions of custom policy and
// rule types. It is the only importer of cel-go: plain maps in, a verdict out.
package celrule

import (
	"errors"
	"fmt"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/ext"
)

// costBudget stops a runaway expression in about a tenth of a second.
const costBudget = 1_000_000

// Program is a compiled expression. It is safe for concurrent use.
type Program struct {
	program  cel.Program
	mentions map[string]bool
}

// Compile checks an expression that may use the named variables.
func Compile(expr string, variables ...string) (*Program, error) {
	options := []cel.EnvOption{ext.Strings(), ext.Lists(), ext.Sets(), cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true)}
	for _, name := range variables {
		options = append(options, cel.Variable(name, cel.MapType(cel.StringType, cel.DynType)))
	}
	env, err := cel.NewEnv(options...)
	if err != nil {
		return nil, err
	}
	checked, issues := env.Compile(expr)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		reason := strings.TrimSuffix(first.Message, " (in container '')")
		return nil, fmt.Errorf("%s, at character %d", reason, first.Location.Column()+1)
	}
	if result := checked.OutputType(); !result.IsExactType(cel.BoolType) && !result.IsExactType(cel.DynType) {
		return nil, fmt.Errorf("it gives a %s, not true or false", result)
	}
	p := &Program{mentions: map[string]bool{}}
	for _, name := range ast.MatchDescendants(ast.NavigateAST(checked.NativeRep()), ast.KindMatcher(ast.IdentKind)) {
		if !isLoopVariable(name) {
			p.mentions[name.AsIdent()] = true
		}
	}
	p.program, err = env.Program(checked, cel.CostLimit(costBudget), cel.EvalOptions(cel.OptOptimize))
	return p, err
}

// isLoopVariable finds the name that a macro binds, as in contract.outputs.all(dataset, ...).
func isLoopVariable(name ast.NavigableExpr) bool {
	for inner := name; ; {
		outer, nested := inner.Parent()
		if !nested {
			return false
		}
		if outer.Kind() == ast.ComprehensionKind {
			if loop := outer.AsComprehension(); loop.IterVar() == name.AsIdent() && loop.IterRange().ID() != inner.ID() {
				return true
			}
		}
		inner = outer
	}
}

// Mentions reports whether the expression uses a variable.
func (p *Program) Mentions(variable string) bool { return p.mentions[variable] }

// Holds runs the expression. Anything but true or false is an error.
func (p *Program) Holds(variables map[string]any) (bool, error) {
	result, _, err := p.program.Eval(variables)
	if err != nil {
		if strings.Contains(err.Error(), "cost limit exceeded") {
			return false, errors.New("it ran out of its cost budget")
		}
		return false, err
	}
	holds, ok := result.Value().(bool)
	if !ok {
		return false, fmt.Errorf("it gave a %s, not true or false", result.Type().TypeName())
	}
	return holds, nil
}
