package catalog

import "github.com/invaract/invaract-lint/internal/role"

// The wording that every view of a lineage shares.

var roleWords = map[role.Role]string{
	role.Identity:       "direct, copied",
	role.Transformation: "direct, computed",
	role.Aggregation:    "direct, aggregated",
	role.Conditional:    "only a condition",
	role.Window:         "only a window's key",
	role.Filter:         "only filters",
	role.Join:           "only joins",
	role.GroupBy:        "only groups",
	role.Sort:           "only sorts",
	role.Rows:           "gives rows",
}

// Describe words the part that the link's column plays in its step.
func (l *Link) Describe() string {
	if l.Masked {
		return roleWords[l.Role] + ", masked"
	}
	return roleWords[l.Role]
}

// WhyUnknown says why a trail may go on at a contract without a fresh plan.
func (c *Contract) WhyUnknown(direction Direction) string {
	subject := "contract '" + c.ID + "' writes it"
	if direction == Downstream {
		subject = "contract '" + c.ID + "' reads it"
	}
	return subject + ", but " + c.plan.Problem()
}

// Problem words what is wrong with a plan in this state, or returns "".
func (s PlanState) Problem() string { return planProblems[s] }

var planProblems = map[PlanState]string{
	PlanMissing:    "it has no recorded plan, so the trail ends there",
	PlanUnreadable: "its plan cannot be read, so the trail ends there",
	PlanStale:      "its plan is stale, so the job may now do something else",
	PlanUnverified: "its job is not in the repository, so its plan may be out of date",
}
