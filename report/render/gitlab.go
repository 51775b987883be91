package render

import (
	"bytes"
	"crypto/sha256"
	"fmt"

	"github.com/invaract/invaract-lint/report"
)

// identities gives each finding a hash that stays the same when lines move, and that no other finding has.
type identities map[string]int

func (seen identities) of(path string, f *report.Finding) string {
	key := fmt.Sprintf("%q", []string{path, string(f.Code), f.PolicyID, f.Contract, f.Dataset, f.Field, f.Rule})
	seen[key]++
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, key, seen[key])))[:32]
}

func writeGitLab(out *bytes.Buffer, r *report.Report, _ Options) error {
	severities := map[report.Severity]string{report.Error: "major", report.Warning: "minor", report.Note: "info"}
	issues, seen := []object{}, identities{}
	for _, f := range bySeverity(r) {
		path, line := anchor(r, &f)
		issues = append(issues, object{
			"description": Plain(f.Message), "check_name": Plain(label(&f)), "fingerprint": seen.of(path, &f), "severity": severities[f.Severity],
			"location": object{"path": path, "lines": object{"begin": line}},
		})
	}
	return encodeJSON(out, issues)
}
