package gitrepo

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

// usePacks prepares for a walk of the history, which reads tens of thousands of objects. go-git's storage makes
// several system calls and a slow hash for each, so from now on its index, scanner and deltas are used directly.
// Whatever they cannot read soundly is still left to the storage, and then to the git program.
func (r *Repo) usePacks() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.packs == nil && !r.sha256 {
		r.packs = openPacks(filepath.Join(r.commonDir, "objects", "pack"))
	}
}

// sharedObject is object without a copy, so the caller must not change the data.
func (r *Repo) sharedObject(id ID) (object, error) {
	r.mu.Lock()
	o := r.packs.find(r, id)
	r.mu.Unlock()
	if o != nil {
		return o.object, nil
	}
	return r.object(id, wholeObject)
}

// packs is the pack files of a repository. Its user holds the repository's lock.
type packs struct {
	all []*pack
	// last holds the objects that were just found. A walk asks for each tree twice: as a parent's, and then as a child's.
	last [8]*packedObject
	next int
}

// find returns nil unless it has a sound copy of the object. A nil packs has none.
func (ps *packs) find(r *Repo, id ID) *packedObject {
	if ps == nil {
		return nil
	}
	for _, o := range ps.last {
		if o != nil && o.id == id {
			return o
		}
	}
	hash := plumbing.NewHash(string(id))
	for _, p := range ps.all {
		offset, err := p.index.FindOffset(hash)
		if err != nil {
			continue
		}
		o, err := p.objectAt(offset, 0)
		if err != nil {
			continue
		}
		if o.id == "" {
			o.id = r.idOf(o.kind, o.data)
		}
		if o.id == id {
			ps.last[ps.next] = o
			ps.next = (ps.next + 1) % len(ps.last)
			return o
		}
	}
	return nil
}

func (ps *packs) close() {
	for _, p := range ps.all {
		_ = p.file.Close() // nothing was written
	}
}

// pack is one pack file, with the objects that were lately read from it.
type pack struct {
	file    *os.File
	index   *idxfile.MemoryIndex
	scanner *packfile.Scanner
	objects recent[*packedObject]
}

type packedObject struct {
	object
	// id is its hash, once that was needed.
	id ID
}

// openPacks leaves out those that cannot be read.
func openPacks(folder string) *packs {
	ps := &packs{}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if stem, isIndex := strings.CutSuffix(entry.Name(), ".idx"); isIndex {
			if p, err := openPack(filepath.Join(folder, stem)); err == nil {
				ps.all = append(ps.all, p)
			}
		}
	}
	return ps
}

func openPack(stem string) (*pack, error) {
	indexFile, err := os.Open(stem + ".idx")
	if err != nil {
		return nil, err
	}
	defer indexFile.Close()
	p := &pack{index: idxfile.NewMemoryIndex()}
	if err := idxfile.NewDecoder(indexFile).Decode(p.index); err != nil {
		return nil, err
	}
	p.file, err = os.Open(stem + ".pack")
	if err != nil {
		return nil, err
	}
	p.scanner = packfile.NewScanner(&pagedFile{file: p.file})
	return p, nil
}

var errUnusualObject = errors.New("the object is too large, or its deltas too deep")

// objectAt applies the deltas, if it is stored as such. depth counts those that wait for it.
func (p *pack) objectAt(offset int64, depth int) (*packedObject, error) {
	const (
		largest = 8 << 20
		deepest = 4095 // as in Git
	)
	if o, isKnown := p.objects.get(offset); isKnown {
		return o, nil
	}
	header, err := p.scanner.SeekObjectHeader(offset)
	if err != nil {
		return nil, err
	}
	if header.Length < 0 || header.Length > largest || depth > deepest {
		return nil, errUnusualObject
	}
	content := bytes.NewBuffer(make([]byte, 0, header.Length))
	if _, _, err := p.scanner.NextObject(content); err != nil {
		return nil, err
	}
	o := &packedObject{object: object{header.Type.String(), content.Bytes()}}
	if header.Type.IsDelta() {
		base, err := p.baseOf(header, depth)
		if err != nil {
			return nil, err
		}
		o.kind = base.kind
		if o.data, err = packfile.PatchDelta(base.data, o.data); err != nil {
			return nil, err
		}
	}
	p.objects.put(offset, o, len(o.data))
	return o, nil
}

func (p *pack) baseOf(delta *packfile.ObjectHeader, depth int) (_ *packedObject, err error) {
	offset := delta.OffsetReference
	if delta.Type == plumbing.REFDeltaObject {
		if offset, err = p.index.FindOffset(delta.Reference); err != nil {
			return nil, err
		}
	}
	return p.objectAt(offset, depth+1)
}
