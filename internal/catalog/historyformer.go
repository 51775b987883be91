package catalog

import (
	"slices"

	"github.com/invaract/invaract-lint/internal/gitrepo"
	"github.com/invaract/invaract-lint/internal/repo/project"
)

// succession is a commit and one that follows it. The working tree, which is nil, follows HEAD.
type succession struct{ earlier, later *gitrepo.Ancestor }

// successions starts with the newest.
func (p *past) successions() (all []succession) {
	if len(p.commits) > 0 {
		all = append(all, succession{earlier: p.commits[0]})
	}
	for _, commit := range p.commits {
		for _, edge := range commit.Edges {
			all = append(all, succession{edge.Parent, commit})
		}
	}
	return all
}

// formerSubjects finds the contract that a target named when its file was deleted or moved.
func (c *Catalog) formerSubjects(p *past, target string) []subject {
	successions := p.successions()
	for i, each := range successions {
		for _, name := range p.deletedYAML(each) {
			last := p.versionAt(each.earlier, name)
			if s, isNamed := p.scopeOf(target, last); isNamed && last.unit.CountsAsContract() {
				return []subject{{c.whatBecameOf(p, last, successions[:i+1]), s}}
			}
		}
	}
	return nil
}

func (p *past) versionAt(commit *gitrepo.Ancestor, name string) *version {
	state := p.state(commit)
	return p.newVersion(state, state.UnitAt(state.Files.Named(name)), "")
}

func (p *past) deletedYAML(s succession) (names []string) {
	if s.later == nil {
		for _, u := range p.state(s.earlier).Units() {
			if !p.workTree.Files.Has(u.Name) {
				names = append(names, u.Name)
			}
		}
		return names
	}
	files, _ := p.diff(s.earlier, s.later).Files() // what the clone lacks cannot be searched
	for _, file := range files {
		if !file.ExistsNow && project.IsYAML(file.Name) {
			names = append(names, file.Name)
		}
	}
	return names
}

// whatBecameOf follows a contract through the later moves, and returns today's version.
func (c *Catalog) whatBecameOf(p *past, v *version, since []succession) *version {
	for _, each := range slices.Backward(since) {
		if each.later != nil {
			if isTouched, _ := p.diff(each.earlier, each.later).Touches(&v.watched); !isTouched {
				continue
			}
		}
		moves, _ := p.earlierNames(each.earlier, each.later) // the history says what the clone lacks
		for name, earlierName := range moves {
			if earlierName == v.name {
				v = p.versionAt(each.later, name)
				break
			}
		}
	}
	for _, each := range c.Contracts {
		if each.ID == v.id {
			return p.today(each.Unit)
		}
	}
	// It may still be there, outside the config's paths or a sparse checkout.
	if u, _ := unitIn(p.workTree, v.name); u != nil && u.ID() == v.id {
		return p.today(u)
	}
	if p.workTree.Files.IsSparse(v.name) {
		return p.versionAt(p.commits[0], v.name)
	}
	return absentVersion(v.name, v.id)
}
