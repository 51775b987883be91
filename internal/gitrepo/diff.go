package gitrepo

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"
)

// Diff is how a file or folder differs between two commits. A folder is compared when a question first leads into it,
// and only what differs is kept. So a long history of them is cheap to hold. It is safe for concurrent use.
type Diff struct {
	repo *Repo
	name string
	// before and after are its trees. Each is empty where it is no folder.
	before, after ID
	// wasFile and isFile say on which sides it is a file.
	wasFile, isFile bool

	once     sync.Once
	children []*Diff
	err      error
}

// Diff returns the difference between two commits.
func (r *Repo) Diff(before, after *Commit) *Diff {
	return &Diff{repo: r, before: before.tree, after: after.tree}
}

// Paths is a set of files and folders. The zero Paths is empty.
type Paths struct {
	isMember bool
	below    map[string]*Paths
}

// Add takes a clean path from the top of the repository.
func (p *Paths) Add(name string) {
	for part := range strings.SplitSeq(name, "/") {
		if part == "." {
			continue
		}
		if p.below == nil {
			p.below = map[string]*Paths{}
		}
		if p.below[part] == nil {
			p.below[part] = &Paths{}
		}
		p = p.below[part]
	}
	p.isMember = true
}

// Touches reports whether one of the paths differs, or anything below it, or a link on the way to it.
func (d *Diff) Touches(paths *Paths) (bool, error) {
	if d.wasFile || d.isFile {
		return true, nil
	}
	if paths.isMember {
		return d.before != d.after, nil
	}
	d.once.Do(d.compare)
	for _, child := range d.children {
		if below := paths.below[child.name]; below != nil {
			if touches, err := child.Touches(below); touches || err != nil {
				return touches, err
			}
		}
	}
	return false, d.err
}

// FileChange is a file that was added, edited or deleted.
type FileChange struct {
	Name                     string
	ExistedBefore, ExistsNow bool
}

// Files lists all the files that differ.
func (d *Diff) Files() ([]FileChange, error) { return d.appendFiles(nil, "") }

func (d *Diff) appendFiles(files []FileChange, folder string) (_ []FileChange, err error) {
	name := path.Join(folder, d.name)
	if d.wasFile || d.isFile {
		files = append(files, FileChange{Name: name, ExistedBefore: d.wasFile, ExistsNow: d.isFile})
	}
	d.once.Do(d.compare)
	for _, child := range d.children {
		if files, err = child.appendFiles(files, name); err != nil {
			return nil, err
		}
	}
	return files, d.err
}

func (d *Diff) compare() {
	if d.before == d.after {
		return
	}
	before, errBefore := d.repo.readEntries(d.before)
	after, errAfter := d.repo.readEntries(d.after)
	if d.err = cmp.Or(errBefore, errAfter); d.err != nil {
		return
	}
	// Git sorts the entries, so both lists are read side by side.
	for len(before.data) > 0 || len(after.data) > 0 {
		old := before.first()
		if old.size > 0 && bytes.HasPrefix(after.data, before.data[:old.size]) {
			before.skip(old)
			after.skip(old)
			continue
		}
		now := after.first()
		if d.err = cmp.Or(before.check(old), after.check(now)); d.err != nil {
			return
		}
		switch order := compareEntries(old, now); {
		case order < 0:
			now = rawEntry{}
		case order > 0:
			old = rawEntry{}
		}
		before.skip(old)
		after.skip(now)
		d.addChild(old, now)
	}
}

// addChild takes the zero entry for a side that lacks it.
func (d *Diff) addChild(old, now rawEntry) {
	child := &Diff{repo: d.repo, name: cmp.Or(string(old.name), string(now.name))}
	child.before, child.wasFile = old.content()
	child.after, child.isFile = now.content()
	d.children = append(d.children, child)
}

// rawEntries is what is left to read of a tree object.
type rawEntries struct {
	id      ID
	data    []byte
	idBytes int
}

// rawEntry is one entry of a tree object. Its size is 0 if there is none.
type rawEntry struct {
	name, id []byte
	isFolder bool
	size     int
}

// readEntries takes the empty id for a folder without entries.
func (r *Repo) readEntries(id ID) (rawEntries, error) {
	if id == "" {
		return rawEntries{}, nil
	}
	o, err := r.sharedObject(id)
	return rawEntries{id: id, data: o.data, idBytes: r.idBytes()}, err
}

func (e *rawEntries) first() rawEntry {
	end := bytes.IndexByte(e.data, 0)
	size := end + 1 + e.idBytes
	if end < 0 || size > len(e.data) {
		return rawEntry{}
	}
	mode, name, _ := bytes.Cut(e.data[:end], []byte(" "))
	isFolder := string(mode) == "40000" || string(mode) == "040000"
	return rawEntry{name: name, id: e.data[end+1 : size], isFolder: isFolder, size: size}
}

func (e *rawEntries) skip(first rawEntry) { e.data = e.data[first.size:] }

func (e *rawEntries) check(first rawEntry) error {
	if first.size == 0 && len(e.data) > 0 {
		return damaged(e.id)
	}
	return nil
}

func (e rawEntry) content() (tree ID, isFile bool) {
	if e.isFolder {
		return idFrom(e.id), false
	}
	return "", e.size > 0
}

// compareEntries orders as Git does, which puts a slash after a folder's name. The lack of an entry comes last.
func compareEntries(a, b rawEntry) int {
	if a.size == 0 || b.size == 0 {
		return cmp.Compare(b.size, a.size)
	}
	key := func(e rawEntry) []byte {
		if e.isFolder {
			return append(slices.Clip(e.name), '/')
		}
		return e.name
	}
	return bytes.Compare(key(a), key(b))
}
