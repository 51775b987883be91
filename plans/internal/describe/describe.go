// Package describe works out the datasets that a contract for a plan would declare.
package describe

import (
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/fieldlist"
	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/plans/internal/lineage"
	"github.com/invaract/invaract-lint/plans/internal/verify"
)

// describer builds a contract from a plan, and from the one that the plan was recorded with.
type describer struct {
	plan      *ir.Plan
	locations map[string]string
	// given finds the datasets of the recording.
	given *ir.Places
	// inputFor maps each of those to the input that it became.
	inputFor map[*contract.Dataset]*contract.Dataset
	draft    *contract.Contract
	// statementsOf holds those on each output.
	statementsOf map[*contract.Dataset][]*ir.Statement
	// readAs holds the types that the job reads each field of an input as.
	readAs map[*contract.Field]map[string]bool
	// isSometimesMissing holds the fields of outputs that one of their statements lacks.
	isSometimesMissing map[*contract.Field]bool
}

// Contract returns a contract that has only datasets. Each is named by its location, and none is shared with the given
// contract. The further tags are on the given one's datasets.
func Contract(p *ir.Plan, given *contract.Contract, locations map[string]string, further []lineage.Tag) *contract.Contract {
	d := &describer{
		plan: p, locations: locations, given: ir.NewPlaces(given, locations),
		inputFor: map[*contract.Dataset]*contract.Dataset{}, draft: &contract.Contract{}, isSometimesMissing: map[*contract.Field]bool{},
		statementsOf: map[*contract.Dataset][]*ir.Statement{}, readAs: map[*contract.Field]map[string]bool{},
	}
	outputs := d.addOutputs()
	d.addInputs(given, outputs)
	d.dropDisputedFields()
	declarations := lineage.Declare(d.draft, locations)
	d.addSources(declarations)
	d.addDescriptions(declarations)
	d.addTags(declarations, further)
	for _, output := range d.draft.Outputs {
		d.addProofs(output, declarations.Places)
	}
	return d.draft
}

// addSources lists the inputs of each output that does not derive from them all.
func (d *describer) addSources(declarations *lineage.Declarations) {
	sources := verify.InputsByOutput(d.plan, d.draft, declarations)
	for _, output := range d.draft.Outputs {
		names := []string{}
		for _, input := range d.draft.Inputs {
			if sources[output][input] {
				names = append(names, input.Name)
			}
		}
		if len(names) < len(d.draft.Inputs) {
			output.DerivedFrom = names
		}
	}
}

// addDescriptions gives a field the description of the one that it is a plain copy of.
func (d *describer) addDescriptions(declarations *lineage.Declarations) {
	for _, s := range d.plan.Statements {
		output := declarations.Best(s.Target, ir.Target).Dataset
		if output == nil {
			continue
		}
		for _, w := range lineage.WrittenBy(s) {
			f := declarations.Fields.Find(output.Fields, w.Path[0])
			if original := originalOf(w.Value, declarations); original != nil && f != nil && len(w.Path) == 1 {
				copyDescriptions(f, original)
			}
		}
	}
}

// originalOf returns the declared field that a value copies, or nil.
func originalOf(value *ir.Expr, declarations *lineage.Declarations) *contract.Field {
	definition := value.Definition()
	if definition.Kind != ir.Ref || definition.Column.Node == nil || definition.Column.Node.Op != ir.Read {
		return nil
	}
	source := declarations.Best(definition.Column.Node.Dataset, ir.Declared).Dataset
	if source == nil {
		return nil
	}
	return declarations.Fields.Find(source.Fields, definition.Column.Name)
}

func copyDescriptions(to, from *contract.Field) {
	if to.Details().Description == "" {
		fieldlist.Describe(to, from.Details().Description)
	}
	for _, member := range to.Properties {
		if original := fieldNamed(from.Properties, member.Name); original != nil {
			copyDescriptions(member, original)
		}
	}
}

func fieldNamed(fields []*contract.Field, name string) *contract.Field {
	at := slices.IndexFunc(fields, func(f *contract.Field) bool { return strings.EqualFold(f.Name, name) })
	if at < 0 {
		return nil
	}
	return fields[at]
}

// addTags puts each tag that flows in on the innermost declared field that it reaches.
func (d *describer) addTags(declarations *lineage.Declarations, further []lineage.Tag) {
	var options lineage.Options
	for _, tag := range further {
		if tag.Dataset = d.inputFor[tag.Dataset]; tag.Dataset != nil {
			options.Tags = append(options.Tags, tag)
		}
	}
	for _, tag := range lineage.New(d.plan, declarations, options).Carried() {
		along := declarations.Along(tag.Dataset.Fields, tag.Path)
		if along == nil {
			continue
		}
		if f := along[len(along)-1]; !slices.Contains(f.SensitivityTags, tag.Name) {
			f.SensitivityTags = append(f.SensitivityTags, tag.Name)
			slices.Sort(f.SensitivityTags)
		}
	}
}
