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
