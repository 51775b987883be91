package gitrepo

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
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

// entry is a file or folder. A commit's folders are read when first listed.
type entry struct {
	name   string
	mode   uint32
	id     ID
	sparse bool

	once     sync.Once
	children map[string]*entry
	err      error
}

// Tree returns the files of a commit.
func (r *Repo) Tree(c *Commit) *Tree {
	return &Tree{repo: r, root: &entry{name: ".", mode: modeDir, id: c.tree}}
}

// EmptyTree returns a tree without files, which is what precedes a first commit.
func (r *Repo) EmptyTree() *Tree { return &Tree{repo: r, root: newFolder(".")} }

func newFolder(name string) *entry {
	return &entry{name: name, mode: modeDir, children: map[string]*entry{}}
}

func (t *Tree) list(dir *entry) (map[string]*entry, error) {
	dir.once.Do(func() {
		if dir.children != nil || dir.mode != modeDir {
			return
		}
		var o object
		o, dir.err = t.object(dir.id, wholeObject)
		if dir.err != nil {
			return
		}
		dir.children = parseTree(o.data, t.repo.idBytes())
		if dir.children == nil {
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

// parseTree returns nil if the data is no tree.
func parseTree(data []byte, idBytes int) map[string]*entry {
	children := map[string]*entry{}
	for len(data) > 0 {
		header, rest, _ := bytes.Cut(data, []byte{0})
		modeText, name, _ := strings.Cut(string(header), " ")
		mode, err := strconv.ParseUint(modeText, 8, 32)
		if err != nil || len(rest) < idBytes || !fs.ValidPath(name) || name == "." {
			return nil
		}
		children[name] = &entry{name: name, mode: uint32(mode), id: idFrom(rest[:idBytes])}
		data = rest[idBytes:]
	}
	return children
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
		e = children[part]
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
	for child, e := range ours {
		other := theirs[child]
		if other == nil {
			other = absent
		}
		if err == nil && (e.id == "" || e.id != other.id) {
			err = t.compare(e, other, path.Join(name, child), changed)
		}
	}
	for child, e := range theirs {
		if err == nil && ours[child] == nil {
			err = t.compare(absent, e, path.Join(name, child), changed)
		}
	}
	return err
}

// ReadDir implements fs.ReadDirFS.
func (t *Tree) ReadDir(name string) ([]fs.DirEntry, error) {
	dir, err := t.find(name)
	if err != nil {
		return nil, err
	}
	children, err := t.list(dir)
	entries := make([]fs.DirEntry, 0, len(children))
	for _, child := range slices.Sorted(maps.Keys(children)) {
		entries = append(entries, fs.FileInfoToDirEntry(info{children[child], 0}))
	}
	return entries, err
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
