package importers

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/formats/datafolder"
)

// folderReader walks a table's folder for its partitions.
type folderReader struct {
	*importer
	// sample is the first Parquet file, from the table's folder. Its schema stands for all, as it does in Spark.
	sample string
	keys   []string
	// types holds for each key the narrowest type of its values so far.
	types []string
}

func (im *importer) parquetFolder() []*table {
	r := &folderReader{importer: im}
	r.walk()
	if r.sample == "" {
		im.fail("the folder has no Parquet file, at its top or in key=value folders. Name one table's folder, or a file")
	}
	if im.err != nil {
		return nil
	}
	t := im.parquetFile(filepath.Join(im.file, r.sample))
	if im.err != nil {
		im.err = fmt.Errorf("%s: %w", filepath.ToSlash(r.sample), im.err)
		return nil
	}
	r.addPartitions(t)
	if datafolder.TableFormat(im.file) == datafolder.Delta {
		t.format = "delta"
		im.warn("", "the Delta log is not read, so the schema may be out of date. Import what df.schema.json() gives, to be sure")
	}
	// The path may be "." or end in "..".
	absolute, err := filepath.Abs(im.file)
	if err != nil {
		im.fail("%w", err)
	}
	t.name = strings.TrimSuffix(filepath.Base(absolute), ".parquet")
	t.path = []string{t.name}
	t.folder = filepath.ToSlash(filepath.Clean(im.file))
	return []*table{t}
}

// walk takes in one Parquet file of each folder.
func (r *folderReader) walk() {
	files, err := datafolder.Files(r.file, func(folder string) bool {
		r.warn("", "dropped the folder %s, whose name is not key=value", filepath.ToSlash(folder))
		return false
	})
	if err != nil {
		r.fail("%w", err)
	}
	isTaken := map[string]bool{}
	for _, file := range files {
		folder := filepath.Dir(file.Path)
		if r.err == nil && !isTaken[folder] && isParquetFile(filepath.Join(r.file, file.Path)) {
			isTaken[folder] = true
			r.partition(file)
		}
	}
}

// partition takes in the keys and values that lead to a file.
func (r *folderReader) partition(file datafolder.File) {
	var keys []string
	for _, p := range file.Partitions {
		keys = append(keys, p.Key)
	}
	if r.sample == "" {
		r.sample = file.Path
		r.keys = keys
		r.types = make([]string, len(keys))
	}
	if !slices.EqualFunc(keys, r.keys, strings.EqualFold) {
		r.fail("%s and %s lie under different partition keys. Name one table's folder, or one of the files", filepath.ToSlash(r.sample), filepath.ToSlash(file.Path))
		return
	}
	for i, p := range file.Partitions {
		r.types[i] = widerType(r.types[i], partitionType(p))
	}
}

// addPartitions gives a key the type of its folders, even if the files hold the column too. So does Spark.
func (r *folderReader) addPartitions(t *table) {
	t.partitions = r.keys
	for i, key := range r.keys {
		f := t.field(key)
		if f == nil {
			f = &field{name: key}
			t.fields = append(t.fields, f)
		}
		*f = field{name: f.name, description: f.description, dataType: cmp.Or(r.types[i], "string")}
		if r.types[i] == "" {
			r.warn(key, "it is NULL in every folder's name, and became a string")
		}
	}
}
