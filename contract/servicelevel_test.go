package contract

import (
	"strings"
	"testing"

	"github.com/invaract/invaract-lint/report"
)

const levelSchema = `
    schema:
      fields:
        - {name: id, type: long, primaryKey: true}
        - {name: seen, type: timestamp}
        - {name: day, type: date}
        - {name: code, type: string, constraints: [{type: oneOf, values: [a, b]}]}
`

// withLevels returns a contract whose input or output has the levels on line 6.
func withLevels(side, levels string) (*Contract, []report.Finding) {
	text := "id: buoys\nversion: 1.0.0\n" + side + ":\n  - name: buoys\n    location: gold.buoys\n    " + levels + levelSchema
	if side == "inputs" {
		text += "outputs: [{name: out, location: gold.out}]\n"
	}
	return Parse("c.yaml", []byte(text))
}

func TestFaultyServiceLevelsAreRefusedWithTheirCause(t *testing.T) {
	for levels, says := range map[string]string{
		"freshness: daily":                                                   "expected a map",
		"freshness:":                                                         "expected a map",
		"freshness: {field: seen}":                                           "maxAge",
		"freshness: {field: seen, maxAge: 6}":                                "expected an age",
		"freshness: {field: seen, maxAge: 1.5h}":                             "expected an age",
		"freshness: {field: seen, maxAge: 6M}":                               "expected an age",
		"freshness: {field: seen, maxAge: -6h}":                              "expected an age",
		"freshness: {field: seen, maxAge: 99999999999999d}":                  "expected an age",
		"freshness: {field: seen, maxAge: 6h, filter: x}":                    "unknown key 'filter'",
		"freshness: {field: sean, maxAge: 6h}":                               "no top-level field is named 'sean'",
		"freshness: {field: code, maxAge: 6h}":                               "has no age",
		"rowCount: {}":                                                       "no bound",
		"rowCount: {min: 5, max: 4}":                                         "above",
		"rowCount: {min: -1}":                                                "whole number",
		"rowCount: {min: 1.5}":                                               "whole number",
		"rowCount: {min: many}":                                              "expected a number",
		"thresholds: {metric: nullValues}":                                   "expected a list",
		"thresholds: [{metric: nulls, fields: [id], lt: 1}]":                 "not one of",
		"thresholds: [{metric: nullValues, fields: [id]}]":                   "no bound",
		"thresholds: [{metric: nullValues, fields: [], lt: 1}]":              "empty",
		"thresholds: [{metric: nullValues, fields: [id, day], lt: 1}]":       "several",
		"thresholds: [{metric: nullValues, fields: [id], lt: 5%}]":           "expected a number",
		"thresholds: [{metric: invalidValues, fields: [code], lt: 1}]":       "which values are valid",
		"thresholds: [{metric: nullValues, fields: [id], regex: a, lt: 1}]":  "only invalidValues",
		"thresholds: [{metric: nullValues, fields: [id], lt: 1, unit: row}]": "not one of",
	} {
		c, findings := withLevels("outputs", levels)
		if c != nil || findings[0].Line != 6 || !strings.Contains(findings[0].Message, says) {
			t.Errorf("%s: %+v, want %q", levels, findings, says)
		}
	}
}

func TestAThresholdThatNoDataMeetsIsAWarning(t *testing.T) {
	for bounds, isPossible := range map[string]bool{
		"lt: 0": false, "gt: 1, lt: 2": false, "gte: 2, lte: 1": false, "lt: 0, unit: percent": false,
		"lte: 0": true, "gt: 1, lt: 2, unit: percent": true, "gt: -1, lt: 1": true, "gt: 5": true,
	} {
		c, findings := withLevels("outputs", "thresholds: [{metric: nullValues, fields: [day], "+bounds+"}]")
		if c == nil || (findings == nil) != isPossible {
			t.Errorf("%s: %+v", bounds, findings)
		}
	}
}

func TestServiceLevelsAreBumpedLikeConstraints(t *testing.T) {
	const (
		same    = "same"
		tighter = "tighter"
		other   = "other"
	)
	nulls := func(bounds string) string { return "thresholds: [{metric: nullValues, fields: [day], " + bounds + "}]" }
	for _, c := range []struct{ before, after, relation string }{
		{"freshness: {field: seen, maxAge: 24h}", "freshness: {field: seen, maxAge: 1d}", same},
		{"freshness: {field: seen, maxAge: 2d}", "freshness: {field: seen, maxAge: 6h}", tighter},
		{"", "freshness: {field: seen, maxAge: 6h}", tighter},
		{"freshness: {field: seen, maxAge: 6h}", "freshness: {field: day, maxAge: 6h}", other},
		{"", "rowCount: {min: 0}", same},
		{"rowCount: {min: 1}", "rowCount: {min: 1, max: 9}", tighter},
		{"rowCount: {min: 1, max: 9}", "rowCount: {min: 2, max: 10}", other},
		{nulls("lt: 5"), nulls("lte: 4"), same},
		{nulls("lte: 0"), nulls("lte: 0, unit: percent"), same},
		{nulls("lte: 5, unit: percent"), nulls("lt: 5, unit: percent"), tighter},
		{nulls("lt: 1, unit: percent"), nulls("lt: 1"), tighter},
		{nulls("lte: 5"), nulls("lte: 5, unit: percent"), other},
		{"", "thresholds: [{metric: duplicateValues, fields: [day, id], lte: 0}]", same},
		{"", "thresholds: [{metric: duplicateValues, fields: [day, code], lte: 0}]", tighter},
		{"", "thresholds: [{metric: invalidValues, fields: [code], values: [a, b, c], lte: 0}]", same},
		{"", "thresholds: [{metric: invalidValues, fields: [code], values: [a], lte: 0}]", tighter},
		{"", "thresholds: [{metric: missingValues, fields: [id], values: [0], lte: 0}]", tighter},
	} {
		// An output that is tightened is minor, and so is an input that is loosened.
		want := map[string]string{same: "", tighter: "minor major major minor", other: "major major major major"}[c.relation]
		var got []string
		for _, side := range []string{"outputs", "inputs"} {
			before, _ := withLevels(side, c.before)
			after, _ := withLevels(side, c.after)
			forwards, _ := after.Compare(before)
			backwards, _ := before.Compare(after)
			for _, change := range append(forwards, backwards...) {
				got = append(got, string(change.Level))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q to %q: got %q, want %q", c.before, c.after, got, want)
		}
	}
}

func TestAThresholdWithoutASchemaTakesAnyValues(t *testing.T) {
	const text = `id: buoys
version: 1.0.0
inputs: [{name: in, location: gold.in, thresholds: [{metric: missingValues, fields: [depth], values: [-1, N/A], lt: 3}]}]
outputs: [{name: out, location: gold.out}]
`
	c, findings := Parse("c.yaml", []byte(text))
	if findings != nil || c.Inputs[0].ServiceLevels[0].String() != "missingValues(depth, values=[-1, N/A], lt=3)" {
		t.Errorf("%+v", findings)
	}
}
