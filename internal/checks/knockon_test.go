package checks

import (
	"testing"

	"github.com/invaract/invaract-lint/internal/repo/baseline"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/repo/repotest"
)

// To read the repository is most of what the hook costs.
func TestAStepReadsAnUnrelatedFileOnce(t *testing.T) {
	before := tree{
		"edited.yaml":   repotest.Contract("edited", "gold.before", "silver.orders"),
		"stranger.yaml": repotest.Contract("stranger", "gold.parcels", "silver.scans"),
	}
	earlier := before.Load(t, nil)
	files := before.Replace(t, "edited.yaml", "gold.before", "gold.after").Files(t)
	view := files.Load(t, nil)
	edited := view.Units()[0]
	OnContracts(Input{
		View: view, Settings: view.Settings, Units: view.Units(), Selected: []*project.Unit{edited},
		Base: &Base{Pairs: baseline.Pair(earlier, view, view.Units()), Settings: earlier.Settings},
		Step: &Step{Before: earlier, Edited: []*project.Unit{earlier.Units()[0], edited}},
	})
	if times := files.TimesRead("stranger.yaml"); times != 1 {
		t.Errorf("it was read %d times", times)
	}
}
