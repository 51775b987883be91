package graph

import (
	"slices"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/repo/project"
)

// Declaration is an input or an output, with the unit whose contract declares it.
type Declaration struct {
	Unit    *project.Unit
	Dataset *contract.Dataset
}

func (g *Graph) namesOf(d Declaration) []name { return namesOf(d.Dataset, g.LocationsOf(d.Unit)) }

func (g *Graph) indexAt(names []name) *index {
	return g.indexWith(func() []clue { return g.cluesAt(names) })
}

// PlaceKey is the same for two datasets at the very same location, in any spelling.
func (g *Graph) PlaceKey(d Declaration) string {
	n := nameOf(d.Dataset.Location.Resolve(g.LocationsOf(d.Unit)))
	return n.root + "/" + n.below
}

// Producers returns the outputs at the very location of a dataset, in any spelling.
func (g *Graph) Producers(d Declaration) []Declaration {
	names := g.namesOf(d)
	return g.indexAt(names).outputs.at[names[0]]
}

// Suppliers returns the outputs that an input reads. They are those at its location. If there are none, they are those
// that it reads under another name: a table with or without its catalog, the table's folder, a partition or a pattern.
func (g *Graph) Suppliers(input Declaration) []Declaration {
	names := g.namesOf(input)
	outputs := g.indexAt(names).outputs
	if exact := outputs.at[names[0]]; exact != nil {
		return exact
	}
	var met []name
	for _, n := range names {
		met = append(met, slices.DeleteFunc(outputs.namesMatching(n), n.goesDownTo)...)
	}
	return outputs.named(met)
}

// MaySupply is Suppliers, or if there are none, the outputs in the folders around an input and inside it. Tags flow from those too.
func (g *Graph) MaySupply(input Declaration) []Declaration {
	if suppliers := g.Suppliers(input); len(suppliers) > 0 {
		return suppliers
	}
	x, met := g.namesMet(input)
	return slices.DeleteFunc(x.outputs.named(met), func(output Declaration) bool { return output.Unit == input.Unit })
}

// Readers returns the inputs that read an output. The output need not be in the graph.
func (g *Graph) Readers(output Declaration) []Declaration {
	names := g.namesOf(output)
	x := g.indexAt(names)
	var met []name
	for _, n := range names {
		for _, theirs := range x.inputs().namesAround(n) {
			hasOwnProducer := theirs != names[0] && x.outputs.at[theirs] != nil
			if !hasOwnProducer && !n.goesDownTo(theirs) && !theirs.goesDownTo(n) {
				met = append(met, theirs)
			}
		}
	}
	return x.inputs().named(met)
}

// Sharing returns the units that declare the very location of a dataset, as an input or as an output.
func (g *Graph) Sharing(d Declaration) (units []*project.Unit) {
	names := g.namesOf(d)
	x := g.indexAt(names)
	for _, other := range slices.Concat(x.inputs().at[names[0]], x.outputs.at[names[0]]) {
		units = append(units, other.Unit)
	}
	return units
}
