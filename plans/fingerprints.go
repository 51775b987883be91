package plans

import (
	"errors"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans/internal/fingerprint"
	"github.com/invaract/invaract-lint/report"
)

// Fingerprints holds Invaract's version 4 hashes of a job's writes.
type Fingerprints struct{ writes []fingerprint.Write }

// Fingerprint hashes the plan.
func (s *Snapshot) Fingerprint() *Fingerprints { return &Fingerprints{fingerprint.V4(s.plan)} }

// LeastFingerprintBytes returns a size below which no file can hold the plan's fingerprints. It hashes nothing.
func (s *Snapshot) LeastFingerprintBytes() int { return fingerprint.LeastBytes(s.plan) }

// ParseFingerprints reads a fingerprint file, or one of Invaract's validation events. It is nil if there is a finding.
func ParseFingerprints(file string, data []byte) (*Fingerprints, []report.Finding) {
	var writes []fingerprint.Write
	err := checkSize(data)
	if err == nil {
		writes, err = fingerprint.Decode(data)
	}
	if err == nil {
		return &Fingerprints{writes}, nil
	}
	fix := "Run 'invaract-lint fingerprint --write', or copy the fingerprints from one of the job's events again."
	if _, otherVersion := errors.AsType[*fingerprint.VersionError](err); otherVersion {
		fix = "Take them from a release of Invaract that writes version 4, or run 'invaract-lint fingerprint --write'."
	}
	return nil, []report.Finding{report.InvalidPlan.At(report.Position{File: file}, "the fingerprints cannot be read: %v", err).Fix("%s", fix)}
}

// Bytes returns the content of a fingerprint file.
func (f *Fingerprints) Bytes() []byte { return fingerprint.Encode(f.writes) }

// Equal reports whether all the hashes are the same.
func (f *Fingerprints) Equal(other *Fingerprints) bool {
	return slices.EqualFunc(f.writes, other.writes, fingerprint.Write.Equal)
}

// Diff returns the changes that the hashes show since earlier ones. c is the later contract.
func (f *Fingerprints) Diff(earlier *Fingerprints, c *contract.Contract, locations map[string]string) []report.Change {
	return changesOf(fingerprint.DiffV4(earlier.writes, f.writes), c, locations)
}

// Against compares with the one write of a production event, and returns the changes from the most similar write.
// If there are some and notComparable is not empty, it says why they may not be real.
func (f *Fingerprints) Against(event *Fingerprints, c *contract.Contract) (changes []report.Change, notComparable string) {
	if len(f.writes) == 0 || len(event.writes) != 1 {
		return f.Diff(event, c, nil), ""
	}
	for i, w := range f.writes {
		found := changesOf(fingerprint.DiffV4(event.writes, []fingerprint.Write{w}), c, nil)
		if i == 0 || len(found) < len(changes) {
			changes, notComparable = found, strings.Join(w.Unsure, "; ")
		}
	}
	return changes, notComparable
}
