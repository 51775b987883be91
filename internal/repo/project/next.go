package project

import (
	"maps"
	"slices"
	"sync"

	"github.com/invaract/invaract-lint/internal/repo/source"
)

// Next returns the view of a later state of the same repository, which takes over what this one has parsed.
// Unlike a Cache, a chain of such views keeps no version of a file but the last.
// changed holds, in order, the names of all files that differ. Nothing else may use this view during the call.
func (v *View) Next(files *source.FS, settings *Settings, changed []string) *View {
	next := NewView(files, settings, nil)
	found := v.Discovery()
	found.Units = slices.Clone(found.Units)
	next.units = make(map[string]*Unit, len(found.Units))
	for i, old := range found.Units {
		u := &Unit{File: old.File, view: next}
		_, isChanged := slices.BinarySearch(changed, old.Name)
		if !isChanged && old.document != nil && old.document.Kind != UnreadableFile {
			u.parseOnce.Do(func() { u.document = old.document })
		}
		found.Units[i] = u
		next.units[u.Name] = u
	}
	if settings == v.Settings && !settings.ChangesUpstream(changed) {
		for key, load := range v.upstreams.Range {
			next.upstreams.Store(key, load)
		}
	}
	isEdit := func(name string) bool { return isRegular(v.Files, name) && isRegular(files, name) }
	if settings == v.Settings && v.MissingObject() == nil && all(changed, isEdit) {
		next.aliases = maps.Clone(v.aliases)
		next.discovery = func() Discovery { return found }
		return next
	}
	// The walk finds its own units, since a file may now be shown by another path.
	known := next.units
	next.units = make(map[string]*Unit, len(known))
	next.discovery = sync.OnceValue(func() Discovery { return next.discoverKnowing(known) })
	return next
}

// discoverKnowing walks the view's roots, and gives each file the document that is known for it.
func (v *View) discoverKnowing(known map[string]*Unit) Discovery {
	found := v.DiscoverBy(v.Settings)
	for _, u := range found.Units {
		if old := known[u.Name]; old != nil && old.Shown == u.Shown && old.document != nil {
			u.parseOnce.Do(func() { u.document = old.document })
		}
	}
	return found
}

// ChangesUpstream reports whether one of some files is in an upstream's folder, or is a submodule or link above it.
func (s *Settings) ChangesUpstream(changed []string) bool {
	return slices.ContainsFunc(s.UpstreamRoots, func(root source.File) bool {
		return slices.ContainsFunc(changed, func(name string) bool {
			return source.IsWithin(name, root.Name) || source.IsWithin(root.Name, name)
		})
	})
}

func isRegular(files *source.FS, name string) bool {
	mode, err := files.Stat(name)
	return err == nil && mode.IsRegular()
}

func all(names []string, holds func(string) bool) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !holds(name) })
}

// IsParsed reports whether the file's document is at hand. Nothing else may use the unit during the call.
func (u *Unit) IsParsed() bool { return u.document != nil }
