package policy

import (
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
)

// declaration is a dataset in its contract.
type declaration struct {
	contract *contract.Contract
	dataset  *contract.Dataset
}

// site is the declarations of one location. A shared table has thousands, too many to compare in pairs.
type site struct {
	readers []declaration
	// assets holds the DATA_ASSETs that have a schema. The lists below index it.
	assets  []declaration
	columns map[string]*column
	// required names the columns that some asset requires.
	required []string
}

type column struct {
	byType             map[string][]int
	requiring, lacking []int
}

func sitesOf(all []*contract.Contract) map[string]*site {
	sites := map[string]*site{}
	for _, c := range all {
		for _, d := range c.Datasets() {
			location := d.Location.Canonical()
			s := sites[location]
			if s == nil {
				s = &site{}
				sites[location] = s
			}
			if !d.Output {
				s.readers = append(s.readers, declaration{c, d})
			}
			if d.Type == contract.DataAsset && d.Fields != nil {
				s.assets = append(s.assets, declaration{c, d})
			}
		}
	}
	return sites
}

func (s *site) indexColumns() {
	s.columns = map[string]*column{}
	for i, asset := range s.assets {
		for _, f := range asset.dataset.Fields {
			c := s.columns[f.Name]
			if c == nil {
				c = &column{byType: map[string][]int{}}
				s.columns[f.Name] = c
			}
			c.byType[strings.ToLower(f.Type)] = append(c.byType[strings.ToLower(f.Type)], i)
			if f.Required {
				if c.requiring = append(c.requiring, i); len(c.requiring) == 1 {
					s.required = append(s.required, f.Name)
				}
			}
		}
	}
	for i, asset := range s.assets {
		for _, name := range s.requiredBeyond(asset.dataset) {
			s.columns[name].lacking = append(s.columns[name].lacking, i)
		}
	}
}

// requiredBeyond returns the required columns that a dataset lacks.
func (s *site) requiredBeyond(d *contract.Dataset) []string {
	has := make(map[string]bool, len(d.Fields))
	for _, f := range d.Fields {
		has[f.Name] = true
	}
	return slices.DeleteFunc(slices.Clone(s.required), func(name string) bool { return has[name] })
}

// unlike returns, in order, the assets that may disagree with a dataset about a column.
func (s *site) unlike(d *contract.Dataset) (others []declaration) {
	if d.Fields == nil || len(s.assets) == 1 && s.assets[0].dataset == d {
		return nil
	}
	if s.columns == nil {
		s.indexColumns()
	}
	var found []int
	for _, f := range d.Fields {
		c := s.columns[f.Name]
		if c == nil {
			return s.assets // the dataset is not among them
		}
		for fieldType, assets := range c.byType {
			if fieldType != strings.ToLower(f.Type) {
				found = append(found, assets...)
			}
		}
		if f.Required {
			found = append(found, c.lacking...)
		}
	}
	for _, name := range s.requiredBeyond(d) {
		found = append(found, s.columns[name].requiring...)
	}
	slices.Sort(found)
	for _, i := range slices.Compact(found) {
		others = append(others, s.assets[i])
	}
	return others
}
