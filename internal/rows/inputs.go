package rows

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/formats/datafolder"
	reposource "github.com/invaract/invaract-lint/internal/repo/source"
)

// input is one file of rows.
type input struct {
	path string
	// shown is the path without the values of tagged fields.
	shown  string
	folder folder
	// isPart is set on one of the many files that a program writes a dataset to. It may be empty, and holds nothing but rows.
	isPart bool
	// inFolder is set unless the user named the file itself.
	inFolder bool
}

// lister turns the paths that the user named into files.
type lister struct {
	*rules
	inputs []*input
	// seen holds the absolute paths of the inputs, and plain those of the folders that lie in no table.
	seen, plain map[string]bool
}

// listInputs gives each file once, however often it is named.
func (c *check) listInputs() ([]*input, error) {
	l := &lister{rules: c.rules, seen: map[string]bool{}, plain: map[string]bool{}}
	for _, path := range c.Files {
		var err error
		switch {
		case c.Replay:
			l.inputs = append(l.inputs, &input{path: path, shown: path})
		case len(c.Files) == 1 || !isBookkeeping(path):
			err = l.add(path)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.rules.shownPath(path), err)
		}
	}
	return l.inputs, nil
}

// isBookkeeping reports whether a path is one of those that the shell's * finds beside the data.
func isBookkeeping(path string) bool {
	name := filepath.Base(path)
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return false
	case info.IsDir():
		return name == "_temporary" || name == "_spark_metadata"
	}
	return bookkeepingFile.MatchString(name)
}

// bookkeepingFile matches what Spark, Hadoop, Databricks and Finder leave in a folder of data.
// Any other file that the user names is read, whatever its name starts with.
var bookkeepingFile = regexp.MustCompile(
	`^(_SUCCESS|_metadata|_common_metadata|_(started|committed)_\w+|\..+\.crc|\.DS_Store|.+\._COPYING_|.+_\$folder\$)$`)

func (l *lister) add(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return reposource.Cause(err)
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return l.addFile(&input{path: path}, absolute, l.partitionsDownTo(filepath.Dir(absolute)))
	}
	if err := l.refuseTable(absolute); err != nil {
		return err
	}
	files, err := datafolder.Files(path, func(string) bool { return true })
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		failure.Path = l.shownPath(failure.Path)
	}
	if err != nil {
		return err
	}
	// Spark writes no file for a partitioned dataset without rows.
	if _, err := os.Stat(filepath.Join(path, "_SUCCESS")); err != nil && len(files) == 0 {
		return errors.New("the folder has no data file, and no _SUCCESS. Check that the job has finished")
	}
	above := l.partitionsDownTo(absolute)
	for _, file := range files {
		partitions := slices.Clip(above)
		for _, p := range file.Partitions {
			partitions = append(partitions, l.partitionOf(p))
		}
		in := &input{path: filepath.Join(path, file.Path), inFolder: true}
		if err := l.addFile(in, filepath.Join(absolute, file.Path), partitions); err != nil {
			return err
		}
	}
	return nil
}

func (l *lister) addFile(in *input, absolute string, partitions folder) error {
	if l.seen[absolute] {
		return nil
	}
	l.seen[absolute] = true
	in.shown = l.shownPath(in.path)
	in.folder = partitions.innermost()
	in.isPart = len(in.folder) > 0 || strings.HasPrefix(filepath.Base(absolute), "part-")
	l.inputs = append(l.inputs, in)
	if err := l.refuseTable(filepath.Dir(absolute)); err != nil {
		return err
	}
	// A link may lead into a table.
	if target, err := filepath.EvalSymlinks(absolute); err == nil {
		return l.refuseTable(filepath.Dir(target))
	}
	return nil
}

// partitionsDownTo reads the key=value folders in which an absolute path ends.
// They may lie above the dataset, so they count only from the first that names a field.
func (l *lister) partitionsDownTo(path string) (found folder) {
	for ; ; path = filepath.Dir(path) {
		named, isPartition := datafolder.PartitionOf(filepath.Base(path))
		if !isPartition {
			break
		}
		p := l.partitionOf(named)
		p.yields = p.field != nil && !p.field.Partitioned
		found = slices.Insert(found, 0, p)
	}
	for len(found) > 0 && found[0].field == nil {
		found = found[1:]
	}
	return found
}

// refuseTable fails for a folder in a table, whose files also hold rows that were deleted or never committed.
func (l *lister) refuseTable(folder string) error {
	for ; !l.plain[folder]; folder = filepath.Dir(folder) {
		if format := datafolder.TableFormat(folder); format != "" {
			const message = "%s is a table in the %s format, whose files are not its rows. Check it on Spark, with the SQL that --emit-sql prints"
			return fmt.Errorf(message, l.shownPath(folder), format)
		}
		l.plain[folder] = true
	}
	return nil
}
