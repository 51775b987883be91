package rows

import (
	"slices"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/repo/graph"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/report"
)

// leftToChecks lists the warnings about a contract's text that cost rows no check, or that Check words itself.
var leftToChecks = []report.Code{
	report.TypeAlias, report.UnconventionalID, report.SourceAsOutput, report.DuplicateOutputLocation, report.NoFields,
	report.RequiredButNullable, report.UnknownRuleType, report.UnknownRuleColumn, report.IneffectiveSetting,
	report.LongCSVDelimiter, report.InvertedRange, report.ConstraintMisfit, report.ODCSNotMapped,
}

// Flaws returns the warnings about a contract that may mean that a rule goes unchecked, such as a misspelt key.
// If the dataset has a producer's schema, those about the producer follow.
func Flaws(u *project.Unit, dataset *contract.Dataset) []report.Finding {
	flaws := flawsOf(u)
	for _, input := range u.Contract().Inputs {
		if dataset.Output || input.Name != dataset.Name || input.Fields != nil {
			continue
		}
		for _, producer := range graph.Of(u.View(), u).Suppliers(graph.Declaration{Unit: u, Dataset: input}) {
			if producer.Unit != u {
				flaws = append(flaws, flawsOf(producer.Unit)...)
			}
		}
	}
	return flaws
}

func flawsOf(u *project.Unit) (flaws []report.Finding) {
	for _, f := range u.Document().Findings {
		if f.Severity == report.Warning && !slices.Contains(leftToChecks, f.Code) {
			f.Contract = u.ID()
			f.ContractFile = u.Shown
			flaws = append(flaws, f)
		}
	}
	return flaws
}
