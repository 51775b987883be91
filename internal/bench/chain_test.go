//go:build unix

package bench

import (
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// linkPlan is the recorded plan of the eighth contract of linkShape, less the digests of its stand-ins.
//
//go:embed testdata/link.plan.json
var linkPlan string

var linkShape = shape{fields: 40, steps: 3}

// chain is a repository in which each contract reads the one before it, and all have changed since the base.
type chain struct {
	contracts int
	// plans gives each contract a job, whose logic changes too.
	plans bool
	// tagged tags a field of the first input, which plans carry to the end.
	tagged bool
	// inherits leaves out the schema of each input but the first.
	inherits bool
	// oneTable makes all contracts read and write the same table.
	oneTable bool
}

func (c chain) tables(i int) (input, output string) {
	switch {
	case c.oneTable:
		return outputOf(0), outputOf(0)
	case i == 0:
		return inputOf(0), outputOf(0)
	}
	return outputOf(i - 1), outputOf(i)
}

// contract gains an optional field in its second revision, unless it has a job to change.
func (c chain) contract(i, revision int) string {
	input, output := c.tables(i)
	var text strings.Builder
	fmt.Fprintf(&text, "id: table_%06d\nversion: \"1.%d.0\"\nstatus: active\nextensions:\n  owner: bench\n", i, revision)
	fmt.Fprintf(&text, "inputs:\n  - name: source\n    location: %s\n    format: delta\n", input)
	if i == 0 || !c.inherits {
		text.WriteString(linkSchema(c.tagged && i == 0))
	}
	fmt.Fprintf(&text, "outputs:\n  - name: result\n    location: %s\n    format: delta\n    description: A link.\n", output)
	text.WriteString(linkSchema(false))
	if revision > 0 && !c.plans {
		text.WriteString("        - name: added\n          type: string\n")
	}
	return text.String()
}

func linkSchema(tagged bool) string {
	var text strings.Builder
	text.WriteString("    schema:\n      fields:\n")
	for f := range linkShape.fields / 2 {
		fmt.Fprintf(&text, "        - name: c%d\n          type: %s\n", f, columnTypes[f%len(columnTypes)])
		if tagged && f == 1 {
			text.WriteString("          sensitivityTags: [pii]\n")
		}
	}
	return text.String()
}

// recording returns a job and its plan, both made by renaming what was recorded.
func (c chain) recording(i, floor int) (job, plan string) {
	const recorded = 7
	input, output := c.tables(i)
	tables := strings.NewReplacer(inputOf(recorded), input, outputOf(recorded), output)
	job = tables.Replace(linkShape.job(recorded, floor))
	plan = strings.NewReplacer(
		filepath.Base(stem(recorded)), filepath.Base(stem(i)),
		digestOf(linkShape.job(recorded, 1)), digestOf(job),
		`"literal": 1,`, fmt.Sprintf(`"literal": %d,`, floor),
	).Replace(tables.Replace(linkPlan))
	return job, plan
}

func digestOf(job string) string {
	sum := sha256.Sum256([]byte(job))
	return hex.EncodeToString(sum[:16])
}

func (c chain) generate(tb testing.TB, program string) repository {
	tb.Helper()
	r := repository{TB: tb, dir: tb.TempDir()}
	if *keep != "" {
		r.dir = filepath.Join(*keep, fmt.Sprintf("chain-%d-%t-%t-%t-%t", c.contracts, c.plans, c.tagged, c.inherits, c.oneTable))
	}
	// Packing comes last.
	if _, err := os.Stat(filepath.Join(r.dir, ".git", "packed-refs")); err == nil {
		return r
	}
	if err := errors.Join(os.RemoveAll(r.dir), os.CopyFS(r.dir, os.DirFS("testdata"))); err != nil {
		tb.Fatal(err)
	}
	r.git("", "init", "-q", "-b", "main")
	c.commit(r, program, 0)
	r.git("", "checkout", "-q", "-b", "change")
	c.commit(r, program, 1)
	r.git("", "gc", "-q")
	return r
}

func (c chain) commit(r repository, program string, revision int) {
	for i := range c.contracts {
		r.write(stem(i)+".yaml", c.contract(i, revision))
		if c.plans {
			job, plan := c.recording(i, revision)
			r.write(stem(i)+".sql", job)
			r.write(stem(i)+".plan.json", plan)
		}
	}
	if c.plans {
		r.run(0, program, "fingerprint", "--write", "contracts")
	}
	r.git("", "add", ".")
	r.git("", "commit", "-q", "-m", "Write the contracts")
}

// lint generates the repository, and returns a run of the whole of it.
func (c chain) lint(tb testing.TB, program string) func() cost {
	r := c.generate(tb, program)
	return func() cost {
		spent, output := r.run(0, program, "org.yaml", "contracts")
		r.expect(output, "\n  in contracts/", c.contracts)
		if c.plans {
			r.expect(output, "its logic changed", c.contracts)
		}
		if c.plans && c.tagged {
			r.expect(output, "[SENSITIVITY_UNDECLARED]", c.contracts)
		}
		return spent
	}
}

// This keeps the generator and the checks of the benchmark in working order.
func TestGeneratedChainGetsItsVerdict(t *testing.T) {
	chain{contracts: 4, plans: true, tagged: true, inherits: true}.lint(t, binary(t))()
}

func BenchmarkChainTenTimes(b *testing.B) {
	for _, c := range []struct {
		name  string
		small chain
	}{
		{"changed", chain{contracts: 100}},
		{"tagged", chain{contracts: 100, tagged: true}},
		{"inherited", chain{contracts: 100, inherits: true}},
		{"oneTable", chain{contracts: 150, oneTable: true}},
		{"plans", chain{contracts: 100, plans: true}},
		{"taggedPlans", chain{contracts: 100, plans: true, tagged: true}},
		{"inheritedPlans", chain{contracts: 100, plans: true, inherits: true}},
		{"oneTablePlans", chain{contracts: 150, plans: true, oneTable: true}},
	} {
		b.Run(c.name, func(b *testing.B) {
			program := binary(b)
			large := c.small
			large.contracts *= 10
			compare(b, c.small.lint(b, program), large.lint(b, program))
		})
	}
}
