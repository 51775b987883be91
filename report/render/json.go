package render

import (
	"bytes"
	"encoding/json"

	"github.com/invaract/invaract-lint/report"
)

// schemaVersion changes only if a key is removed or changes its meaning.
const schemaVersion = 1

func encodeJSON(out *bytes.Buffer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	// A CI runner finds its older commands anywhere in a line. The escape reads back as the same text.
	*out = *bytes.NewBuffer(bytes.ReplaceAll(out.Bytes(), []byte("##["), []byte(`##\u005b`)))
	return err
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

func writeJSON(out *bytes.Buffer, r *report.Report, _ Options) error {
	type counts struct {
		Contracts   int                    `json:"contracts"`
		WithoutPlan int                    `json:"withoutPlan"`
		Errors      int                    `json:"errors"`
		Warnings    int                    `json:"warnings"`
		Verdicts    map[report.Verdict]int `json:"verdicts,omitempty"`
		Rows        *report.RowCounts      `json:"rows,omitempty"`
	}
	verdicts := map[report.Verdict]int{}
	for _, proof := range r.DataQuality {
		verdicts[proof.Verdict]++
	}
	return encodeJSON(out, struct {
		SchemaVersion int              `json:"schemaVersion"`
		Base          *report.Base     `json:"base,omitempty"`
		Run           *report.Run      `json:"run,omitempty"`
		Summary       counts           `json:"summary"`
		Findings      []report.Finding `json:"findings"`
		DataQuality   []report.Proof   `json:"dataQuality"`
		Changes       []report.Change  `json:"changes"`
	}{
		schemaVersion, r.Base, r.Run,
		counts{len(r.Contracts), r.WithoutPlan, r.Count(report.Error), r.Count(report.Warning), verdicts, r.Rows},
		orEmpty(r.Findings), orEmpty(r.DataQuality), orEmpty(r.Changes),
	})
}
