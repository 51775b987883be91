package fingerprint

import (
	"slices"
)

// origin is a column's lineage in version 4. Its sets are gathered only at the end, as a long union would copy them at each branch.
type origin struct {
	kind  string
	parts []*origin
	// source is set for a column that is read. aggregation is set for an aggregate, and hides those of its parts.
	source, aggregation *hash
	hasSources          bool
}

func (o *origin) hash() hash {
	sources := o.gather(nil, map[*origin]bool{}, func(each *origin) *hash { return each.source })
	aggregations := o.gather(nil, map[*origin]bool{}, func(each *origin) *hash { return each.aggregation })
	return tag("ColumnLineage", tag("Sources", slices.Compact(sorted(sources))...), leaf(o.kind), tag("Aggregations", slices.Compact(sorted(aggregations))...))
}

func (o *origin) gather(found []hash, seen map[*origin]bool, own func(*origin) *hash) []hash {
	if h := own(o); h != nil {
		return append(found, *h)
	}
	for _, part := range o.parts {
		if !seen[part] {
			seen[part] = true
			found = part.gather(found, seen, own)
		}
	}
	return found
}

func merged(parts []*origin) *origin {
	all := &origin{kind: "Computed", parts: parts}
	for _, part := range parts {
		all.hasSources = all.hasSources || part.hasSources
		if part.kind == "Opaque" {
			all.kind = "Opaque"
		}
	}
	if !all.hasSources && all.kind != "Opaque" {
		all.kind = "Constant"
	}
	return all
}

// alternatives merges the hits in a join or union. It returns nil if there are none.
func alternatives(hits []*origin) *origin {
	hits = slices.DeleteFunc(hits, func(o *origin) bool { return o == nil })
	if len(hits) == 0 {
		return nil
	}
	all := merged(hits)
	if !slices.ContainsFunc(hits, func(o *origin) bool { return o.kind != "Direct" }) {
		all.kind = "Direct"
	}
	return all
}

func (h *hasher) lineage(f *formula, in *step) *origin {
	if f.tag == columnTag {
		if found := h.trace(lookup{in, f.name, f.qualifier}); found != nil {
			return found
		}
		return &origin{kind: "Direct"}
	}
	var parts []*origin
	for part := range f.allParts() {
		if part.known == nil {
			parts = append(parts, h.lineage(part, in))
		}
	}
	all := merged(parts)
	switch f.tag {
	case "UDF":
		all.kind = "Opaque"
	case "AggregateCall":
		all.aggregation = new(tag("AggregationDetail", leaf(f.name), flag(f.distinct)))
	}
	return all
}

func (h *hasher) trace(l lookup) *origin {
	memo := l.answer()
	if memo.isTraced {
		return memo.origin
	}
	var found *origin
	switch s, value := l.in, l.in.find(l.name, true); {
	case s.tag == "Read" && (l.qualifier == "" || l.qualifier == s.scope()):
		found = &origin{source: new(h.ref(l.name, s.scope())), hasSources: true, kind: "Direct"}
	case value != nil:
		found = h.lineage(value, s.inputs[0])
	case s.tag == "Union":
		found = h.traceUnion(l)
	case !slices.Contains([]string{"Project", "Aggregate", "UnknownPlan", "Expand"}, s.tag):
		var hits []*origin
		for _, input := range s.inputs {
			hits = append(hits, h.trace(lookup{input, l.name, l.qualifier}))
		}
		if len(hits) == 1 {
			found = hits[0]
		} else {
			found = alternatives(hits)
		}
	}
	memo.origin, memo.isTraced = found, true
	return found
}

// traceUnion goes by position, or by name if the branches are bare reads.
func (h *hasher) traceUnion(l lookup) *origin {
	at := l.in.inputs[0].position(l.name)
	var hits []*origin
	for _, branch := range l.in.inputs {
		if at >= 0 && at < len(branch.named) {
			hits = append(hits, h.lineage(branch.named[at].value, branch.inputs[0]))
		} else {
			hits = append(hits, h.trace(lookup{branch, l.name, ""}))
		}
	}
	return alternatives(hits)
}
