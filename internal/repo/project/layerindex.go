package project

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// layerIndex finds the layers that may cover a file, without trying each one's globs.
// It maps a path from the config's folder to the numbers of the layers that have a glob which starts there.
type layerIndex map[string][]int

func indexLayers(layers []*Layer) layerIndex {
	index := layerIndex{}
	for number, layer := range layers {
		if layer.Paths == nil {
			index["."] = append(index["."], number)
		}
		for _, glob := range layer.Paths {
			start := fixedStart(cleanGlob(glob))
			index[start] = append(index[start], number)
		}
	}
	return index
}

// fixedStart returns a path within which all matches of a glob lie.
func fixedStart(glob string) string {
	if glob == "" || strings.Contains(glob, `\`) {
		return "."
	}
	start, _ := doublestar.SplitPattern(glob + "/*")
	return start
}

// candidates returns, in order, the numbers of the layers that may cover one of some paths from the config's folder.
func (x layerIndex) candidates(paths []string) []int {
	numbers := slices.Clone(x["."])
	for _, each := range paths {
		for ; each != path.Dir(each); each = path.Dir(each) {
			numbers = append(numbers, x[each]...)
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}
