package draft

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/jobs"
	"github.com/invaract/invaract-lint/internal/repo/graph"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/plans"
)

// redraft gives a job the contract that describes a plan. The further tags are on the datasets that the plan was recorded with.
func (d *drafter) redraft(j *job, plan *plans.Snapshot, recordedWith *contract.Contract, further []plans.Tag) error {
	locations := d.view.Settings.Locations
	c := &contract.Contract{ID: j.id}
	c.Inputs, c.Outputs = plan.Describe(recordedWith, locations, append(d.statedTags(recordedWith), further...))
	if len(c.Outputs) == 0 {
		return errors.New("it writes nothing once its output is there")
	}
	code := d.codeOf(j)
	j.remarks = dropValuesOfTheRun(c, j.settings, code)
	for _, output := range c.Outputs {
		if day := dayOfTheDryRun.FindStringSubmatch(string(output.Location)); day != nil {
			return fmt.Errorf("it puts the date into the location '%s'. Name that part with --param day=%s", output.Location, day[1])
		}
		if t, _ := d.schemas.at(output.Location.Resolve(locations)); t != nil {
			j.remarks = append(j.remarks, addLabels(output, t)...)
		}
	}
	if j.model != nil {
		j.remarks = append(j.remarks, j.model.addTo(c, plan, locations)...)
	}
	g := d.graphWith(j, nil)
	for _, input := range c.Inputs {
		if d.canInherit(g, input) || isCoveredBy(input, datasetAt(c.Outputs, input.Location)) {
			*input = contract.Dataset{Name: input.Name, Location: input.Location}
		}
		if t, _ := d.schemas.at(input.Location.Resolve(locations)); t != nil {
			j.remarks = append(j.remarks, addFreshness(input, t)...)
		}
	}
	nameDatasets(c)
	settings := d.usedSettings(j, code)
	settings.Rows = sampleRows(withNamesOf(c.Inputs, recordedWith.Inputs), j.needsRows)
	if !d.isBeside(j, settings) {
		c.Jobs = []contract.Job{settings}
	}
	d.useRefs(c)
	j.text = format(c, j.model)
	j.unit = d.view.Proposed(j.contract, []byte(j.text))
	if j.unit.Contract() == nil {
		return fmt.Errorf("it gives no valid contract: %s", project.ErrorsAmong(j.unit.Document().Findings)[0].Message)
	}
	return nil
}

// dayOfTheDryRun matches a date near the one that a dry run's clock shows.
var dayOfTheDryRun = regexp.MustCompile(`(?:^|\D)((?:1999|2000)\D?[01]\d\D?[0-3]\d)(?:$|\D)`)

// canInherit reports whether an input may leave its schema to its producers.
func (d *drafter) canInherit(g *graph.Graph, input *contract.Dataset) bool {
	return input.FieldsFrom != "" && g.Suppliers(d.inputAt(input.Location)) != nil
}

// isCoveredBy reports whether the job's own output, which may be nil, has all the fields of an input.
func isCoveredBy(input, output *contract.Dataset) bool {
	if output == nil {
		return false
	}
	written := fieldsByPath(output)
	for path, f := range input.AllFields() {
		if own := written[strings.ToLower(path)]; own == nil || !own.ResolvedType().Accepts(f.ResolvedType()) {
			return false
		}
	}
	return true
}

// withNamesOf returns the datasets of a recording, which have fields, under the names that the draft gives them.
func withNamesOf(drafted, recorded []*contract.Dataset) (renamed []*contract.Dataset) {
	for _, d := range drafted {
		if original := datasetAt(recorded, d.Location); original != nil {
			renamed = append(renamed, &contract.Dataset{Name: d.Name, Location: d.Location, Fields: original.Fields})
		}
	}
	return renamed
}

// isBeside reports whether a contract finds its job without naming it.
func (d *drafter) isBeside(j *job, settings contract.Job) bool {
	beside := jobs.Beside(func(suffix string) bool { return d.has(path.Split(j.contract.Sibling(suffix).Name)) })
	isOnlyPath := len(jobNode(settings).Children) == 0
	return isOnlyPath && len(beside) == 1 && j.contract.Sibling(beside[0]).Name == j.file
}

// useRefs writes ref://ID for each location that the config has a name for.
func (d *drafter) useRefs(c *contract.Contract) {
	locations := d.view.Settings.Locations
	for _, dataset := range c.Datasets() {
		for _, id := range slices.Sorted(maps.Keys(locations)) {
			if contract.Location(locations[id]).Identity() == dataset.Location.Identity() {
				dataset.Location = contract.Location("ref://" + id)
			}
		}
	}
}
