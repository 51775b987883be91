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
	// sparse holds the base's files that a sparse checkout leaves off the disk.
	sparse []*entry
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
	var olds []*entry
	for _, old := range r.base.entries {
		switch {
		case unpaired[old.Name] == nil || workspace.IsOutside(old.Name):
		case !r.head.source.Has(old.Name) && r.head.source.IsSparse(old.Name):
			p.sparse = append(p.sparse, old) // a partial clone does not have its blob either
		default:
			olds = append(olds, old)
		}
	}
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

func (r *run) removals(p pairs) (findings []report.Finding) {
	var deleted []string
	if r.Staged && len(p.removed) > 0 {
		deleted = r.deletedIDs()
	}
	for _, old := range p.removed {
		c, at := old.contract, report.Position{File: old.Shown}
		var f report.Finding
		switch {
		case old.id() == "" || c != nil && c.HasStatus("deprecated", "retired", "draft"):
			continue
		case r.Staged && !r.touches(old.Name) && !slices.Contains(deleted, old.id()) && !r.touchesSettings():
			continue
		case c == nil:
			f = report.NotCompared.At(at, "contract '%s' is gone or no longer checked, and was invalid on the base, so its status there is unknown", old.id()).
				Fix("Make sure that nothing reads it.")
		default:
			f = report.ContractRemoved.At(at, "contract '%s' was %s on the base, and is gone or no longer checked", c.ID, c.Status).
				Fix("Restore it. To remove it, first set 'status: deprecated' on the base, so that its readers can move.")
		}
		f.Contract = old.id()
		findings = append(findings, f)
	}
	if len(p.sparse) > 0 {
		first := p.sparse[0].Shown
		findings = append(findings, report.PathUnchecked.At(report.Position{File: first}, "'%s' was not checked: the sparse checkout lacks it (%d in all)", first, len(p.sparse)).
			Fix("Widen the checkout with 'git sparse-checkout add', or name only the paths that it has."))
	}
	return findings
}
