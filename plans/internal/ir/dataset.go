package ir

import (
	"cmp"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
)

// SessionCatalog is the catalog of a table whose name has only two parts.
const SessionCatalog = "spark_catalog"

// Dataset is a place that the job reads or writes, as the job named it.
type Dataset struct {
	// Path and Table are both set for a table that the job created over a path.
	Path, Table string
	// Below is the rest of a path that goes on below a declared location.
	Below string
	// Format is empty where the job leaves it to the table.
	Format string
	// Options holds only options that are known to hold no secret, under lower-case keys.
	Options map[string]string
}

// String returns the table's name, or else the whole path.
func (d Dataset) String() string { return cmp.Or(d.Table, d.FullPath()) }

// FullPath returns the path with what is below it.
func (d Dataset) FullPath() string {
	if d.Below == "" {
		return d.Path
	}
	return d.Path + "/" + d.Below
}

// Key is equal for two spellings of one place.
func (d Dataset) Key() string {
	return cmp.Or(strings.ToLower(d.Table), contract.Location(d.FullPath()).Canonical())
}

// TableParts returns the catalog, namespace and name of a table, or nil.
func (d Dataset) TableParts() []string {
	parts := strings.Split(d.Table, ".")
	switch {
	case len(parts) < 2 || strings.Contains(d.Table, "://"):
		return nil
	case len(parts) == 2:
		return append([]string{SessionCatalog}, parts...)
	}
	return parts
}

// Matcher finds the declaration of a place. It maps each ref:// id to its location.
type Matcher map[string]string

// Match is a declaration that covers a place.
type Match struct {
	*contract.Dataset
	// Below is the rest of the place's path.
	Below string
}

// Best returns the declaration that covers the place most closely. Its Dataset is nil if none does.
// A read may go on to any path below a location, and a write only to key=value folders.
func (m Matcher) Best(declared []*contract.Dataset, place Dataset, write bool) (best Match) {
	for _, d := range declared {
		below, ok := m.Covers(d, place, write)
		if ok && (best.Dataset == nil || len(below) < len(best.Below) || below == best.Below && len(d.Location) > len(best.Location)) {
			best = Match{d, below}
		}
	}
	return best
}

// Covers reports whether one declaration covers the place.
func (m Matcher) Covers(d *contract.Dataset, place Dataset, write bool) (below string, ok bool) {
	for _, location := range slices.Compact([]contract.Location{d.Location, d.Location.Resolve(m)}) {
		if place.Table != "" && namesTable(location, place) {
			return "", true
		}
		below, ok := location.Contains(contract.Location(place.FullPath()))
		if ok && place.Path != "" && (!write || isPartitionPath(below)) {
			return below, true
		}
	}
	registered := slices.Concat([]string{d.Catalog.Name}, d.Catalog.Namespace, []string{d.Catalog.Table})
	return "", d.Catalog.Table != "" && namesTable(contract.Location(strings.TrimPrefix(strings.Join(registered, "/"), "/")), place)
}

func namesTable(location contract.Location, place Dataset) bool {
	name := strings.ToLower(location.Canonical())
	if location.IsTable() {
		name = strings.NewReplacer(".", "/", "`", "").Replace(name)
	}
	whole := "/" + strings.ToLower(strings.Join(place.TableParts(), "/"))
	return strings.EqualFold(location.Canonical(), place.Table) || name != "" && strings.HasSuffix(whole, "/"+name)
}

func isPartitionPath(below string) bool {
	return below == "" || !slices.ContainsFunc(strings.Split(below, "/"), func(folder string) bool { return strings.Index(folder, "=") < 1 })
}
