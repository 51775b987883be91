package fingerprint

import (
	"slices"
)

// origin is a column's lineage in version 4.
type origin struct {
	sources, aggregations []hash
	kind                  string
}

func (o *origin) hash() hash {
	return tag("ColumnLineage", tag("Sources", o.sources...), leaf(o.kind), tag("Aggregations", o.aggregations...))
}

func merged(parts []*origin) *origin {
	all := &origin{kind: "Computed"}
	for _, part := range parts {
		all.sources, all.aggregations = append(all.sources, part.sources...), append(all.aggregations, part.aggregations...)
		if part.kind == "Opaque" {
			all.kind = "Opaque"
		}
	}
	all.sources, all.aggregations = slices.Compact(sorted(all.sources)), slices.Compact(sorted(all.aggregations))
	if len(all.sources) == 0 && all.kind != "Opaque" {
		all.kind = "Constant"
	}
	return all
}

// alternatives merges the hits in a join or union. It returns nil if there are none.
func alternatives(hits []*origin) *origin {
	if hits = slices.DeleteFunc(hits, func(o *origin) bool { return o == nil }); len(hits) == 0 {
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
	for _, part := range f.parts {
		parts = append(parts, h.lineage(part, in))
	}
	all := merged(parts)
	switch f.tag {
	case "UDF":
		all.kind = "Opaque"
	case "AggregateCall":
		all.aggregations = []hash{tag("AggregationDetail", leaf(f.name), flag(f.distinct))}
	}
	return all
}

func (h *hasher) trace(l lookup) *origin {
	found, known := h.lineages[l]
	if known {
		return found
	}
	switch s, value := l.in, l.in.find(l.name, true); {
	case s.tag == "Read" && (l.qualifier == "" || l.qualifier == s.scope()):
		found = &origin{sources: []hash{h.ref(l.name, s.scope())}, kind: "Direct"}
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
	h.lineages[l] = found
	return found
}

// traceUnion goes by position, or by name if the branches are bare reads.
func (h *hasher) traceUnion(l lookup) *origin {
	at := slices.IndexFunc(l.in.inputs[0].named, func(n namedExpr) bool { return n.name == l.name })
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
