package report

// Report is the result of one run.
type Report struct {
	// Base is nil when nothing was compared.
	Base *Base
	// Contracts lists the contract files that were judged, in order.
	Contracts []string
	// WithoutPlan counts those of them that have no recorded plan to verify.
	WithoutPlan int
	// Stopped is set when an unusable policy, config or path ended the run before any contract was judged.
	Stopped bool
	// FailOnWarning makes a warning fail the run, as an error does.
	FailOnWarning bool

	Findings    []Finding
	DataQuality []Proof
	Changes     []Change
	Exemptions  []Exemption

	// Rows and Run are set by a check of data.
	Rows *RowCounts
	Run  *Run

	// RepoPaths maps a file, as the user spelled it, to its path from the repository root.
	RepoPaths map[string]string
}

// RowCounts says how the rows of data files were judged.
type RowCounts struct {
	Read int64 `json:"read"`
	Good int64 `json:"good"`
	Bad  int64 `json:"bad"`
}

// Run names one check of data, as its dead letters do.
type Run struct {
	ID string `json:"id"`
	// Time is when it started, in RFC 3339 and UTC.
	Time string `json:"time"`
}

// Sample is a row that breaks a rule. A tagged value is replaced by "[redacted]", and a long one is cut.
type Sample struct {
	File string `json:"file"`
	// Row counts from 1, without the header. Line is 0 in a file that has no lines.
	Row  int64 `json:"row"`
	Line int64 `json:"line,omitempty"`
	// Actual is what breaks the rule.
	Actual string `json:"actual"`
	// Values holds the row's declared fields as text, but for those that are NULL, nested or not of their type.
	Values map[string]string `json:"values,omitempty"`
}

// Base is the commit that a run compared with.
type Base struct {
	Ref    string `json:"ref"`
	Commit string `json:"commit"`
}

// Count returns the number of findings of a severity.
func (r *Report) Count(severity Severity) int {
	n := 0
	for i := range r.Findings {
		if r.Findings[i].Severity == severity {
			n++
		}
	}
	return n
}

// Failed reports whether the run has an error, or a warning under FailOnWarning.
func (r *Report) Failed() bool {
	return r.Count(Error) > 0 || r.FailOnWarning && r.Count(Warning) > 0
}

// Verdict is the outcome of trying to prove a constraint from a plan.
type Verdict string

// The four verdicts. Only Violated is an error.
const (
	Guaranteed              Verdict = "Guaranteed"
	Violated                Verdict = "Violated"
	NotGuaranteed           Verdict = "NotGuaranteed"
	NotStaticallyVerifiable Verdict = "NotStaticallyVerifiable"
)

// Proof is the verdict on one constraint of one output field.
type Proof struct {
	Contract   string  `json:"contract"`
	Dataset    string  `json:"dataset"`
	Field      string  `json:"field"`
	Kind       string  `json:"kind"`
	Constraint string  `json:"constraint"`
	Verdict    Verdict `json:"verdict"`
	Reason     string  `json:"reason"`
	// Witness holds, by input name, rows that meet the input contract and break the constraint.
	Witness map[string][]map[string]any `json:"witness,omitzero"`
}

// ChangeKind says which part of a contract or its job changed.
type ChangeKind string

// SchemaChange is a change of the contract; the others are changes of the job's logic.
const (
	SchemaChange   ChangeKind = "schema"
	ColumnChange   ChangeKind = "column"
	RowsChange     ChangeKind = "rows"
	MutationChange ChangeKind = "mutation"
	IOChange       ChangeKind = "io"
)

// Level is the part of the version that a change must raise.
type Level string

// The levels, smallest first.
const (
	Patch Level = "patch"
	Minor Level = "minor"
	Major Level = "major"
)

// Above reports whether l is a bigger bump than other. The empty level is no bump.
func (l Level) Above(other Level) bool {
	rank := map[Level]int{Patch: 1, Minor: 2, Major: 3}
	return rank[l] > rank[other]
}

// Change is one difference from the base.
type Change struct {
	File     string     `json:"file"`
	Contract string     `json:"contract"`
	Dataset  string     `json:"dataset,omitempty"`
	Field    string     `json:"field,omitempty"`
	Kind     ChangeKind `json:"kind"`
	Level    Level      `json:"level"`
	Summary  string     `json:"summary"`
	Before   string     `json:"before,omitempty"`
	After    string     `json:"after,omitempty"`
	// Affects lists the ids of the contracts downstream of the change.
	Affects []string `json:"affects"`
	// Readers says how the change reaches each of them.
	Readers []Reader `json:"readers,omitempty"`

	// Additive marks an added dataset or optional field.
	Additive bool `json:"-"`
	// OnInput marks a change to what the contract reads, which its readers never see.
	OnInput bool `json:"-"`
}

// Reader is a contract that a change reaches, through the contract Via.
type Reader struct {
	Contract string `json:"contract"`
	Owner    string `json:"owner,omitempty"`
	Via      string `json:"via"`
}

// Exemption is the state of a policy's exemption or of a waiver in the config.
type Exemption struct {
	// Kind is "exemption" or "waiver".
	Kind string `json:"kind"`
	Position
	Contract string `json:"contract"`
	// Covers lists the policy ids of an exemption, or the code of a waiver.
	Covers []string `json:"covers"`
	Reason string   `json:"reason"`
	// Until is the last day in force, and DaysLeft is negative after it. Both are absent without an end.
	Until    string `json:"until,omitempty"`
	DaysLeft *int   `json:"daysLeft,omitempty"`
	// Needed is nil if the contract was not judged.
	Needed *bool `json:"needed,omitempty"`
}
