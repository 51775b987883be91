package site

import (
	"html/template"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/catalog"
)

// tag is a sensitivity tag in all its letter cases, and the columns that have it, place by place.
type tag struct {
	Name, Href string
	Columns    []*column
}

// chip is a tag on a column. Note is empty if the tag is declared on that very field.
type chip struct {
	Name, Href, Note string
}

func (s *site) addTags() {
	s.tagOf = map[string]*tag{}
	for _, name := range s.Catalog.Tags() {
		s.needTag(name)
	}
	for _, each := range s.Catalog.Contracts {
		for _, d := range each.Datasets() {
			s.noteDeclaredTags(d)
		}
	}
	for _, p := range s.places {
		for _, c := range p.columns {
			for _, name := range c.Tags {
				t := s.needTag(name)
				t.Columns = append(t.Columns, c)
			}
		}
	}
	for _, t := range s.Tags {
		t.Columns = slices.Compact(t.Columns)
	}
}

func (s *site) needTag(name string) *tag {
	key := strings.ToLower(name)
	if s.tagOf[key] == nil {
		s.tagOf[key] = &tag{Name: name, Href: s.names.take("tag-", key) + ".html"}
		s.Tags = append(s.Tags, s.tagOf[key])
	}
	return s.tagOf[key]
}

func (s *site) noteDeclaredTags(d *catalog.Dataset) {
	for path, f := range d.AllFields() {
		for _, name := range f.SensitivityTags {
			for _, at := range d.ColumnsAt(path) {
				if c := s.columnOf[at]; !c.declares(name) {
					c.declared = append(c.declared, strings.ToLower(name))
				}
			}
		}
	}
}

func (c *column) declares(tag string) bool { return slices.Contains(c.declared, strings.ToLower(tag)) }

// chipsOf returns the tags of a declaration, and then the others of its column. Either may be nil.
func (s *site) chipsOf(declared *contract.Field, c *column) (chips []chip) {
	add := func(name, note string) {
		t := s.tagOf[strings.ToLower(name)]
		if !slices.ContainsFunc(chips, func(earlier chip) bool { return earlier.Href == t.Href }) {
			chips = append(chips, chip{t.Name, t.Href, note})
		}
	}
	if declared != nil {
		for _, name := range declared.SensitivityTags {
			add(name, "")
		}
	}
	if c == nil {
		return chips
	}
	for _, name := range c.Tags {
		if c.declares(name) {
			add(name, "declared elsewhere")
		} else {
			add(name, "flows here")
		}
	}
	return chips
}

// tagPage is everywhere that a tag goes.
type tagPage struct {
	*tag
	Drawing *drawing
	Lines   []taggedColumn
	// Places, Undeclared and Gaps count its places, the columns to which it only flows, and those after which it may go on unseen.
	Places, Undeclared, Gaps int
}

type taggedColumn struct {
	*column
	IsDeclared bool
	Writers    []*subject
	Sources    template.HTML
}

func (s *site) tagPage(t *tag) *tagPage {
	page := &tagPage{tag: t, Drawing: s.draw(s.reachOf(t))}
	for i, c := range t.Columns {
		line := taggedColumn{column: c, IsDeclared: c.declares(t.Name)}
		for _, writer := range c.In.Writers {
			line.Writers = append(line.Writers, s.contracts[writer.Contract])
		}
		var sources []*catalog.Link
		for _, step := range c.Steps {
			// A job may write a place that its contract does not declare.
			if writer := s.contracts[step.Contract]; !slices.Contains(line.Writers, writer) {
				line.Writers = append(line.Writers, writer)
			}
			for _, l := range step.Links {
				if l.From.HasTag(t.Name) {
					sources = append(sources, l)
				}
			}
		}
		line.Sources = s.listLinks(sources, catalog.Upstream)
		if i == 0 || c.In != t.Columns[i-1].In {
			page.Places++
		}
		if !line.IsDeclared {
			page.Undeclared++
		}
		if c.GapAfter != "" {
			page.Gaps++
		}
		page.Lines = append(page.Lines, line)
	}
	return page
}
