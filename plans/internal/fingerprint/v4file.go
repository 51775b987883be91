package fingerprint

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/plans/internal/jsontree"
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
	w := Write{Version: Version, Overall: digest(h.plan(root)), Inputs: h.inputs, Outputs: map[string]Column{}}
	if mutation != nil {
		w.Overall, w.RowMutation = digest(tag("Transformation", h.plan(root), h.plain(mutation))), new(digest(h.plain(mutation)))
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
	tree, err := jsontree.Parse(data)
	if err != nil {
		return nil, err
	}
	return writesOf(tree)
}

func writesOf(tree jsontree.Value) ([]Write, error) {
	r := &jsontree.Reader{}
	file := r.Members(tree, "the file")
	given := slices.Values([]jsontree.Value{tree})
	switch inEvent, list := file.Take("fingerprints"), file.Typed("writes", jsontree.List); {
	case inEvent.Kind != jsontree.Null:
		given = slices.Values([]jsontree.Value{inEvent})
	case file.Text("eventType") != "":
		return nil, ErrNoFingerprints
	case list.Kind != jsontree.Null:
		given = list.Items()
	}
	writes := []Write{}
	for each := range given {
		w := readWrite(r.Members(each, "a write"))
		switch {
		case r.Err != nil:
			return nil, r.Err
		case w.isDamaged():
			return nil, errors.New("it lacks 'version', or a hash is missing or is not 64 hex digits")
		case w.Version != Version:
			return nil, &VersionError{w.Version}
		}
		writes = append(writes, w)
	}
	return writes, nil
}

func readWrite(o jsontree.Members) Write {
	digestOf := func(v jsontree.Value) Digest {
		if v.Kind == jsontree.Null {
			return Digest{}
		}
		parts := o.Members(v, "a hash")
		return Digest{parts.Int("version"), parts.Text("algorithm"), parts.Text("value")}
	}
	w := Write{Location: o.Text("location"), Version: o.Int("version"), Overall: digestOf(o.Take("overall")), Inputs: map[string]Digest{}, Outputs: map[string]Column{}}
	if mutation := o.Take("rowMutation"); mutation.Kind != jsontree.Null {
		w.RowMutation = new(digestOf(mutation))
	}
	for name, input := range o.Typed("inputs", jsontree.Object).Entries() {
		w.Inputs[name] = digestOf(input)
	}
	for name, output := range o.Typed("outputs", jsontree.Object).Entries() {
		parts := o.Members(output, "an output")
		column := Column{Expression: digestOf(parts.Take("expression")), Lineage: digestOf(parts.Take("lineage")), Combined: digestOf(parts.Take("combined"))}
		if random := parts.Typed("nonDeterministic", jsontree.Bool); random.Kind != jsontree.Null {
			column.NonDeterministic = new(random.Text == "true")
		}
		w.Outputs[name] = column
	}
	return w
}

func (w Write) isDamaged() bool {
	damaged := w.Version == 0 || w.Overall.isDamaged()
	for _, input := range w.Inputs {
		damaged = damaged || input.isDamaged()
	}
	for _, column := range w.Outputs {
		damaged = damaged || column.Combined.isDamaged()
	}
	return damaged
}

// Equal reports whether all the hashes are the same.
func (w Write) Equal(other Write) bool {
	return w.Location == other.Location && w.Overall == other.Overall && samePointee(w.RowMutation, other.RowMutation) && maps.Equal(w.Inputs, other.Inputs) &&
		maps.EqualFunc(w.Outputs, other.Outputs, func(a, b Column) bool {
			return a.Expression == b.Expression && a.Lineage == b.Lineage && a.Combined == b.Combined && samePointee(a.NonDeterministic, b.NonDeterministic)
		})
}

func samePointee[T comparable](a, b *T) bool { return a == b || a != nil && b != nil && *a == *b }

// VersionError says that hashes were made by other rules than version 4's.
type VersionError struct{ Found int }

func (e *VersionError) Error() string {
	return fmt.Sprintf("its hashes are of version %d, which is not comparable with version %d", e.Found, Version)
}
