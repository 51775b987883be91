package prove

import "github.com/invaract/invaract-lint/plans/internal/ir"

// varying is a value that each run finds anew. What the dry run saw in its place says only whether it can be NULL.
func (r *reader) varying(e *ir.Expr, input *rows) *term {
	const doubt = "its value differs between runs"
	given := anyValue(e.Type).doubting(doubt).by("the job's own code")
	if e.MayBeNull {
		given = given.orNull("a value that the job reads back may be None")
	}
	for _, seen := range e.Args {
		if seen.Kind != ir.Literal && seen.Kind != ir.Param {
			given = given.nullWith(input.known().facts(r.term(seen, input)))
		}
	}
	return r.variable(e.Type, given)
}

// takesVaryingNull reports whether a column depends on a value that may be NULL in another run, or in another width.
// Spark's schema knows only the value of the dry run.
func (r *reader) takesVaryingNull(c *ir.Column, memo map[*ir.Column]bool) bool {
	takes, known := memo[c]
	if known || c.Node == nil {
		return takes
	}
	for _, definition := range c.Definitions() {
		for e := range definition.All() {
			takes = takes || e.MayBeNull || r.overflowing[e] || e.Kind == ir.Ref && r.takesVaryingNull(e.Column, memo)
		}
	}
	memo[c] = takes
	return takes
}
