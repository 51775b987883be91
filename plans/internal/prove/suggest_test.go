package prove

import (
	"testing"

	"github.com/invaract/invaract-lint/contract"
)

func TestAWholeNumberGetsNoFractionAsItsBound(t *testing.T) {
	long := contract.Type{Name: "long"}
	fromOne := spanAllowedBy(contract.Constraint{Kind: contract.Range, Min: &contract.Bound{Value: "1"}}, long)
	if got := statedRange(fromOne, long, []string{"0.5"}); got.Min != nil {
		t.Errorf("got %s, want no bound", got)
	}
	if got := statedRange(fromOne, long, []string{"0.5", "1"}).String(); got != "range(gte=1)" {
		t.Errorf("got %s", got)
	}
}
