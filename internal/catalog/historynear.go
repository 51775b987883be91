package catalog

import (
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/repo/graph"
	"github.com/invaract/invaract-lint/internal/repo/project"
)

// findNear reads a target as Find does, in a catalog of only the files that it may name.
// The target is nil if it takes the whole catalog to tell.
func findNear(view *project.View, text string) (*Catalog, *Target) {
	if found := view.Discovery(); len(found.Findings) > 0 || len(found.Missing) > 0 {
		return nil, nil // a narrowed view would not say what it lacks
	}
	// Beyond this, little is saved by parsing some files twice.
	const mostUnits = 100
	g := graph.Of(view)
	var units []*project.Unit
	for end := len(text); end > 0; end = strings.LastIndexByte(text[:end], '.') {
		units = project.Union(units, unitsNear(view, g, text[:end]))
		if len(units) > mostUnits {
			break
		}
		near := New(viewOf(view, units))
		t, err := near.Find(text)
		// A shorter name counts only once the files near it are there too.
		if err == nil && t.Field == strings.TrimPrefix(text[end:], ".") {
			if slices.ContainsFunc(t.Places, func(place *Place) bool { return place.Writers == nil }) {
				break // some contract may write it under another name
			}
			return near, t
		}
	}
	return nil, nil
}

// unitsNear returns the file of a name, and those whose text may hold it as an id or a location.
func unitsNear(view *project.View, g *graph.Graph, name string) []*project.Unit {
	asked := &contract.Contract{ID: name, Inputs: []*contract.Dataset{{Location: contract.Location(name)}}}
	part := g.Around(nil, func() []*contract.Contract { return []*contract.Contract{asked} })
	file := view.Files.Typed(name).Name
	named := slices.DeleteFunc(slices.Clone(view.Units()), func(u *project.Unit) bool { return u.Name != file && u.Shown != name })
	return project.Union(slices.Concat(part.Contracts(), part.Invalid()), named)
}

// viewOf narrows a view to some of its units. It keeps the upstreams.
func viewOf(view *project.View, units []*project.Unit) *project.View {
	settings := *view.Settings
	settings.Roots = nil
	for _, u := range units {
		if !u.IsUpstream() {
			settings.Roots = append(settings.Roots, u.File)
		}
	}
	return project.NewView(view.Files, &settings, nil)
}
