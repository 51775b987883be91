package prove

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/invaract/invaract-lint/internal/values"
	"github.com/invaract/invaract-lint/plans/internal/ir"
)

var (
	// holdsCurrentRow matches the frames that cannot be empty.
	holdsCurrentRow = regexp.MustCompile(`^(ROWS BETWEEN (\d+ PRECEDING|UNBOUNDED PRECEDING|CURRENT ROW) AND (\d+ FOLLOWING|UNBOUNDED FOLLOWING|CURRENT ROW)` +
		`|RANGE BETWEEN (UNBOUNDED PRECEDING|CURRENT ROW) AND (UNBOUNDED FOLLOWING|CURRENT ROW))$`)
	// rangeFrame matches the frames that reach some way from the current row's key. They hold that row unless an edge overflows.
	rangeFrame = regexp.MustCompile(`^RANGE BETWEEN (?:UNBOUNDED PRECEDING|CURRENT ROW|(?:(\d{1,15})|INTERVAL \d{1,5} [A-Z]+) PRECEDING)` +
		` AND (?:UNBOUNDED FOLLOWING|CURRENT ROW|(?:(\d{1,15})|INTERVAL \d{1,5} [A-Z]+) FOLLOWING)$`)
	rankings = []string{"row_number", "rank", "dense_rank", "ntile"}
)

// window assumes, as Spark's own counters do, that a partition has fewer than 2^31 rows.
func (r *reader) window(e *ir.Expr, input *rows) *term {
	function := e.Args[0]
	if function.Kind == ir.Aggregate {
		return r.forgetWidth(function, r.aggregate(function, r.scopeOf(e, input)))
	}
	result, args := anything(e.Type), r.list(function.Args, input)
	isOffset := function.Is("lag", "lead") && len(args) == 3
	switch s := input.known(); {
	case function.Is(rankings...):
		result = inSpan(e.Type, grid{e.Type}.above(zero, true))
		if function.Is("ntile") && len(args) == 1 {
			result = comparedWith(result, e.Type, "<=", s.facts(args[0]))
		}
	case function.Is("percent_rank", "cume_dist"):
		result = inSpan(e.Type, between(zero, values.OfInt(1)))
	case isOffset && s.facts(args[2]).mayBeValue:
		result = s.facts(args[0]).join(s.facts(args[2]))
	case isOffset:
		result = s.facts(args[0]).orNull(function.Name + " is NULL at the edge of its partition")
	}
	t := r.opaque(e.Type, result.by(function.SQL()), "the window function "+function.SQL())
	if isOffset {
		t.neighbour = r.sortedNeighbour(e, args, input)
		t.inferred = args[0].inferred
	}
	return t
}

func (r *reader) scopeOf(over *ir.Expr, input *rows) scope {
	keys := r.list(over.Args[1:], input)
	name := over.Frame() + " " + strconv.Itoa(keys[0].id) + " " + strconv.Itoa(keys[1].id)
	return scope{input, name, holdsCurrentRow.MatchString(over.Frame()) || staysInRange(over.Frame(), keys[1], input)}
}

// staysInRange reports whether the edges of a RANGE frame lie on either side of the current row's key.
func staysInRange(frame string, orderBy *term, input *rows) bool {
	edges := rangeFrame.FindStringSubmatch(frame)
	if edges == nil || len(orderBy.args) != 1 || len(orderBy.args[0].args) != 1 {
		return false
	}
	key := orderBy.args[0].args[0]
	known := input.known().facts(key)
	if !known.span.hasNumbers() || key.dataType.IsFloating() {
		return key.dataType.IsFloating()
	}
	if strings.Contains(frame, "INTERVAL") {
		return isTemporal(key.dataType) && hasFourDigitYear(known, key.dataType)
	}
	back, _ := strconv.ParseInt(edges[1], 10, 64) // an edge without a number is 0 away
	on, _ := strconv.ParseInt(edges[2], 10, 64)
	// A descending order swaps the two. The sum of a wide decimal may be rounded.
	reach := max(back, on)
	return key.dataType.Precision < signChangeDigits && widened(known.span, reach, reach).inside(wholeRange(key.dataType))
}

// sortedNeighbour relates a lead or lag of the very key by which its rows are sorted to that key.
func (r *reader) sortedNeighbour(over *ir.Expr, args []*term, input *rows) *neighbour {
	keys := over.Args[2].Args
	if len(keys) == 0 || !ir.IsOrdering(keys[0]) || r.term(keys[0].Args[0], input) != args[0] {
		return nil
	}
	if s := input.known(); !s.facts(args[1]).span.isNonNegative() || s.facts(args[2]).mayBeValue {
		return nil
	}
	if over.Args[0].Is("lead") == strings.HasPrefix(keys[0].Name, "asc") {
		return &neighbour{term: args[0], side: below}
	}
	return &neighbour{term: args[0], side: above}
}
