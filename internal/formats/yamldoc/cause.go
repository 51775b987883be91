package yamldoc

import "github.com/invaract/invaract-lint/report"

// Reason tells findings of one code apart, for a caller that treats some of them differently.
// Most findings have none. A package may declare reasons of its own.
type Reason string

// WrongType is the reason for a value of another type than its key takes, such as a list in place of text.
const WrongType Reason = "wrong type"

// Cause holds the parts of a finding, so that no caller has to take its message apart.
type Cause struct {
	Reason Reason
	// Path leads to the node that the finding is about, as in outputs[0].name. It may be "".
	Path string
	// Problem is the message without the node's path.
	Problem string
}

// Record adds a finding that the caller has made itself.
func (r *Reader) Record(f report.Finding, cause Cause) {
	if r.isFullOf(f.Code) {
		return
	}
	if r.causes == nil {
		r.causes = map[int]Cause{}
		r.counts = map[report.Code]int{}
	}
	r.counts[f.Code]++
	if r.isFullOf(f.Code) {
		f = f.Code.At(f.Position, "the file has more than %d findings of this kind, and the rest are not listed", maxFindings).
			Fix("Mend those that are listed, and check again.")
		cause = Cause{}
	}
	r.causes[len(r.Findings)] = cause
	r.Findings = append(r.Findings, f)
}

// isFullOf reports whether a finding already stands for all further ones of its code.
func (r *Reader) isFullOf(code report.Code) bool { return r.counts[code] > maxFindings }

// CauseOf returns the cause of Findings[index]. It is zero for a finding that was appended directly, or that stands for many.
func (r *Reader) CauseOf(index int) Cause { return r.causes[index] }
