package fingerprint

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/plans/internal/ir"
)

// Version is that of Invaract's hashing rules.
const Version = 4

// Digest is one hash, as Invaract's events publish it.
type Digest struct {
	Version   int    `json:"version"`
	Algorithm string `json:"algorithm"`
	Value     string `json:"value"`
}

// Column holds the hashes of one output column.
type Column struct {
	Expression Digest `json:"expression"`
	Lineage    Digest `json:"lineage"`
	Combined   Digest `json:"combined"`
	// NonDeterministic is nil if a UDF hides the answer.
	NonDeterministic *bool `json:"nonDeterministic"`
}

// Write is the hierarchy of one write.
type Write struct {
	// Location tells the writes of one job apart. A lone write has none.
	Location    string            `json:"location,omitempty"`
	Version     int               `json:"version"`
	Overall     Digest            `json:"overall"`
	Inputs      map[string]Digest `json:"inputs"`
	Outputs     map[string]Column `json:"outputs"`
	RowMutation *Digest           `json:"rowMutation"`

	// Unsure says why Invaract's hashes of the same job may differ from these.
	Unsure []string `json:"-"`
}

func digest(h hash) Digest { return Digest{Version, "SHA-256", h.String()} }

// V4 returns the hierarchy of each write, MERGE, UPDATE and DELETE.
func V4(p *ir.Plan) []Write {
	writes := []Write{}
	for _, s := range p.Statements {
		if s.Verb == ir.Write || s.Existing != nil {
			c := newConverter(s)
			w := hierarchy(c.write(s))
			w.Location, w.Unsure = s.Target.String(), c.unsure
			writes = append(writes, w)
		}
	}
	if len(writes) == 1 {
		writes[0].Location = ""
	}
	return writes
}

func hierarchy(root *step, mutation *formula) Write {
	h := newHasher(root)
	w := Write{Version: Version, Overall: digest(h.plan(root)), Inputs: map[string]Digest{}, Outputs: map[string]Column{}}
	if mutation != nil {
		w.Overall, w.RowMutation = digest(tag("Transformation", h.plan(root), h.plain(mutation))), new(digest(h.plain(mutation)))
	}
	for name, input := range h.inputs {
		w.Inputs[name] = digest(input)
	}
	for _, o := range root.outputs() {
		expression, lineage := h.inline(o.value, o.owner.inputs[0]), h.lineage(o.value, o.owner.inputs[0]).hash()
		column := Column{digest(expression.hash), digest(lineage), digest(tag("Combined", expression.hash, lineage)), &expression.random}
		if expression.opaque {
			column.NonDeterministic = nil
		}
		w.Outputs[o.name] = column
	}
	return w
}

// Encode writes a fingerprint file: the hierarchy of a lone write, or a list of them under "writes".
func Encode(writes []Write) []byte {
	var content any = struct {
		Version int     `json:"version"`
		Writes  []Write `json:"writes"`
	}{Version, writes}
	if len(writes) == 1 {
		content = writes[0]
	}
	text, _ := json.MarshalIndent(content, "", "  ") // it holds only text, numbers and flags
	return append(spreadDigest.ReplaceAll(text, []byte(`{$1 $2 $3}`)), '\n')
}

var spreadDigest = regexp.MustCompile(`\{\s+("version": \d+,)\s+("algorithm": "[^"]*",)\s+("value": "[^"]*")\s+\}`)

func (d Digest) isDamaged() bool {
	return len(d.Value) != 64 || strings.Trim(d.Value, "0123456789abcdef") != ""
}

// Decode reads a fingerprint file, or a whole validation event.
func Decode(data []byte) ([]Write, error) {
	var file struct {
		Write
		Writes       []Write `json:"writes"`
		EventType    string  `json:"eventType"`
		Fingerprints *Write  `json:"fingerprints"`
	}
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &file); err != nil {
		return nil, err
	}
	switch {
	case file.Fingerprints != nil:
		file.Writes = []Write{*file.Fingerprints}
	case file.EventType != "":
		return nil, errors.New("the event has no fingerprints: switch computeFingerprint on for the job")
	case file.Writes == nil:
		file.Writes = []Write{file.Write}
	}
	for _, w := range file.Writes {
		digests := append(slices.Collect(maps.Values(w.Inputs)), w.Overall)
		for _, column := range w.Outputs {
			digests = append(digests, column.Combined)
		}
		if w.Version == 0 || slices.ContainsFunc(digests, Digest.isDamaged) {
			return nil, errors.New("it lacks 'version', or a hash is missing or is not 64 hex digits")
		}
		if w.Version != Version {
			return nil, &VersionError{w.Version}
		}
	}
	return file.Writes, nil
}

// VersionError says that hashes were made by other rules than version 4's.
type VersionError struct{ Found int }

func (e *VersionError) Error() string {
	return fmt.Sprintf("its hashes are of version %d, which is not comparable with version %d", e.Found, Version)
}
