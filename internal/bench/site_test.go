//go:build unix

package bench

import (
	"os"
	"path/filepath"
	"testing"
)

// BenchmarkSite takes turns with a check. Each run but the first replaces the site of the one before.
func BenchmarkSite(b *testing.B) {
	s := shape{contracts: 1000, fields: 40, steps: 3}
	needsSparkFor(b, s)
	r, program, out := generate(b, s), binary(b), b.TempDir()
	compare(b, r.lint(program), func() cost {
		spent, _ := r.run(0, program, "site", "--out", out, "org.yaml", "contracts")
		contracts, err := os.ReadFile(filepath.Join(out, "contracts.html"))
		if err != nil {
			b.Fatal(err)
		}
		r.expect(contracts, ">1 error<", r.violations())
		r.expect(contracts, ">passes<", r.contracts-r.violations())
		return spent
	})
}
