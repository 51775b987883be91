package rulespec

import (
	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/internal/keys"
)

// The verification options that change a verdict. Invaract's others change none here.
const (
	RejectUndeclaredInputs = "rejectUndeclaredInputs"
	RejectUndeclaredFields = "rejectUndeclaredFields"
	RoleConsistency        = "roleConsistency"
)

// OptionKeys declares the verification options, which the config and a policy can switch on.
var OptionKeys = keys.List{
	{Name: RejectUndeclaredInputs, Type: keys.Bool,
		Help: "Makes it an error for a write to read a dataset that its output does not derive from."},
	{Name: RejectUndeclaredFields, Type: keys.Bool,
		Help: "Makes it an error to read or write a column that the dataset's schema does not declare."},
	{Name: RoleConsistency, Type: keys.Bool,
		Help: "Makes it an error, not a warning, for a CONTROL input to feed an output column."},
	{Name: "computeFingerprint", Type: keys.Bool,
		Help: "Accepted for Invaract's sake. Fingerprints are always computed."},
	{Name: "staticDataQuality", Type: keys.Bool,
		Help: "Accepted for Invaract's sake. Proofs of constraints are always tried."},
	{Name: "runtimeDataQuality", Type: keys.Bool,
		Help: "Accepted for Invaract's sake, which then checks rows as a job writes them. A check here reads no rows; the data command does."},
}

// ReadOptions reads a map of verification options, and returns the names of those that are on.
func ReadOptions(r *yamldoc.Reader, options *yamldoc.Node) (on []string) {
	if !r.Is(options, yamldoc.Map) {
		return nil
	}
	OptionKeys.Read(r, options).RefuseUnknown()
	for option := range options.All {
		if r.Flag(option) {
			on = append(on, option.Key)
		}
	}
	return on
}
