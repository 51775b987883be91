package contract

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/javatext"
	"github.com/invaract/invaract-lint/internal/rulespec"
	"github.com/invaract/invaract-lint/report"
)

// comparison collects the changes to one contract, a dataset at a time.
type comparison struct {
	contract *Contract
	dataset  *Dataset
	changes  []report.Change
	weakened []report.Finding
}

// Compare returns the changes since an earlier version, each with the bump that it needs,
// and a warning for each sensitivity tag and rule that was removed.
func (c *Contract) Compare(earlier *Contract) ([]report.Change, []report.Finding) {
	d := &comparison{contract: c, dataset: &Dataset{Output: true}}
	d.ifChanged(report.Major, "", "the id", earlier.ID, c.ID)
	if c.HasStatus("draft") && !earlier.HasStatus("draft") {
		d.add(report.Major, "", "the status went back to draft", earlier.Status, c.Status)
	}
	d.servers(earlier)
	d.rules(earlier)
	d.datasets(earlier, earlier.Inputs, c.Inputs)
	d.datasets(earlier, earlier.Outputs, c.Outputs)
	d.unmapped(earlier)
	return d.changes, d.weakened
}

func (d *comparison) add(level report.Level, field, summary, before, after string) *report.Change {
	d.changes = append(d.changes, report.Change{
		Contract: d.contract.ID, Dataset: d.dataset.Name, Field: field, Kind: report.SchemaChange,
		Level: level, Summary: summary, Before: before, After: after, OnInput: !d.dataset.Output,
	})
	return &d.changes[len(d.changes)-1]
}

func (d *comparison) ifChanged(level report.Level, field, what, before, after string) {
	switch {
	case before == after:
	case before == "":
		d.add(level, field, what+" was set", "", after)
	case after == "":
		d.add(level, field, what+" was dropped", before, "")
	default:
		d.add(level, field, what+" changed", before, after)
	}
}

// bySide returns the first level on an output, and the second on an input.
func (d *comparison) bySide(output, input report.Level) report.Level {
	if d.dataset.Output {
		return output
	}
	return input
}

func (d *comparison) rules(earlier *Contract) {
	identities := func(c *Contract) (all []string) {
		for _, rule := range c.Rules {
			if class := c.CustomRuleTypes[rule.Type]; class != "" {
				all = append(all, rulespec.Identity(rule)+" by "+class)
			} else {
				all = append(all, rulespec.Identity(rule))
			}
		}
		return all
	}
	before, after := identities(earlier), identities(d.contract)
	for _, rule := range missing(before, after) {
		d.add(report.Minor, "", "a rule was removed", rule, "").OnInput = true
		d.weakened = append(d.weakened, report.ContractWeakened.At(d.contract.Position, "the rule %s was removed or edited", rule).
			Fix("Restore it, unless the job is meant to be freed from it."))
	}
	for _, rule := range missing(after, before) {
		d.add(report.Minor, "", "a rule was added", "", rule).OnInput = true
	}
}

// sortedSet returns the items in order, each once.
func sortedSet(items []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}

// missing returns, in order, the items that are not among the others.
func missing(items, others []string) []string {
	return slices.DeleteFunc(sortedSet(items), func(item string) bool { return slices.Contains(others, item) })
}

func (d *comparison) datasets(earlier *Contract, before, after []*Dataset) {
	oldNames, newNames := datasetNames(before), datasetNames(after)
	for _, old := range before {
		d.dataset = old
		if !slices.Contains(newNames, old.Name) {
			d.add(report.Major, "", "the dataset was removed", string(old.Location), "")
		}
	}
	for _, dataset := range after {
		d.dataset = dataset
		at := slices.Index(oldNames, dataset.Name)
		if at < 0 {
			d.add(report.Minor, "", "the dataset was added", "", string(dataset.Location)).Additive = true
			continue
		}
		old := before[at]
		d.storage(old)
		d.ifChanged(report.Minor, "", "the dataset's type", string(old.Type), string(dataset.Type))
		if dataset.Output && (old.DerivedFrom != nil || dataset.DerivedFrom != nil) {
			names := func(inputs []*Dataset) string { return strings.Join(sortedSet(datasetNames(inputs)), ", ") }
			d.ifChanged(report.Major, "", "the list of its inputs", names(earlier.InputsOf(old)), names(d.contract.InputsOf(dataset)))
		}
		d.fields("", old.Fields, dataset.Fields)
		d.serviceLevels(old)
	}
}

func (d *comparison) storage(old *Dataset) {
	now := d.dataset
	setting := func(what, before, after string, ifDropped report.Level) {
		level := report.Major
		if after == "" {
			level = ifDropped
		}
		d.ifChanged(level, "", what, before, after)
	}
	if old.Location.Identity() != now.Location.Identity() {
		setting("the location", string(old.Location), string(now.Location), report.Major)
	}
	promise := d.bySide(report.Major, report.Patch)
	setting("the format", old.Format, now.Format, promise)
	setting("the partitioning", strings.Join(old.PartitionKeys(), ", "), strings.Join(now.PartitionKeys(), ", "), promise)
	setting("the catalog requirement", old.Catalog.requirement(), now.Catalog.requirement(), promise)
	setting("the save mode", old.SaveMode, now.SaveMode, report.Patch)
	setting("the partition overwrite mode", old.PartitionOverwriteMode, now.PartitionOverwriteMode, report.Patch)
	for _, key := range sortedSet(slices.AppendSeq(slices.Collect(maps.Keys(old.CSV)), maps.Keys(now.CSV))) {
		setting("the CSV option "+key, old.csvOption(key), now.csvOption(key), report.Patch)
	}
}

func (c Catalog) requirement() string {
	if !c.Required {
		return ""
	}
	return cmp.Or(c.String(), "required")
}

func (d *Dataset) csvOption(key string) string {
	value, declared := d.CSV[key]
	if name, _ := javatext.Charset(value); key == "encoding" && name != "" {
		value = name
	}
	if !declared {
		return ""
	}
	return fmt.Sprintf("%q", value)
}
