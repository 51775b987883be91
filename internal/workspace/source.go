package workspace

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/invaract/invaract-lint/internal/gitrepo"
)

// The reasons why a path that exists is not read.
var (
	ErrLeaves    = errors.New("it is a link that leaves the repository")
	ErrSubmodule = errors.New("it is in a submodule")
	errSpecial   = errors.New("it is not a regular file")
	errLinkLoop  = errors.New("it is a link that leads round in a circle")
)

// Source is the files of the working tree, the index or a commit. What is outside the root comes from disk.
// It is safe for concurrent use.
type Source struct {
	*Workspace
	// Tree is nil for the working tree.
	Tree *gitrepo.Tree
	// named holds the paths that links may lead into, beside the root.
	named []string
	// aliases holds the further names by which discovery reached a file or folder.
	aliases  map[string][]string
	listings sync.Map
}

// Disk returns the working tree.
func (w *Workspace) Disk() *Source { return &Source{Workspace: w} }

// Of returns the index or a commit.
func (w *Workspace) Of(tree *gitrepo.Tree) *Source { return &Source{Workspace: w, Tree: tree} }

func (s *Source) onDisk(name string) bool { return s.Tree == nil || IsOutside(name) }

// list returns a folder's entries, in order.
func (s *Source) list(folder string) ([]fs.DirEntry, error) {
	once, known := s.listings.Load(folder)
	if !known {
		once, _ = s.listings.LoadOrStore(folder, sync.OnceValues(func() ([]fs.DirEntry, error) {
			if s.onDisk(folder) {
				return os.ReadDir(s.Path(folder))
			}
			return s.Tree.ReadDir(folder)
		}))
	}
	read, _ := once.(func() ([]fs.DirEntry, error))
	return read()
}

// Has reports whether a folder that holds no link in its name lists the name.
func (s *Source) Has(name string) bool {
	_, listed := s.listed(path.Split(name))
	return listed
}

// HasSibling is Has for file.Sibling(suffix), without building its two paths: a run asks this many times for each contract.
func (s *Source) HasSibling(file File, suffix string) bool {
	folder, base := path.Split(file.Name)
	_, listed := s.listed(folder, stem(base)+suffix)
	return listed
}

func (s *Source) listed(folder, base string) (fs.FileMode, bool) {
	entries, _ := s.list(path.Clean(folder)) // what cannot be listed has nothing
	at, found := slices.BinarySearchFunc(entries, base, func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) })
	if !found {
		return 0, false
	}
	return entries[at].Type(), true
}

func (s *Source) lstat(name string) (fs.FileMode, error) {
	if mode, listed := s.listed(path.Split(name)); listed {
		return mode, nil
	}
	// This gives the cause, and finds a name in another letter case where the disk allows that.
	lstat := s.Tree.Lstat
	if s.onDisk(name) {
		lstat, name = os.Lstat, s.Path(name)
	}
	info, err := lstat(name)
	if err != nil {
		return 0, err
	}
	return info.Mode().Type(), nil
}

// Resolve follows the links in a name, as long as they stay inside.
func (s *Source) Resolve(name string) (string, fs.FileMode, error) { return s.resolve(name, new(int)) }

func (s *Source) resolve(name string, links *int) (_ string, mode fs.FileMode, err error) {
	const mostLinks = 40
	if base := path.Base(name); base == "." || base == ".." || base == "/" {
		return name, fs.ModeDir, nil
	}
	folder, mode, err := s.resolve(path.Dir(name), links)
	if mode == fs.ModeIrregular && err == nil {
		err = ErrSubmodule
	}
	if err != nil {
		return "", 0, err
	}
	name = path.Join(folder, path.Base(name))
	if mode, err = s.lstat(name); err != nil || mode != fs.ModeSymlink {
		return name, mode, err
	}
	if *links++; *links > mostLinks {
		return "", 0, errLinkLoop
	}
	if name, err = s.target(name); err != nil {
		return "", 0, err
	}
	return s.resolve(name, links)
}

func (s *Source) target(link string) (target string, err error) {
	if s.onDisk(link) {
		target, err = os.Readlink(s.Path(link))
	} else {
		target, err = s.Tree.ReadLink(link)
	}
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(target) {
		target = s.Path(path.Join(path.Dir(link), filepath.ToSlash(target)))
	}
	name := s.Name(target)
	if IsOutside(name) && !slices.ContainsFunc(s.named, func(root string) bool { return IsWithin(name, root) }) {
		return "", ErrLeaves
	}
	return name, nil
}

// Read returns a file, or its first limit+1 bytes, so that its reader can tell that it is too large.
func (s *Source) Read(name string, limit int64) ([]byte, error) { return s.ReadInto(nil, name, limit) }

// ReadInto is Read, but may overwrite the buffer to save an allocation. The caller may overwrite the result.
func (s *Source) ReadInto(buffer []byte, name string, limit int64) ([]byte, error) {
	resolved, mode, err := s.Resolve(name)
	switch {
	case errors.Is(err, fs.ErrNotExist) && s.IsSparse(name):
		index, _ := s.Repo.Index() // IsSparse has read it
		return index.ReadAtMost(name, limit+1)
	case err != nil:
		return nil, cause(err)
	case !mode.IsRegular():
		return nil, errSpecial
	case s.onDisk(resolved):
		return readDisk(buffer, s.Path(resolved), limit)
	}
	// A file on disk is cheaper to read than a packed blob, if it is the same.
	if data, err := readDisk(buffer, s.Path(resolved), limit); err == nil && s.Repo.BlobID(data) == s.Tree.ID(resolved) {
		return data, nil
	}
	return s.Tree.ReadAtMost(resolved, limit+1)
}

// IsSparse reports whether a sparse checkout leaves a file off the disk.
func (s *Source) IsSparse(name string) bool {
	if s.Tree != nil || s.Repo == nil {
		return false
	}
	index, err := s.Repo.Index()
	return err == nil && index.IsSparse(name)
}

// ReadSettings reads a policy or config. One that Git does not hold, being outside or in a submodule, comes from disk.
func (s *Source) ReadSettings(name string, limit int64) ([]byte, error) {
	data, err := s.Read(name, limit)
	if errors.Is(err, ErrLeaves) || errors.Is(err, ErrSubmodule) {
		return readDisk(nil, s.Path(name), limit)
	}
	return data, err
}

// ReadFile reads a file that the user named on the command line, up to limit+1 bytes.
func ReadFile(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, cause(err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	return data, cause(err)
}

func readDisk(buffer []byte, absolute string, limit int64) ([]byte, error) {
	file, size, err := openRegular(absolute)
	if err != nil {
		return nil, cause(err)
	}
	defer file.Close()
	length := int(min(size, limit+1))
	data := slices.Grow(buffer[:0], length)[:length]
	n, err := io.ReadFull(file, data)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return data[:n], cause(err)
}

// openRegular does not wait for a pipe's writer.
func openRegular(absolute string) (*os.File, int64, error) {
	file, err := os.OpenFile(absolute, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		_ = file.Close() // it was only opened
		return nil, 0, errSpecial
	}
	return file, info.Size(), nil
}

// cause drops this machine's path from an error. The finding names the file.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
