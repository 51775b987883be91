package checks

import (
	"testing"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/repo/graph"
)

func TestAReaderAndItsProducerAgreeWhereEitherLeavesTheWidthOpen(t *testing.T) {
	var (
		anyWhole  = &contract.Field{Name: "Fee", Type: "long", AnyWidth: true}
		anyNumber = &contract.Field{Name: "Fee", Type: "double", AnyWidth: true}
		long      = &contract.Field{Name: "Fee", Type: "long"}
		integer   = &contract.Field{Name: "Fee", Type: "integer"}
		money     = &contract.Field{Name: "Fee", Type: "decimal(9,2)"}
	)
	offerOf := func(f *contract.Field) offered {
		return newOffer(&contract.Dataset{Fields: []*contract.Field{f}}, graph.Job{}).at([]string{"fee"})
	}
	for _, test := range []struct {
		reader, producer *contract.Field
		want             bool
	}{
		{integer, anyWhole, true},
		{anyWhole, integer, true},
		{money, anyNumber, true},
		{money, anyWhole, false},
		{anyWhole, money, false},
		{integer, long, false},
	} {
		if got := isTypePromised(test.reader, test.producer); got != test.want {
			t.Errorf("the declaration %+v against %+v: got %t", test.reader, test.producer, got)
		}
		if got := offerOf(test.reader).agreesWith(offerOf(test.producer)); got != test.want {
			t.Errorf("the use %+v against %+v: got %t", test.reader, test.producer, got)
		}
	}
}
