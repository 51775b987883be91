package contract

import (
	"maps"
	"strings"
	"testing"
)

var described = map[string]string{
	"native": nativeHeader + `  schema:
    fields:
    - name: buyer
      type: struct
      description: Who paid.
      properties:
      - {name: since, type: date, description: 2024}
    - {name: bare, type: long}
    - {name: listed, type: long, description: [not, text]}
`,
	"ODCS": odcsHeader + `schema:
- name: out
  properties:
  - name: buyer
    logicalType: object
    description: Who paid.
    properties:
    - {name: since, logicalType: date, description: 2024}
  - {name: bare, logicalType: integer}
  - {name: listed, logicalType: integer, description: [not, text]}
`,
}

func parseClean(t *testing.T, source string) *Contract {
	t.Helper()
	c, findings := Parse("orders.yaml", []byte(source))
	if findings != nil {
		t.Fatalf("got %v, want no finding", findings)
	}
	return c
}

func TestFieldsKeepTheirDescription(t *testing.T) {
	want := map[string]string{"buyer": "Who paid.", "buyer.since": "2024", "bare": "", "listed": ""}
	for format, source := range described {
		got := map[string]string{}
		for path, f := range parseClean(t, source).Outputs[0].AllFields() {
			got[path] = f.Details().Description
		}
		if !maps.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", format, got, want)
		}
	}
}

func TestAnotherDescriptionIsNoChange(t *testing.T) {
	for format, source := range described {
		before := parseClean(t, source)
		after := parseClean(t, strings.Replace(source, "Who paid.", "Who ordered.", 1))
		if changes, findings := after.Compare(before); changes != nil || findings != nil {
			t.Errorf("%s: got %v and %v, want neither", format, changes, findings)
		}
	}
}

func TestDetailsOfACopyAreItsOwn(t *testing.T) {
	original := parseClean(t, described["native"]).Outputs[0].Field("buyer")
	copied := *original
	copied.SetDetails(FieldDetails{Description: "Who ordered."})
	if got := original.Details().Description; got != "Who paid." {
		t.Errorf("the original's description became %q", got)
	}
}
