package fingerprint

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/invaract/invaract-lint/plans/internal/jsontree"
)

// ErrNoFingerprints is the Err of a check that was published without hashes.
var ErrNoFingerprints = errors.New("the event has no fingerprints: switch computeFingerprint on for the job")

// Check is what an event says of one check of a job in production.
type Check struct {
	Line int
	// Contract is ID@VERSION. It is empty for bare fingerprints and for a dry run.
	Contract string
	// Run and Time are zero if the event does not give them.
	Run  string
	Time time.Time
	// Writes holds the hashes, unless Err says why it cannot.
	Writes []Write
	Err    error
	// OverallOnly is set for an OpenLineage event, which holds no hash of a column or an input.
	OverallOnly bool
	// Supersedes counts the checks just before this one that are left out, since they tell nothing.
	Supersedes int
}

// ReadChecks reads JSON values, or lists of them, one after another. Each is one of Invaract's events,
// an OpenLineage event, or a fingerprint file. Events that tell of no check are passed over.
func ReadChecks(data []byte) (checks []Check, _ error) {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	decoder := json.NewDecoder(bytes.NewReader(data))
	line := 1
	for {
		before := decoder.InputOffset()
		var text json.RawMessage
		err := decoder.Decode(&text)
		if errors.Is(err, io.EOF) {
			return checks, nil
		}
		line += linesBeforeValue(data[before:])
		if err != nil {
			return nil, fmt.Errorf("the JSON that starts on line %d is damaged or cut off: %w", line, err)
		}
		checks, err = appendChecks(checks, text, line)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
		line += bytes.Count(text, []byte("\n"))
	}
}

func linesBeforeValue(data []byte) int {
	blanks := len(data) - len(bytes.TrimLeft(data, " \t\r\n"))
	return bytes.Count(data[:blanks], []byte("\n"))
}

// appendChecks appends those of the JSON value that starts on the line.
func appendChecks(checks []Check, text []byte, line int) ([]Check, error) {
	tree, err := jsontree.Parse(text)
	if err != nil {
		return nil, err
	}
	events := slices.Values([]jsontree.Value{tree})
	if tree.Kind == jsontree.List {
		events = tree.Items()
	}
	for event := range events {
		kind := valueAt(event, "eventType").Text
		switch {
		case event.Kind != jsontree.Object:
			return nil, errors.New("an event must be a JSON object")
		case valueAt(event, "outputs").Kind == jsontree.List || valueAt(event, "eventTime").Text != "":
			for _, check := range openLineageChecks(event) {
				checks = appendCheck(checks, check, line)
			}
		case kind == "" || kind == "CONTRACT_VALIDATION" || valueAt(event, "fingerprints").Kind != jsontree.Null:
			checks = appendCheck(checks, invaractCheck(event), line)
		}
	}
	return checks, nil
}

// appendCheck keeps only the last of a row of empty checks. In a file of other JSON, every object is one.
func appendCheck(checks []Check, check Check, line int) []Check {
	check.Line = line
	last := len(checks) - 1
	if last >= 0 && check.isEmpty() && checks[last].isEmpty() {
		check.Supersedes = checks[last].Supersedes + 1
		checks = checks[:last]
	}
	return append(checks, check)
}

func (c Check) isEmpty() bool {
	return c.Err != nil && c.Contract == "" && c.Run == "" && c.Time.IsZero()
}

// valueAt follows keys into objects, and returns null if one is missing.
func valueAt(v jsontree.Value, keys ...string) jsontree.Value {
	for _, key := range keys {
		v = v.Get(key)
	}
	return v
}

// textAt returns "" unless a string stands under the keys.
func textAt(v jsontree.Value, keys ...string) string {
	if found := valueAt(v, keys...); found.Kind == jsontree.String {
		return found.Text
	}
	return ""
}

func invaractCheck(event jsontree.Value) Check {
	check := Check{Contract: textAt(event, "contract")}
	// Earlier releases have only Spark's id.
	check.Run = cmp.Or(textAt(event, "job", "runId"), textAt(event, "runId"), textAt(event, "applicationId"))
	if milliseconds, err := strconv.ParseInt(valueAt(event, "timestamp").Text, 10, 64); err == nil {
		check.Time = time.UnixMilli(milliseconds)
	}
	check.Writes, check.Err = writesOf(event)
	return check
}

// openLineageChecks returns a check for each output that has Invaract's facet with a contract.
func openLineageChecks(event jsontree.Value) (checks []Check) {
	moment, _ := time.Parse(time.RFC3339, textAt(event, "eventTime")) // without one, the order in the file decides
	for output := range valueAt(event, "outputs").Items() {
		facet := valueAt(output, "facets", "invaract_contract")
		check := Check{Contract: textAt(facet, "contract"), Run: textAt(event, "run", "runId"), Time: moment, OverallOnly: true}
		if check.Contract == "" {
			continue
		}
		overall := Digest{Algorithm: textAt(facet, "fingerprint", "algorithm"), Value: textAt(facet, "fingerprint", "value")}
		switch {
		case valueAt(facet, "fingerprint").Kind == jsontree.Null:
			check.Err = ErrNoFingerprints
		case overall.Algorithm != "SHA-256" || overall.isDamaged():
			check.Err = errors.New("its fingerprint is not a SHA-256 hash of 64 hex digits")
		default:
			check.Writes = []Write{{Overall: overall}}
		}
		checks = append(checks, check)
	}
	return checks
}
