package site

import (
	"html/template"
	"strconv"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/catalog"
	"github.com/invaract/invaract-lint/internal/role"
)

// linksInSight is the number of a column's sources or uses that are listed. More are folded away.
const linksInSight = 6

// fieldView is a line of a schema.
type fieldView struct {
	Start       template.HTML
	Description string
	// Traits says what else there is to know, such as that it is a key.
	Traits              []string
	Tags                []chip
	Verdicts            []verdict
	Formulas            []formula
	Sources, Uses       template.HTML
	GapBefore, GapAfter string
	// OwnGap stands in for GapBefore where the page's own contract is the only writer, and lacks a fresh plan.
	OwnGap string
}

type verdict struct {
	badge
	Constraint, Reason string
}

type formula struct {
	SQL    string
	Opaque bool
}

func (s *site) fieldView(t *table, f field) fieldView {
	var view fieldView
	declared := f.declared
	if declared == nil && f.column != nil && !f.column.IsRows() {
		declared = f.column.Declared
		view.Traits = traitsOfUnlisted(t, f.column)
	}
	typeName := ""
	if declared != nil {
		typeName = declared.Type
		view.Description = declared.Details().Description
	}
	view.Start = startOfLine(f, typeName)
	if f.declared != nil {
		view.Traits = traitsOf(f.declared)
	}
	view.Tags = s.chipsOf(f.declared, f.column)
	view.Verdicts = s.verdictsOf(t, f, declared)
	if f.column != nil {
		s.addLineage(&view, t, f.column)
	}
	return view
}

func traitsOf(f *contract.Field) (traits []string) {
	if f.PrimaryKey {
		traits = append(traits, "primary key")
	}
	if f.Unique {
		traits = append(traits, "unique")
	}
	if f.Partitioned {
		traits = append(traits, "partition")
	}
	return traits
}

func traitsOfUnlisted(t *table, c *column) []string {
	switch {
	case c.Declared == nil:
		return []string{"no contract declares it"}
	case t.output != nil:
		return []string{"only another contract declares it"}
	}
	return nil
}

func (s *site) verdictsOf(t *table, f field, declared *contract.Field) (verdicts []verdict) {
	switch {
	case t.output == nil && declared != nil:
		for _, label := range catalog.Constraints(declared) {
			verdicts = append(verdicts, verdict{badge: badge{unknown, "Assumed"}, Constraint: label})
		}
	case f.declared != nil:
		for _, proof := range s.Health.Proofs(t.output, f.path, f.declared) {
			verdicts = append(verdicts, verdict{verdictBadges[proof.Verdict], proof.Constraint, proof.Reason})
		}
	}
	return verdicts
}

// addLineage leaves the steps of other writers to their own pages.
func (s *site) addLineage(view *fieldView, t *table, c *column) {
	var sources []*catalog.Link
	for _, step := range c.Steps {
		if t.output != nil && step.Contract != t.output.Contract {
			continue
		}
		if step.SQL != "" && !isPlainCopy(step) {
			view.Formulas = append(view.Formulas, formula{step.SQL, step.Opaque})
		}
		sources = append(sources, step.Links...)
	}
	view.Sources = s.listLinks(sources, catalog.Upstream)
	view.Uses = s.listLinks(c.Uses, catalog.Downstream)
	view.GapAfter = c.GapAfter
	if len(t.Place.Writers) == 1 {
		view.OwnGap = planWords[t.output.Contract.Plan()]
	} else {
		view.GapBefore = c.GapBefore
	}
}

// isPlainCopy reports whether a step's formula would only repeat the name of its source.
func isPlainCopy(step *catalog.Step) bool {
	return len(step.Links) == 1 && step.Links[0].Role == role.Identity && step.SQL == step.Links[0].From.Field
}

// listLinks lists the columns to which some links lead in a direction, each with its role.
func (s *site) listLinks(links []*catalog.Link, direction catalog.Direction) template.HTML {
	var list markup
	for i, l := range links {
		if i == linksInSight {
			list.add("<details><summary>{} more</summary>\n", strconv.Itoa(len(links)-i))
		}
		other := s.columnOf[l.From]
		if direction == catalog.Downstream {
			other = s.columnOf[l.To()]
		}
		list.add(`<p class="link"><a href="{}">{}</a> <small>{}</small></p>`, other.Href, other.Name, l.Describe())
	}
	if len(links) > linksInSight {
		list.add("</details>")
	}
	return list.html()
}

// startOfLine opens a field's line in a schema, with its name and type. A column's name links to that line.
func startOfLine(f field, typeName string) template.HTML {
	var line markup
	switch c := f.column; {
	case c == nil:
		line.add(`<tr><th scope="row"><span class="name">{}</span>`, f.path)
	case c.IsRows():
		line.add(`<tr id="{}"><th scope="row"><a class="rows" href="#{}">Its rows</a>`, c.Anchor, c.Anchor)
	default:
		line.add(`<tr id="{}"><th scope="row"><a class="name" href="#{}">{}</a>`, c.Anchor, c.Anchor, f.path)
	}
	line.add(` <span class="type">{}</span>`, typeName)
	return line.html()
}
