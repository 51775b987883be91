// Package verify checks a recorded plan against its contract: the datasets, their schemas and the rules.
package verify

import (
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/plans/internal/lineage"
	"github.com/invaract/invaract-lint/plans/internal/prove"
	"github.com/invaract/invaract-lint/report"
)

// Rule is a rule in force. A custom type comes with its twin's Expr and Message.
type Rule struct {
	contract.Rule
	// Injected is set if a policy demands the rule.
	Injected bool
	// Holds, if set, judges each mutation in place of an expression.
	Holds func(mutation map[string]any) (bool, error)
}

// Settings says what is checked beyond the contract's datasets.
type Settings struct {
	Rules []Rule
	// Options holds the verification options that are on. The value is true if a policy demands it.
	Options map[string]bool
	// Tags gives those that the contract's places have, where none flows through the functions. It may be nil.
	Tags func(allowThrough []string) []lineage.Tag
}

type verifier struct {
	Settings
	plan     *ir.Plan
	contract *contract.Contract
	*lineage.Tracer
	// tracers holds one for each list of functions that a rule lets tags through.
	tracers map[string]*lineage.Tracer
	// roles traces what feeds a field as Invaract does. It is nil until a CONTROL input is met.
	roles *lineage.Tracer
	// outputs holds the output that each statement is judged as, if any.
	outputs map[*ir.Statement]*contract.Dataset
	// sources holds what each statement judged so far takes rows from, and stored the same for each place that they wrote.
	sources map[*ir.Statement]*sources
	stored  map[any]*sources
	// lastSources is those of the latest statement.
	lastSources *sources
	// readBacks holds the same for each query that the job has read back.
	readBacks map[*ir.Node]*sources
	findings  []report.Finding
	said      map[saying]int
}

// saying is what makes a finding the same as another.
type saying struct {
	code    report.Code
	at      report.Position
	message string
}

func newVerifier(p *ir.Plan, c *contract.Contract, declarations *lineage.Declarations, settings Settings) *verifier {
	v := &verifier{Settings: settings, plan: p, contract: c, said: map[saying]int{}}
	v.Tracer = lineage.New(p, declarations, v.optionsThrough(nil))
	v.tracers = map[string]*lineage.Tracer{"": v.Tracer}
	v.outputs = Outputs(p, c, v.Places)
	v.sources, v.stored = map[*ir.Statement]*sources{}, map[any]*sources{}
	v.readBacks = map[*ir.Node]*sources{}
	return v
}

// Verify returns the findings on a plan, given the proofs of its constraints.
func Verify(p *ir.Plan, c *contract.Contract, declarations *lineage.Declarations, settings Settings, proofs []prove.Result) []report.Finding {
	v := newVerifier(p, c, declarations, settings)
	writers := map[*contract.Dataset][]*ir.Statement{}
	for _, s := range p.Statements {
		if s.Verb == ir.ReadBack {
			v.readBack(s)
			continue
		}
		v.reads(s)
		v.target(s)
		v.rules(s)
		v.flows(s)
		if s.StoresRows() {
			v.followSources(s)
			writers[v.outputs[s]] = append(writers[v.outputs[s]], s)
		}
	}
	for _, output := range c.Outputs {
		v.coverage(output, writers[output])
		v.skippedProofs(output, writers[output])
	}
	v.contractRules()
	v.proofs(proofs)
	for _, note := range p.Notes {
		v.add(report.PlanMayDiffer.At(c.Position, "while it was recorded, %s", note).
			Fix("If that can change what the job writes, give it 'rows' or 'params' that take it down its usual path."))
	}
	return v.findings
}

// Outputs pairs statements with outputs. A lone output that nothing writes is paired with the writes that miss it.
func Outputs(p *ir.Plan, c *contract.Contract, places *ir.Places) map[*ir.Statement]*contract.Dataset {
	outputs, written := map[*ir.Statement]*contract.Dataset{}, false
	for _, s := range p.Statements {
		outputs[s] = places.Best(s.Target, ir.Target).Dataset
		written = written || outputs[s] != nil && s.StoresRows()
	}
	for _, s := range p.Statements {
		if !written && len(c.Outputs) == 1 && s.Verb == ir.Write {
			outputs[s] = c.Outputs[0]
		}
	}
	return outputs
}

// add reports a finding once, however many statements cause it.
func (v *verifier) add(f report.Finding) {
	f.Contract = v.contract.ID
	key := saying{f.Code, f.Position, f.Message}
	if at, said := v.said[key]; said {
		v.findings[at].Mandated = v.findings[at].Mandated || f.Mandated
		if f.Severity == report.Error { // a rule that warns must not hide the same rule enforced
			v.findings[at].Severity = report.Error
		}
		return
	}
	v.said[key], v.findings = len(v.findings), append(v.findings, f)
}

// addIf reports a finding as an error if an option is on.
func (v *verifier) addIf(option string, f report.Finding) {
	if mandated, on := v.Options[option]; on {
		f.Severity, f.Mandated = report.Error, mandated
		v.add(f)
	}
}

func (v *verifier) runtimeWouldReject(at report.Position, dataset, field, format string, args ...any) {
	v.add(report.RuntimeWouldReject.At(at, "Invaract's runtime would abort the write: "+format, args...).On(dataset, field).
		Fix("Nothing needs to change unless the job runs under Invaract."))
}

func (v *verifier) proofs(proofs []prove.Result) {
	for _, p := range proofs {
		if p.Verdict == report.Violated {
			v.add(violation(p))
		}
		switch {
		case p.Kind != prove.NotNull || p.BySchema || p.ByStorage:
		case p.LeftToData:
			v.runtimeWouldReject(p.Position, p.Dataset, p.Field, "Spark calls '%s' nullable", p.Field)
		case p.Verdict == report.Guaranteed:
			v.runtimeWouldReject(p.Position, p.Dataset, p.Field, "Spark calls '%s' nullable, though a proof shows that it is not", p.Field)
		default:
			v.add(report.OutputFieldNullabilityMismatch.At(p.Position, "field '%s' of output '%s' must not be NULL, but may be: %s", p.Field, p.Dataset, p.Reason).
				On(p.Dataset, p.Field).Fix("Filter or coalesce the NULLs in the job, declare its source 'nullable: false', or make the field nullable."))
		}
	}
}

// skippedProofs warns of a statement in which no violation was sought, which would otherwise look like one that has none.
func (v *verifier) skippedProofs(output *contract.Dataset, writers []*ir.Statement) {
	if !slices.ContainsFunc(writers, func(s *ir.Statement) bool { return prove.Skips(s, output) }) {
		return
	}
	const message = "a statement that writes output '%s' is too large to prove, so it may break any constraint unnoticed"
	v.add(report.PlanNodeUnknown.At(output.Position, message, output.Name).
		On(output.Name, "").Fix("Split the statement, or check its rows with 'invaract-lint data'."))
}

func violation(p prove.Result) report.Finding {
	if p.LeftToData {
		return report.LeftToData.At(p.Position, "field '%s' of output '%s' can break %s, which is left to data: %s", p.Field, p.Dataset, p.Constraint, p.Reason).
			On(p.Dataset, p.Field).Fix("Check its rows with 'invaract-lint data', or make the job keep it.")
	}
	return report.DataQualityViolation.At(p.Position, "field '%s' of output '%s' breaks %s: %s", p.Field, p.Dataset, p.Constraint, p.Reason).
		On(p.Dataset, p.Field).Fix("Change the job, or the constraint, or rule such rows out with a constraint on the input.")
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(each string) bool { return strings.EqualFold(each, name) })
}
