package project

import (
	"slices"
	"testing"
)

func TestLayerIndexOffersEachLayerThatMatches(t *testing.T) {
	globs := []string{
		".", "/", "", "a", "a/", "./a/b", "/a/b", "a/**", "**/b", "a/*/c.yaml", "{a/b,d}", "a/{b,e}/c.yaml",
		"a/b/c.yaml", "a/[bc]", `a/\[x\]`, `a\/b`, "..", "../d", "ab",
	}
	for _, glob := range globs {
		index := indexLayers([]*Layer{{Paths: []string{"other"}}, {Paths: []string{glob}}})
		for _, file := range []string{"c.yaml", "a/c.yaml", "a/b/c.yaml", "a/[x]/c.yaml", "d/b/c.yaml", "../d/c.yaml"} {
			got := index.candidates([]string{file})
			if slices.Contains(got, 0) || matchesAny([]string{glob}, file) && !slices.Contains(got, 1) {
				t.Errorf("%q, at %s: got the layers %v", glob, file, got)
			}
		}
	}
}
