package gitrepo

import (
	"bytes"
	"io/fs"
	"time"
)

// These make an entry an fs.DirEntry.

func (e *entry) Name() string               { return e.name }
func (e *entry) IsDir() bool                { return e.mode == modeDir }
func (e *entry) Type() fs.FileMode          { return info{entry: e}.Mode().Type() }
func (e *entry) Info() (fs.FileInfo, error) { return info{entry: e}, nil }

// info presents an entry as an fs.FileInfo.
type info struct {
	entry *entry
	size  int64
}

func (i info) Name() string       { return i.entry.name }
func (i info) Size() int64        { return i.size }
func (i info) ModTime() time.Time { return time.Time{} }
func (i info) IsDir() bool        { return i.entry.mode == modeDir }
func (i info) Sys() any           { return nil }

func (i info) Mode() fs.FileMode {
	switch i.entry.mode {
	case modeDir:
		return fs.ModeDir | 0o555
	case modeLink:
		return fs.ModeSymlink | 0o444
	case modeSubmodule:
		return fs.ModeIrregular
	}
	return 0o444
}

type file struct {
	*bytes.Reader
	info info
}

func (f file) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f file) Close() error               { return nil }
