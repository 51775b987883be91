// Package report holds the result of a run: findings, proofs and changes, and
// the catalogue of finding codes. Every output format is drawn from a Report.
package report

import (
	"fmt"
	"strconv"
)

// Severity says whether a finding fails the run.
type Severity string

// The severities, most serious first.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Position is a place in a file. Line and Column start at 1 and count code
// points; 0 means that the finding is about the file as a whole.
type Position struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

// String returns the position as path:line:column, without the unknown parts.
func (p Position) String() string {
	text := p.File
	if p.Line > 0 {
		text += ":" + strconv.Itoa(p.Line)
		if p.Column > 0 {
			text += ":" + strconv.Itoa(p.Column)
		}
	}
	return text
}

// Finding is one thing that a check has to say.
type Finding struct {
	Code     Code     `json:"code"`
	Severity Severity `json:"severity"`
	Position
	Message     string `json:"message"`
	Remediation string `json:"remediation,omitempty"`
	Contract    string `json:"contract,omitempty"`
	Dataset     string `json:"dataset,omitempty"`
	Field       string `json:"field,omitempty"`
	PolicyID    string `json:"policyId,omitempty"`
	// Rule and Count belong to a DataRowViolation: the rule, and the number of rows that break it.
	// A DataServiceLevelViolation has its measure, and the rows that were counted.
	Rule  string `json:"rule,omitempty"`
	Count int64  `json:"count,omitempty"`
	// Samples holds the first few of those rows.
	Samples []Sample `json:"samples,omitempty"`

	// End is the place just after the text that the finding is about. It is zero if only the start is known.
	End Position `json:"-"`
	// Edits, applied together, fix what the finding reports. They may be in other files than File.
	Edits []Edit `json:"-"`
	// Offenders lists every field at fault, when one finding covers several.
	Offenders []string `json:"-"`
	// Mandated is set when a policy demands the check, so that the config cannot lower it.
	Mandated bool `json:"-"`
	// Lapsed is set when an exemption or waiver used to cover the finding.
	Lapsed bool `json:"-"`
	// ContractFile is the contract that the finding counts against, which may not be File. It is empty for the run as a whole.
	ContractFile string `json:"-"`
	// NeededVersion is the version that a VersionBumpRequired asks for.
	NeededVersion string `json:"-"`
	// Excerpt is the source line at Position.
	Excerpt string `json:"-"`
}

// At returns a finding of this code, with the code's default severity.
func (c Code) At(pos Position, format string, args ...any) Finding {
	return Finding{Code: c, Severity: c.Check().Severity, Position: pos, Message: fmt.Sprintf(format, args...)}
}

// Fix returns the finding with a remediation.
func (f Finding) Fix(format string, args ...any) Finding {
	f.Remediation = fmt.Sprintf(format, args...)
	return f
}

// On returns the finding as being about a dataset and, if not empty, one of its fields.
func (f Finding) On(dataset, field string) Finding {
	f.Dataset, f.Field = dataset, field
	return f
}

// HasError reports whether any of the findings is an error.
func HasError(findings []Finding) bool {
	for i := range findings {
		if findings[i].Severity == Error {
			return true
		}
	}
	return false
}
