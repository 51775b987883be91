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

func TestMostReadersKeepsTheFirstByID(t *testing.T) {
	base := tree{
		"1.yaml": repotest.Contract("producer", "gold.a"),
		"2.yaml": repotest.Contract("z", "gold.z", "gold.a"),
		"3.yaml": repotest.Contract("y", "gold.y", "gold.a"),
		"4.yaml": repotest.Contract("x", "gold.x", "gold.a"),
	}
	input := inputFor(t, base, base.Replace(t, "1.yaml", "type: long", "type: string"))
	for most, want := range map[int][]string{0: {"x", "y", "z"}, 2: {"x", "y"}} {
		input.MostReaders = most
		if got := OnContracts(input).Changes[0].Affects; !slices.Equal(got, want) {
			t.Errorf("with %d: got %v, want %v", most, got, want)
		}
	}
}
