package rulespec

import "github.com/invaract/invaract-lint/internal/yamldoc"

// The verification options that change a verdict. Invaract's other two are always on here.
const (
	RejectUndeclaredInputs = "rejectUndeclaredInputs"
	RejectUndeclaredFields = "rejectUndeclaredFields"
	RoleConsistency        = "roleConsistency"
)

// ReadOptions reads a map of verification options, and returns the names of those that are on.
func ReadOptions(r *yamldoc.Reader, options *yamldoc.Node) (on []string) {
	if !r.Is(options, yamldoc.Map) {
		return nil
	}
	r.RefuseUnknownKeys(options, RejectUndeclaredInputs, RejectUndeclaredFields, RoleConsistency, "computeFingerprint", "staticDataQuality")
	for option := range options.All {
		if r.Flag(option) {
			on = append(on, option.Key)
		}
	}
	return on
}
