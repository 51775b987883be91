package source

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"sync"
)

// The reasons why a path that exists is not read.
var (
	ErrLeaves     = errors.New("it is a link that leaves the repository")
	ErrSubmodule  = errors.New("it is in a submodule")
	ErrNotRegular = errors.New("it is not a regular file")
	errLinkLoop   = errors.New("it is a link that leads round in a circle")
)

// FS reads Files as the program should: it follows links only inside the root, and lists each folder once.
// It is safe for concurrent use.
type FS struct {
	*Root
	Checkout
	files Files
	// oldNames is set by Renamed.
	oldNames map[string]string
	// listings maps a folder to the function that lists it once.
	listings sync.Map

	// allowed holds the folders outside the root into which links may lead.
	allowed     []string
	allowedLock sync.Mutex
}

// NewFS returns the FS of some files, whose names start at a root.
func NewFS(root *Root, files Files) *FS { return &FS{Root: root, Checkout: files, files: files} }

// List returns a folder's entries, in the order of their names.
func (f *FS) List(folder string) ([]fs.DirEntry, error) {
	stored, known := f.listings.Load(folder)
	if !known {
		list := sync.OnceValues(func() ([]fs.DirEntry, error) { return f.files.List(folder) })
		stored, _ = f.listings.LoadOrStore(folder, list)
	}
	list, _ := stored.(func() ([]fs.DirEntry, error))
	return list()
}

// Has reports whether a name's folder lists it. The folder's own name must hold no link.
func (f *FS) Has(name string) bool {
	_, listed := f.listed(path.Split(name))
	return listed
}

// Siblings returns the suffixes, each with its dot, for which a file's folder lists file.Sibling(suffix). It leaves out the file itself.
func (f *FS) Siblings(file File) (suffixes []string) {
	folder, base := path.Split(file.Name)
	start := stem(base) + "."
	for _, entry := range f.listedFrom(folder, start) {
		name := entry.Name()
		if !strings.HasPrefix(name, start) {
			break
		}
		if name != base {
			suffixes = append(suffixes, name[len(start)-len("."):])
		}
	}
	return suffixes
}

func (f *FS) listed(folder, base string) (fs.FileMode, bool) {
	entries := f.listedFrom(folder, base)
	if len(entries) == 0 || entries[0].Name() != base {
		return 0, false
	}
	return entries[0].Type(), true
}

// listedFrom returns a folder's entries, but not those whose names sort before first.
func (f *FS) listedFrom(folder, first string) []fs.DirEntry {
	entries, _ := f.List(path.Clean(folder)) // what cannot be listed has nothing
	at := sort.Search(len(entries), func(i int) bool { return entries[i].Name() >= first })
	return entries[at:]
}

// Stat returns the type of a file, which may be a link.
func (f *FS) Stat(name string) (fs.FileMode, error) {
	if mode, listed := f.listed(path.Split(name)); listed {
		return mode, nil
	}
	// This gives the cause, and finds a name in another letter case where the disk allows that.
	return f.files.Stat(name)
}

// AllowLinksInto lets links lead into a folder outside the root, which the user has named.
func (f *FS) AllowLinksInto(folder string) {
	f.allowedLock.Lock()
	defer f.allowedLock.Unlock()
	f.allowed = append(f.allowed, folder)
}

func (f *FS) isAllowed(name string) bool {
	if !IsOutside(name) {
		return true
	}
	f.allowedLock.Lock()
	defer f.allowedLock.Unlock()
	return slices.ContainsFunc(f.allowed, func(folder string) bool { return IsWithin(name, folder) })
}

// Resolve follows the links in a name, and returns the name and the type of what they lead to.
func (f *FS) Resolve(name string) (string, fs.FileMode, error) {
	if old, isRenamed := f.oldNames[name]; isRenamed {
		name = old
	}
	linksLeft := 40
	return f.resolve(name, &linksLeft)
}

func (f *FS) resolve(name string, linksLeft *int) (string, fs.FileMode, error) {
	base := path.Base(name)
	if base == "." || base == ".." || base == "/" {
		return name, fs.ModeDir, nil
	}
	written := path.Dir(name)
	folder, folderMode, err := f.resolve(written, linksLeft)
	if err != nil {
		return "", 0, err
	}
	if folderMode == fs.ModeIrregular {
		return "", 0, ErrSubmodule
	}
	// Most names hold no link, and so need no copy.
	if folder != written || name != path.Clean(name) {
		name = path.Join(folder, base)
	}
	mode, err := f.Stat(name)
	if err != nil || mode != fs.ModeSymlink {
		return name, mode, err
	}
	if *linksLeft == 0 {
		return "", 0, errLinkLoop
	}
	*linksLeft--
	target, err := f.target(name)
	if err != nil {
		return "", 0, err
	}
	return f.resolve(target, linksLeft)
}

// target returns the name to which a link points.
func (f *FS) target(link string) (string, error) {
	target, err := f.files.ReadLink(link)
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(target) {
		target = f.Path(path.Join(path.Dir(link), filepath.ToSlash(target)))
	}
	name := f.Name(target)
	if !f.isAllowed(name) {
		return "", ErrLeaves
	}
	return name, nil
}

// Read returns a file, or its first limit+1 bytes, so that the caller can tell that it is too large.
func (f *FS) Read(name string, limit int64) ([]byte, error) { return f.ReadInto(nil, name, limit) }

// ReadInto is Read, but may use the buffer to save an allocation. The caller may overwrite the result.
func (f *FS) ReadInto(buffer []byte, name string, limit int64) ([]byte, error) {
	resolved, mode, err := f.Resolve(name)
	switch {
	case errors.Is(err, fs.ErrNotExist) && f.IsSparse(name):
		return f.files.Read(buffer, name, limit)
	case err != nil:
		return nil, Cause(err)
	case !mode.IsRegular():
		return nil, ErrNotRegular
	}
	return f.files.Read(buffer, resolved, limit)
}

// ReadRegular is ReadInto for a name that is known to hold no link, and to be that of a regular file.
func (f *FS) ReadRegular(buffer []byte, name string, limit int64) ([]byte, error) {
	return f.files.Read(buffer, name, limit)
}

// ReadAnywhere is Read for a policy or a config, which may also lie in a submodule or behind a link that leaves the root.
// Git does not hold such a file, so it comes from the disk.
func (f *FS) ReadAnywhere(name string, limit int64) ([]byte, error) {
	data, err := f.Read(name, limit)
	if errors.Is(err, ErrLeaves) || errors.Is(err, ErrSubmodule) {
		return readRegular(nil, f.Path(name), limit)
	}
	return data, err
}

// StoredID returns the id of a file's content, or the zero ID if only reading can tell. The name must hold no link.
func (f *FS) StoredID(name string) ID { return f.files.StoredID(name) }

// IsShared reports whether other clones get a file: it is inside the root, even behind its links, and Git does not ignore it.
func (f *FS) IsShared(name string) bool {
	resolved, _, err := f.Resolve(name)
	if errors.Is(err, ErrLeaves) || IsOutside(resolved) || IsOutside(name) {
		return false
	}
	return !f.IsIgnored(name, false) && !IsWithin(name, ".git")
}
