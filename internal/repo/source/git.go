package source

import (
	"io/fs"

	"github.com/invaract/invaract-lint/internal/gitrepo"
)

// gitTree is the index or a commit.
type gitTree struct {
	NoCheckout
	root *Root
	tree *gitrepo.Tree
}

// Git returns the files of the index or of a commit. What is outside the root comes from the disk.
func (r *Root) Git(tree *gitrepo.Tree) *FS {
	inside := &gitTree{root: r, tree: tree}
	outside := r.disk()
	return NewFS(r, switched{Checkout: inside, choose: func(name string) Files {
		if IsOutside(name) {
			return outside
		}
		return inside
	}})
}

func (g *gitTree) List(folder string) ([]fs.DirEntry, error) { return g.tree.ReadDir(folder) }

func (g *gitTree) Stat(name string) (fs.FileMode, error) { return typeOf(g.tree.Lstat(name)) }

func (g *gitTree) ReadLink(name string) (string, error) { return g.tree.ReadLink(name) }

func (g *gitTree) Read(buffer []byte, name string, limit int64) ([]byte, error) {
	// A file on disk is cheaper to read than a packed blob, and most are the same.
	data, err := readRegular(buffer, g.root.Path(name), limit)
	if err != nil {
		return g.tree.ReadAtMost(name, limit+1)
	}
	switch onDisk, stored := g.root.IDOf(data), g.tree.ID(name); {
	case stored == onDisk.blob:
		return data, nil
	case stored != "" && stored == onDisk.blobWithLF: // the checkout has changed the line ends
		return WithLF(data), nil
	}
	return g.tree.ReadAtMost(name, limit+1)
}

func (g *gitTree) StoredID(name string) ID { return ID{blob: g.tree.ID(name)} }
