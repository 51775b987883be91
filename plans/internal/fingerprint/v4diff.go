package fingerprint

import (
	"maps"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/report"
)

// Difference is a change to the write at a location.
type Difference struct {
	report.Change
	Location string
}

// Short returns the start of a hash, for people.
func Short(d *Digest) string {
	if d == nil || len(d.Value) < 12 {
		return ""
	}
	return d.Value[:12]
}

// pairUp pairs the items that have one key, in order, and then whatever is left, in order. A side without a partner is nil.
func pairUp[T any](before, after []*T, keys ...func(*T) string) (pairs [][2]*T) {
	if len(before) == 1 && len(after) == 1 && keys[len(keys)-1](before[0]) == keys[len(keys)-1](after[0]) {
		return [][2]*T{{before[0], after[0]}}
	}
	partners, taken := map[*T]*T{}, map[*T]bool{}
	for _, key := range keys {
		waiting := map[string][]*T{}
		for _, old := range before {
			if !taken[old] {
				k := key(old)
				waiting[k] = append(waiting[k], old)
			}
		}
		for _, item := range after {
			if partners[item] != nil {
				continue
			}
			if k := key(item); len(waiting[k]) > 0 {
				partners[item] = waiting[k][0]
				taken[waiting[k][0]] = true
				waiting[k] = waiting[k][1:]
			}
		}
	}
	for _, item := range after {
		pairs = append(pairs, [2]*T{partners[item], item})
	}
	for _, old := range before {
		if !taken[old] {
			pairs = append(pairs, [2]*T{old, nil})
		}
	}
	return pairs
}

func pointers[T any](items []T) (all []*T) {
	for i := range items {
		all = append(all, &items[i])
	}
	return all
}

// DiffV4 compares two fingerprint files. Hashes can place a change, but not say what it is.
func DiffV4(before, after []Write) (differences []Difference) {
	for _, pair := range pairUp(pointers(before), pointers(after),
		func(w *Write) string { return w.Overall.Value }, func(w *Write) string { return w.Location }, func(*Write) string { return "" }) {
		switch old, w := pair[0], pair[1]; {
		case old == nil:
			differences = append(differences, Difference{report.Change{Kind: report.IOChange, Summary: "a write was added", After: w.Location}, w.Location})
		case w == nil:
			differences = append(differences, Difference{report.Change{Kind: report.IOChange, Summary: "a write was removed", Before: old.Location}, old.Location})
		default:
			for _, change := range diffWrite(old, w) {
				differences = append(differences, Difference{change, w.Location})
			}
		}
	}
	return differences
}

func unionOfKeys[V any](a, b map[string]V) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b)))))
}

func diffWrite(old, w *Write) (changes []report.Change) {
	for _, name := range unionOfKeys(old.Outputs, w.Outputs) {
		a, b := old.Outputs[name], w.Outputs[name]
		summary := "the hash of its expression changed"
		switch {
		case a.Combined.Value == b.Combined.Value:
			continue
		case a.Combined.Value == "":
			summary = "the column was added"
		case b.Combined.Value == "":
			summary = "the column was removed"
		case a.Lineage.Value != b.Lineage.Value:
			summary = "the hash of its sources changed"
		}
		changes = append(changes, report.Change{Kind: report.ColumnChange, Field: contract.FieldPath("", name), Summary: summary, Before: Short(&a.Combined), After: Short(&b.Combined)})
	}
	if a, b := slices.Sorted(maps.Keys(old.Inputs)), slices.Sorted(maps.Keys(w.Inputs)); !slices.Equal(a, b) {
		changes = append(changes, report.Change{Kind: report.IOChange, Summary: "it reads other datasets", Before: strings.Join(a, ", "), After: strings.Join(b, ", ")})
	}
	if (old.RowMutation == nil) != (w.RowMutation == nil) || old.RowMutation != nil && old.RowMutation.Value != w.RowMutation.Value {
		changes = append(changes, report.Change{Kind: report.MutationChange, Summary: "the hash of the mutation changed", Before: Short(old.RowMutation), After: Short(w.RowMutation)})
	}
	if changes == nil && old.Overall.Value != w.Overall.Value {
		changes = []report.Change{{Kind: report.RowsChange, Summary: "the overall hash changed: a filter, join or grouping, or how it is written", Before: Short(&old.Overall), After: Short(&w.Overall)}}
	}
	return changes
}
