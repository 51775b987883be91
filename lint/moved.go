package lint

import (
	"path"
	"slices"

	"github.com/invaract/invaract-lint/internal/gitrepo"
	"github.com/invaract/invaract-lint/internal/layers"
	"github.com/invaract/invaract-lint/internal/workspace"
	"github.com/invaract/invaract-lint/internal/yamldoc"
)

// isGone reports whether a name is that of a YAML file which the head does not have.
func (r *run) isGone(name string) bool {
	return workspace.IsYAML(name) && !r.head.source.Has(name) && !r.head.source.IsSparse(name)
}

// goneFrom returns the YAML files that only the base has. Only those that differ from a later tree are looked at.
func (r *run) goneFrom(base *workspace.Source, later *gitrepo.Tree) []string {
	names, _ := base.Tree.Changed(later) // what the clone lacks cannot be searched
	return slices.DeleteFunc(names, func(name string) bool { return !r.isGone(name) || !base.Has(name) })
}

func (r *run) allGoneFrom(base *workspace.Source) []string {
	return r.goneFrom(base, r.workspace.Repo.EmptyTree())
}

// movedIn returns the base's files that were not discovered there, but that the new contracts may have been.
func (r *run) movedIn(fresh []*entry) (olds []*entry) {
	last, err := r.lastCommit()
	// A move that is neither committed nor staged can have taken any file.
	if err != nil || !r.Staged && slices.ContainsFunc(fresh, func(e *entry) bool { return last.ID(e.Name) == "" }) {
		last = r.workspace.Repo.EmptyTree()
	}
	names := r.goneFrom(r.base.source, last)
	for _, name := range r.touched {
		if r.isGone(name) {
			names = append(names, name)
		}
	}
	for _, e := range fresh {
		names = append(names, e.Name)
	}
	elsewhere := newSide(r.base.source)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if r.base.side.entries[name] == nil && r.base.source.Has(name) {
			olds = append(olds, &entry{File: r.workspace.Named(name), side: elsewhere})
		}
	}
	return olds
}

// movedConfig returns the base's config if the change took it to another folder. Its Name is empty otherwise.
func (r *run) movedConfig(base *workspace.Source) workspace.File {
	now := r.settings.File.Name
	if now == "" || workspace.IsOutside(now) {
		return workspace.File{}
	}
	names := slices.DeleteFunc(r.allGoneFrom(base), func(name string) bool { return path.Base(name) != path.Base(now) })
	if len(names) != 1 {
		return workspace.File{}
	}
	return r.workspace.Named(names[0])
}

// movedLayer returns the content on the base of a layer that was renamed: a file that is gone and shares a rule with it.
func (r *run) movedLayer(base *workspace.Source, name string) (content []byte, found bool) {
	at := slices.IndexFunc(r.settings.layers, func(l *layers.Layer) bool { return l.File.Name == name })
	if at < 0 {
		return nil, false
	}
	for _, gone := range r.allGoneFrom(base) {
		content, _ = base.Read(gone, yamldoc.MaxBytes) // what cannot be read has no rule
		root, _ := yamldoc.Parse(content)
		for rule := range root.Get("policies").All {
			if ruleByID(r.settings.layers[at].Rules, rule.Get("id").String()) != nil && workspace.IsPolicy(content) {
				return content, true
			}
		}
	}
	return nil, false
}
