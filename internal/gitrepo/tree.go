package gitrepo

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
)

// Git's file modes.
const (
	modeDir       = 0o040000
	modeLink      = 0o120000
	modeSubmodule = 0o160000
)

// Tree is the files of a commit or of the index, as an fs.FS. Links are not followed, and a submodule is fs.ModeIrregular.
type Tree struct {
	// Conflicts lists the paths of the index that are not merged.
	Conflicts []string

	repo *Repo
	root *entry

	damageLock sync.Mutex
	damage     error
}

// Tree returns the files of a commit.
func (r *Repo) Tree(c *Commit) *Tree {
	return &Tree{repo: r, root: &entry{name: ".", mode: modeDir, id: c.tree}}
}

// EmptyTree returns a tree without files, which is what precedes a first commit.
func (r *Repo) EmptyTree() *Tree { return &Tree{repo: r, root: newFolder(".")} }

func (t *Tree) list(dir *entry) (entries, error) {
	dir.once.Do(func() {
		isOfIndex := dir.id == "" // and so has its children already
		if isOfIndex || dir.mode != modeDir {
			return
		}
		var o object
		o, dir.err = t.object(dir.id, wholeObject)
		if dir.err != nil {
			return
		}
		var isTree bool
		dir.children, isTree = parseTree(o.data, t.repo.idBytes())
		if !isTree {
			dir.err = t.noteDamage(dir.id)
		}
	})
	return dir.children, dir.err
}

// object reads one of the tree's objects. Only a partial clone may lack one.
func (t *Tree) object(id ID, limit int64) (object, error) {
	o, err := t.repo.object(id, limit)
	if IsDamaged(err) || IsMissing(err) && !t.repo.partial {
		err = t.noteDamage(id)
	}
	return o, err
}

// noteDamage keeps the error that sorts first, so that it does not depend on which goroutine came first.
func (t *Tree) noteDamage(id ID) error {
	t.damageLock.Lock()
	defer t.damageLock.Unlock()
	err := damaged(id)
	if t.damage == nil || err.Error() < t.damage.Error() {
		t.damage = err
	}
	return err
}

// Damage returns an error if any read so far has met a damaged object, even one whose caller took the file to be absent.
func (t *Tree) Damage() error {
	t.damageLock.Lock()
	defer t.damageLock.Unlock()
	return t.damage
}

func (t *Tree) find(name string) (*entry, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	e := t.root
	for part := range strings.SplitSeq(name, "/") {
		if part == "." {
			continue
		}
		children, err := t.list(e)
		e = children.find(part)
		if err == nil && e == nil {
			err = fs.ErrNotExist
		}
		if err != nil {
			return nil, &fs.PathError{Op: "open", Path: name, Err: err}
		}
	}
	return e, nil
}

// ID returns a file's blob, or "" if there is no such file.
func (t *Tree) ID(name string) ID {
	if e, err := t.find(name); err == nil && e.mode != modeDir {
		return e.id
	}
	return ""
}

// IsSparse reports whether a sparse checkout leaves this file of the index off the disk.
func (t *Tree) IsSparse(name string) bool {
	e, err := t.find(name)
	return err == nil && e.sparse
}

// ReadAtMost reads a file, up to limit bytes.
func (t *Tree) ReadAtMost(name string, limit int64) ([]byte, error) {
	e, err := t.find(name)
	if err != nil {
		return nil, err
	}
	if e.mode == modeDir || e.mode == modeSubmodule {
		return nil, fmt.Errorf("%s is a folder", name)
	}
	o, err := t.object(e.id, limit)
	return o.data, err
}

// Changed returns, in order, the files that differ between two trees or are in only one.
func (t *Tree) Changed(other *Tree) ([]string, error) {
	var changed []string
	err := t.compare(t.root, other.root, "", &changed)
	slices.Sort(changed)
	return changed, err
}

func (t *Tree) compare(a, b *entry, name string, changed *[]string) error {
	if a.id != "" && a.id == b.id {
		return nil
	}
	if a.mode != modeDir && a.id != "" || b.mode != modeDir && b.id != "" {
		*changed = append(*changed, name)
	}
	ours, errA := t.list(a)
	theirs, errB := t.list(b)
	err := errors.Join(errA, errB)
	absent := &entry{}
	for err == nil && len(ours)+len(theirs) > 0 {
		e, other := absent, absent
		child := firstName(ours, theirs)
		if len(ours) > 0 && ours[0].name == child {
			e, ours = ours[0], ours[1:]
		}
		if len(theirs) > 0 && theirs[0].name == child {
			other, theirs = theirs[0], theirs[1:]
		}
		if e.id == "" || e.id != other.id {
			err = t.compare(e, other, path.Join(name, child), changed)
		}
	}
	return err
}

// ReadAll reads every folder, for a caller that has time for it now. Whoever asks for a folder later gets its error.
func (t *Tree) ReadAll() { t.readBelow(t.root) }

func (t *Tree) readBelow(dir *entry) {
	children, _ := t.list(dir)
	for _, child := range children {
		t.readBelow(child)
	}
}

// ReadDir implements fs.ReadDirFS.
func (t *Tree) ReadDir(name string) ([]fs.DirEntry, error) {
	dir, err := t.find(name)
	if err != nil {
		return nil, err
	}
	children, err := t.list(dir)
	listed := make([]fs.DirEntry, len(children))
	for i, child := range children {
		listed[i] = child
	}
	return listed, err
}

// Lstat implements fs.ReadLinkFS. It does not report sizes, which would need the blob.
func (t *Tree) Lstat(name string) (fs.FileInfo, error) {
	e, err := t.find(name)
	if err != nil {
		return nil, err
	}
	return info{e, 0}, nil
}

// ReadLink implements fs.ReadLinkFS.
func (t *Tree) ReadLink(name string) (string, error) {
	const longestPath = 4096
	target, err := t.ReadAtMost(name, longestPath)
	return string(target), err
}

// Open implements fs.FS for files.
func (t *Tree) Open(name string) (fs.File, error) {
	data, err := t.ReadAtMost(name, wholeObject)
	if err != nil {
		return nil, err
	}
	e, err := t.find(name)
	return file{bytes.NewReader(data), info{e, int64(len(data))}}, err
}
