package prove

import "cmp"

// nullness says whether a term can be NULL, and whether it can be anything else.
type nullness struct {
	mayBeNull, mayBeValue bool
	whyNull               string
}

func (n nullness) meet(other nullness) nullness {
	return nullness{n.mayBeNull && other.mayBeNull, n.mayBeValue && other.mayBeValue, cmp.Or(n.whyNull, other.whyNull)}
}

func (n nullness) join(other nullness) nullness {
	if !n.mayBeNull {
		n.whyNull = ""
	}
	return nullness{n.mayBeNull || other.mayBeNull, n.mayBeValue || other.mayBeValue, cmp.Or(n.whyNull, other.whyNull)}
}

func (n nullness) isImpossible() bool { return !n.mayBeNull && !n.mayBeValue }

func (f facts) notNull() facts {
	f.mayBeNull, f.whyNull = false, ""
	return f
}

func (f facts) orNull(why string) facts {
	f.nullness = f.nullness.join(nullness{mayBeNull: true, whyNull: why})
	return f
}

// nullWith adds NULL if an argument can be NULL.
func (f facts) nullWith(arg facts) facts {
	if arg.mayBeNull {
		return f.orNull(arg.whyNull)
	}
	return f
}
