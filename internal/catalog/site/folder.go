package site

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/parallel"
)

// manifestName is the file that marks a folder as a site. It has a line for each file that was written, as sha256sum prints it.
// A file without such a line is someone else's.
const manifestName = ".invaract-lint-site"

// Folder is where a site may be written.
type Folder struct {
	path string
	// manifest is nil if there is no site yet.
	manifest []byte
}

// Open refuses a folder that holds something, but no site. The folder need not exist.
func Open(path string) (*Folder, error) {
	// The files' paths are cleaned as they are joined, so this is the folder in which they land.
	path = filepath.Clean(path)
	f := &Folder{path: path}
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder. Name a new or empty one", path)
	}
	entries, err := os.ReadDir(path)
	if errors.Is(err, fs.ErrNotExist) {
		return f, nil
	}
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(entries, isManifest) {
		f.manifest, err = os.ReadFile(f.pathOf(manifestName))
		return f, err
	}
	for _, entry := range entries {
		// A run that was killed leaves its staging folder.
		if !strings.HasPrefix(entry.Name(), stagingPrefix) {
			const message = "%s holds %s, and no site that invaract-lint wrote. Name a new or empty folder"
			return nil, fmt.Errorf(message, path, entry.Name())
		}
	}
	return f, nil
}

func isManifest(entry fs.DirEntry) bool {
	return entry.Name() == manifestName && entry.Type().IsRegular()
}

func (f *Folder) pathOf(name string) string { return filepath.Join(f.path, name) }

func manifestLine(name string, content []byte) string {
	return fmt.Sprintf("%x  %s\n", sha256.Sum256(content), name)
}

// ownFiles returns the names of the files that are still as an earlier run wrote them.
func (f *Folder) ownFiles() ([]string, error) {
	isWritten, isNamed := map[string]bool{}, map[string]bool{}
	for line := range strings.Lines(string(f.manifest)) {
		_, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
		isWritten[line] = true
		isNamed[name] = true
	}
	entries, err := os.ReadDir(f.path)
	if err != nil {
		return nil, err
	}
	own := make([]string, len(entries))
	parallel.For(len(entries), func(i int) {
		name := entries[i].Name()
		if !isNamed[name] || !entries[i].Type().IsRegular() {
			return
		}
		if content, err := os.ReadFile(f.pathOf(name)); err == nil && isWritten[manifestLine(name, content)] {
			own[i] = name
		}
	})
	return slices.DeleteFunc(own, func(name string) bool { return name == "" }), nil
}
