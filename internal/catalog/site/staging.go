package site

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/invaract/invaract-lint/internal/atomicfile"
)

const stagingPrefix = manifestName + "-"

// staging is the next site, in a hidden folder inside the one that it is for. That folder itself is never moved,
// so whatever else is in it stays, and it may be a mount or a checkout.
type staging struct {
	to   *Folder
	path string
	// madeFolder is set if the site's folder did not exist.
	madeFolder bool
	// holdsOldFiles is set if they could not be put back, so that they are not discarded.
	holdsOldFiles bool

	mu sync.Mutex
	// lines holds the manifest's, by the names of their files.
	lines map[string]string
}

// move is a file's way into or out of the site.
type move struct{ from, to string }

func (f *Folder) stage() (*staging, error) {
	_, err := os.Lstat(f.path)
	s := &staging{to: f, madeFolder: err != nil, lines: map[string]string{}}
	if err := os.MkdirAll(f.path, 0o777); err != nil {
		return nil, err
	}
	s.path, err = os.MkdirTemp(f.path, stagingPrefix)
	return s, err
}

// add makes a file. It is safe for concurrent use, each call with a buffer of its own.
func (s *staging) add(ctx context.Context, f file, buffer *bytes.Buffer) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err := f.make(buffer); err != nil {
		return err
	}
	line := manifestLine(f.name, buffer.Bytes())
	s.mu.Lock()
	s.lines[f.name] = line
	s.mu.Unlock()
	return os.WriteFile(filepath.Join(s.path, f.name), buffer.Bytes(), 0o666)
}

// commit swaps the old files for the new, or none.
func (s *staging) commit() error {
	old, err := s.to.ownFiles()
	if err != nil {
		return err
	}
	var (
		moves    []move
		manifest []byte
	)
	for _, name := range old {
		moves = append(moves, move{s.to.pathOf(name), filepath.Join(s.path, name+".old")})
	}
	for _, name := range slices.Sorted(maps.Keys(s.lines)) {
		if _, isOwn := slices.BinarySearch(old, name); !isOwn && exists(s.to.pathOf(name)) {
			const message = "%s is not as invaract-lint wrote it, and the site needs that name. Move it away, or delete it"
			return fmt.Errorf(message, s.to.pathOf(name))
		}
		moves = append(moves, move{filepath.Join(s.path, name), s.to.pathOf(name)})
		manifest = append(manifest, s.lines[name]...)
	}
	// With both manifests, the run after a crash still knows every file.
	if err := s.writeManifest(slices.Concat(s.to.manifest, manifest)); err != nil {
		return err
	}
	for i, m := range moves {
		if err := os.Rename(m.from, m.to); err != nil {
			return errors.Join(err, s.undo(moves[:i]))
		}
	}
	if err := s.writeManifest(manifest); err != nil {
		return errors.Join(err, s.undo(moves))
	}
	return nil
}

func (s *staging) undo(moves []move) error {
	for _, m := range slices.Backward(moves) {
		if err := os.Rename(m.to, m.from); err != nil {
			s.holdsOldFiles = true
			return fmt.Errorf("some files of the old site are left in %s: %w", s.path, err)
		}
	}
	if s.to.manifest == nil {
		return os.Remove(s.to.pathOf(manifestName))
	}
	return s.writeManifest(s.to.manifest)
}

func (s *staging) writeManifest(content []byte) error {
	return atomicfile.Write(s.to.pathOf(manifestName), content, 0o644)
}

// discard removes what is left. That is of no use, so a failure here is none of the run's.
func (s *staging) discard() {
	if !s.holdsOldFiles {
		_ = os.RemoveAll(s.path)
	}
	if s.madeFolder {
		_ = os.Remove(s.to.path) // only if it is empty
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
