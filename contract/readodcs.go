package contract

import (
	"regexp"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/formats/odcs"
	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/report"
)

// noOutputs is the reason for the error about a contract without outputs, which ODCS allows.
const noOutputs yamldoc.Reason = "no outputs"

// fromODCSSchema matches the paths of what is converted from an ODCS schema.
// All else, such as an input or an output's saveMode, is written in Invaract's own form, and must follow its rules.
var fromODCSSchema = regexp.MustCompile(`^outputs(\[\d+\](\.(name|description|location|format|schema|freshness|rowCount|thresholds)\b.*)?)?$`)

// invaractOnly lists the warnings that are about how Invaract reads its own format.
var invaractOnly = []report.Code{
	report.NeedsQuotes, report.UnconventionalID, report.TypeAlias, report.UnknownValue, report.IneffectiveSetting,
}

// odcsContract reads an ODCS contract. What ODCS allows and Invaract's format does not is a note, not an error.
func (r reader) odcsContract(root *yamldoc.Node) *Contract {
	converted, omissions := odcs.Convert(r.Reader, root)
	inner := reader{r.Over(converted)}
	c := inner.contract(converted)
	c.servers = describeServers(odcs.Servers(root))
	c.unmapped = omissions.Promises()
	for i, own := range omissions.ByOutput(len(c.Outputs)) {
		c.Outputs[i].Unchecked = own.Phrases()
	}
	unmapped := omissions.Phrases()
	for i, f := range inner.Findings {
		cause := inner.CauseOf(i)
		switch {
		case slices.Contains(invaractOnly, f.Code):
		case cause.Reason == noOutputs:
			// The note below says so in the words of ODCS.
		case f.Severity == report.Error && odcsAllows(cause):
			unmapped = append(unmapped, "what Invaract refuses ("+cause.Problem+")")
		default:
			r.Findings = append(r.Findings, f)
		}
	}
	if len(c.Outputs) == 0 {
		unmapped = append(unmapped, "any dataset, since there is no schema")
	}
	if unmapped != nil {
		note := report.ODCSNotMapped.At(c.Position, "not checked in this ODCS contract: %s", strings.Join(unmapped, "; ")).
			Fix("Check these with a tool that runs ODCS quality rules on data.")
		if id := converted.Get("id"); id != nil {
			note.End = r.End(id)
		}
		r.Findings = append(r.Findings, note)
	}
	return c
}

// odcsAllows reports whether an error in the converted contract breaks only a rule of Invaract's.
func odcsAllows(cause yamldoc.Cause) bool {
	return cause.Reason != yamldoc.WrongType && fromODCSSchema.MatchString(cause.Path)
}
