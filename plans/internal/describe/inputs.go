package describe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/fieldlist"
	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/plans/internal/verify"
)

// addInputs declares what the job reads and did not write before. It also keeps what the job only opened, which a recording needs.
func (d *describer) addInputs(given *contract.Contract, outputs *ir.Places) {
	written := map[*contract.Dataset]bool{}
	for _, s := range d.plan.Statements {
		target := outputs.Best(s.Target, ir.Target).Dataset
		for n := range s.Nodes() {
			if n.Op != ir.Read {
				continue
			}
			output := outputs.Best(n.Dataset, ir.Output).Dataset
			if isOwn := output != nil && (written[output] || output == target && s.Existing != nil); !isOwn {
				d.addRead(n)
			}
		}
		written[target] = written[target] || s.Verb == ir.Write && s.Mode != "append" || s.Verb == ir.Define
	}
	for _, input := range given.Inputs {
		_, wasOpened := d.plan.StandIns[input.Name]
		isOutput := outputs.Best(ir.Dataset{Path: string(input.Location), Table: tableOf(input.Location)}, ir.Output).Dataset != nil
		if wasOpened && !isOutput {
			d.inputOf(input)
		}
	}
}

func tableOf(location contract.Location) string {
	if location.IsTable() {
		return string(location)
	}
	return ""
}

// inputOf returns the input that stands for a dataset of the recording.
func (d *describer) inputOf(given *contract.Dataset) *contract.Dataset {
	if d.inputFor[given] == nil {
		d.inputFor[given] = &contract.Dataset{
			Name: string(given.Location), Location: given.Location, Description: given.Description,
			Format: knownFormat(given.Format), CSV: given.CSV, Fields: fieldlist.Clone(given.Fields), FieldsFrom: given.FieldsFrom,
		}
		d.draft.Inputs = append(d.draft.Inputs, d.inputFor[given])
	}
	return d.inputFor[given]
}

func (d *describer) addRead(n *ir.Node) {
	given := cmp.Or(d.given.Best(n.Dataset, ir.Input).Dataset, d.given.Best(n.Dataset, ir.Output).Dataset)
	if given == nil {
		return // a table that the job made of its own rows, or one that describes another
	}
	input := d.inputOf(given)
	// How a producer stores its output is its own promise. A job that reads it otherwise is at fault.
	if format := n.Dataset.Format; format != "" && input.FieldsFrom == "" {
		input.Format = knownFormat(format)
		input.CSV = nil
		if format == "csv" {
			input.CSV = csvOptions(n.Dataset)
		}
	}
	takesReadersColumns := given.Fields == nil || n.GivenSchema && input.FieldsFrom == ""
	for _, c := range n.Columns {
		f := fieldNamed(input.Fields, c.Name)
		switch {
		case f == nil && takesReadersColumns && !verify.IsAddedByReader(c, n.Dataset):
			f = fieldOf(contract.Member{Name: c.Name, Type: c.Type})
			input.Fields = append(input.Fields, f)
		case f != nil && !f.ResolvedType().Accepts(c.Type):
			retype(f, c.Type)
			input.FieldsFrom = ""
		}
		if f != nil && n.GivenSchema {
			d.noteType(f)
		}
	}
	// What the reader's own schema leaves out is not required of the data.
	for _, f := range input.Fields {
		isRead := slices.ContainsFunc(n.Columns, func(c *ir.Column) bool { return strings.EqualFold(f.Name, c.Name) })
		f.Required = f.Required && isRead
	}
}

func (d *describer) noteType(f *contract.Field) {
	if d.readAs[f] == nil {
		d.readAs[f] = map[string]bool{}
	}
	d.readAs[f][f.ResolvedType().String()] = true
}

// dropDisputedFields leaves out those to which the job's own schemas give several types, unless a tag would be lost.
func (d *describer) dropDisputedFields() {
	for _, input := range d.draft.Inputs {
		input.Fields = slices.DeleteFunc(input.Fields, func(f *contract.Field) bool {
			return len(d.readAs[f]) > 1 && len(f.SensitivityTags) == 0 && f.Properties == nil
		})
	}
}

// retype gives a field the type that the job reads it as. What was said of its values was said of the other type.
func retype(f *contract.Field, t contract.Type) {
	read := fieldOf(contract.Member{Name: f.Name, Type: t})
	keepLabels(read, f)
	read.Partitioned = f.Partitioned
	read.PartitionKeyPosition = f.PartitionKeyPosition
	*f = *read
}

// keepLabels copies the descriptions and the tags. That of a member which is gone goes to the whole field.
func keepLabels(to, from *contract.Field) {
	fieldlist.Describe(to, from.Details().Description)
	to.SensitivityTags = slices.Clone(from.SensitivityTags)
	for _, old := range from.Properties {
		if member := fieldNamed(to.Properties, old.Name); member != nil {
			keepLabels(member, old)
			continue
		}
		for _, inner := range (&contract.Dataset{Fields: []*contract.Field{old}}).AllFields() {
			to.SensitivityTags = append(to.SensitivityTags, inner.SensitivityTags...)
		}
	}
	to.SensitivityTags = slices.Compact(slices.Sorted(slices.Values(to.SensitivityTags)))
}
