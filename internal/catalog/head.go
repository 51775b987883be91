package catalog

import (
	"time"

	"github.com/invaract/invaract-lint/internal/gitrepo"
)

// Commit is a commit, as people know it.
type Commit struct {
	ID gitrepo.ID
	gitrepo.Details
}

// Head returns the commit that is checked out. It is nil without Git, or before the first commit.
func (c *Catalog) Head() *Commit {
	repo := c.View.Files.Repo
	if repo == nil {
		return nil
	}
	head, err := repo.Resolve("HEAD")
	if err != nil || head == nil {
		return nil
	}
	details, err := repo.Details(head)
	if err != nil {
		return nil
	}
	return &Commit{ID: head.ID, Details: details}
}

// Time returns that of the last commit, so that the same repository gives the same answer. Without one, it is now.
func (c *Catalog) Time() time.Time {
	if head := c.Head(); head != nil {
		return head.Committed
	}
	return time.Now()
}
