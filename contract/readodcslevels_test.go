package contract

import (
	"strings"
	"testing"
)

func TestAQualityRuleOnAPropertyIsMappedOrListed(t *testing.T) {
	const unmapped = "; NOT the quality rule nullValues (calls.p)"
	for _, test := range [][2]string{
		{"metric: nullValues, mustBe: 0", " notNull"},
		{"metric: nullValues, mustBeLessThan: 1", " notNull"},
		{"metric: nullValues, mustBe: 0.0, unit: percent", " notNull"},
		{"metric: duplicateValues, mustBeLessOrEqualTo: 0", " unique"},
		{"metric: missingValues, mustBe: 0, arguments: {missingValues: [null]}", " notNull"},
		{"metric: invalidValues, mustBe: 0, arguments: {validValues: [a], pattern: ^a$}", " oneOf(a) pattern(^a$)"},
		{"rule: validValues, validValues: [a, 2]", " oneOf(a, 2)"},

		{"metric: nullValues, mustBeLessThan: 1, unit: percent", "; nullValues(p, lt=1%)"},
		{"metric: duplicateValues, mustBeBetween: [1, 5]", "; duplicateValues(p, gte=1, lte=5)"},
		{"metric: missingValues, mustBe: 0, arguments: {missingValues: [null, '', N/A]}", " notNull; missingValues(p, values=[, N/A], lte=0)"},
		{"metric: invalidValues, mustBeLessThan: 5, arguments: {pattern: a}", "; invalidValues(p, regex=(?s:.*)(?:a)(?s:.*), lt=5)"},

		{"metric: nullValues, mustNotBe: 3", unmapped},
		{"metric: nullValues, mustNotBeBetween: [1, 5]", unmapped},
		{"metric: nullValues, mustBe: 0, unit: days", unmapped},
		{"metric: nullValues, mustBe: 0, arguments: {where: a}", unmapped},
		{"metric: nullValues, mustBe: none", unmapped},
		{"metric: nullValues", unmapped},
		{"metric: nullValues, mustBe: 0, severity: error", " notNull"},
		{"metric: nullValues, mustBe: 0, severity: warning", "; NOT quality rules of the severity warning (calls.p)"},
		{"metric: nullValues, mustBeLessThan: 9, severity: Info", "; NOT quality rules of the severity Info (calls.p)"},
		{"type: sql, query: SELECT 1, mustBe: 0", "; NOT quality rules of the type sql (calls.p)"},
	} {
		d := odcsOutputs(t, withProperty("logicalType: string, quality: [{"+test[0]+"}]"))[0]
		if got := strings.TrimPrefix(outlineOf(d), "p string"); got != test[1] {
			t.Errorf("%s:\n got %s\nwant %s", test[0], got, test[1])
		}
	}
}

func TestAThresholdOnANestedPropertyIsListed(t *testing.T) {
	body := withProperty("properties: [{name: q, logicalType: date, quality: [{metric: nullValues, mustBeLessThan: 9}]}]")
	const want = "p struct<q:date>; p.q date; NOT the quality rule nullValues (calls.p.q)"
	if got := outlineOf(odcsOutputs(t, body)[0]); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

const callColumns = `properties: [{name: ship, logicalType: string},
  {id: s1, name: Seen, physicalName: seen, logicalType: timestamp}, {name: left, logicalType: date}]`

func levelsOf(d *Dataset) string {
	return strings.TrimPrefix(outlineOf(d), "ship string; seen timestamp; left date; ")
}

func TestAQualityRuleOnAnObjectIsMappedOrListed(t *testing.T) {
	for _, test := range [][2]string{
		{"{metric: rowCount, mustBeGreaterThan: 0}", "rowCount(min=1)"},
		{"{metric: rowCount, mustNotBe: 0}, {metric: rowCount, mustBeLessThan: 9.5}", "rowCount(min=1, max=9)"},
		{"{metric: rowCount, mustBeBetween: [100, 120]}", "rowCount(min=100, max=120)"},
		{"{metric: rowCount, mustBe: 5}, {metric: rowCount, mustBe: 6}", "rowCount(min=5, max=5); NOT the quality rule rowCount (calls)"},
		{"{metric: rowCount, mustBe: 5, unit: percent}", "NOT the quality rule rowCount (calls)"},
		{"{metric: duplicateValues, mustBe: 0, arguments: {properties: [ship, Seen]}}", "duplicateValues(ship, seen, lte=0)"},
		{"{metric: duplicateValues, mustBe: 0, arguments: {properties: [ship, berth]}}", "NOT the quality rule duplicateValues (calls)"},
	} {
		d := odcsOutputs(t, "schema: [{name: calls, quality: ["+test[0]+"], "+callColumns+"}]")[0]
		if got := levelsOf(d); got != test[1] {
			t.Errorf("%s:\n got %s\nwant %s", test[0], got, test[1])
		}
	}
}

func TestAServiceLevelIsFreshnessOrListed(t *testing.T) {
	const (
		latency   = "NOT the service level latency, "
		noTime    = latency + "whose value and unit are no length of time (calls.seen)"
		noElement = latency + "whose element is no top-level date or timestamp"
	)
	for _, test := range [][2]string{
		{"{property: latency, value: 4, unit: d, element: calls.Seen}", "freshness(seen, maxAge=4d)"},
		{"{property: Freshness, value: 1.5, unit: hours}", "freshness(seen, maxAge=90m)"},
		{"{property: ly, value: PT6H, element: schema/c1/properties/s1}", "freshness(seen, maxAge=6h)"},
		{"{property: latency, value: 2d}, {property: freshness, value: 30, unit: m}", "freshness(seen, maxAge=30m)"},
		{"{property: latency, value: 1d, element: 'calls.seen, calls.left'}", "freshness(seen, maxAge=1d); " + latency + "on a second property (calls.left)"},
		{"{property: latency, value: 4}", noTime},
		{"{property: latency, value: 4, unit: ms}", noTime},
		{"{property: latency, value: P1M}", noTime},
		{"{property: latency, value: 4d, element: calls.ship}", noElement + " (calls.ship)"},
		{"{property: latency, value: 4d, element: other.seen}", noElement},
		{"{property: retention, value: 3, unit: y}", "NOT the service level retention (calls.seen)"},
	} {
		body := "slaDefaultElement: seen\nslaProperties: [" + test[0] + "]\nschema: [{id: c1, name: calls, " + callColumns + "}]"
		if got := levelsOf(odcsOutputs(t, body)[0]); got != test[1] {
			t.Errorf("%s:\n got %s\nwant %s", test[0], got, test[1])
		}
	}
}

func TestEachOutputIsToldOnlyOfItsOwnUncheckedRules(t *testing.T) {
	outputs := odcsOutputs(t, `servers: [{server: a}, {server: b}]
slaProperties: [{property: frequency, value: 1}]
schema: [{name: calls, quality: [{type: text}]}, {name: ships}]`)
	for i, want := range []string{
		"NOT quality rules of the type text (calls); NOT the service level frequency",
		"NOT the service level frequency",
	} {
		if got := outlineOf(outputs[i]); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
