package record

import (
	"reflect"
	"strings"
	"testing"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans/internal/ir"
)

func TestANameIsATableOrAPath(t *testing.T) {
	c, findings := contract.Parse("c.yaml", []byte(`
id: names
version: "1.0"
inputs:
  - {name: word, location: rates}
  - {name: dotted, location: fx.csv}
  - {name: relative, location: raw/rates}
  - {name: table, location: json.events}
  - {name: registered, location: /srv/orders, catalog: {required: false, namespace: [delta], table: orders}}
outputs: [{name: out, location: gold.out}]
`))
	if c == nil {
		t.Fatal(findings)
	}
	run := newDryRun(c, contract.Job{}, &Options{})
	for _, test := range []struct {
		parts    string
		want     ir.Dataset
		declared string
	}{
		{"spark_catalog csv raw/rates", ir.Dataset{Path: "raw/rates", Format: "csv"}, "relative"},
		{"prod XML /mnt/raw/rates", ir.Dataset{Path: "/mnt/raw/rates", Format: "xml"}, "relative"},
		{"spark_catalog csv rates", ir.Dataset{Path: "rates", Format: "csv"}, "word"},
		{"spark_catalog parquet fx.csv", ir.Dataset{Path: "fx.csv", Format: "parquet"}, "dotted"},
		{"delta s3://lake/Gold", ir.Dataset{Path: "s3://lake/Gold", Format: "delta"}, ""},
		{"spark_catalog JSON events", ir.Dataset{Table: "json.events"}, "table"},
		{"spark_catalog delta orders", ir.Dataset{Table: "delta.orders"}, "registered"},
		{"spark_catalog raw rates", ir.Dataset{Table: "raw.rates"}, "relative"},
		{"iceberg gold out", ir.Dataset{Table: "iceberg.gold.out"}, "out"},
		{"out", ir.Dataset{Table: "out"}, ""},
		{"", ir.Dataset{}, ""},
	} {
		place, declared := run.placeNamed(strings.Fields(test.parts)), ""
		if match := run.places.Best(place, ir.Declared); match.Dataset != nil {
			declared = match.Name
		}
		if !reflect.DeepEqual(place, test.want) || declared != test.declared {
			t.Errorf("%q is %#v, declared as %q; want %#v and %q", test.parts, place, declared, test.want, test.declared)
		}
	}
	if match := run.places.Best(ir.Dataset{Table: "delta./srv/orders"}, ir.Declared); match.Dataset == nil {
		t.Error("a path that an earlier recording stored as a table has lost its declaration")
	}
}
