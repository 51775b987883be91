package contract_test

import (
	"strings"
	"testing"

	"github.com/invaract/invaract-lint/contract"
)

func TestAPromiseThatIsNotCheckedStillNeedsABump(t *testing.T) {
	const text = `apiVersion: v3.1.0
kind: DataContract
id: loans
version: 1.0.0
slaProperties:
  - {property: retention, value: 3, unit: y, driver: regulatory}
  - {property: endOfLife, value: "2031-01-01"}
schema:
  - name: loans
    quality:
      - {type: sql, query: SELECT count(*) FROM loans, mustBe: 0, name: first}
      - {type: text, description: Each loan is real.}
    properties:
      - {name: shelves, logicalType: array, items: {logicalType: string, required: true}}
      - {name: notes, logicalType: string, physicalType: hstore}
      - {name: copies, logicalType: integer, logicalTypeOptions: {multipleOf: 2}, relationships: [{to: books.copies}]}
`
	parse := func(text string) *contract.Contract {
		c, findings := contract.Parse("loans.yaml", []byte(text))
		if c == nil {
			t.Fatal(findings)
		}
		return c
	}
	const added = "      - {name: mail, logicalType: string, logicalTypeOptions: {format: email}}\n"
	for _, c := range []struct{ before, after, want string }{
		{"value: 3,", "value: 1,", "major "},
		{"mustBe: 0", "mustBe: 9", "major loans"},
		{", required: true", "", "major loans.shelves"},
		{"hstore", "ltree", "major loans.notes"},
		{"multipleOf: 2", "multipleOf: 3", "major loans.copies"},
		{"books.copies", "stock.copies", "major loans.copies"},
		{"physicalType: hstore", "physicalType: hstore, logicalTypeOptions: {format: email}", "minor loans.notes"},
		{"    properties:\n", "    properties:\n" + added, "minor loans.mail"},
		{"hstore", "HSTORE", ""},
		{"regulatory", "analytics", ""},
		{"2031", "2032", ""},
		{"name: first", "name: second", ""},
		{" FROM ", "   FROM ", ""},
		{"      - {type: text, description: Each loan is real.}\n", "", ""},
	} {
		changes, _ := parse(strings.Replace(text, c.before, c.after, 1)).Compare(parse(text))
		var got []string
		for _, change := range changes {
			got = append(got, string(change.Level)+" "+strings.TrimSuffix(change.Dataset+"."+change.Field, "."))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%q to %q: got %q, want %q", c.before, c.after, got, c.want)
		}
	}
}
