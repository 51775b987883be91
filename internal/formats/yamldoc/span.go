package yamldoc

import "github.com/invaract/invaract-lint/report"

// Point is a place in a document. Line and Column start at 1, and Column counts code points.
type Point struct{ Line, Column int32 }

func (p Point) in(file string) report.Position {
	return report.Position{File: file, Line: int(p.Line), Column: int(p.Column)}
}

// Span is the text from Start up to, but not including, End. It is zero if the place is unknown.
type Span struct{ Start, End Point }

// through returns the span from the start of s to the end of last.
func (s Span) through(last Span) Span {
	if s == (Span{}) || last == (Span{}) {
		return Span{}
	}
	return Span{s.Start, last.End}
}

// after returns the empty span at the end of s.
func (s Span) after() Span { return Span{s.End, s.End} }
