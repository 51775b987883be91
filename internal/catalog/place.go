package catalog

import (
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
)

// anyField is the one column of a place whose fields no contract declares, and of which a job may read any.
const anyField = "*"

// Place is a table or a path, under all its spellings.
type Place struct {
	// Location has no ref:// that the config knows.
	Location         contract.Location
	Writers, Readers []*Dataset
	// Rows stands for which rows there are. A field that only filters, joins or groups leads there.
	Rows *Column

	// columns and byField are filled on first use. byField goes by paths in lower case, and also has the structs.
	columns []*Column
	byField map[string][]*Column
	// declared counts the columns that contracts declare. Those that only plans name come after them.
	declared int
	hasTags  bool
}

// Column is a field of a place that has no declared members, or the rows of a place.
type Column struct {
	Place *Place
	// Field is a dotted path. It is empty for the rows.
	Field string
	// Declared is the first declaration, by a writer if one has it. It is nil if only a plan names the column.
	Declared *contract.Field
	// Tags holds, in order, those that any contract declares on it or that plans carry to it.
	Tags []string
	// Steps holds the ways in which jobs write it, and Uses the links by which they read it.
	Steps []*Step
	Uses  []*Link

	// hasStrayTags is set if some of its tags came by way of a dataset that a contract does not declare.
	hasStrayTags bool
}

func newPlace(location contract.Location) *Place {
	p := &Place{Location: location}
	p.Rows = &Column{Place: p}
	return p
}

// IsRows reports whether the column stands for the rows of its place.
func (c *Column) IsRows() bool { return c.Field == "" }

// String returns the column as a target: LOCATION.FIELD, or the location alone for the rows.
func (c *Column) String() string {
	if c.IsRows() {
		return string(c.Place.Location)
	}
	return string(c.Place.Location) + "." + c.Field
}

// Declared returns the first declaration of the place, by a writer if it has one. It is empty if only a plan names the place.
func (p *Place) Declared() *contract.Dataset {
	if all := p.declarations(); len(all) > 0 {
		return all[0].Dataset
	}
	return &contract.Dataset{Location: p.Location}
}

// declarations returns the writers, and then the readers. An input of several places says nothing of any one.
func (p *Place) declarations() []*Dataset {
	return slices.DeleteFunc(slices.Concat(p.Writers, p.Readers), func(d *Dataset) bool { return len(d.Places) > 1 })
}

// Description returns the first that a contract gives, or "".
func (p *Place) Description() string {
	for _, d := range p.declarations() {
		if d.Description != "" {
			return d.Description
		}
	}
	return ""
}

// Fields returns the top-level fields that any contract declares there, each by its first declaration.
func (p *Place) Fields() (fields []*contract.Field) {
	isListed := map[string]bool{}
	for _, d := range p.declarations() {
		for _, f := range d.Fields {
			if name := strings.ToLower(f.Name); !isListed[name] && d.renamed[name] == "" {
				isListed[name] = true
				fields = append(fields, f)
			}
		}
	}
	return fields
}

// Columns returns those that the writers declare, then the readers', and then those that only plans name.
func (p *Place) Columns() []*Column {
	if p.byField != nil {
		return p.columns
	}
	p.byField = map[string][]*Column{}
	for _, d := range p.declarations() {
		p.declare(d, nil, d.Fields)
	}
	p.declared = len(p.columns)
	return p.columns
}

// declare adds the fields that are new, below the structs with these paths. The first declaration settles what has members.
func (p *Place) declare(d *Dataset, around []string, fields []*contract.Field) {
	parent := ""
	if around != nil {
		parent = around[len(around)-1]
	}
	for _, f := range fields {
		path := contract.FieldPath(parent, f.Name)
		known := p.byField[strings.ToLower(path)]
		isColumn := len(known) == 1 && strings.EqualFold(known[0].Field, path)
		switch {
		case isColumn || d.renamed[strings.ToLower(path)] != "":
		case len(f.Properties) > 0:
			p.declare(d, append(slices.Clip(around), path), f.Properties)
		case known == nil:
			p.add(&Column{Place: p, Field: path, Declared: f}, around)
		}
	}
}

func (p *Place) add(column *Column, around []string) {
	p.columns = append(p.columns, column)
	for _, path := range append(slices.Clip(around), column.Field) {
		key := strings.ToLower(path)
		p.byField[key] = append(p.byField[key], column)
	}
}

// ColumnsAt returns the column with a path, or those inside it, or else the one around it. It is nil if there is none.
func (p *Place) ColumnsAt(path string) []*Column {
	p.Columns()
	key := strings.ToLower(path)
	if found := p.byField[key]; found != nil {
		return found
	}
	for end := strings.LastIndexByte(key, '.'); end > 0; end = strings.LastIndexByte(key[:end], '.') {
		if around := p.byField[key[:end]]; len(around) == 1 && strings.EqualFold(around[0].Field, key[:end]) {
			return around
		}
	}
	return nil
}

// need is ColumnsAt, but adds a column that no contract declares. An empty path stands for any column.
func (p *Place) need(path string) []*Column {
	if columns := p.Columns(); path == "" && p.declared > 0 {
		return columns[:p.declared]
	}
	if path == "" {
		path = anyField
	}
	if p.ColumnsAt(path) == nil {
		p.add(&Column{Place: p, Field: path}, nil)
	}
	return p.ColumnsAt(path)
}

// ColumnsAt returns the columns that one of the dataset's fields stands for, in all its places.
func (d *Dataset) ColumnsAt(path string) (columns []*Column) {
	if written := d.renamed[strings.ToLower(path)]; written != "" {
		path = written
	}
	for _, place := range d.Places {
		columns = append(columns, place.ColumnsAt(path)...)
	}
	return columns
}

// need is ColumnsAt, but adds a column that no contract declares. An empty path stands for any column.
func (d *Dataset) need(path string) (columns []*Column) {
	if found := d.ColumnsAt(path); found != nil {
		return found
	}
	for _, place := range d.Places {
		columns = append(columns, place.need(path)...)
	}
	return columns
}

// MayUse reports whether the dataset names a column, or has no schema that could.
func (d *Dataset) MayUse(column *Column) bool {
	if d.Fields == nil || column.IsRows() {
		return true
	}
	d.listColumns()
	return d.listed[column]
}

func (d *Dataset) listColumns() {
	if d.listed != nil {
		return
	}
	d.listed = map[*Column]bool{}
	for path, f := range d.AllFields() {
		if len(f.Properties) > 0 {
			continue
		}
		for _, column := range d.ColumnsAt(path) {
			d.listed[column] = true
		}
	}
}
