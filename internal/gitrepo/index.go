package gitrepo

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/index"
)

// Index returns what would be committed now. Files that are only intended to be added are left out.
func (r *Repo) Index() (*Tree, error) { return r.index() }

// indexPath honours GIT_INDEX_FILE, through which git commit -a and git commit PATH hand a hook their own index.
func (r *Repo) indexPath() string {
	if path := os.Getenv("GIT_INDEX_FILE"); path != "" {
		return resolve(r.Root, path)
	}
	return filepath.Join(r.gitDir, "index")
}

func (r *Repo) readIndex() (*Tree, error) {
	data, err := os.ReadFile(r.indexPath())
	if errors.Is(err, fs.ErrNotExist) {
		return r.EmptyTree(), nil
	}
	if err != nil {
		return nil, err
	}
	if !r.sha256 {
		if t, ok := r.decodeIndex(data); ok {
			return t, nil
		}
	}
	listing, err := r.git("ls-files", "--stage", "--debug", "-z")
	if err != nil {
		return nil, err
	}
	return r.parseListing(listing)
}

// decodeIndex fails on a split or sparse index, and on one without a checksum.
func (r *Repo) decodeIndex(data []byte) (t *Tree, ok bool) {
	const headerSize, smallestEntry = 12, 62
	if len(data) < headerSize || int64(binary.BigEndian.Uint32(data[8:]))*smallestEntry > int64(len(data)) {
		return nil, false
	}
	defer func() {
		if recover() != nil { // go-git trusts the lengths in a damaged index
			t, ok = nil, false
		}
	}()
	var decoded index.Index
	if index.NewDecoder(bytes.NewReader(data)).Decode(&decoded) != nil {
		return nil, false
	}
	b := r.newIndexBuilder()
	for _, e := range decoded.Entries {
		if !e.IntentToAdd {
			b.add(e.Name, e.Stage != 0, &entry{mode: uint32(e.Mode), id: idFrom(e.Hash[:]), sparse: e.SkipWorktree})
		}
	}
	return b.finish(), true
}

var listedEntry = regexp.MustCompile(`^([0-7]+) ([0-9a-f]+) (\d)\t([^\x00]*)\x00(?:  .*\n)*?  .*flags: ([0-9a-f]+)\n`)

func (r *Repo) parseListing(listing []byte) (*Tree, error) {
	const intentToAdd, skipWorktree = 1 << 29, 1 << 30
	b := r.newIndexBuilder()
	for len(listing) > 0 {
		parts := listedEntry.FindSubmatch(listing)
		if parts == nil {
			return nil, fmt.Errorf("git ls-files printed %.60q, which is not an index entry", listing)
		}
		listing = listing[len(parts[0]):]
		mode, errMode := strconv.ParseUint(string(parts[1]), 8, 32)
		flags, errFlags := strconv.ParseUint(string(parts[5]), 16, 64)
		if err := errors.Join(errMode, errFlags); err != nil {
			return nil, err
		}
		if flags&intentToAdd == 0 {
			b.add(string(parts[4]), parts[3][0] != '0', &entry{mode: uint32(mode), id: ID(parts[2]), sparse: flags&skipWorktree != 0})
		}
	}
	return b.finish(), nil
}

// indexBuilder makes a tree of the index's flat list.
type indexBuilder struct {
	tree *Tree
	// folders goes by the path with a slash at its end, which is empty for the top.
	folders map[string]*entry
}

func (r *Repo) newIndexBuilder() indexBuilder {
	t := r.EmptyTree()
	return indexBuilder{tree: t, folders: map[string]*entry{"": t.root}}
}

func (b indexBuilder) add(name string, conflicted bool, e *entry) {
	if conflicted && !slices.Contains(b.tree.Conflicts, name) {
		b.tree.Conflicts = append(b.tree.Conflicts, name)
	}
	b.place(name, e)
}

// place names an entry, and puts it into its folder.
func (b indexBuilder) place(name string, e *entry) {
	folder, base := path.Split(name)
	if b.folders[folder] == nil {
		b.folders[folder] = newFolder("")
		b.place(strings.TrimSuffix(folder, "/"), b.folders[folder])
	}
	e.name = base
	b.folders[folder].children = append(b.folders[folder].children, e)
}

func (b indexBuilder) finish() *Tree {
	for _, folder := range b.folders {
		folder.children = inOrder(folder.children)
	}
	return b.tree
}
