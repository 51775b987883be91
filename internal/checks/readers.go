package checks

import (
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/repo/graph"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/report"
)

// addReaders fills in who reads what has changed, directly or through other jobs' column lineage.
func addReaders(changes []report.Change, g *graph.Graph, input *Input) {
	if len(changes) == 0 {
		return
	}
	byFile := make(map[string]*project.Unit, len(input.Selected))
	for _, u := range input.Selected {
		byFile[u.Shown] = u
	}
	starts := make([]graph.Change, len(changes))
	for i, change := range changes {
		u := byFile[change.File]
		starts[i] = graph.Change{Columns: changedColumns(change, input.earlier(u), u), IsNew: change.Additive}
	}
	g.Downstream(starts, func(i int, readers []graph.Reader) {
		slices.SortFunc(readers, func(a, b graph.Reader) int { return strings.Compare(a.Unit.ID(), b.Unit.ID()) })
		if input.MostReaders > 0 {
			readers = readers[:min(len(readers), input.MostReaders)]
		}
		setReaders(&changes[i], readers)
	})
}

func setReaders(change *report.Change, readers []graph.Reader) {
	change.Readers = slices.Grow(change.Readers, len(readers))
	change.Affects = make([]string, 0, len(readers))
	for _, reader := range readers {
		c := reader.Unit.Contract()
		change.Readers = append(change.Readers, report.Reader{Contract: c.ID, Owner: c.Owner(), Via: reader.Via.ID()})
		change.Affects = append(change.Affects, c.ID)
	}
}

// changedColumns returns what a change shows to readers, at the outputs' locations before and after it.
func changedColumns(change report.Change, old, u *project.Unit) (columns []graph.Column) {
	if change.OnInput {
		return nil
	}
	for _, output := range slices.Concat(old.Contract().Outputs, u.Contract().Outputs) {
		if change.Dataset == "" || change.Dataset == output.Name {
			declaration := graph.Declaration{Unit: u, Dataset: output}
			columns = append(columns, graph.Column{Declaration: declaration, Field: change.Field})
		}
	}
	if columns == nil && change.Dataset != "" {
		// The job writes a place that its contract does not declare, by which the change is named. Others may still read it.
		undeclared := &contract.Dataset{Output: true, Location: contract.Location(change.Dataset)}
		columns = []graph.Column{{Declaration: graph.Declaration{Unit: u, Dataset: undeclared}, Field: change.Field}}
	}
	return columns
}
