package gitrepo

import (
	"os"
	"path/filepath"
	"strings"
)

// ReplacedAmong returns the commits for which Git shows other parents or content, because of git replace or a graft.
// This package reads every commit as it was made.
func (r *Repo) ReplacedAmong(ancestry []*Ancestor) (replaced []ID) {
	// Without the git program, nobody is shown another history.
	refs, _ := r.git("for-each-ref", "--format=%(refname:lstrip=2)", "refs/replace")
	grafts, _ := os.ReadFile(filepath.Join(r.commonDir, "info", "grafts"))
	isReplaced := map[ID]bool{}
	for line := range strings.Lines(string(refs) + string(grafts)) {
		id, _, _ := strings.Cut(strings.TrimSpace(line), " ")
		isReplaced[ID(id)] = true
	}
	for _, a := range ancestry {
		if isReplaced[a.ID] {
			replaced = append(replaced, a.ID)
		}
	}
	return replaced
}
