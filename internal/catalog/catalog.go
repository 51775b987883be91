// Package catalog answers what a data catalog is asked, from a repository alone: where a column comes from and goes,
// how it has changed, and which violations there were. Its answers are plain data. The packages below it show them.
package catalog

import (
	"cmp"
	"slices"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/repo/graph"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/report"
)

// Catalog holds the contracts of one state of a repository, and the places that they write and read.
// It reads a plan when a question first needs it, so it is safe for concurrent use only after Complete.
type Catalog struct {
	View *project.View
	// Contracts holds the valid ones, those of upstreams too, in the order of their ids.
	Contracts []*Contract

	graph  *graph.Graph
	places map[string]*Place
}

// Contract is a contract, in which each input without a schema has its producer's.
type Contract struct {
	*contract.Contract
	Unit *project.Unit
	// Reads and Writes stand for its inputs and outputs, in their order.
	Reads, Writes []*Dataset

	// plan and steps are set once it is traced.
	plan  PlanState
	steps []*Step
}

// Dataset is an input or an output.
type Dataset struct {
	*contract.Dataset
	Contract *Contract
	// Places has one place, unless an input reads several outputs at once, as with a pattern.
	Places []*Place
	// isUndeclared is set if only the contract's plan names it.
	isUndeclared bool
	// renamed maps a column that is read by position to the name under which it was written, in lower case.
	renamed map[string]string
	// listed holds the columns that its schema names. It is filled on first use.
	listed map[*Column]bool
}

// New returns the catalog of a view.
func New(view *project.View) *Catalog {
	c := &Catalog{View: view, graph: graph.Of(view), places: map[string]*Place{}}
	for _, u := range c.graph.Contracts() {
		c.Contracts = append(c.Contracts, &Contract{Contract: c.graph.Contract(u), Unit: u})
	}
	slices.SortStableFunc(c.Contracts, func(a, b *Contract) int { return cmp.Compare(a.ID, b.ID) })
	// The outputs come first, so that a place is spelled as its producer spells it.
	for _, each := range c.Contracts {
		for _, output := range each.Outputs {
			d := c.newDataset(each, output)
			each.Writes = append(each.Writes, d)
			d.Places[0].Writers = append(d.Places[0].Writers, d)
		}
	}
	for _, each := range c.Contracts {
		for _, input := range each.Inputs {
			d := c.newDataset(each, input)
			each.Reads = append(each.Reads, d)
			for _, place := range d.Places {
				place.Readers = append(place.Readers, d)
			}
		}
	}
	return c
}

func (c *Catalog) newDataset(of *Contract, declared *contract.Dataset) *Dataset {
	d := &Dataset{Dataset: declared, Contract: of}
	declaration := graph.Declaration{Unit: of.Unit, Dataset: declared}
	if !declared.Output {
		d.renamed = c.graph.WrittenNames(declaration)
		for _, supplier := range c.graph.MaySupply(declaration) {
			if place := c.placeOf(supplier); !slices.Contains(d.Places, place) {
				d.Places = append(d.Places, place)
			}
		}
	}
	if d.Places == nil {
		d.Places = []*Place{c.placeOf(declaration)}
	}
	return d
}

func (c *Catalog) placeOf(d graph.Declaration) *Place {
	key := c.graph.PlaceKey(d)
	if c.places[key] == nil {
		c.places[key] = newPlace(d.Dataset.Location.Resolve(c.graph.LocationsOf(d.Unit)))
	}
	return c.places[key]
}

// Places returns every table and path, in the order of their locations.
func (c *Catalog) Places() []*Place {
	places := make([]*Place, 0, len(c.places))
	for _, place := range c.places {
		places = append(places, place)
	}
	slices.SortFunc(places, func(a, b *Place) int { return cmp.Compare(a.Location, b.Location) })
	return places
}

// LeftOut says which contracts the catalog may lack: those that are invalid, and those in paths that cannot be read.
func (c *Catalog) LeftOut() []report.Finding {
	found := c.View.Discovery()
	gaps := slices.Clone(found.Findings)
	for _, root := range found.Missing {
		gaps = append(gaps, project.NotFound(root))
	}
	for _, root := range c.View.Settings.UpstreamRoots {
		upstream := c.View.Upstream(root, c.View.Settings)
		gaps = append(gaps, upstream.Findings...)
	}
	for _, u := range c.unusable() {
		gap := u.Document().Findings[0]
		if errs := project.ErrorsAmong(u.Document().Findings); errs != nil {
			gap = errs[0]
		}
		gap.Message = "it is left out: " + gap.Message
		gaps = append(gaps, gap)
	}
	return gaps
}

// unusable returns the files that are meant as contracts, or may be, and give none.
func (c *Catalog) unusable() []*project.Unit {
	units := c.graph.Invalid()
	hasConfig := c.View.Settings.File.Name != ""
	for _, u := range c.View.Units() {
		document := u.Document()
		isUnread := document.Kind == project.UnreadableFile || document.Kind == project.LFSPointer
		// Without a config, a search meets all sorts of YAML, and only an id marks what is left of a contract.
		isStub := document.Kind == project.OtherYAML && (hasConfig || document.ID() != "")
		if document.Findings != nil && (isUnread || isStub) {
			units = append(units, u)
		}
	}
	return units
}

// Complete reads every plan and follows every tag, so that no later question changes the catalog.
func (c *Catalog) Complete() {
	c.trace(c.Contracts)
	for _, place := range c.Places() {
		c.addTags(place)
	}
	for _, each := range c.Contracts {
		for _, d := range each.Datasets() {
			d.listColumns()
		}
	}
}

// Datasets returns the inputs, then the outputs.
func (c *Contract) Datasets() []*Dataset { return slices.Concat(c.Reads, c.Writes) }

func contractsOf(datasets []*Dataset) []*Contract {
	contracts := make([]*Contract, len(datasets))
	for i, d := range datasets {
		contracts[i] = d.Contract
	}
	return contracts
}
