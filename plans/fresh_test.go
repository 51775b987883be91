package plans_test

import (
	"fmt"
	"io/fs"
	"testing"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/report"
)

type onlyJob struct{}

func (onlyJob) ReadFile(path string) ([]byte, error) {
	if path != "job.sql" {
		return nil, fs.ErrNotExist
	}
	return []byte("SELECT 1"), nil
}

func (onlyJob) Glob(string) []string { return nil }

func TestAnEditedInputIsStaleThoughItsOutputIsNot(t *testing.T) {
	contractWith := func(fields ...string) *contract.Contract {
		return job{inputs: []string{table("both", fields...)}, outputs: []string{table("both")}}.prepare(t).contract
	}
	recorded, jobs := contractWith(), []contract.Job{{Path: "job.sql"}}
	snapshot := mustParse(t, ir.Encode(&ir.Plan{Origin: ir.Origin{
		Jobs:     []ir.Job{{Path: "job.sql", Digest: ir.SourceDigest(ir.FormatVersion, "job.sql", []byte("SELECT 1")), Settings: ir.SettingsDigest(jobs[0])}},
		StandIns: map[string]string{"both": ir.StandInDigest(recorded.Inputs[0]), "both (output)": ir.StandInDigest(recorded.Outputs[0])},
	}}))
	if findings := snapshot.Freshness(recorded, jobs, onlyJob{}); findings != nil {
		t.Errorf("want a fresh plan, got %v", findings)
	}
	if findings := snapshot.Freshness(contractWith(fmt.Sprintf(valueField, "added")), jobs, onlyJob{}); len(findings) != 1 || findings[0].Code != report.PlanStale {
		t.Errorf("want a stale plan, got %v", findings)
	}
}

func TestAFieldsDescriptionLeavesThePlanFresh(t *testing.T) {
	digestWith := func(field string) string {
		c := job{inputs: []string{table("src", field)}, outputs: []string{table("out")}}.prepare(t).contract
		return ir.StandInDigest(c.Inputs[0])
	}
	plain := digestWith("{name: s, properties: [{name: m, type: long}], type: struct}")
	described := digestWith("{name: s, description: A, properties: [{name: m, type: long, description: B}], type: struct}")
	if plain != described {
		t.Errorf("a description changed the input's digest from %s to %s", plain, described)
	}
}

func TestAStalePlanNamesOnlyItsFirstChangedSources(t *testing.T) {
	jobs := []contract.Job{{Path: "job.sql"}}
	origin := ir.Origin{
		Jobs:    []ir.Job{{Path: "job.sql", Digest: ir.SourceDigest(ir.FormatVersion, "job.sql", []byte("SELECT 1")), Settings: ir.SettingsDigest(jobs[0])}},
		Sources: map[string]string{},
	}
	for i := range 100 {
		origin.Sources[fmt.Sprintf("%02d.py", i)] = origin.Jobs[0].Digest
	}
	findings := mustParse(t, ir.Encode(&ir.Plan{Origin: origin})).JobFreshness(&contract.Contract{}, jobs, onlyJob{})

	const want = "00.py and 01.py and 02.py and 03.py and 04.py and 95 more changed after the plan was recorded"
	if len(findings) != 1 || findings[0].Message != want {
		t.Errorf("got %v", findings)
	}
}
