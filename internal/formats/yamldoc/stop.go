package yamldoc

// stop says where and why the scanner gave up.
type stop struct {
	problem *Error
	kind    stopKind
}

type stopKind uint8

const (
	// finalStop is a problem that goccy has nothing to add to, such as a limit.
	finalStop stopKind = iota
	// syntaxStop is text that is not YAML.
	syntaxStop
)

// halt keeps the first reason to stop. It returns false, for the scanner's methods to pass on.
func (s *scanner) halt(problem *Error, kind stopKind) bool {
	if s.stop == nil {
		s.stop = &stop{problem, kind}
	}
	return false
}

func (s *scanner) refuse(problem *Error) bool       { return s.halt(problem, finalStop) }
func (s *scanner) mistake(at Point, w wording) bool { return s.halt(w.at(at), syntaxStop) }

// problems returns the reason to stop, in goccy's words if it finds the same mistake.
func (s *stop) problems(text string) []*Error {
	if s.kind == syntaxStop && len(text) <= largeText {
		// goccy accepts some mistakes, and finds others only further on.
		if root, problems := parseGeneral(text); root == nil && problems[0].Line == s.problem.Line {
			return problems
		}
	}
	if s.kind == syntaxStop || hasConflictMarker(text) {
		return []*Error{withCause(s.problem, text)}
	}
	return []*Error{s.problem}
}
