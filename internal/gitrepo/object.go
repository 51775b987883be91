package gitrepo

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/storer"
)

const wholeObject = math.MaxInt64

type object struct {
	kind string
	data []byte
}

// object reads at most limit bytes of an object.
func (r *Repo) object(id ID, limit int64) (object, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if o := r.packs.find(r, id); o != nil {
		return object{o.kind, bytes.Clone(o.data[:min(int64(len(o.data)), limit)])}, nil
	}
	hasBrokenCopy := false
	if r.storage != nil {
		o, err := r.askStorage(id, limit)
		if err == nil && r.isSound(o, id, limit) {
			return o, nil
		}
		hasBrokenCopy = err == nil
	}
	// go-git misses objects behind relative alternates and in the packs of git maintenance.
	o, err := r.askGit(id, limit)
	switch {
	case err == nil && r.isSound(o, id, limit):
		return o, nil
	case err == nil:
		return object{}, damaged(id)
	case !IsMissing(err) && (r.storage == nil || !errors.Is(err, exec.ErrNotFound)):
		return object{}, err
	}
	return object{}, &MissingError{ID: id, Damaged: IsDamaged(err) || hasBrokenCopy || r.hasLooseFile(id)}
}

// isSound checks an object against its hash, which neither go-git nor git cat-file does: both hand out part of a truncated one.
// One that fills the limit cannot be checked, and is refused by its reader for its size.
func (r *Repo) isSound(o object, id ID, limit int64) bool {
	return int64(len(o.data)) == limit || r.idOf(o.kind, o.data) == id
}

func (r *Repo) askStorage(id ID, limit int64) (_ object, err error) {
	defer func() {
		if recover() != nil { // go-git trusts the offsets in a damaged pack
			err = damaged(id)
		}
	}()
	encoded, err := r.storage.EncodedObject(plumbing.AnyObject, plumbing.NewHash(string(id)))
	if err != nil {
		return object{}, err
	}
	content, err := encoded.Reader()
	if err != nil {
		return object{}, err
	}
	defer content.Close()
	data, err := io.ReadAll(io.LimitReader(content, limit))
	return object{encoded.Type().String(), data}, err
}

// Commit is what the comparison needs of a commit.
type Commit struct {
	ID      ID
	Parents []ID

	tree ID
	time int64
}

// Commit reads a commit, looking through annotated tags. Parents are listed even where a shallow clone lacks them.
func (r *Repo) Commit(id ID) (*Commit, error) {
	o, err := r.object(id, wholeObject)
	if err != nil {
		return nil, err
	}
	return r.parseCommit(id, o)
}

func (r *Repo) parseCommit(id ID, o object) (*Commit, error) {
	c := &Commit{ID: id}
	header, _, _ := bytes.Cut(o.data, []byte("\n\n"))
	for line := range strings.Lines(string(header)) {
		switch key, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); key {
		case "object":
			if o.kind == "tag" {
				return r.Commit(ID(value))
			}
		case "tree":
			c.tree = ID(value)
		case "parent":
			c.Parents = append(c.Parents, ID(value))
		case "committer":
			if words := strings.Fields(value); len(words) >= 2 {
				c.time, _ = strconv.ParseInt(words[len(words)-2], 10, 64) // only orders the walk
			}
		}
	}
	if o.kind != "commit" {
		return nil, fmt.Errorf("object %.12s is a %s, not a commit", id, o.kind)
	}
	return c, nil
}

// ErrUnknownRevision says that a name is no branch, tag or commit of this clone.
var ErrUnknownRevision = errors.New("it is not a branch, tag or commit of this clone")

// errEmptyRef is for what a crash can leave behind. Git takes such a branch not to exist.
var errEmptyRef = errors.New("its file in .git/refs is empty")

var (
	plainRef   = regexp.MustCompile(`^\w[\w./+-]*$`)
	shortHash  = regexp.MustCompile(`^[0-9a-fA-F]{4,}$`)
	refFolders = []string{"", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/"}
)

// Resolve returns the commit that a revision names.
func (r *Repo) Resolve(revision string) (*Commit, error) {
	if _, err := hex.DecodeString(revision); err == nil && len(revision) == 2*r.idBytes() {
		return r.Commit(ID(strings.ToLower(revision)))
	}
	if r.storage != nil && !r.reftable && plainRef.MatchString(revision) && !strings.Contains(revision, "..") {
		id, err := r.lookUp(revision)
		if err == nil {
			return r.Commit(id)
		}
		if errors.Is(err, errEmptyRef) {
			return nil, err
		}
		if errors.Is(err, ErrUnknownRevision) && !shortHash.MatchString(revision) && !strings.HasSuffix(revision, "_HEAD") {
			return nil, err
		}
	}
	out, err := r.git("rev-parse", "--verify", "--quiet", "--end-of-options", revision)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return nil, ErrUnknownRevision
	}
	if err != nil {
		return nil, err
	}
	return r.Commit(ID(bytes.TrimSpace(out)))
}

func (r *Repo) lookUp(name string) (ID, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	candidates := make([]string, 0, len(refFolders)+1)
	for _, folder := range refFolders {
		if folder != "" || name == "HEAD" || strings.HasPrefix(name, "refs/") {
			candidates = append(candidates, folder+name)
		}
	}
	for _, candidate := range append(candidates, "refs/remotes/"+name+"/HEAD") {
		if file, err := os.Stat(filepath.Join(r.commonDir, candidate)); err == nil && file.Mode().IsRegular() && file.Size() == 0 {
			return "", errEmptyRef
		}
		ref, err := storer.ResolveReference(r.storage, plumbing.ReferenceName(candidate))
		if err == nil {
			return ID(ref.Hash().String()), nil
		}
		if !errors.Is(err, plumbing.ErrReferenceNotFound) {
			return "", err
		}
	}
	return "", ErrUnknownRevision
}

// Merging returns the commit that an unfinished merge brings in, or nil.
func (r *Repo) Merging() *Commit {
	id := readLine(filepath.Join(r.gitDir, "MERGE_HEAD"))
	if id == "" {
		return nil
	}
	c, _ := r.Commit(ID(id)) // an unreadable one is as good as none
	return c
}
