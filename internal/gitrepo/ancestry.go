package gitrepo

import "container/heap"

// Ancestor is a commit among all those that lead to a head.
type Ancestor struct {
	*Commit
	// Index is its place in the list that Ancestry returns.
	Index int
	// Edges leads to the parents that the clone has, in their order.
	Edges []Edge

	children int
}

// Edge leads from a commit to one of its parents.
type Edge struct {
	Parent *Ancestor
	Diff   *Diff
}

// IsCut reports whether a shallow clone lacks a parent of the commit.
func (a *Ancestor) IsCut() bool { return len(a.Edges) < len(a.Parents) }

// Ancestry returns the commit that a revision names and all its ancestors, as git log --date-order does:
// the newest comes first, and whatever their clocks say, a commit comes before its parents.
func (r *Repo) Ancestry(revision string) ([]*Ancestor, error) {
	r.usePacks()
	head, err := r.Resolve(revision)
	if err != nil {
		return nil, err
	}
	commits := r.newCommitReader()
	all := map[ID]*Ancestor{head.ID: {Commit: head}}
	for unread := []*Ancestor{all[head.ID]}; len(unread) > 0; unread = unread[1:] {
		child := unread[0]
		for _, id := range child.Parents {
			if all[id] == nil {
				c, err := commits.read(id)
				if IsMissing(err) && !IsDamaged(err) && r.IsShallow() {
					continue
				}
				if err != nil {
					return nil, err
				}
				all[id] = &Ancestor{Commit: c}
				unread = append(unread, all[id])
			}
			parent := all[id]
			parent.children++
			child.Edges = append(child.Edges, Edge{Parent: parent, Diff: r.Diff(parent.Commit, child.Commit)})
		}
	}
	return inDateOrder(head, all), nil
}

func inDateOrder(head *Commit, all map[ID]*Ancestor) []*Ancestor {
	ordered := make([]*Ancestor, 0, len(all))
	for ready := (commitQueue{head}); len(ready) > 0; {
		newest, _ := heap.Pop(&ready).(*Commit)
		a := all[newest.ID]
		a.Index = len(ordered)
		ordered = append(ordered, a)
		for _, edge := range a.Edges {
			edge.Parent.children--
			if edge.Parent.children == 0 {
				heap.Push(&ready, edge.Parent.Commit)
			}
		}
	}
	return ordered
}

// Fork returns the newest commit that leads to both of two in one ancestry, or nil. Unlike MergeBase, it reads nothing.
func Fork(ancestry []*Ancestor, a, b *Ancestor) *Ancestor {
	reached := map[*Ancestor]marks{a: fromBase}
	reached[b] |= fromHead
	for _, each := range ancestry[min(a.Index, b.Index):] {
		how := reached[each]
		if how == fromBase|fromHead {
			return each
		}
		if how == 0 {
			continue
		}
		delete(reached, each)
		for _, edge := range each.Edges {
			reached[edge.Parent] |= how
		}
	}
	return nil
}
