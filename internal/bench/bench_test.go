//go:build unix

package bench

import (
	"os"
	"os/exec"
	"testing"
)

// lint returns a run of the whole repository.
func (r repository) lint(program string) func() cost {
	return func() cost {
		spent, output := r.run(1, program, "org.yaml", "contracts")
		r.expect(output, "[FAIL]", r.violations())
		r.expect(output, "[owned]", r.violations())
		r.expect(output, "NOT_COMPARED", 0)
		if r.steps > 0 {
			r.expect(output, "its logic changed", r.contracts)
		}
		if r.overlays > 0 {
			r.expect(output, "[stewarded", r.contracts)
		}
		if r.values > 0 {
			r.expect(output, "a constraint changed", 2*r.contracts)
		}
		return spent
	}
}

// hook stages an edit of one contract, and returns a run of the hook.
func (r repository) hook(program string) func() cost {
	r.write(stem(0)+".yaml", r.contract(0, 0)+"# An edit.\n")
	r.git("", "add", stem(0)+".yaml")
	return func() cost {
		spent, output := r.run(1, program, "--staged", "org.yaml", "contracts")
		r.expect(output, "[FAIL]", 1)
		r.expect(output, "[owned]", 1)
		return spent
	}
}

func (r repository) conftest() cost {
	spent, output := r.run(1, "conftest", "test", "--no-color", "--policy", "org.rego", "--ignore", `\.json$`, "contracts")
	r.expect(output, "FAIL - ", r.violations())
	r.expect(output, "[owned]", r.violations())
	return spent
}

func needsSparkFor(b *testing.B, s shape) {
	if s.steps > 0 && os.Getenv("PYSPARK_PYTHON") == "" {
		b.Skip("PYSPARK_PYTHON must name a Python with PySpark, to record the plans")
	}
}

// This keeps the generator and the checks of the benchmarks in working order.
func TestGeneratedRepositoryGetsItsVerdict(t *testing.T) {
	r, program := generate(t, shape{contracts: 60, fields: 40, commits: 3}), binary(t)
	r.lint(program)()
	r.hook(program)()
	for _, s := range []shape{
		{contracts: 6, fields: 4, overlays: 3}, {contracts: 2, fields: 4, values: 5}, {contracts: 2, fields: 40, odcs: true},
	} {
		generate(t, s).lint(program)()
	}
}

func TestBothFormatsHaveTheSameSize(t *testing.T) {
	own, odcs := len(shape{fields: 40}.contract(1, 0)), len(shape{fields: 40, odcs: true}.contract(1, 0))
	if odcs < own*9/10 || odcs > own*11/10 {
		t.Errorf("ODCS has %d bytes, and Invaract's format %d", odcs, own)
	}
}

func BenchmarkODCS(b *testing.B) {
	own, program := shape{contracts: 10_000, fields: 40}, binary(b)
	odcs := own
	odcs.odcs = true
	compare(b, generate(b, own).lint(program), generate(b, odcs).lint(program))
}

func BenchmarkAgainstConftest(b *testing.B) {
	if _, err := exec.LookPath("conftest"); err != nil {
		b.Skip(err)
	}
	for _, c := range []struct {
		name string
		shape
	}{{"contracts", shape{contracts: 10_000, fields: 40}}, {"plans", shape{contracts: 1000, fields: 40, steps: 3}}} {
		b.Run(c.name, func(b *testing.B) {
			needsSparkFor(b, c.shape)
			r := generate(b, c.shape)
			compare(b, r.lint(binary(b)), r.conftest)
		})
	}
}

func BenchmarkHookAgainstGitStatus(b *testing.B) {
	r := generate(b, shape{contracts: 10_000, fields: 40})
	compare(b, func() cost {
		spent, output := r.run(0, "git", "status", "--short")
		r.expect(output, "\n", 1)
		return spent
	}, r.hook(binary(b)))
}

func BenchmarkTenTimes(b *testing.B) {
	for _, c := range []struct {
		name         string
		small, large shape
	}{
		{"contracts", shape{contracts: 1000, fields: 40}, shape{contracts: 10_000, fields: 40}},
		{"manyContracts", shape{contracts: 10_000, fields: 40}, shape{contracts: 100_000, fields: 40}},
		{"fields", shape{contracts: 1000, fields: 40}, shape{contracts: 1000, fields: 400}},
		{"manyFields", shape{contracts: 25, fields: 4000}, shape{contracts: 25, fields: 40_000}},
		{"history", shape{contracts: 25, fields: 40, commits: 5000}, shape{contracts: 25, fields: 40, commits: 50_000}},
		{"overlays", shape{contracts: 500, fields: 40, overlays: 50}, shape{contracts: 5000, fields: 40, overlays: 500}},
		{"oneOf", shape{contracts: 2, fields: 40, values: 3000}, shape{contracts: 2, fields: 40, values: 30_000}},
		{"planNodes", shape{contracts: 100, fields: 40, steps: 3}, shape{contracts: 100, fields: 40, steps: 30}},
	} {
		b.Run(c.name, func(b *testing.B) {
			needsSparkFor(b, c.small)
			program := binary(b)
			compare(b, generate(b, c.small).lint(program), generate(b, c.large).lint(program))
		})
	}
}
