package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/repo/graph"
	"github.com/invaract/invaract-lint/internal/suggest"
)

// Target is what a user asks about: a contract or a place, and perhaps one of its fields.
type Target struct {
	// Text is the target as it was typed.
	Text string
	// Contracts is set if it names a contract, and Places otherwise. Several contracts may share an id.
	Contracts []*Contract
	Places    []*Place
	// Field is a dotted path, or empty. It need not exist any more.
	Field string
}

// Find reads a target: a contract's id or file, or a location, optionally followed by .FIELD.
// The longest name that exists wins, since ids, locations and fields may all have dots.
func (c *Catalog) Find(text string) (*Target, error) {
	for end := len(text); end > 0; end = strings.LastIndexByte(text[:end], '.') {
		t := &Target{Text: text, Contracts: c.contractsNamed(text[:end]), Field: strings.TrimPrefix(text[end:], ".")}
		if t.Contracts == nil {
			t.Places = c.placesNamed(text[:end])
		}
		if t.Contracts != nil || t.Places != nil {
			return t, nil
		}
		if err := c.refuseInvalid(text[:end]); err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("'%s' is no contract, location or column. %s", text, advice(text, c.names()))
}

func (c *Catalog) contractsNamed(name string) (found []*Contract) {
	file := c.View.Files.Typed(name).Name
	for _, each := range c.Contracts {
		if each.ID == name || each.Unit.Name == file || each.Unit.Shown == name {
			found = append(found, each)
		}
	}
	return found
}

func (c *Catalog) placesNamed(name string) (found []*Place) {
	if c.Contracts == nil {
		return nil
	}
	location := contract.Location(name).Resolve(c.View.Settings.Locations)
	asked := graph.Declaration{Unit: c.Contracts[0].Unit, Dataset: &contract.Dataset{Location: location}}
	if place := c.places[c.graph.PlaceKey(asked)]; place != nil {
		return []*Place{place}
	}
	// An input may have another name for the place of its producer.
	for _, each := range c.Contracts {
		for _, input := range each.Reads {
			if input.Location.Resolve(c.graph.LocationsOf(each.Unit)).Identity() == location.Identity() {
				return input.Places
			}
		}
	}
	return nil
}

func (c *Catalog) refuseInvalid(name string) error {
	for _, u := range c.unusable() {
		if u.ID() == name || u.Name == c.View.Files.Typed(name).Name {
			return fmt.Errorf("%s is not a valid contract. Run 'invaract-lint %[1]s' to see why", u.Shown)
		}
	}
	return nil
}

// columnsOf returns a target's columns, each place's followed by its rows if no field is named.
// A contract stands for its outputs. For a field that those lack, it stands for its inputs.
func (c *Catalog) columnsOf(t *Target) (columns []*Column, _ error) {
	written, read := t.Places, []*Dataset(nil)
	for _, each := range t.Contracts {
		for _, output := range each.Writes {
			written = append(slices.Clip(written), output.Places[0])
		}
		read = append(read, each.Reads...)
	}
	var names []string
	for _, place := range written {
		// Only the plan knows the columns of an output without a schema.
		c.trace(contractsOf(place.Writers))
		if t.Field == "" {
			columns = append(append(columns, place.Columns()...), place.Rows)
			continue
		}
		columns = append(columns, place.ColumnsAt(t.Field)...)
		for _, column := range place.Columns() {
			names = append(names, column.Field)
		}
	}
	if columns == nil {
		columns = t.columnsAmong(read)
	}
	if columns == nil && t.Field != "" {
		owner := strings.TrimSuffix(t.Text, "."+t.Field)
		return nil, fmt.Errorf("'%s' has no column '%s'. %s", owner, t.Field, columnAdvice(t.Field, names))
	}
	return columns, nil
}

func (t *Target) columnsAmong(datasets []*Dataset) (columns []*Column) {
	for _, d := range datasets {
		columns = append(columns, d.ColumnsAt(t.Field)...)
	}
	return columns
}

func columnAdvice(field string, names []string) string {
	if names == nil {
		return "No contract declares its columns, and no plan writes them."
	}
	return suggest.Fix(field, names)
}

// names returns every target, in each of its forms.
func (c *Catalog) names() (names []string) {
	for _, each := range c.Contracts {
		names = append(names, each.ID, each.Unit.Shown)
		for _, output := range each.Writes {
			for path := range output.AllFields() {
				names = append(names, each.ID+"."+path)
			}
		}
	}
	for _, place := range c.Places() {
		names = append(names, string(place.Location))
		for _, column := range place.Columns() {
			names = append(names, column.String())
		}
	}
	return names
}

// advice names the nearest spelling. Failing that, it names a few whose last part is near the text's, or that hold the text.
func advice(text string, names []string) string {
	const most = 5
	lastPart := func(name string) string { return name[strings.LastIndexAny(name, "./")+1:] }
	nearest := suggest.Nearest(text, names)
	for _, isNear := range []func(name string) bool{
		func(name string) bool { return name == nearest },
		func(name string) bool { return strings.EqualFold(lastPart(name), lastPart(text)) },
		func(name string) bool { return suggest.Nearest(lastPart(text), []string{lastPart(name)}) != "" },
		func(name string) bool { return strings.Contains(strings.ToLower(name), strings.ToLower(text)) },
	} {
		var near []string
		for _, name := range names {
			if len(near) < most && isNear(name) && !slices.Contains(near, name) {
				near = append(near, name)
			}
		}
		if near != nil {
			return "Did you mean '" + strings.Join(near, "', '") + "'?"
		}
	}
	return "Name a contract's id or file, or a location, with or without .FIELD."
}
