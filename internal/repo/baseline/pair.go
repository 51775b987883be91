package baseline

import (
	"cmp"
	"slices"

	"github.com/invaract/invaract-lint/internal/parallel"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/repo/source"
)

// Pairs relates the units of a later view to those of an earlier one.
type Pairs struct {
	// Earlier holds the earlier version of each later unit that has one.
	Earlier map[*project.Unit]*project.Unit
	// Added holds the later units that have none, and Removed the earlier units that have no later version.
	Added, Removed []*project.Unit
	// Sparse holds the earlier units that a sparse checkout leaves off the disk.
	Sparse []*project.Unit

	// replaced holds, for an added unit, a removed one that wrote to the same location.
	replaced map[*project.Unit]*project.Unit
}

// Predecessor returns a unit's earlier version, or else the removed contract whose output it has taken over, or nil.
func (p *Pairs) Predecessor(u *project.Unit) *project.Unit {
	return cmp.Or(p.Earlier[u], p.replaced[u])
}

// Pair matches contracts by id, among equal ids by path, and then by path alone. It parses no file that is unchanged.
// The units belong to the later view. Files outside the repository have no history, and are left out.
func Pair(earlier, later *project.View, units []*project.Unit) Pairs {
	p := Pairs{Earlier: make(map[*project.Unit]*project.Unit, len(units))}
	unpaired := make(map[string]*project.Unit, len(units))
	for _, old := range earlier.Units() {
		unpaired[old.Name] = old
	}
	isSame := make([]bool, len(units))
	parallel.For(len(units), func(i int) {
		old := unpaired[units[i].Name]
		isSame[i] = old != nil && units[i].SameContent(old)
	})
	for i, u := range units {
		old := unpaired[u.Name]
		switch {
		case source.IsOutside(u.Name):
		case old != nil && isSame[i]:
			p.Earlier[u] = old
			delete(unpaired, u.Name)
		default:
			p.Added = append(p.Added, u)
		}
	}
	for _, old := range earlier.Units() {
		switch {
		case unpaired[old.Name] == nil || source.IsOutside(old.Name):
		case !later.Files.Has(old.Name) && later.Files.IsSparse(old.Name):
			p.Sparse = append(p.Sparse, old) // it is not read, since a partial clone does not have its blob either
		default:
			p.Removed = append(p.Removed, old)
		}
	}
	project.ParseAll(slices.Concat(p.Added, p.Removed))
	// A policy that takes a contract's place does not continue it.
	p.Added = slices.DeleteFunc(p.Added, func(u *project.Unit) bool { return u.Document().Kind == project.PolicyDocument })
	for _, key := range []func(*project.Unit) string{byIDAndName, byID, byName} {
		p.Removed = p.match(p.Removed, key)
	}
	p.replaced = replacements(p.Added, p.Removed)
	return p
}

// replacements finds the contracts that have changed both their id and their path.
func replacements(added, removed []*project.Unit) map[*project.Unit]*project.Unit {
	writers := map[string]*project.Unit{}
	for _, old := range removed {
		for _, location := range outputLocations(old) {
			writers[location] = old
		}
	}
	replaced := map[*project.Unit]*project.Unit{}
	for _, u := range added {
		for _, location := range outputLocations(u) {
			replaced[u] = cmp.Or(replaced[u], writers[location])
		}
	}
	return replaced
}

func outputLocations(u *project.Unit) (locations []string) {
	if c := u.Contract(); c != nil {
		for _, output := range c.Outputs {
			locations = append(locations, output.Location.Resolve(locationsOf(u)).Identity())
		}
	}
	return locations
}

// Pair pairs units of the head with the base's. It also finds a contract that has moved in from a folder
// that the base did not check. staged is nil unless the head is the index.
func (b *Baseline) Pair(units []*project.Unit, staged *Staged) Pairs {
	p := Pair(b.View, b.head, units)
	if len(p.Added) > 0 {
		p.match(b.movedIn(p.Added, staged), byID)
	}
	return p
}

func byIDAndName(u *project.Unit) string { return u.ID() + "\x00" + u.Name }
func byID(u *project.Unit) string        { return u.ID() }
func byName(u *project.Unit) string      { return u.Name }

// match pairs added units with the old ones of the same key, unless that is empty. It returns the old ones that are left.
func (p *Pairs) match(olds []*project.Unit, key func(*project.Unit) string) []*project.Unit {
	waiting := map[string][]*project.Unit{}
	for _, old := range olds {
		waiting[key(old)] = append(waiting[key(old)], old)
	}
	isTaken := map[*project.Unit]bool{}
	var stillAdded []*project.Unit
	for _, u := range p.Added {
		candidates := waiting[key(u)]
		if key(u) == "" || len(candidates) == 0 {
			stillAdded = append(stillAdded, u)
			continue
		}
		p.Earlier[u] = candidates[0]
		isTaken[candidates[0]] = true
		waiting[key(u)] = candidates[1:]
	}
	p.Added = stillAdded
	return slices.DeleteFunc(olds, func(old *project.Unit) bool { return isTaken[old] })
}
