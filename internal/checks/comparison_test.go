package checks

import (
	"slices"
	"strings"
	"testing"

	"github.com/invaract/invaract-lint/internal/repo/repotest"
	"github.com/invaract/invaract-lint/report"
)

func withCode(findings []report.Finding, code report.Code) []report.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f report.Finding) bool { return f.Code != code })
}

// rerecorded gives a plan another logic, and the same origin.
func rerecorded(t *testing.T, files tree, name string) tree {
	t.Helper()
	return files.Replace(t, name+".plan.json", `"verb": "write",`, `"verb": "write", "settings": {"spark.sql.new": "true"},`)
}

func onLaterSpark(t *testing.T, files tree, name string) tree {
	t.Helper()
	return rerecorded(t, files, name).Replace(t, name+".plan.json", `"spark": "3.5`, `"spark": "9.9`)
}

func TestAnotherSparkIsOneNoteForAllPlans(t *testing.T) {
	shop := repotest.Shop(t)
	head, plans := shop, 0
	for file := range shop {
		if name, isPlan := strings.CutSuffix(file, ".plan.json"); isPlan && strings.Contains(shop[file], `"verb": "write",`) {
			head = onLaterSpark(t, head, name)
			plans++
		}
	}
	result := OnContracts(inputFor(t, shop, head))
	notes := withCode(result.Findings, report.PlanToolsMoved)
	if plans < 2 || len(notes) != 1 || !strings.HasSuffix(notes[0].Message, " more") {
		t.Errorf("got %v for %d plans, want one note that counts them", notes, plans)
	}
	if bumps := withCode(result.Findings, report.VersionBumpRequired); len(bumps) > 0 || len(result.Changes) > 0 {
		t.Errorf("got %v and the changes %v, want none", bumps, result.Changes)
	}
}

func TestAnotherSparkHidesNoOtherChange(t *testing.T) {
	const plan = orderValues + ".plan.json"
	shop := repotest.Shop(t)
	later := onLaterSpark(t, shop, orderValues)
	withKey := func(files tree, text string) tree { return files.Replace(t, plan, `"jobs": [`, text+`, "jobs": [`) }
	withArgs := func(files tree) tree { return files.Replace(t, plan, `"digest": `, `"givenArgs": true, "digest": `) }
	for moved, sides := range map[string][2]tree{
		"the job":           {shop, later.Replace(t, plan, `"digest": "`, `"digest": "0`)},
		"its settings":      {shop, later.Replace(t, plan, `"settings": "`, `"settings": "0`)},
		"a stand-in":        {shop, later.Replace(t, plan, `"standIns": {`, `"standIns": {"more": "0",`)},
		"a listed folder":   {shop, withKey(later, `"folders": {"steps": "0"}`)},
		"a file looked for": {shop, withKey(later, `"absent": ["paused"]`)},
		"a ref":             {shop, withKey(later, `"refs": {"other": "0"}`)},
		"a stub":            {shop, withKey(later, `"stubs": ["boto3"]`)},
		"unseen arguments":  {withArgs(shop), withArgs(later)},
	} {
		result := OnContracts(inputFor(t, sides[0], sides[1]))
		if len(result.Changes) == 0 || len(withCode(result.Findings, report.VersionBumpRequired)) != 1 {
			t.Errorf("with %s, no bump is demanded: %v", moved, placed(result.Findings))
		}
	}
}

func TestAPlanThatDiffersForNoReasonIsAWarningAndAChange(t *testing.T) {
	shop := repotest.Shop(t)
	result := OnContracts(inputFor(t, shop, rerecorded(t, shop, orderValues)))
	if len(withCode(result.Findings, report.PlanUnexplained)) != 1 || len(withCode(result.Findings, report.VersionBumpRequired)) != 1 {
		t.Errorf("got %v, want a warning and a demand for a bump", placed(result.Findings))
	}
}
