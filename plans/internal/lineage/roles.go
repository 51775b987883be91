package lineage

import (
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/role"
	"github.com/invaract/invaract-lint/plans/internal/ir"
)

// Part is a source with its role.
type Part struct {
	*Source
	Role role.Role
	// Masked is set if only a hash or a count of it is kept.
	Masked bool
}

// masks lists the functions whose result hides their arguments. Spark's mask may keep any character, and a cipher can be undone.
var masks = strings.Fields(`md5 sha sha1 sha2 crc32 hash murmur3hash xxhash64 count approx_count_distinct`)

// Roles tells the sources of a value apart. It traces the value several times, each time along fewer ways,
// and a source's role is the narrowest way that still reaches it. It is not safe for concurrent use.
type Roles struct {
	*Tracer
	outsideWindows, values, perRow, copies, unmasked *Tracer
	// tested also follows conditions, which can give away a value that is otherwise masked.
	tested *Tracer
	// choosers also follows the ranks that only drop duplicates.
	choosers *Tracer
}

// NewRoles returns the roles in a plan.
func NewRoles(p *ir.Plan, declarations *Declarations) *Roles {
	valuesUpTo := func(ends func(*ir.Expr) bool) *Tracer {
		return New(p, declarations, Options{ArgumentsOnly: true, skipsTests: true, ends: ends})
	}
	r := &Roles{
		Tracer:         New(p, declarations, Options{}),
		outsideWindows: New(p, declarations, Options{ends: func(e *ir.Expr) bool { return e.Kind == ir.Over }}),
		values:         valuesUpTo(nil),
		perRow:         valuesUpTo(func(e *ir.Expr) bool { return e.Kind == ir.Aggregate }),
		copies:         valuesUpTo(func(e *ir.Expr) bool { return !e.Is(ir.Field) && !e.Implicit }),
		unmasked:       valuesUpTo(isMask),
		tested:         New(p, declarations, Options{ArgumentsOnly: true, ends: isMaskOrNullTest}),
		choosers:       New(p, declarations, Options{}),
	}
	clear(r.choosers.firstRanks)
	return r
}

func isMask(e *ir.Expr) bool {
	return e.Kind != ir.UDF && (slices.Contains(masks, e.Name) || slices.Contains(masks, e.Spelled))
}

func isMaskOrNullTest(e *ir.Expr) bool { return isMask(e) || e.Is("isnull", "isnotnull") }

// PartsOf returns the sources of a written value, or of the member at a path inside it.
func (r *Roles) PartsOf(w Written, path ...string) (parts []Part, isOpaque bool) {
	whole := r.Of(w, path...)
	reached := map[*Tracer]map[sourceKey]bool{}
	reaches := func(t *Tracer, source *Source) bool {
		if reached[t] == nil {
			reached[t] = keysOf(t.Of(w, path...))
		}
		return reached[t][source.key()]
	}
	for _, source := range whole.Sources {
		part := Part{Source: source}
		switch {
		case !whole.Opaque && reaches(r.copies, source):
			part.Role = role.Identity
		case reaches(r.perRow, source):
			part.Role = role.Transformation
		case reaches(r.values, source):
			part.Role = role.Aggregation
		case reaches(r.outsideWindows, source):
			part.Role = role.Conditional
		default:
			part.Role = role.Window
		}
		isComputed := part.Role == role.Transformation || part.Role == role.Aggregation
		part.Masked = isComputed && !reaches(r.unmasked, source) && !reaches(r.tested, source)
		parts = append(parts, part)
	}
	return parts, whole.Opaque
}

// AnyInput returns what a command that is not known here may store.
func (r *Roles) AnyInput(s *ir.Statement) []Part {
	return unseenParts(r.anyInput("the job runs " + s.EngineName + " on " + s.Target.String()))
}

// Renamed returns the columns that a statement adds to a table while it removes others, and what those others held.
func (r *Roles) Renamed(s *ir.Statement) (columns []string, parts []Part) {
	change := r.storage.alterations[s]
	var held Lineage
	for _, earlier := range change.Removed {
		held = joined(held, r.underEarlierName(s.Target, earlier))
	}
	parts = unseenParts(r.resolved(held))
	if parts == nil {
		return nil, nil
	}
	return change.Added, parts
}

// unseenParts gives each source the role that claims neither a copy nor a mask.
func unseenParts(l Lineage) (parts []Part) {
	for _, source := range l.Sources {
		parts = append(parts, Part{Source: source, Role: role.Transformation})
	}
	return parts
}

// key is the same for a source in every tracer of one plan.
func (s *Source) key() sourceKey {
	return sourceKey{dataset: s.Dataset, place: s.Place, path: strings.Join(s.Path, presence)}
}

func keysOf(l Lineage) map[sourceKey]bool {
	keys := make(map[sourceKey]bool, len(l.Sources))
	for _, source := range l.Sources {
		keys[source.key()] = true
	}
	return keys
}
