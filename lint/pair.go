package lint

import (
	"slices"

	"github.com/invaract/invaract-lint/internal/workspace"
	"github.com/invaract/invaract-lint/report"
)

// pairs relates the head's contracts to the base's.
type pairs struct {
	earlier map[*entry]*entry
	removed []*entry
}

// pair matches contracts by id, among equal ids by path, and then by path. Identical files are not parsed for it.
func (r *run) pair(entries []*entry) pairs {
	p := pairs{earlier: make(map[*entry]*entry, len(entries))}
	unpaired := make(map[string]*entry, len(r.base.entries))
	for _, old := range r.base.entries {
		unpaired[old.Name] = old
	}
	var changed []*entry
	for _, e := range entries {
		if old := unpaired[e.Name]; old != nil && e.sameAs(old) {
			p.earlier[e] = old
			delete(unpaired, e.Name)
		} else if !workspace.IsOutside(e.Name) {
			changed = append(changed, e)
		}
	}
	olds := slices.DeleteFunc(slices.Clone(r.base.entries), func(old *entry) bool { return unpaired[old.Name] == nil || workspace.IsOutside(old.Name) })
	loadAll(slices.Concat(changed, olds))
	byID := func(e *entry) string { return e.id() }
	// A policy that takes a contract's place does not continue it.
	changed = slices.DeleteFunc(changed, (*entry).isPolicy)
	for _, key := range []func(*entry) string{func(e *entry) string { return e.id() + "\x00" + e.Name }, byID, func(e *entry) string { return e.Name }} {
		changed, olds = p.match(changed, olds, key)
	}
	if p.removed = olds; len(changed) > 0 {
		p.match(changed, r.movedIn(changed), byID)
	}
	return p
}

// match pairs the entries with equal keys, and returns those that are left.
func (p *pairs) match(entries, olds []*entry, key func(*entry) string) (restEntries, restOlds []*entry) {
	waiting, taken := map[string][]*entry{}, map[*entry]bool{}
	for _, old := range olds {
		waiting[key(old)] = append(waiting[key(old)], old)
	}
	for _, e := range entries {
		if k := key(e); k != "" && len(waiting[k]) > 0 {
			p.earlier[e], taken[waiting[k][0]], waiting[k] = waiting[k][0], true, waiting[k][1:]
		} else {
			restEntries = append(restEntries, e)
		}
	}
	return restEntries, slices.DeleteFunc(olds, func(old *entry) bool { return taken[old] })
}

func (r *run) removals(removed []*entry) (findings []report.Finding) {
	var deleted []string
	if r.Staged && len(removed) > 0 {
		deleted = r.deletedIDs()
	}
	for _, old := range removed {
		c := old.contract
		switch {
		case c == nil || c.HasStatus("deprecated", "retired", "draft") || r.head.source.IsSparse(old.Name):
		case r.Staged && !r.touches(old.Name) && !slices.Contains(deleted, c.ID) && !r.touchesSettings():
		default:
			f := report.ContractRemoved.At(report.Position{File: old.Shown}, "contract '%s' was %s on the base, and is gone or no longer checked", c.ID, c.Status).
				Fix("Restore it. To remove it, first set 'status: deprecated' on the base, so that its readers can move.")
			f.Contract = c.ID
			findings = append(findings, f)
		}
	}
	return findings
}
