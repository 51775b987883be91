// Package atomicfile replaces files so that a reader, a crash or a full disk never leaves half of one.
package atomicfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// File is a new file that takes its name only on Commit.
type File struct {
	*os.File
	target string
}

// Create starts the replacement of path, following a link to it.
func Create(path string, mode fs.FileMode) (*File, error) {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		path = real
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("cannot write %s: it is not a regular file", path)
	}
	temporary, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return nil, cannotWrite(path, err)
	}
	f := &File{temporary, path}
	if err := temporary.Chmod(mode); err != nil {
		f.Discard()
		return nil, cannotWrite(path, err)
	}
	return f, nil
}

// Commit gives the file its name.
func (f *File) Commit() error {
	err := errors.Join(f.Sync(), f.Close())
	if err == nil {
		err = os.Rename(f.Name(), f.target)
	}
	return cannotWrite(f.target, err)
}

// Discard removes the file, unless it was committed.
func (f *File) Discard() {
	// After Commit, both fail harmlessly.
	_ = f.Close()
	_ = os.Remove(f.Name())
}

// Write replaces a file's content and keeps its mode. A new file gets the given mode, and an equal one is left alone.
func Write(path string, content []byte, mode fs.FileMode) error {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		mode = info.Mode().Perm()
		if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, content) {
			return nil
		}
	}
	f, err := Create(path, mode)
	if err != nil {
		return err
	}
	defer f.Discard()
	if _, err := f.Write(content); err != nil {
		return cannotWrite(path, err)
	}
	return f.Commit()
}

// cannotWrite names the file that was asked for, not the temporary one.
func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// WriteAll replaces files that belong together: none of them, unless all could be written out.
func WriteAll(mode fs.FileMode, contents map[string][]byte) error {
	var ready []*File
	for _, path := range slices.Sorted(maps.Keys(contents)) {
		f, err := Create(path, mode)
		if err != nil {
			return err
		}
		defer f.Discard()
		if _, err := f.Write(contents[path]); err != nil {
			return cannotWrite(path, err)
		}
		ready = append(ready, f)
	}
	for _, f := range ready {
		if err := f.Commit(); err != nil {
			return err
		}
	}
	return nil
}
