//go:build unix

package bench

import "testing"

// BenchmarkLineage takes turns with a check, and follows a column along its chain of five contracts.
func BenchmarkLineage(b *testing.B) {
	s := shape{contracts: 1000, fields: 40, steps: 3}
	needsSparkFor(b, s)
	r, program := generate(b, s), binary(b)
	compare(b, r.lint(program), func() cost {
		spent, output := r.run(0, program, "lineage", "table_000002.c0")
		r.expect(output, ": direct, computed", 5)
		return spent
	})
}
