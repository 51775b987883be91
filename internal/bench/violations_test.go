//go:build unix

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// policyEditEvery says how often a commit of the generated history changes the policy too.
const policyEditEvery = 200

// growViolations adds commits that each change one contract, and returns the number of violations that they bring.
// Each raises a version and adds a field. Every tenth gives that field a name which breaks the policy,
// and every twentieth moves the contract's input, and so changes the relations among the contracts.
func (r repository) growViolations(commits int) (brought int) {
	policy, err := os.ReadFile(filepath.Join(r.dir, "org.yaml"))
	if err != nil {
		r.Fatal(err)
	}
	var stream strings.Builder
	modify := func(name, text string) {
		fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s\n", name, len(text), text)
	}
	for n := range commits {
		fmt.Fprintf(&stream, "commit refs/heads/change\ncommitter Bench <bench@example.com> %d +0000\ndata 4\nEdit\n", 4_000_000_000+3600*n)
		if n == 0 {
			stream.WriteString("from refs/heads/change^0\n")
		}
		i := n * 7 % r.contracts
		field := fmt.Sprint("added", n)
		if n%10 == 0 {
			field = strings.ToUpper(field)
			brought++
		}
		text := strings.Replace(r.contract(i, n+1), "      fields:\n", "      fields:\n        - {name: "+field+", type: long}\n", 1)
		if n%20 == 1 {
			text = strings.Replace(text, inputOf(i), fmt.Sprint("raw.moved", n), 1)
		}
		modify(stem(i)+".yaml", text)
		if n%policyEditEvery == policyEditEvery/2 {
			modify("org.yaml", fmt.Sprintf("%s  - {id: format%d, type: require_format, formats: [delta]}\n", policy, n))
		}
	}
	r.git(stream.String(), "fast-import", "--quiet")
	r.git("", "reset", "-q", "--hard")
	r.git("", "gc", "-q")
	return brought
}

// history gives the repository a config and some commits, and returns runs of a check and of violations.
func (r repository) history(program string, commits int) (check, violations func() cost) {
	r.write(".invaract-lint.yaml", "policy: org.yaml\npaths: [contracts]\n")
	r.git("", "add", ".")
	r.git("", "commit", "-q", "--amend", "-m", "Write the contracts and the config")
	brought := r.growViolations(commits)
	check = func() cost {
		spent, output := r.run(1, program, "--no-base")
		r.expect(output, "[owned]", r.violations())
		return spent
	}
	violations = func() cost {
		spent, output := r.run(0, program, "violations", "--since", "2000-01-01")
		r.expect(output, "[owned]", r.violations())
		r.expect(output, "[named]", brought)
		r.expect(output, "NOT JUDGED", 0)
		return spent
	}
	return check, violations
}

func TestGeneratedHistoryHasItsViolations(t *testing.T) {
	check, violations := generate(t, shape{contracts: 30, fields: 4}).history(binary(t), 120)
	check()
	violations()
}

func BenchmarkViolationsAgainstCheck(b *testing.B) {
	if *keep != "" {
		b.Skip("this changes its repository, which -keep shares with the other benchmarks")
	}
	check, violations := generate(b, shape{contracts: 1000, fields: 40}).history(binary(b), 1000)
	compare(b, check, violations)
}
