package lint_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/invaract/invaract-lint/lint"
	"github.com/invaract/invaract-lint/report"
)

const benchPolicy = `version: "1.0"
policies:
  - {id: owned, type: require_extension, key: owner}
  - {id: named, type: field_naming_convention, pattern: "[a-z][a-z0-9_]*"}
  - {id: delta, type: require_format, formats: [delta], scope: outputs}
  - {id: described, type: require_dataset_description, scope: outputs}
`

// ownerlessEvery says how often a generated contract breaks the policy. The first one does.
const ownerlessEvery = 25

func contractName(i int) string { return fmt.Sprintf("contracts/area%d/table_%06d.yaml", i%16, i) }

// generatedContract has one input and one output, each with half of the fields.
func generatedContract(i, fields int) string {
	types := []string{"string", "long", "decimal(12,2)", "timestamp", "boolean"}
	var text strings.Builder
	fmt.Fprintf(&text, "id: table_%06d\nversion: \"1.0.0\"\nstatus: active\n", i)
	for _, side := range []string{"inputs", "outputs"} {
		fmt.Fprintf(&text, "%s:\n  - name: %[1]s_%06d\n    location: s3://bench/%[1]s/t%06[2]d\n", side, i)
		text.WriteString("    format: delta\n    description: A generated table.\n    schema:\n      fields:\n")
		for f := range fields / 2 {
			fmt.Fprintf(&text, "        - name: column_%d\n          type: %s\n          required: %t\n", i%50+f, types[f%len(types)], f%3 == 0)
		}
	}
	if i%ownerlessEvery != 0 {
		text.WriteString("extensions:\n  owner: bench\n")
	}
	return text.String()
}

func write(b *testing.B, dir, name, text string) {
	b.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		b.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		b.Fatal(err)
	}
}

func git(b *testing.B, dir string, args ...string) {
	b.Helper()
	command := exec.Command("git", append([]string{"-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"}, args...)...)
	command.Dir, command.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	if out, err := command.CombinedOutput(); err != nil {
		b.Fatalf("git %s: %v\n%s", args[0], err, out)
	}
}

// generateRepository commits and packs the contracts on main, which is then the base.
func generateRepository(b *testing.B, contracts, fields int) lint.Options {
	b.Helper()
	dir := b.TempDir()
	write(b, dir, "org.yaml", benchPolicy)
	for i := range contracts {
		write(b, dir, contractName(i), generatedContract(i, fields))
	}
	git(b, dir, "init", "-q", "-b", "main")
	git(b, dir, "add", ".")
	git(b, dir, "commit", "-q", "-m", "Add the contracts")
	git(b, dir, "gc", "-q")
	return lint.Options{Dir: dir, Policy: "org.yaml", Paths: []string{"contracts"}}
}

// measure also checks the verdict, since a run that stops early is fast too.
func measure(b *testing.B, options lint.Options, violations int) {
	b.ReportAllocs()
	for b.Loop() {
		result, err := lint.Run(options)
		if err != nil {
			b.Fatal(err)
		}
		found := 0
		for _, f := range result.Findings {
			if f.Code == report.OrgPolicyViolation {
				found++
			}
		}
		if found != violations || result.Base == nil {
			b.Fatalf("found %d violations against the base %v, want %d", found, result.Base, violations)
		}
	}
}

func BenchmarkWholeRepository(b *testing.B) {
	for _, size := range []struct{ contracts, fields int }{{1000, 40}, {10_000, 40}, {1000, 400}} {
		b.Run(fmt.Sprintf("contracts=%d,fields=%d", size.contracts, size.fields), func(b *testing.B) {
			measure(b, generateRepository(b, size.contracts, size.fields), size.contracts/ownerlessEvery)
		})
	}
}

func BenchmarkStaged(b *testing.B) {
	const contracts, fields = 10_000, 40
	options := generateRepository(b, contracts, fields)
	write(b, options.Dir, contractName(0), generatedContract(0, fields)+"# An edit.\n")
	git(b, options.Dir, "add", contractName(0))
	options.Staged = true
	measure(b, options, 1)
}
