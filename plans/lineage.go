package plans

import (
	"cmp"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans/internal/lineage"
	"github.com/invaract/invaract-lint/plans/internal/verify"
)

// Column is a field that the job writes, with what it derives from.
type Column struct {
	// Dataset is the output's name, or else the place that is written.
	Dataset, Field string
	SQL            string
	Sources        []Source
	// Opaque is set if a UDF or an unknown step is on the way.
	Opaque bool
}

// Source is a field that the job reads.
type Source struct {
	// Dataset is the declared name, or else the place that is read. An empty Field stands for any.
	Dataset, Field string
	Tags           []string
}

// Lineage lists the written fields, once for each statement that writes them.
func (s *Snapshot) Lineage(c *contract.Contract, locations map[string]string) []Column {
	return s.lineage(c, locations, true)
}

// LineageWithoutSQL is Lineage for a caller that needs no formulas, which are most of its cost.
func (s *Snapshot) LineageWithoutSQL(c *contract.Contract, locations map[string]string) []Column {
	return s.lineage(c, locations, false)
}

func (s *Snapshot) lineage(c *contract.Contract, locations map[string]string, withSQL bool) (columns []Column) {
	tracer := lineage.New(s.plan, lineage.Declare(c, locations), lineage.Options{})
	outputs := verify.Outputs(s.plan, c, tracer.Places)
	for _, statement := range s.plan.Statements {
		sqlOf := func(lineage.Written) string { return "" }
		if withSQL {
			sqlOf = formulasOf(statement).of
		}
		dataset := statement.Target.String()
		if output := outputs[statement]; output != nil {
			dataset = output.Name
		}
		for _, w := range lineage.WrittenBy(statement) {
			traced := tracer.Of(w)
			column := Column{Dataset: dataset, Field: lineage.PathText(w.Path), SQL: sqlOf(w), Opaque: traced.Opaque}
			for _, each := range traced.Sources {
				source := Source{each.Place, lineage.PathText(each.Path), slices.Clone(each.Tags)}
				if each.Dataset != nil {
					source.Dataset = each.Dataset.Name
				}
				column.Sources = append(column.Sources, source)
			}
			slices.SortFunc(column.Sources, func(a, b Source) int {
				return cmp.Or(strings.Compare(a.Dataset, b.Dataset), strings.Compare(a.Field, b.Field))
			})
			columns = append(columns, column)
		}
	}
	return columns
}
