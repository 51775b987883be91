package catalog

import (
	"sync"

	"github.com/invaract/invaract-lint/internal/gitrepo"
)

// splitReach is the number of commits that may lie between the two halves of a move.
// To look further would take the whole difference of every commit.
const splitReach = 100

// beforeSplitMove returns what a commit has of a contract whose file the next one adds. That may be half of a move,
// whose other half deletes the old file in another commit.
func (p *past) beforeSplitMove(v *version, earlier *gitrepo.Ancestor) *version {
	if v.id == "" {
		return absentVersion(v.name, v.id)
	}
	for _, newer := range p.commits[max(earlier.Index-splitReach, 0):earlier.Index] {
		name := p.deletedBy(newer)[v.id]
		if name == "" {
			continue
		}
		state := p.state(earlier)
		if u, _ := unitIn(state.View, name); u != nil && u.ID() == v.id {
			return p.newVersion(state, u, v.id)
		}
	}
	for _, older := range p.commits[earlier.Index:min(earlier.Index+splitReach, len(p.commits))] {
		if name := p.deletedBy(older)[v.id]; name != "" && !p.state(earlier).Files.Has(name) {
			return absentVersion(name, v.id)
		}
	}
	return absentVersion(v.name, v.id)
}

// deletedBy maps the id of each contract whose file a commit deletes to that file. A merge only repeats its branches.
func (p *past) deletedBy(commit *gitrepo.Ancestor) map[string]string {
	if len(commit.Edges) != 1 {
		return nil
	}
	p.lock.Lock()
	if p.deletions[commit.Index] == nil {
		p.deletions[commit.Index] = sync.OnceValue(func() map[string]string {
			return p.deletedIDs(succession{commit.Edges[0].Parent, commit})
		})
	}
	read := p.deletions[commit.Index]
	p.lock.Unlock()
	return read()
}

func (p *past) deletedIDs(s succession) map[string]string {
	files := map[string]string{}
	for _, name := range p.deletedYAML(s) {
		if u, _ := unitIn(p.state(s.earlier).View, name); u != nil {
			files[u.ID()] = name
		}
	}
	return files
}
