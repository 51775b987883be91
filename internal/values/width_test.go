package values_test

import (
	"testing"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/values"
)

func TestWhatFitsAFieldOfAnyWidth(t *testing.T) {
	for _, test := range []struct {
		declared, actual string
		want             bool
	}{
		{"long", "byte", true},
		{"long", "decimal(38,0)", true},
		{"long", "decimal(9,2)", false},
		{"long", "double", false},
		{"double", "integer", true},
		{"double", "decimal(9,2)", true},
		{"double", "string", false},
		{"array<long>", "array<short>", true},
		{"array<long>", "short", false},
		{"map<string,double>", "map<string,float>", true},
		{"map<string,double>", "map<integer,float>", false},
		{"struct<a:long>", "struct<a:integer>", false},
	} {
		actual, err := contract.ParseType(test.actual)
		if err != nil {
			t.Fatal(err)
		}
		if got := values.Fits(&contract.Field{Type: test.declared, AnyWidth: true}, actual); got != test.want {
			t.Errorf("%s for %s of any width: got %t, want %t", test.actual, test.declared, got, test.want)
		}
		if values.Fits(&contract.Field{Type: test.declared}, actual) {
			t.Errorf("%s fits a plain %s", test.actual, test.declared)
		}
	}
}
