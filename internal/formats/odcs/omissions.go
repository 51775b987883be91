package odcs

import (
	"fmt"
	"strings"
)

// Omission is something that the contract says, and that the converted one does not.
type Omission struct {
	place
	what string
	// promise holds the values of what readers may rely on, in one spelling. It is empty for any other omission.
	promise string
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
	c.omissions = append(c.omissions, Omission{place: at, what: fmt.Sprintf(format, args...)})
}

// omitPromise is for what cannot be checked here, and still must not change without a new version.
func (c *converter) omitPromise(at place, promise, what string) {
	c.omissions = append(c.omissions, Omission{place: at, what: what, promise: strings.Join(strings.Fields(promise), " ")})
}

// omitRule leaves out a quality rule. One that is prose, or that rows may break, promises nothing.
func (c *converter) omitRule(at place, rule *node) {
	if isAdvisory(rule) || rule.Get("type").String() == "text" {
		c.omit(at, "%s", describeRule(rule))
		return
	}
	c.omitPromise(at, valuesOf(rule, ruleShape.meaningful...), describeRule(rule))
}

// valuesOf returns some keys of a map as text that their order does not change.
func valuesOf(n *node, keys ...string) string {
	var parts []string
	for _, key := range keys {
		if value := n.Get(key); value != nil {
			parts = append(parts, key+": "+unordered(value))
		}
	}
	return strings.Join(parts, ", ")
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
		o.promise = ""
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

// Promises returns the omitted promises by their place, as in orders.buyer.mail. That is empty for the whole contract.
func (all Omissions) Promises() map[string][]string {
	promises := map[string][]string{}
	for _, o := range all {
		if o.promise != "" {
			promises[o.path] = append(promises[o.path], o.promise)
		}
	}
	return promises
}
