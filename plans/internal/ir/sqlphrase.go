package ir

// phrase is the kind of a Phrase. No file has one.
const phrase Kind = "phrase"

// surroundings holds the texts before, between and after the arguments of a Phrase.
type surroundings struct{ before, between, after string }

// Phrase returns an expression that prints as a list of its arguments between two texts.
func Phrase(before, after string, args ...*Expr) *Expr {
	return &Expr{Kind: phrase, Details: &Details{around: &surroundings{before, ", ", after}}, Args: args}
}

// Words returns an expression that prints as its arguments with spaces between them.
func Words(args ...*Expr) *Expr {
	return &Expr{Kind: phrase, Details: &Details{around: &surroundings{between: " "}}, Args: args}
}

func (w *sqlWriter) phrase(e *Expr) {
	w.put(e.Details.around.before)
	for i, arg := range e.Args {
		if w.cut {
			return
		}
		if i > 0 {
			w.put(e.Details.around.between)
		}
		w.write(arg, 0)
	}
	w.put(e.Details.around.after)
}
