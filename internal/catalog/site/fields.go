package site

import (
	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/catalog"
)

// linksInSight is the number of a column's sources or uses that are listed. More are folded away.
const linksInSight = 6

// fieldView is a line of a schema. Its Path is empty for the rows.
type fieldView struct {
	Path, Anchor, Type, Description string
	// Traits says what else there is to know, such as that it is a key.
	Traits              []string
	Tags                []chip
	Verdicts            []verdict
	Formulas            []formula
	Sources, Uses       links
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

// links is the columns at the other ends of some links.
type links struct {
	Shown, Folded []link
}

type link struct {
	Name, Href, Role string
}

func (s *site) fieldView(t *table, f field) fieldView {
	view := fieldView{Path: f.path}
	declared := f.declared
	if declared == nil && f.column != nil && !f.column.IsRows() {
		declared = f.column.Declared
		view.Traits = traitsOfUnlisted(t, f.column)
	}
	if declared != nil {
		view.Type = declared.Type
		view.Description = declared.Description
	}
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
	view.Anchor = c.Anchor
	for _, step := range c.Steps {
		if t.output != nil && step.Contract != t.output.Contract {
			continue
		}
		if step.SQL != "" && !isPlainCopy(step) {
			view.Formulas = append(view.Formulas, formula{step.SQL, step.Opaque})
		}
		for _, l := range step.Links {
			view.Sources.add(s.columnOf[l.From], l)
		}
	}
	for _, l := range c.Uses {
		view.Uses.add(s.columnOf[l.To()], l)
	}
	view.GapAfter = c.GapAfter
	if len(t.Place.Writers) == 1 {
		view.OwnGap = planWords[t.output.Contract.Plan()]
	} else {
		view.GapBefore = c.GapBefore
	}
}

// isPlainCopy reports whether a step's formula would only repeat the name of its source.
func isPlainCopy(step *catalog.Step) bool {
	return len(step.Links) == 1 && step.Links[0].Role == catalog.Identity && step.SQL == step.Links[0].From.Field
}

func (ls *links) add(other *column, by *catalog.Link) {
	added := link{other.Name, other.Href, by.Describe()}
	if len(ls.Shown) < linksInSight {
		ls.Shown = append(ls.Shown, added)
	} else {
		ls.Folded = append(ls.Folded, added)
	}
}
