// Package datafolder reads the layout of a dataset's folder, as Spark and Hive write it.
package datafolder

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// File is a file of a dataset.
type File struct {
	// Path starts at the dataset's folder.
	Path string
	// Partitions holds the key=value folders on that path, the outermost first.
	Partitions []Partition
}

// IsHidden reports whether Spark passes over a name, such as _SUCCESS or a checksum's.
func IsHidden(name string) bool {
	return strings.HasPrefix(name, ".") ||
		strings.HasPrefix(name, "_") && !strings.Contains(name, "=") ||
		strings.HasSuffix(name, "._COPYING_") ||
		strings.HasSuffix(name, "_$folder$")
}

// Files lists what is not hidden below a folder, by name, and follows links.
// It enters a folder that is no partition only if enter, which gets its path from the root, says so.
func Files(root string, enter func(folder string) bool) ([]File, error) {
	info, err := os.Stat(root)
	if err != nil {
		return nil, err
	}
	w := &walker{root: root, enter: enter}
	err = w.walk("", nil, []fs.FileInfo{info})
	return w.files, err
}

var errLoop = errors.New("it is a link to a folder around it. Remove the link")

type walker struct {
	root  string
	enter func(folder string) bool
	files []File
}

// walk lists a folder. The trail holds that folder and those around it.
func (w *walker) walk(folder string, partitions []Partition, trail []fs.FileInfo) error {
	entries, err := os.ReadDir(filepath.Join(w.root, folder))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if IsHidden(entry.Name()) {
			continue
		}
		if err := w.visit(filepath.Join(folder, entry.Name()), partitions, trail); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) visit(path string, partitions []Partition, trail []fs.FileInfo) error {
	info, err := os.Stat(filepath.Join(w.root, path))
	if err != nil {
		return err
	}
	if !info.IsDir() {
		w.files = append(w.files, File{Path: path, Partitions: partitions})
		return nil
	}
	if p, isPartition := PartitionOf(filepath.Base(path)); isPartition {
		partitions = append(slices.Clip(partitions), p)
	} else if !w.enter(path) {
		return nil
	}
	if slices.ContainsFunc(trail, func(around fs.FileInfo) bool { return os.SameFile(around, info) }) {
		return &fs.PathError{Op: "enter", Path: filepath.Join(w.root, path), Err: errLoop}
	}
	return w.walk(path, partitions, append(slices.Clip(trail), info))
}

// The formats in which a log, and not the folder, says which files and rows belong to a table.
const (
	Delta   = "Delta"
	Hudi    = "Hudi"
	Iceberg = "Iceberg"
)

// TableFormat returns the format of the table whose root a folder is, or "" for a plain folder.
func TableFormat(folder string) string {
	if _, err := os.Stat(filepath.Join(folder, "_delta_log")); err == nil {
		return Delta
	}
	if _, err := os.Stat(filepath.Join(folder, ".hoodie")); err == nil {
		return Hudi
	}
	entries, _ := os.ReadDir(filepath.Join(folder, "metadata")) // most folders have none
	for _, entry := range entries {
		if icebergMetadata.MatchString(entry.Name()) {
			return Iceberg
		}
	}
	return ""
}

// icebergMetadata matches v3.metadata.json, and 00003-UUID.metadata.json, packed or not.
var icebergMetadata = regexp.MustCompile(`^v?\d.*\.metadata\.json(\.gz)?$`)
