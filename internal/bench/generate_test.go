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

// everyday holds spellings that people and dumpers use. Each contract has one of them among its extensions.
var everyday = []string{
	"note: A text that is wrapped\n    without quotes.",
	"note: \"A text that is wrapped\n    in quotes.\"",
	`note: "One line.\nAnother \u2013 with escapes."`,
	`"on call": team-7`,
	"zones: [\n    east,\n    west,\n  ]",
	"first: &contact {room: help}\n  second: *contact",
	"usual: &usual\n    level: 2\n  ours:\n    <<: *usual\n    paged: false",
}

// shape is the size of a generated repository.
type shape struct {
	contracts, fields int
	// steps is the number of SELECTs in each contract's job. At 0 there are no jobs.
	steps int
	// commits is the length of both the base's branch and the change's, since they parted.
	commits int
	// overlays is the number of overlays, each for its own share of the contracts.
	overlays int
	// values is the length of a oneOf in each dataset. The branch adds one to it.
	values int
	// odcs gives each contract one table in ODCS, in a file of about the same size.
	odcs bool
}

func (s shape) violations() int { return (s.contracts + ownerlessEvery - 1) / ownerlessEvery }

func (s shape) folder() string {
	name := fmt.Sprintf("%d-%d-%d-%d", s.contracts, s.fields, s.steps, s.commits)
	if s.overlays > 0 || s.values > 0 || s.odcs {
		name += fmt.Sprintf("-%d-%d-%t", s.overlays, s.values, s.odcs)
	}
	return name
}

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
	if s.odcs {
		return s.odcsContract(i)
	}
	version := fmt.Sprintf("1.0.%d", patch)
	if s.values > 0 {
		version = fmt.Sprintf("%d.0.0", 1+patch)
	}
	var text strings.Builder
	fmt.Fprintf(&text, "id: table_%06d\nversion: %q\nstatus: active\n", i, version)
	for _, side := range [][2]string{{"inputs", inputOf(i)}, {"outputs", outputOf(i)}} {
		fmt.Fprintf(&text, "%s:\n  - name: %[1]s_%06d\n    location: %s\n", side[0], i, side[1])
		text.WriteString("    format: delta\n    description: >-\n      A generated\n      table.\n    schema:\n      fields:\n")
		for f := range s.fields / 2 {
			fmt.Fprintf(&text, "        - name: c%d\n          type: %s\n          required: %t\n", f, columnTypes[f%len(columnTypes)], f%3 == 0)
			if f%10 == 0 {
				text.WriteString("          constraints: [{type: range, gte: 0}]\n")
			}
		}
		if s.values > 0 {
			text.WriteString(listedField(s.values + patch))
		}
	}
	fmt.Fprintf(&text, "extensions:\n  %s\n", everyday[i%len(everyday)])
	if i%ownerlessEvery != 0 {
		text.WriteString("  owner: bench\n")
	}
	return text.String()
}

func listedField(values int) string {
	var text strings.Builder
	text.WriteString("        - name: code\n          type: string\n          constraints:\n          - type: oneOf\n            values:\n")
	for value := range values {
		fmt.Fprintf(&text, "            - v%d\n", value)
	}
	return text.String()
}

// odcsContract has four properties for five fields, since they take more text.
func (s shape) odcsContract(i int) string {
	types := [][2]string{
		{"integer", "bigint"}, {"string", "varchar(40)"}, {"number", "decimal(12,2)"}, {"timestamp", "timestamp"}, {"boolean", "boolean"},
	}
	var text strings.Builder
	fmt.Fprintf(&text, "apiVersion: v3.1.0\nkind: DataContract\nid: table_%06d\nversion: 1.0.0\nstatus: active\n", i)
	text.WriteString("servers:\n  - server: lake\n    type: s3\n    format: delta\n")
	fmt.Fprintf(&text, "    location: s3://gold/t%06d\nschema:\n  - name: t%06[1]d\n", i)
	text.WriteString("    description: A generated\n      table.\n    properties:\n")
	for f := range s.fields * 4 / 5 {
		t := types[f%len(types)]
		fmt.Fprintf(&text, "      - name: c%d\n        logicalType: %s\n        physicalType: %s\n", f, t[0], t[1])
		fmt.Fprintf(&text, "        required: %t\n", f%3 == 0)
		if f%10 == 0 {
			text.WriteString("        logicalTypeOptions: {minimum: 0}\n")
		}
	}
	if i%ownerlessEvery != 0 {
		text.WriteString("customProperties:\n  - {property: owner, value: bench}\n")
	}
	return text.String()
}

// writeOverlays gives each contract one overlay, whose rule warns of it.
func (r repository) writeOverlays() {
	var config strings.Builder
	config.WriteString("overlays:\n")
	for overlay := range r.overlays {
		file := fmt.Sprintf("overlays/%d.yaml", overlay)
		const policy = "version: \"1.0\"\npolicies:\n  - {id: stewarded%d, type: require_extension, key: steward, mode: warn}\n"
		r.write(file, fmt.Sprintf(policy, overlay))
		fmt.Fprintf(&config, "  - file: %s\n    paths:\n", file)
		for i := overlay; i < r.contracts; i += r.overlays {
			fmt.Fprintf(&config, "      - %s.yaml\n", stem(i))
		}
	}
	r.write(".invaract-lint.yaml", config.String())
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
		r.dir = filepath.Join(*keep, s.folder())
	}
	// Packing comes last.
	if _, err := os.Stat(filepath.Join(r.dir, ".git", "packed-refs")); err == nil {
		return r
	}
	if err := errors.Join(os.RemoveAll(r.dir), os.CopyFS(r.dir, os.DirFS("testdata"))); err != nil {
		tb.Fatal(err)
	}
	r.git("", "init", "-q", "-b", "main")
	if s.overlays > 0 {
		r.writeOverlays()
	}
	r.commitRevision(0)
	r.git("", "checkout", "-q", "-b", "change")
	if s.steps > 0 || s.values > 0 {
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
