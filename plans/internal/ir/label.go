package ir

// A snapshot has one piece of text for whatever tells a statement, step or expression from others of its kind.
// That text is its label. Printed plans and hashes use it too; all other code reads the typed fields.

const (
	labelOuter            = "outer"
	labelAll              = "all"
	labelWithinPartitions = "within partitions"
	labelPartitions       = "partitions"
)

// Label returns the words that follow the verb, or "".
func (s *Statement) Label() string {
	if s.DropsPartitions {
		return labelPartitions
	}
	return s.EngineName
}

// setLabel reports whether the statement's verb can have the label.
func (s *Statement) setLabel(label string) bool {
	if s.Verb == Other {
		s.EngineName = label
	}
	s.DropsPartitions = s.Verb == Delete && label == labelPartitions
	return s.Label() == label
}

// Label returns the words that follow the op, such as a join's type, or "".
func (n *Node) Label() string {
	switch {
	case n.Op == Join:
		return string(n.JoinType)
	case n.Outer:
		return labelOuter
	case n.All:
		return labelAll
	case n.WithinPartitions:
		return labelWithinPartitions
	}
	return n.EngineName
}

// setLabel reports whether the node's op can have the label.
func (n *Node) setLabel(label string) bool {
	switch n.Op {
	case Join:
		n.JoinType = JoinType(label)
	case Generate:
		n.Outer = label == labelOuter
	case Intersect, Except:
		n.All = label == labelAll
	case Sort:
		n.WithinPartitions = label == labelWithinPartitions
	case Unknown:
		n.EngineName = label
	case Read, Values, Project, Filter, Group, Window, Expand, Union, Distinct, Limit, Offset, Sample, Use:
		// These have no label.
	}
	return n.Label() == label
}

// Label returns a function's name, a constant's value, a window's frame or a subquery's form, and otherwise "".
func (e *Expr) Label() string {
	switch e.Kind {
	case Literal, Param:
		return e.Value
	case Over:
		return e.Frame()
	case Subquery:
		return string(e.Form)
	default:
		return e.Name
	}
}

func (e *Expr) setLabel(label string) {
	switch e.Kind {
	case Literal, Param:
		e.Value = label
	case Over:
		e.Details = &Details{Frame: label}
	case Subquery:
		e.Form = SubqueryForm(label)
	default:
		e.Name = label
	}
}
