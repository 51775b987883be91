package ir

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strings"

	"github.com/invaract/invaract-lint/contract"
)

// Origin says what a plan was recorded from. Paths start at the contract's folder.
type Origin struct {
	Spark string `json:"spark"`
	ANSI  bool   `json:"ansi"`
	Jobs  []Job  `json:"jobs"`
	// Sources has the digest of each further file that shaped the plan.
	Sources map[string]string `json:"sources,omitempty"`
	// StandIns has the digest of each dataset whose declaration the recording used, by its name.
	StandIns map[string]string `json:"standIns,omitempty"`
	// Notes says why production may differ.
	Notes []string `json:"notes,omitempty"`
}

// Job is one job of a recording.
type Job struct {
	Path string `json:"path"`
	// Digest is that of the job's file. It is empty for a job outside the repository, and for a jar with sources.
	Digest string `json:"digest,omitempty"`
	// Settings is the digest of the contract's settings for the job.
	Settings string `json:"settings"`
	// Given is set for a job that was named on the command line, and GivenArgs if its arguments were.
	Given     bool `json:"given,omitempty"`
	GivenArgs bool `json:"givenArgs,omitempty"`
}

// FileDigest identifies a file's content, whatever its line ends.
func FileDigest(content []byte) string {
	sum := sha256.Sum256(bytes.ReplaceAll(bytes.TrimPrefix(content, []byte("\uFEFF")), []byte("\r\n"), []byte("\n")))
	return hex.EncodeToString(sum[:16])
}

// SettingsDigest identifies a job's settings, apart from its path.
func SettingsDigest(job contract.Job) string {
	job.Path = ""
	return digestOf(job)
}

// StandInDigest identifies all of a declaration that a stand-in is built from.
func StandInDigest(d *contract.Dataset) string {
	var fields []string
	for _, f := range d.Fields {
		fields = append(fields, f.Name, f.ResolvedType().String())
	}
	return digestOf([]any{d.Location.Identity(), d.Format, d.PartitionKeys(), fields})
}

func digestOf(value any) string {
	text, _ := json.Marshal(value) // only text, lists and maps of text come here
	return FileDigest(text)
}

// IsRecording reports whether a file is one that recording writes, and so is never its source.
func IsRecording(file string) bool {
	return strings.HasSuffix(file, ".plan.json") || strings.HasSuffix(file, ".fingerprints.json")
}
