package gitrepo

import "iter"

// FirstParents yields a commit, its first parent, and so on. Where the clone lacks the next one, it ends with an error.
func (r *Repo) FirstParents(c *Commit) iter.Seq2[*Commit, error] {
	return func(yield func(*Commit, error) bool) {
		for yield(c, nil) && len(c.Parents) > 0 {
			var err error
			c, err = r.Commit(c.Parents[0])
			if err != nil {
				yield(nil, err)
				return
			}
		}
	}
}
