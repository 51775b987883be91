package catalog

// The wording that every view of a lineage shares.

var roleWords = map[Role]string{
	Identity:       "direct, copied",
	Transformation: "direct, computed",
	Aggregation:    "direct, aggregated",
	Conditional:    "only a condition",
	Window:         "only a window's key",
	Filter:         "only filters",
	Join:           "only joins",
	GroupBy:        "only groups",
	Sort:           "only sorts",
	Rows:           "gives rows",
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
