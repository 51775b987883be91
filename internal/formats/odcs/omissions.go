package odcs

import (
	"fmt"
	"strings"
)

// Omission is something that the contract says, and that the converted one does not.
type Omission struct {
	place
	what string
}

// place is what an omission is about.
type place struct {
	// output is the index of a dataset, or else noDataset or everyDataset.
	output int
	// path names the dataset or its field, as in orders.buyer.mail.
	path string
}

const (
	noDataset    = -1
	everyDataset = -2
)

var (
	// wholeContract is the place of what says nothing about any dataset's rows.
	wholeContract = place{output: noDataset}
	allDatasets   = place{output: everyDataset}
)

func (p place) member(name string) place { return place{p.output, p.path + "." + name} }

func (c *converter) omit(at place, format string, args ...any) {
	c.omissions = append(c.omissions, Omission{at, fmt.Sprintf(format, args...)})
}

// Omissions holds all that a conversion has left out.
type Omissions []Omission

// ByOutput returns, for each of the contract's outputs, the omissions that are about its rows or service levels.
func (all Omissions) ByOutput(outputs int) []Omissions {
	each := make([]Omissions, outputs)
	for _, o := range all {
		switch {
		case o.output == everyDataset:
			for i := range each {
				each[i] = append(each[i], o)
			}
		case o.output != noDataset && o.output < outputs:
			each[o.output] = append(each[o.output], o)
		}
	}
	return each
}

// Phrases words each kind of omission once, with its places: "the format email (calls.from, calls.to)".
func (all Omissions) Phrases() (phrases []string) {
	paths := map[string][]string{}
	seen := map[Omission]bool{}
	for _, o := range all {
		if _, isListed := paths[o.what]; !isListed {
			phrases = append(phrases, o.what)
			paths[o.what] = nil
		}
		if o.path != "" && !seen[o] {
			paths[o.what] = append(paths[o.what], o.path)
		}
		seen[o] = true
	}
	for i, what := range phrases {
		if paths[what] != nil {
			phrases[i] += " (" + strings.Join(paths[what], ", ") + ")"
		}
	}
	return phrases
}
