package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/invaract/invaract-lint/internal/golden"
	"github.com/invaract/invaract-lint/report"
)

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	commandLine  = regexp.MustCompile(`(?m)^\$ (.*)\n`)
	pageLink     = regexp.MustCompile(`\]\(([\w./-]+)[#)]`)
)

func manualPages(t *testing.T) []string {
	t.Helper()
	pages, err := filepath.Glob("docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	return append(pages, "README.md")
}

// TestManualSessions types each console block into a shell, in a folder that is empty but for the example that the block names.
// In the output shown, "..." stands for any text.
func TestManualSessions(t *testing.T) {
	for _, page := range manualPages(t) {
		for _, block := range consoleBlock.FindAllStringSubmatch(read(t, page), -1) {
			t.Run(page, func(t *testing.T) {
				t.Parallel()
				dir, script := t.TempDir(), []string{"exec 2>&1", "set +e"}
				if strings.Contains(block[1], "testdata/shop") {
					if err := os.CopyFS(filepath.Join(dir, "testdata/shop"), os.DirFS("testdata/shop")); err != nil {
						t.Fatal(err)
					}
				}
				for _, command := range commandLine.FindAllStringSubmatch(block[1], -1) {
					script = append(script, "cat <<'SHOWN'\n"+command[0]+"SHOWN", strings.Replace(command[1], "go run .", "invaract-lint", 1))
				}
				shown := strings.NewReplacer(`\.\.\.`+"\n", "(?s:.*)", `\.\.\.`, ".*").Replace(regexp.QuoteMeta(block[1]))
				if got := shell(t, dir, nil, script...).text; !regexp.MustCompile("^" + shown + "$").MatchString(got) {
					t.Errorf("the page shows:\n%s\nThe shell gives:\n%s", block[1], got)
				}
			})
		}
	}
}

func TestManualLinks(t *testing.T) {
	for _, page := range manualPages(t) {
		for _, link := range pageLink.FindAllStringSubmatch(read(t, page), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}

func TestManualListsTheCodes(t *testing.T) {
	var page strings.Builder
	page.WriteString("# Codes\n\n`invaract-lint explain CODE` gives the reason for a code, a failing example and its fix.\n" +
		"The config's `severity` and `ignore` can change any code that is not fixed.\n\n| Code | Severity | Meaning |\n|---|---|---|\n")
	for _, check := range report.Checks() {
		severity := string(check.Severity)
		if check.Fixed {
			severity += ", fixed"
		}
		fmt.Fprintf(&page, "| `%s` | %s | %s |\n", check.Code, severity, check.Doc)
	}
	golden.Check(t, "docs/codes.md", page.String())
}
