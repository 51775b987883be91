package site

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// searchEntry is a kind, a name, where it is, its link, and further words by which it is found. See assets/search.js.
type searchEntry [5]string

// writeSearchIndex writes a script, since a page that is opened from a disk may not fetch data.
func (s *site) writeSearchIndex(to *bytes.Buffer) error {
	var entries []searchEntry
	for _, each := range s.Catalog.Contracts {
		page := s.contracts[each]
		words := strings.Join(append(descriptionOf(each), each.ID, each.Unit.Name), " ")
		entries = append(entries, searchEntry{"contract", cmp.Or(page.Title, each.ID), each.Owner(), page.Href, words})
	}
	for _, p := range s.places {
		entries = append(entries, searchEntry{"dataset", p.Name, p.writtenBy(), p.Href, p.searchWords()})
	}
	for _, o := range s.owners {
		if o.Name != "" {
			entries = append(entries, searchEntry{"owner", o.Name, count(len(o.Contracts), "contract"), o.Href(), ""})
		}
	}
	for _, t := range s.Tags {
		entries = append(entries, searchEntry{"tag", t.Name, count(len(t.Columns), "column"), t.Href, ""})
	}
	for _, p := range s.places {
		for _, c := range p.columns {
			words := slices.Clip(c.Tags)
			if c.Declared != nil && c.Declared.Details().Description != "" {
				words = append(words, c.Declared.Details().Description)
			}
			entries = append(entries, searchEntry{"column", c.Field, p.Name, c.Href, strings.Join(words, " ")})
		}
	}
	to.WriteString("window.searchIndex = ")
	return json.NewEncoder(to).Encode(entries)
}

// writtenBy names the contract that writes the place, and its owner.
func (p *place) writtenBy() string {
	if p.Writers == nil {
		return "no contract writes it"
	}
	first := p.Writers[0].Contract
	switch {
	case len(p.Writers) > 1:
		return count(len(p.Writers), "writer")
	case first.Owner() == "":
		return first.ID
	}
	return first.ID + " · " + first.Owner()
}

func (p *place) searchWords() string {
	declared := p.Declared()
	return strings.TrimSpace(declared.Name + " " + p.Description())
}
