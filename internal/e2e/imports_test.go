package e2e

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/invaract/invaract-lint"

// layers lists the packages from the top down, as docs/architecture.md does. A package imports only from its own
// entry and from later lines. An entry stands for the packages below it too, unless they have entries of their own.
var layers = [][]string{
	{".", "internal/bench", "internal/e2e", "internal/judge"},
	{"internal/cli"},
	{"internal/catalog/export", "internal/catalog/site"},
	{"internal/catalog", "internal/draft"},
	{"internal/rows", "internal/schemas", "internal/explain", "internal/formats/importers", "githooks"},
	{"lint", "internal/rejudge"},
	{"internal/settle"},
	{"internal/checks"},
	{"internal/repo/repotest"},
	{"internal/repo/baseline"},
	{"internal/repo/graph"},
	{"internal/repo/project"},
	{"internal/repo/source"},
	{"internal/config", "internal/gitrepo"},
	{"policy", "plans"},
	{"plans/internal/reads", "plans/internal/stores"},
	{"plans/internal/ir"},
	{"plans/internal/jsontree"},
	{"internal/jobs", "internal/dbtparts", "internal/fieldlist", "internal/values"},
	{"contract"},
	{"internal/formats/datafolder", "internal/formats/parquetmeta"},
	{"internal/formats/odcs", "internal/rulespec"},
	{"internal/policyschema"},
	{"internal/keys"},
	{"internal/formats/yamldoc", "internal/formats/sqltypes", "internal/formats/dataformats"},
	{"report"},
	{"internal/codes", "internal/celrule", "internal/javaregex", "internal/javatext", "internal/golden", "internal/realspark"},
	{"internal/atomicfile", "internal/calendar", "internal/hookfile", "internal/memo", "internal/mermaid", "internal/overwrite", "internal/parallel", "internal/role", "internal/suggest"},
}

// doors maps a library, or a package with effects, to the only packages that may import it.
var doors = map[string]string{
	"github.com/goccy/go-yaml":   "internal/formats/yamldoc",
	"github.com/go-git":          "internal/gitrepo",
	"cel.dev/cel-go":             "internal/celrule",
	"github.com/dlclark/regexp2": "internal/javaregex",
	"github.com/alecthomas/kong": "internal/cli",
	"github.com/fatih/color":     "report/render",
	"github.com/sergi/go-diff":   "report/render",
	module + "/plans/record":     "internal/cli internal/draft",
}

func isAtOrBelow(name, top string) bool { return name == top || strings.HasPrefix(name, top+"/") }

// importsByPackage maps each package of the project, by its folder, to what it imports outside its tests.
func importsByPackage(t *testing.T) map[string][]string {
	t.Helper()
	list := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")
	list.Dir = projectRoot
	output, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	imports := map[string][]string{}
	for line := range strings.Lines(string(output)) {
		words := strings.Fields(line)
		imports[folderOf(words[0])] = words[1:]
	}
	return imports
}

func folderOf(importPath string) string {
	if importPath == module {
		return "."
	}
	return strings.TrimPrefix(importPath, module+"/")
}

// placeOf returns the longest entry that covers a package, and its line. The entry is empty if there is none.
func placeOf(folder string) (entry string, line int) {
	for i, entries := range layers {
		for _, each := range entries {
			if isAtOrBelow(folder, each) && len(each) > len(entry) {
				entry = each
				line = i
			}
		}
	}
	return entry, line
}

func TestPackagesImportOnlyThoseBelowThem(t *testing.T) {
	for folder, imports := range importsByPackage(t) {
		entry, line := placeOf(folder)
		if entry == "" {
			t.Errorf("%s has no place among the layers", folder)
			continue
		}
		for _, imported := range imports {
			if !isAtOrBelow(imported, module) {
				continue
			}
			otherEntry, otherLine := placeOf(folderOf(imported))
			if otherEntry != entry && otherLine <= line {
				t.Errorf("%s imports %s, which is not below it", folder, folderOf(imported))
			}
		}
	}
}

func TestEachLibraryHasOneDoor(t *testing.T) {
	packages := importsByPackage(t)
	for library, door := range doors {
		isLibrary := func(imported string) bool { return isAtOrBelow(imported, library) }
		var importers []string
		for folder, imports := range packages {
			if !isLibrary(module+"/"+folder) && slices.ContainsFunc(imports, isLibrary) {
				importers = append(importers, folder)
			}
		}
		slices.Sort(importers)
		if !slices.Equal(importers, strings.Fields(door)) {
			t.Errorf("%s is imported by %q, want only %s", library, importers, door)
		}
	}
}

func TestChecksReachNeitherTheDiskNorTheTerminal(t *testing.T) {
	imports := importsByPackage(t)["internal/checks"]
	if len(imports) == 0 {
		t.Fatal("there is no package internal/checks")
	}
	for _, forbidden := range []string{"os", "os/exec", "log", "net", module + "/internal/gitrepo", module + "/report/render"} {
		if slices.Contains(imports, forbidden) {
			t.Errorf("internal/checks imports %s", forbidden)
		}
	}
}
