package contract

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/invaract/invaract-lint/report"
)

const latestODCSHeader = "apiVersion: v3.2.0\nkind: DataContract\nid: calls\nversion: 1.0.0\n"

// withProperty returns a schema of one object with one property, named p.
func withProperty(keys string) string {
	return "schema: [{name: calls, properties: [{name: p, " + keys + "}]}]\n"
}

func warningsOn(t *testing.T, text string) (warnings []report.Finding) {
	t.Helper()
	c, findings := Parse("calls.yaml", []byte(text))
	if c == nil {
		t.Fatal(findings)
	}
	return slices.DeleteFunc(findings, func(f report.Finding) bool { return f.Severity != report.Warning })
}

func TestAMisspeltODCSKeyIsPlacedAndNamesTheNearest(t *testing.T) {
	for _, test := range []struct{ typed, meant, body string }{
		{"shema", "schema", "shema: []"},
		{"propertes", "properties", "schema: [{name: calls, propertes: []}]"},
		{"clasificaton", "classification", withProperty("clasificaton: pii")},
		{"requird", "required", withProperty("items: {properties: [{name: q, requird: true}]}")},
		{"tag", "tags", withProperty("map: {key: {tag: [pii]}, value: {}}")},
		{"valu", "value", withProperty("map: {key: {}, valu: {}}")},
		{"maxLenght", "maxLength", withProperty("logicalTypeOptions: {maxLenght: 3}")},
		{"lable", "label", withProperty("enum: [{value: a, lable: A}]")},
		{"mustBee", "mustBe", withProperty("quality: [{metric: nullValues, mustBee: 0}]")},
		{"patern", "pattern", withProperty("quality: [{metric: invalidValues, mustBe: 0, arguments: {patern: a}}]")},
		{"too", "to", withProperty("relationships: [{too: a.b}]")},
		{"synonim", "synonym", withProperty("synonyms: [{synonim: q}]")},
		{"hots", "host", "servers: [{server: a, type: postgres, hots: b}]"},
		{"elemnt", "element", "slaProperties: [{property: latency, elemnt: a}]"},
		{"rol", "role", "team: [{username: a, rol: owner}]"},
		{"rol", "role", "team: {members: [{username: a, rol: owner}]}"},
		{"propery", "property", "description: {customProperties: [{propery: a}]}"},
		{"anser", "answer", "context: {verifiedStatements: [{question: a, anser: b}]}"},
	} {
		got := warningsOn(t, latestODCSHeader+test.body)
		column := strings.Index(test.body, test.typed+":") + 1
		if len(got) != 1 || got[0].Code != report.UnknownKey || got[0].Line != 5 || got[0].Column != column ||
			got[0].Remediation != fmt.Sprintf("Did you mean '%s'?", test.meant) {
			t.Errorf("%s: got %+v, want an unknown key at 5:%d that suggests %s", test.body, got, column, test.meant)
		}
	}
}

func TestWhatODCSDoesNotHaveInItsPlaceIsAWarning(t *testing.T) {
	for body, want := range map[string]report.Code{
		withProperty("logicalType: string, maxLength: 3"):                        report.ODCSMisplacedKey,
		withProperty("logicalType: integer, logicalTypeOptions: {maxLength: 3}"): report.ODCSMisplacedKey,
		withProperty("logicalType: string, items: {}"):                           report.ODCSMisplacedKey,
		withProperty("quality: [{type: text, mustBe: 0}]"):                       report.ODCSMisplacedKey,
		withProperty("quality: [{rule: nullCheck, mustBe: 0}]"):                  report.ODCSMisplacedKey,
		withProperty("quality: [{mustBe: 0}]"):                                   report.ODCSMisplacedKey,
		"schema: [{name: calls, classification: pii}]":                           report.ODCSMisplacedKey,
		"servers: [{server: a, type: s3, database: b}]":                          report.ODCSMisplacedKey,
		"servers: [{server: a, type: snowflak}]":                                 report.UnknownValue,
		withProperty("logicalType: strng"):                                       report.UnknownValue,
		withProperty("logicalType: array, items: [{classification: pii}]"):       report.UnknownValue,
		withProperty("tags: [{class: pii}]"):                                     report.UnknownValue,
	} {
		if got := warningsOn(t, latestODCSHeader+body); len(got) != 1 || got[0].Code != want {
			t.Errorf("%s: got %v, want one %s", body, got, want)
		}
	}
}

func TestODCSDocumentationGivesNoFinding(t *testing.T) {
	const body = `name: Port calls
context: {instructions: Count ships, constraints: [{constraint: Never sum berths}]}
description: {purpose: Billing, audience: Pilots}
customProperties: [{property: any, value: {schema: [{free: form}]}, vendor: port}]
servers: [{server: a, type: iceberg, catalog: port, catalogUrl: "https://example.com", namespace: gold}]
schema:
  - name: calls
    context: One row for each call
    deprecated: true
    synonyms: [{synonym: visits, locale: en}]
    properties:
      - {name: ship, logicalType: string, semanticType: dimension, deprecated: true, examples: [{free: form}]}
`
	if _, findings := Parse("calls.yaml", []byte(latestODCSHeader+body)); len(findings) > 0 {
		t.Errorf("got %v, want no finding", findings)
	}
}

func TestTheKeysOfODCS30GiveNoWarningInIt(t *testing.T) {
	body := withProperty("logicalType: string, quality: [{rule: validValues, validValues: [a]}]") +
		"team: [{username: a, comment: b}]"
	if got := warningsOn(t, odcsHeader+body); len(got) > 0 {
		t.Errorf("got %v, want no warning", got)
	}
}
