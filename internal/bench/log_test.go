//go:build unix

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// logEdits is the number of commits that change the column whose log is asked for.
const logEdits = 20

// logged is the stem of that column's contract, which has a job and a plan.
const logged = "contracts/area0/fares"

// generateHistory returns a packed repository in which each commit edits one contract. A few change the formula of fares.fare.
func generateHistory(tb testing.TB, contracts, commits int) repository {
	tb.Helper()
	r := repository{tb, shape{contracts: contracts, fields: 40}, tb.TempDir()}
	if *keep != "" {
		r.dir = filepath.Join(*keep, fmt.Sprintf("log-%d-%d", contracts, commits))
	}
	if _, err := os.Stat(filepath.Join(r.dir, ".git", "packed-refs")); err == nil {
		return r
	}
	if err := os.RemoveAll(r.dir); err != nil {
		tb.Fatal(err)
	}
	for _, suffix := range []string{".yaml", ".sql", ".plan.json"} {
		r.write(logged+suffix, r.storedFares("start", suffix))
	}
	r.git("", "init", "-q", "-b", "main")
	r.commitRevision(0)
	r.git(r.edits(commits), "fast-import", "--quiet")
	r.git("", "reset", "-q", "--hard")
	// fast-import's own deltas are not those that a clone gets.
	r.git("", "repack", "-q", "-a", "-d", "-f")
	r.git("", "gc", "-q")
	return r
}

// edits returns the commits as git fast-import reads them.
func (r repository) edits(commits int) string {
	var stream strings.Builder
	put := func(name, text string) {
		fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", name, len(text), text)
	}
	every := commits / logEdits
	for i := range commits {
		subject := fmt.Sprintf("Edit number %d", i)
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter Bench <bench@example.com> %d +0000\n", 4_000_000_000+i)
		fmt.Fprintf(&stream, "data %d\n%s\n", len(subject), subject)
		if i == 0 {
			stream.WriteString("from refs/heads/main^0\n")
		}
		if i%every != 0 {
			put(stem(i%r.contracts)+".yaml", r.contract(i%r.contracts, i))
			continue
		}
		revision := []string{"raised", "start"}[i/every%2]
		for _, suffix := range []string{".sql", ".plan.json"} {
			put(logged+suffix, r.storedFares(revision, suffix))
		}
	}
	return stream.String()
}

func (r repository) storedFares(revision, suffix string) string {
	text, err := os.ReadFile(filepath.Join("../catalog/testdata/fares", revision, "fares"+suffix))
	if err != nil {
		r.Fatal(err)
	}
	return string(text)
}

func (r repository) gitLog() cost {
	spent, output := r.run(0, "git", "log", "--", logged+".yaml", logged+".sql", logged+".plan.json")
	r.expect(output, "Edit number", logEdits)
	return spent
}

func (r repository) log(program string) func() cost {
	return func() cost {
		spent, output := r.run(0, program, "log", "fares.fare")
		r.expect(output, "Edit number", logEdits)
		r.expect(output, "its logic changed", logEdits)
		return spent
	}
}

// This keeps the generator in working order.
func TestGeneratedHistoryGetsItsLog(t *testing.T) {
	r := generateHistory(t, 20, 100)
	r.gitLog()
	r.log(binary(t))()
}

func BenchmarkLogAgainstGitLog(b *testing.B) {
	for _, contracts := range []int{50, 1000} {
		b.Run(fmt.Sprintf("%dcontracts", contracts), func(b *testing.B) {
			r := generateHistory(b, contracts, 10_000)
			compare(b, r.gitLog, r.log(binary(b)))
		})
	}
}
