package lint

import (
	"fmt"

	"github.com/invaract/invaract-lint/report"
)

// maxAlikeNotes is the number of contracts that may each have the same note on unchecked rules.
const maxAlikeNotes = 3

// foldUncheckedRules leaves one note in place of many, since one injected rule meets every contract without a plan.
// It runs after the waivers, which go by contract. It overwrites its argument.
func foldUncheckedRules(findings []report.Finding) []report.Finding {
	isFoldable := func(f report.Finding) bool { return f.Code == report.RulesUnchecked && f.Severity == report.Note }
	counts := map[string]int{}
	for _, f := range findings {
		if isFoldable(f) {
			counts[f.Message]++
		}
	}
	kept := findings[:0]
	isSaid := map[string]bool{}
	for _, f := range findings {
		switch {
		case !isFoldable(f) || counts[f.Message] <= maxAlikeNotes:
			kept = append(kept, f)
		case !isSaid[f.Message]:
			isSaid[f.Message] = true
			f.Message += fmt.Sprintf(" (here and in %d more contracts)", counts[f.Message]-1)
			kept = append(kept, f)
		}
	}
	return kept
}
