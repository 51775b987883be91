package fingerprint

import (
	"crypto/sha256"
	"iter"
	"slices"

	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/report"
)

// This file keeps the largest plans within a bounded amount of memory.

// diffBudget bounds the size of a plan whose meaning is worked out, which takes over a kilobyte for each part.
const diffBudget = 150_000

func isOverBudget(p *ir.Plan) bool {
	// What is kept for a statement itself weighs as much as several parts.
	const perStatement = 4
	size := 0
	for _, s := range p.Statements {
		size += perStatement + s.Size()
	}
	return size > diffBudget
}

// diffAsWritten takes any difference in the statements for a change, even another spelling.
func diffAsWritten(before, after *ir.Plan) []Difference {
	if ir.SameStatements(before, after) {
		return nil
	}
	const summary = "the plan changed, and the comparison ran out of its step budget before it could say how"
	return []Difference{{Change: report.Change{Kind: report.RowsChange, Summary: summary}}}
}

// LeastBytes returns a size below which no file can hold the hashes of a plan.
func LeastBytes(p *ir.Plan) int {
	const bytesPerHash = len(`{"version":4,"algorithm":"SHA-256","value":""}`) + 2*sha256.Size
	hashes := 0
	for _, s := range p.Statements {
		if s.Verb != ir.Write {
			continue
		}
		hashes += 1 + 3*len(s.Query.Output)
		for n := range s.Nodes() {
			if n.Op == ir.Read {
				hashes++
			}
		}
	}
	return hashes * bytesPerHash
}

// longList is the arguments of a call such as IN. It makes the formula of each only while that is needed.
type longList struct {
	args []*ir.Expr
	// converter is a copy from when the list was met, since a mutation gives the original other qualifiers later.
	converter converter
}

// isLongList reports whether a call lists many columns and literals, and nothing else. To convert those has no effect.
func isLongList(e *ir.Expr) bool {
	isCompound := func(arg *ir.Expr) bool { return arg.Kind != ir.Ref && arg.Kind != ir.Literal }
	return len(e.Args) > shortList && e.Is("in", "array", "map") && !slices.ContainsFunc(e.Args, isCompound)
}

// allParts visits the parts of a formula, and then those of its list.
func (f *formula) allParts() iter.Seq[*formula] {
	return func(yield func(*formula) bool) {
		for _, part := range f.parts {
			if !yield(part) {
				return
			}
		}
		if f.list == nil {
			return
		}
		for _, arg := range f.list.args {
			if !yield(f.list.converter.expr(arg)) {
				return
			}
		}
	}
}

// inlineList is inline for a formula with a list. It keeps no hash of a part.
func (h *hasher) inlineList(f *formula, in *step) (result inlining) {
	sum := sha256.New()
	sum.Write(appendTag(nil, f.tag, len(f.parts)+len(f.list.args)))
	var inner inlining
	for part := range f.allParts() {
		inner = h.inline(part, in)
		result.opaque = result.opaque || inner.opaque
		result.random = result.random || inner.random
		sum.Write(inner.hash[:])
	}
	result.hash = hash(sum.Sum(nil))
	return result
}
