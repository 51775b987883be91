//go:build unix

package bench

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// ownerlessEvery says how often a generated contract breaks the policy. The first one does.
const ownerlessEvery = 25

var columnTypes = []string{"long", "string", "decimal(12,2)", "timestamp", "boolean"}

// shape is the size of a generated repository.
type shape struct {
	contracts, fields int
	// steps is the number of SELECTs in each contract's job. At 0 there are no jobs.
	steps int
	// commits is the length of both the base's branch and the change's, since they parted.
	commits int
}

func (s shape) violations() int { return (s.contracts + ownerlessEvery - 1) / ownerlessEvery }

func stem(i int) string { return fmt.Sprintf("contracts/area%d/table_%06d", i%16, i) }

func outputOf(i int) string { return fmt.Sprintf("gold.t%06d", i) }

// inputOf joins the contracts in chains of five, so that they are checked against each other.
func inputOf(i int) string {
	if i%5 == 0 {
		return fmt.Sprintf("raw.t%06d", i)
	}
	return outputOf(i - 1)
}

// contract has one input and one output, each with half of the fields.
func (s shape) contract(i, patch int) string {
	var text strings.Builder
	fmt.Fprintf(&text, "id: table_%06d\nversion: \"1.0.%d\"\nstatus: active\n", i, patch)
	for _, side := range [][2]string{{"inputs", inputOf(i)}, {"outputs", outputOf(i)}} {
		fmt.Fprintf(&text, "%s:\n  - name: %[1]s_%06d\n    location: %s\n", side[0], i, side[1])
		text.WriteString("    format: delta\n    description: >-\n      A generated\n      table.\n    schema:\n      fields:\n")
		for f := range s.fields / 2 {
			fmt.Fprintf(&text, "        - name: c%d\n          type: %s\n          required: %t\n", f, columnTypes[f%len(columnTypes)], f%3 == 0)
			if f%10 == 0 {
				text.WriteString("          constraints: [{type: range, gte: 0}]\n")
			}
		}
	}
	if i%ownerlessEvery != 0 {
		text.WriteString("extensions:\n  owner: bench\n")
	}
	return text.String()
}

// job computes the first column anew in each step, with the given floor, and passes the others on.
func (s shape) job(i, floor int) string {
	from := inputOf(i)
	var others strings.Builder
	for f := 1; f < s.fields/2; f++ {
		fmt.Fprintf(&others, ", c%d", f)
	}
	for step := range s.steps {
		from = fmt.Sprintf("(SELECT greatest(c0, %d) AS c0%s FROM\n%s WHERE c1 <> 'x%d')", floor, &others, from, step)
	}
	return fmt.Sprintf("INSERT OVERWRITE %s SELECT * FROM\n%s;\n", outputOf(i), from)
}

// repository is a generated one, packed, on a branch beside main.
type repository struct {
	testing.TB
	shape
	dir string
}

var keep = flag.String("keep", "", "a folder in which to keep the generated repositories for later runs, since recording their plans takes minutes")

// generate gives every job other logic, and its contract the version for that, on the branch.
func generate(tb testing.TB, s shape) repository {
	tb.Helper()
	r := repository{tb, s, tb.TempDir()}
	if *keep != "" {
		r.dir = filepath.Join(*keep, fmt.Sprintf("%d-%d-%d-%d", s.contracts, s.fields, s.steps, s.commits))
	}
	// Packing comes last.
	if _, err := os.Stat(filepath.Join(r.dir, ".git", "packed-refs")); err == nil {
		return r
	}
	if err := errors.Join(os.RemoveAll(r.dir), os.CopyFS(r.dir, os.DirFS("testdata"))); err != nil {
		tb.Fatal(err)
	}
	r.git("", "init", "-q", "-b", "main")
	r.commitRevision(0)
	r.git("", "checkout", "-q", "-b", "change")
	if s.steps > 0 {
		r.commitRevision(1)
	}
	r.growHistory("main")
	r.growHistory("change")
	r.git("", "gc", "-q")
	return r
}

func (r repository) commitRevision(revision int) {
	for i := range r.contracts {
		r.write(stem(i)+".yaml", r.contract(i, revision))
		if r.steps > 0 {
			r.write(stem(i)+".sql", r.job(i, revision))
		}
	}
	if r.steps > 0 {
		r.run(0, binary(r), "record", "contracts")
	}
	r.git("", "add", ".")
	r.git("", "commit", "-q", "-m", "Write the contracts")
}

func (r repository) growHistory(branch string) {
	var stream strings.Builder
	for i := range r.commits {
		fmt.Fprintf(&stream, "commit refs/heads/%s\ncommitter Bench <bench@example.com> %d +0000\ndata %d\n%[1]s\n", branch, 4_000_000_000+i, len(branch))
		if i == 0 {
			fmt.Fprintf(&stream, "from refs/heads/%s^0\n", branch)
		}
	}
	r.git(stream.String(), "fast-import", "--quiet")
}

func (r repository) write(name, text string) {
	path := filepath.Join(r.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		r.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		r.Fatal(err)
	}
}

func (r repository) git(input string, args ...string) {
	command := r.command("git", append([]string{"-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"}, args...)...)
	command.Stdin = strings.NewReader(input)
	if out, err := command.CombinedOutput(); err != nil {
		r.Fatalf("git %s: %v\n%s", args[0], err, out)
	}
}

// command leaves out the user's Git settings, and the variables in which a CI system names a base.
func (r repository) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir, command.Env = r.dir, []string{"GIT_CONFIG_GLOBAL=" + os.DevNull}
	for _, name := range []string{"PATH", "HOME", "JAVA_HOME", "PYSPARK_PYTHON"} {
		if value, set := os.LookupEnv(name); set {
			command.Env = append(command.Env, name+"="+value)
		}
	}
	return command
}
