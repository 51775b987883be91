package overwrite

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// IsStream reports whether writing to a path replaces nothing: it is a device, a pipe, or a name such as
// /dev/stdout for what the shell has opened.
func IsStream(path string) bool {
	path = filepath.ToSlash(path)
	if path == "/dev/stdout" || path == "/dev/stderr" {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// place is where a path leads.
type place struct {
	// name is absolute and holds no link. It is in lower case where disks ignore letter case.
	name string
	// info is nil if nothing is there yet.
	info fs.FileInfo
}

func placeOf(path string) place {
	const mostLinks = 40
	at := place{name: resolve(absolute(path), mostLinks)}
	if info, err := os.Stat(at.name); err == nil {
		at.info = info
	}
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		at.name = strings.ToLower(at.name)
	}
	return at
}

func (p place) isSameFile(other place) bool { return os.SameFile(p.info, other.info) }

func (p place) isWithin(folder place) bool {
	rest, err := filepath.Rel(folder.name, p.name)
	return err == nil && filepath.IsLocal(rest)
}

// absolute is filepath.Abs, but keeps "link/..", which leads to the parent of the link's target.
func absolute(path string) string {
	if runtime.GOOS == "windows" { // it drops "link/.." too
		if whole, err := filepath.Abs(path); err == nil {
			return whole
		}
	}
	workDir, err := os.Getwd()
	if err != nil {
		return path
	}
	return from(workDir, path)
}

func from(folder, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return folder + string(filepath.Separator) + path
}

// resolve is filepath.EvalSymlinks for a path that need not exist, nor need the target of a link in it.
func resolve(path string, linksLeft int) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	folder, base := filepath.Split(strings.TrimRight(filepath.FromSlash(path), string(filepath.Separator)))
	if folder == "" || base == "" {
		return filepath.Clean(path)
	}
	folder = resolve(folder, linksLeft)
	path = filepath.Join(folder, base)
	target, err := os.Readlink(path)
	if err != nil || linksLeft == 0 {
		return path
	}
	return resolve(from(folder, target), linksLeft-1)
}
