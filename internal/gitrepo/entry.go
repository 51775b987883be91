package gitrepo

import (
	"bytes"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// entry is a file or folder. A commit's folders are read when first listed, and those of the index have no id.
type entry struct {
	name   string
	id     ID
	mode   uint32
	sparse bool

	once     sync.Once
	children entries
	err      error
}

func newFolder(name string) *entry { return &entry{name: name, mode: modeDir} }

// entries is the content of a folder, in the order of the names.
type entries []*entry

// find returns nil if no entry has the name.
func (all entries) find(name string) *entry {
	at, found := slices.BinarySearchFunc(all, name, func(e *entry, name string) int { return strings.Compare(e.name, name) })
	if !found {
		return nil
	}
	return all[at]
}

// inOrder sorts a list as it was read, and keeps the last entry of each name. Git's own order has a slash after a folder's name.
func inOrder(all entries) entries {
	slices.SortStableFunc(all, func(a, b *entry) int { return strings.Compare(a.name, b.name) })
	kept := all[:0]
	for i, e := range all {
		if i+1 == len(all) || all[i+1].name != e.name {
			kept = append(kept, e)
		}
	}
	return kept
}

// firstName returns the first name in two folders, which are not both empty.
func firstName(a, b entries) string {
	switch {
	case len(a) == 0:
		return b[0].name
	case len(b) == 0:
		return a[0].name
	}
	return min(a[0].name, b[0].name)
}

func parseTree(data []byte, idBytes int) (children entries, isTree bool) {
	for len(data) > 0 {
		header, rest, _ := bytes.Cut(data, []byte{0})
		modeText, name, _ := strings.Cut(string(header), " ")
		mode, err := strconv.ParseUint(modeText, 8, 32)
		if err != nil || len(rest) < idBytes || !fs.ValidPath(name) || name == "." {
			return nil, false
		}
		children = append(children, &entry{name: name, mode: uint32(mode), id: idFrom(rest[:idBytes])})
		data = rest[idBytes:]
	}
	return inOrder(children), true
}
