package catalog

import (
	"testing"

	"github.com/invaract/invaract-lint/internal/repo/repotest"
)

func TestNoSourceIsLostOrWronglyMasked(t *testing.T) {
	c := New(repotest.Read(t, "testdata/unseen").Load(t, nil))
	for target, want := range map[string]string{
		"gold.hidden.unchanged": "people.email transformation",
		"gold.hidden.decrypted": "people.email transformation",
		"gold.hidden.tested":    "people.email transformation",
		"gold.hidden.hashed":    "people.email transformation masked",
		"gold.renamed.contact":  "people.email transformation",
		"gold.crews.badge":      "crews.master aggregation",
		"gold.crews.latest":     "crews.aboard conditional, crews.hands aggregation, crews.since conditional",
		"gold.added.email":      "people.email transformation, people.city transformation, runs.id transformation",
	} {
		trail := trailOf(t, c, target, Question{Direction: Upstream})
		if got := roles(trail, trail.Starts[0]); got != want {
			t.Errorf("%s: got %q, want %q", target, got, want)
		}
	}
	trail := trailOf(t, c, "gold.counted.runs", Question{Direction: Upstream})
	if got := roles(trail, trail.Starts[1]); got != "runs rows" {
		t.Errorf("the rows that a subquery counts: got %q", got)
	}
}

func TestATagFollowsAColumnThatItsJobRenames(t *testing.T) {
	c := New(repotest.Read(t, "testdata/unseen").Load(t, nil))
	if column := trailOf(t, c, "gold.letters.contact", Question{}).Starts[0]; !column.HasTag("pii") {
		t.Errorf("it has the tags %q", column.Tags)
	}
}

func TestAReaderOfAFolderInsideAnOutputIsOnItsTrail(t *testing.T) {
	tree := repotest.Tree{
		".invaract-lint.yaml": "paths: [.]",
		"writer.yaml":         repotest.Contract("writer", "s3://lake/calls/eu/north"),
		"reader.yaml":         repotest.Contract("reader", "gold.calls", "s3://lake/calls/eu/north/archive"),
	}
	trail := trailOf(t, New(tree.Load(t, nil)), "writer", Question{Direction: Downstream})
	if gaps := trail.Gaps(trail.Starts[len(trail.Starts)-1]); len(gaps) != 1 || gaps[0].ID != "reader" {
		t.Errorf("got %+v", gaps)
	}
}

func TestAWriteThatMissesItsOutputIsShownWhereItGoes(t *testing.T) {
	tree := port(t).Replace(t, "rebates.yaml", "location: port.rebates", "location: port.refunds")
	trail := trailOf(t, New(tree.Load(t, nil)), "ledger.due", Question{Direction: Downstream})
	if got := shortNames(trail.Columns); got != "ledger.due rebates.rebate" {
		t.Errorf("got %q", got)
	}
}
