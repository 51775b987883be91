package checks

import (
	"slices"
	"testing"

	"github.com/invaract/invaract-lint/internal/repo/repotest"
)

func TestAChangeToAnUndeclaredPlaceNamesItsReaders(t *testing.T) {
	const (
		read = `{"op": "read", "table": "raw.a", "columns": [{"name": "id", "type": "long"}]}`
		plan = `{"version": 2, "spark": "3.5.5", "jobs": [{"path": "a.sql"}], "statements": [
			{"verb": "write", "table": "gold.a", "mode": "append", "query": ` + read + `},
			{"verb": "write", "table": "staging.a", "mode": "append", "query":
				{"op": "project", "columns": [{"name": "id", "is": {"literal": 1, "type": "long"}}], "input": ` + read + `}}]}`
	)
	base := tree{
		"a.yaml":      repotest.Contract("a", "gold.a", "raw.a"),
		"a.plan.json": plan,
		"b.yaml":      repotest.Contract("reads-the-output", "gold.b", "gold.a"),
		"c.yaml":      repotest.Contract("reads-the-staging-table", "gold.c", "staging.a"),
	}
	head := base.Replace(t, "a.plan.json", `"literal": 1`, `"literal": 2`)
	changes := OnContracts(inputFor(t, base, head)).Changes
	if len(changes) != 1 || !slices.Equal(changes[0].Affects, []string{"reads-the-staging-table"}) {
		t.Errorf("got %+v", changes)
	}
}
