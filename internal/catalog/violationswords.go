package catalog

import (
	"fmt"

	"github.com/invaract/invaract-lint/report/render"
)

// The wording that every view of the violations shares.

var causeWords = map[Cause]string{
	Earlier:         "already there",
	Committed:       "brought",
	Lapsed:          "an exemption, waiver or registration lapsed",
	Mended:          "mended",
	Exempted:        "not mended: exempted",
	Waived:          "not mended: waived",
	RuleRemoved:     "not mended: its rule was removed or replaced",
	RuleChanged:     "not mended: the policy or config was changed",
	TagRemoved:      "not mended: a field lost the tag that the rule goes by",
	PlanRemoved:     "not mended: its recorded plan was removed",
	ContractRemoved: "not mended: its contract was removed",
	ContractSkipped: "not mended: its contract is no longer checked",
}

// Describe words the cause, with the reason that was given for it.
func (e *Event) Describe() string {
	words := causeWords[e.Cause]
	if e.Reason != "" {
		words += " (" + e.Reason + ")"
	}
	if e.AfterUnjudged > 0 {
		words += fmt.Sprintf(", here or earlier: the %s before could not be judged", render.Count(e.AfterUnjudged, "commit"))
	}
	return words
}

// Status is "open", "unknown" if it could not be looked for at the head, or else the cause of its end.
func (v *Violation) Status() string {
	switch {
	case v.Ended != nil:
		return string(v.Ended.Cause)
	case v.Doubt != "":
		return "unknown"
	}
	return "open"
}

// Mode is "warn" if the violation's rule last only warned, and else "error".
func (v *Violation) Mode() string {
	if v.Warns {
		return "warn"
	}
	return "error"
}
