package catalog

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/invaract/invaract-lint/internal/repo/repotest"
)

var randomHistories = flag.Int("histories", 3, "the number of random histories on which log is compared with git log")

const randomFields = 4

// Each field has a line of its own, so git log -G lists the commits that changed it.
func TestLogAgreesWithGitLog(t *testing.T) {
	for seed := range *randomHistories {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			c := emptyClone(t)
			c.growAtRandom(rand.New(rand.NewPCG(uint64(seed), 0)))
			if seed%2 == 0 {
				c.git("gc", "-q")
			}
			for field := range randomFields {
				want := strings.Fields(c.git("log", "--format=%H", "--date-order", "--no-merges", "-M", fmt.Sprintf("-Gname: c%d,", field)))
				var got []string
				for _, e := range c.log(fmt.Sprintf("wide.c%d", field)).Entries {
					got = append(got, string(e.ID))
				}
				if !slices.Equal(got, want) {
					t.Errorf("c%d has\n%.7s, want\n%.7s, in\n%s", field, got, want, c.git("log", "--graph", "--oneline"))
				}
			}
		})
	}
}

// growAtRandom edits, moves and merges on three branches, and ends on main. It gives up a merge that has a conflict.
func (c *clone) growAtRandom(random *rand.Rand) {
	text := "id: wide\nversion: 1.0.0\noutputs:\n  - name: wide\n    location: gold.wide\n    schema:\n      fields:\n"
	for field := range randomFields {
		text += fmt.Sprintf("        - {name: c%d, type: long, sensitivityTags: [t]}\n        # These lines keep\n        # the fields apart.\n", field)
	}
	c.write(repotest.Tree{"wide.yaml": text})
	c.commit("Start")
	c.git("branch", "one")
	c.git("branch", "two")
	branches := []string{"main", "one", "two"}
	for step := range 40 {
		c.git("checkout", "-q", branches[random.IntN(len(branches))])
		file := c.git("ls-files", "*.yaml")
		switch roll := random.IntN(10); {
		case roll < 4:
			line := fmt.Sprintf("c%d, type: long, sensitivityTags: [", random.IntN(randomFields))
			c.replace(file, line, fmt.Sprintf("%st%d, ", line, step))
			c.commit("Tag")
		case roll < 5:
			c.git("mv", file, fmt.Sprintf("moved%d.yaml", step))
			c.commit("Move")
		case roll < 6:
			c.write(repotest.Tree{file: "# A comment.\n" + c.read(file)})
			c.commit("Comment")
		default:
			c.mergeIfClean(branches[random.IntN(len(branches))])
		}
	}
	c.git("checkout", "-q", "main")
	c.mergeIfClean("one")
	c.mergeIfClean("two")
}

func (c *clone) mergeIfClean(branch string) {
	if strings.Contains(c.git("merge", "--no-ff", "--no-edit", branch), "CONFLICT") {
		c.git("reset", "-q", "--hard")
	}
}
