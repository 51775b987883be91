// Package overwrite keeps a run from writing over a file that it reads, or over another of its own outputs.
package overwrite

import (
	"fmt"
	"io/fs"
	"path/filepath"
)

// Output is a file that a run is about to write. It need not exist.
type Output struct {
	// What names it for the user, such as "--out" or "the plan".
	What string
	// Path is empty for an output that was not asked for.
	Path string
}

// Check returns an error that names both sides if an output would land on an input or on another output,
// however the two are spelt. Call it before any work.
//
// An input is a file, which need not exist, or a folder, which stands for all that is or will be in it.
// Empty paths are left out, and so are outputs that are streams.
func Check(inputs []string, outputs ...Output) error {
	var files targets
	for _, output := range outputs {
		if output.Path == "" || IsStream(output.Path) {
			continue
		}
		at := placeOf(output.Path)
		if earlier, taken := files.find(at); taken {
			const message = "%s %s and %s %s are the same file. Give one of them another name"
			return fmt.Errorf(message, earlier.What, earlier.Path, output.What, output.Path)
		}
		files.add(target{output, at})
	}
	if files.all == nil {
		return nil
	}
	for _, input := range inputs {
		if input == "" {
			continue
		}
		if err := files.spare(input); err != nil {
			return err
		}
	}
	return nil
}

// target is an output, and where it lands.
type target struct {
	Output
	place
}

// targets finds an output by its place, without comparing each of thousands with every other.
type targets struct {
	all    []target
	byName map[string]target
	// bySize holds those that exist. Only files of one size can be hard links of each other.
	bySize map[int64][]target
}

func (t *targets) add(file target) {
	if t.all == nil {
		t.byName = map[string]target{}
		t.bySize = map[int64][]target{}
	}
	t.all = append(t.all, file)
	t.byName[file.name] = file
	if file.info != nil {
		t.bySize[file.info.Size()] = append(t.bySize[file.info.Size()], file)
	}
}

func (t *targets) find(at place) (target, bool) {
	if file, found := t.byName[at.name]; found || at.info == nil {
		return file, found
	}
	for _, file := range t.bySize[at.info.Size()] {
		if file.isSameFile(at) {
			return file, true
		}
	}
	return target{}, false
}

// spare returns an error if a target lands on an input.
func (t *targets) spare(input string) error {
	at := placeOf(input)
	if at.info != nil && at.info.IsDir() {
		return t.spareFolder(input, at)
	}
	if file, found := t.find(at); found {
		const message = "%s %s would be written over %s, which this run reads. Give it another name"
		return fmt.Errorf(message, file.What, file.Path, input)
	}
	return nil
}

func (t *targets) spareFolder(folder string, at place) error {
	if err := t.stayOutOf(folder, at); err != nil {
		return err
	}
	// A file in the folder may be a link to an output. The final separator follows a link to the folder itself.
	return filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil //nolint:nilerr // the run reports what it cannot read
		}
		if inner := placeOf(path); inner.info != nil && inner.info.IsDir() {
			return t.stayOutOf(path, inner)
		}
		return t.spare(path)
	})
}

func (t *targets) stayOutOf(folder string, at place) error {
	for _, file := range t.all {
		if file.isWithin(at) {
			const message = "%s %s would be written into the folder %s, which this run reads. Put it somewhere else"
			return fmt.Errorf(message, file.What, file.Path, folder)
		}
	}
	return nil
}
