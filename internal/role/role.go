// Package role names the parts that a column can play in a step of a job.
package role

// Role is the part that a column plays in a step.
type Role string

// The roles of a column that gives a value, of one that only steers it, and of one that chooses rows.
const (
	Identity       Role = "identity"
	Transformation Role = "transformation"
	Aggregation    Role = "aggregation"

	Conditional Role = "conditional"
	Window      Role = "window"

	Filter  Role = "filter"
	Join    Role = "join"
	GroupBy Role = "groupBy"
	Sort    Role = "sort"
	// Rows belongs to a whole dataset whose rows are read.
	Rows Role = "rows"
)

// IsDirect reports whether the column's value is a part of the step's.
func (r Role) IsDirect() bool { return r == Identity || r == Transformation || r == Aggregation }
