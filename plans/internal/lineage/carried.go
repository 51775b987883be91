package lineage

import (
	"slices"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans/internal/ir"
)

// Carried returns the tags that reach the fields of the contract's outputs, each once.
func (t *Tracer) Carried() (carried []Tag) {
	type key struct {
		output      *contract.Dataset
		field, name string
	}
	seen := map[key]bool{}
	for _, s := range t.plan.Statements {
		output := t.Best(s.Target, ir.Output).Dataset
		if output == nil {
			continue
		}
		for _, tag := range t.carriedBy(s, output) {
			if k := (key{output, PathText(tag.Path), tag.Name}); !seen[k] {
				seen[k] = true
				carried = append(carried, tag)
			}
		}
	}
	return carried
}

func (t *Tracer) carriedBy(s *ir.Statement, output *contract.Dataset) (carried []Tag) {
	carry := func(l Lineage, path []string) {
		for _, source := range l.Sources {
			for _, name := range source.Tags {
				origin := "contract '" + t.contract.ID + "', which derives the field from " + source.String()
				carried = append(carried, Tag{Dataset: output, Path: path, Name: name, Origin: origin})
			}
		}
	}
	for _, w := range WrittenBy(s) {
		for _, inside := range memberPaths(w.Value.Type) {
			carry(t.Of(w, inside...), slices.Concat(w.Path, inside))
		}
	}
	// A column that a statement adds may be one that it removes, under another name.
	for _, column := range t.storage.alterations[s].Added {
		carry(t.resolved(t.storedAt(s.Target, column)), []string{column})
	}
	return carried
}

// memberPaths returns the path to each innermost member of a type, so that a tag on one does not mark the others.
// A map is taken whole, since its keys are no member.
func memberPaths(t contract.Type) (paths [][]string) {
	if len(t.Nested()) == 0 || holdsMap(t) {
		return [][]string{nil}
	}
	for _, m := range t.Nested() {
		for _, inner := range memberPaths(m.Type) {
			paths = append(paths, append([]string{m.Name}, inner...))
		}
	}
	return paths
}

func holdsMap(t contract.Type) bool {
	return t.Name == "map" || slices.ContainsFunc(t.Elements, holdsMap)
}
