package checks

import (
	"strings"
	"testing"

	"github.com/invaract/invaract-lint/internal/repo/repotest"
	"github.com/invaract/invaract-lint/report"
)

func TestAProofIsLostOnlyIfTheBaseHadIt(t *testing.T) {
	const plan = orderValues + ".plan.json"
	proved := repotest.Shop(t)
	open := proved.Replace(t, plan, `"call": "*"`, `"call": "atan2"`)
	violated := proved.Replace(t, plan, `"call": "*"`, `"call": "-"`)
	const (
		file       = orderValues + ".yaml"
		constraint = "constraints: [{type: range, gte: 0}]"
	)
	leftToData := func(files tree) tree { return files.Replace(t, file, constraint, constraint+", leftToData: [range]") }
	moved := open.Replace(t, plan, "gold/order_values", "gold/values").Replace(t, file, "gold/order_values", "gold/values")
	for name, c := range map[string]struct {
		base, head tree
		isLost     bool
	}{
		"proved, and then open":      {proved, open, true},
		"proved, and then violated":  {proved, violated, false},
		"open, and then proved":      {open, proved, false},
		"open all along":             {open, open.Replace(t, plan, "1.2", "1.3"), false},
		"violated, and left to data": {leftToData(proved), leftToData(violated), true},
		"open at another location":   {proved, moved, true},
		"open, and a new constraint": {proved.Replace(t, file, constraint, "unique: false"), open, false},
		"no base":                    {nil, open, false},
	} {
		lost := withCode(OnContracts(inputFor(t, c.base, c.head)).Findings, report.ProofLost)
		switch {
		case !c.isLost && len(lost) > 0:
			t.Errorf("%s: got %v", name, lost)
		case c.isLost && (len(lost) != 1 || lost[0].Line == 0 || !strings.Contains(lost[0].Message, "'value' of output 'order_values'")):
			t.Errorf("%s: got %v, want one warning at the field", name, lost)
		}
	}
}
