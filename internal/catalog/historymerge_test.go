package catalog

import (
	"testing"

	"github.com/invaract/invaract-lint/internal/repo/repotest"
)

// branch runs some steps on a new branch, side, and returns to main.
func (c *clone) branch(steps func()) {
	c.git("checkout", "-q", "-B", "side")
	steps()
	c.git("checkout", "-q", "main")
}

// merge merges side, and settles on a revision unless that is empty.
func (c *clone) merge(revision string) {
	c.git("merge", "-q", "--no-ff", "--no-commit", "side")
	if revision != "" {
		c.write(recording(c.T, revision))
	}
	c.commit("Merge")
}

func TestAMergeShowsOnlyWhatItDidItself(t *testing.T) {
	for name, each := range map[string]struct {
		side, main, merge string
		want              []string
	}{
		"brings a change":         {"raised", "start", "", []string{"Side: column"}},
		"brings none":             {"start", "raised", "", []string{"Main: column"}},
		"joins two changes":       {"raised", "trimmed", "both", []string{"Side: column"}},
		"makes a change":          {"start", "start", "raised", []string{"Merge: column"}},
		"makes one beside theirs": {"trimmed", "start", "both", []string{"Merge: column"}},
		"drops the branch's":      {"raised", "start", "start", []string{"Merge: column", "Side: column"}},
		"undoes main's":           {"start", "raised", "start", []string{"Merge: column", "Main: column"}},
		"settles a conflict":      {"raised", "filtered", "raised", []string{"Merge: rows", "Main: rows", "Side: column"}},
	} {
		t.Run(name, func(t *testing.T) {
			c := faresClone(t)
			c.branch(func() { c.record(each.side, "Side") })
			c.record(each.main, "Main")
			c.merge(each.merge)
			c.expect("fares.fare", append(each.want, started)...)
		})
	}
}

func TestTwoBranchesChangeOneField(t *testing.T) {
	c := faresClone(t)
	const plain = "{name: fare, type: double}"
	c.branch(func() {
		c.replace(faresFile, plain, "{name: fare, type: double, nullable: false}")
		c.commit("Require")
	})
	c.replace(faresFile, plain, "{name: fare, type: double, sensitivityTags: [money]}")
	c.commit("Tag")
	both := repotest.Tree{faresFile: c.read(faresFile)}.Replace(t, faresFile, "[money]", "[money], nullable: false")
	c.git("merge", "-q", "side")
	c.write(both)
	c.commit("Merge")
	c.expect("fares.fare", "Tag: schema", "Require: schema", started)
}

func TestABranchEditsWhatMainMoves(t *testing.T) {
	c := faresClone(t)
	c.branch(func() { c.record("raised", "Raise") })
	c.git("mv", "contracts", "moved")
	c.commit("Move")
	c.merge("")
	c.expect("fares.fare", "Raise: column", started)
}

func TestABranchBringsAContract(t *testing.T) {
	c := faresClone(t)
	c.branch(func() {
		c.write(repotest.Tree{"contracts/a.yaml": repotest.Contract("a", "gold.a")})
		c.commit("Add")
	})
	c.commit("Main")
	c.merge("")
	c.expect("a", "Add: schema", "[planMissing]")
}

func TestAChangeBeforeABrokenMergeIsListedOnce(t *testing.T) {
	c := faresClone(t)
	c.branch(func() {
		c.record("raised", "Raise")
		c.write(repotest.Tree{faresPlan: "{"})
		c.commit("Spoil")
	})
	c.merge("")
	c.record("raised", "Mend")
	c.expect("fares.fare", "Spoil: [planUnreadable]", "Raise: column", started)
}
