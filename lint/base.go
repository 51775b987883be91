package lint

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/gitrepo"
	"github.com/invaract/invaract-lint/report"
)

// base is the commit that the head is compared with.
type base struct {
	*side
	report.Base
	// settings is nil if the base's are invalid.
	settings *settings
	entries  []*entry
}

// candidate is a way to find the base.
type candidate struct {
	// ref is what users call it, and revisions are tried in order to find it.
	ref       string
	revisions []string
	// isAncestor is set if the revision is known to be the merge base, even if a shallow clone cannot show that.
	isAncestor bool
	// fetch is the command that brings it into the clone.
	fetch string
	// lost says why a base that CI names is not even known.
	lost error
}

var usualBases = []string{"origin/HEAD", "origin/main", "origin/master", "main", "master"}

func named(ref string) *candidate {
	c := &candidate{ref: ref, revisions: []string{ref}, fetch: fetchBranch(strings.TrimPrefix(strings.TrimPrefix(ref, "refs/remotes/"), "origin/"))}
	if commitHash.MatchString(ref) {
		c.fetch = "git fetch origin " + ref
	} else if strings.ContainsAny(ref, "~^@") {
		c.fetch = "git fetch --unshallow origin"
	} else if !strings.Contains(ref, "origin/") {
		c.revisions = append(c.revisions, "origin/"+ref)
	}
	return c
}

func fetchBranch(branch string) string {
	return "git fetch origin " + shellWord(fmt.Sprintf("+refs/heads/%s:refs/remotes/origin/%[1]s", branch))
}

// shellWord quotes a word of a command that people will paste. A branch's name can hold $ and ;.
func shellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

var (
	commitHash = regexp.MustCompile(`^[0-9a-f]{40}([0-9a-f]{24})?$`)
	plainWord  = regexp.MustCompile(`^[\w+./:-]+$`)
)

// findBase returns nil if there is nothing to compare with. It changes nothing in the run.
func (r *run) findBase() (*base, []report.Finding) {
	if r.NoBase {
		return nil, nil
	}
	repo := r.workspace.Repo
	var heads []*gitrepo.Commit
	if repo != nil {
		head, err := repo.Resolve("HEAD")
		if err != nil && !errors.Is(err, gitrepo.ErrUnknownRevision) {
			return without(unavailable("HEAD", err, "git fetch origin"))
		}
		heads = slices.DeleteFunc([]*gitrepo.Commit{head, repo.Merging()}, func(c *gitrepo.Commit) bool { return c == nil })
	}
	switch c := r.namedBase(heads); {
	case c != nil && c.lost != nil:
		return without(unavailable(c.ref, c.lost, "").Fix("In a container, mount that file. Or name the base with --base, or pass --no-base."))
	case c != nil && repo == nil:
		return without(unavailable(c.ref, errors.New("this folder is not in a Git repository"), "git clone, then "+c.fetch))
	case c != nil && len(heads) > 0 || r.Base != "":
		commit, err := r.mergeBase(c, heads)
		if err != nil {
			return without(unavailable(c.ref, err, r.fetchFor(c, err)))
		}
		return r.loadBase(c.ref, commit)
	}
	return r.guessBase(heads)
}

func without(why report.Finding) (*base, []report.Finding) { return nil, []report.Finding{why} }

func (r *run) namedBase(heads []*gitrepo.Commit) *candidate {
	if r.Base != "" {
		return named(r.Base)
	}
	if c := ciBase(r.Getenv, heads); c != nil {
		return c
	}
	if r.settings.Base != "" {
		return named(r.settings.Base)
	}
	return nil
}

func (r *run) guessBase(heads []*gitrepo.Commit) (*base, []report.Finding) {
	why := "none is named, and there is no " + strings.Join(usualBases, ", ")
	for i := 0; i < len(usualBases) && len(heads) > 0; i++ {
		c := named(usualBases[i])
		c.revisions = c.revisions[:1]
		commit, err := r.mergeBase(c, heads)
		if err == nil {
			return r.loadBase(c.ref, commit)
		}
		if !errors.Is(err, gitrepo.ErrUnknownRevision) {
			return without(report.NotCompared.At(report.Position{}, "nothing was compared with the base '%s': %v", c.ref, err).Fix("Run: %s", r.fetchFor(c, err)))
		}
	}
	if r.workspace.Repo == nil {
		why = "this folder is not in a Git repository"
	} else if len(heads) == 0 {
		why = "there is no commit yet"
	}
	return without(report.NotCompared.At(report.Position{}, "nothing was compared with a base: %s", why).Fix("Name one with --base or in the config, or pass --no-base."))
}

func (r *run) fetchFor(c *candidate, err error) string {
	if r.workspace.Repo.IsShallow() && !c.isAncestor && !strings.Contains(c.fetch, "--unshallow") {
		return strings.Replace(c.fetch, "git fetch", "git fetch --unshallow", 1)
	}
	if errors.Is(err, gitrepo.ErrNoMergeBase) {
		return c.fetch + ", or name a base that shares history with HEAD"
	}
	return c.fetch
}

func unavailable(ref string, err error, fetch string) report.Finding {
	return report.BaseUnavailable.At(report.Position{}, "the base '%s' cannot be read, so nothing was compared: %v", ref, err).Fix("Run: %s", fetch)
}

func (r *run) mergeBase(c *candidate, heads []*gitrepo.Commit) (_ *gitrepo.Commit, err error) {
	repo := r.workspace.Repo
	var tip *gitrepo.Commit
	for _, revision := range c.revisions {
		if tip, err = repo.Resolve(revision); err == nil {
			break
		}
	}
	if err != nil {
		return nil, err
	}
	commit, err := repo.MergeBase(tip, heads...)
	if errors.Is(err, gitrepo.ErrNoMergeBase) && c.isAncestor {
		return tip, nil
	}
	return commit, err
}

// loadBase discovers the base's contracts as its own config did.
func (r *run) loadBase(ref string, commit *gitrepo.Commit) (b *base, notes []report.Finding) {
	b = &base{side: newSide(r.workspace.Of(r.workspace.Repo.Tree(commit))), Base: report.Base{Ref: ref, Commit: string(commit.ID)}}
	var findings []report.Finding
	if b.settings, findings = r.loadSettings(b.source, true); b.settings == nil {
		// Reading it again shows whether it is invalid, or only absent from the clone.
		if _, _ = b.read(nil, r.workspace.Name(findings[0].File), 1); b.lacking.Load() == nil {
			notes = append(notes, report.NotCompared.At(report.Position{File: findings[0].File}, "the policy and config were not compared with the base, where this file is invalid").
				Fix("Nothing needs to change."))
		}
	}
	given := cmp.Or(b.settings, r.settings)
	found := b.source.Discover(given.roots, given.Project)
	if b.entries = b.list(found.Files, given); found.Err != nil {
		b.lack(found.Err)
	}
	return b, notes
}

// incomplete is the finding for a base of which the clone has only some files.
func (b *base) incomplete() report.Finding {
	return unavailable(b.Ref, *b.lacking.Load(), "git fetch --refetch --no-filter origin "+b.Commit)
}
