package catalog

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/repo/repotest"
	"github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/lint"
	"github.com/invaract/invaract-lint/report"
)

// healthOf checks a tree on the disk, to which it gives the absolute paths of any folders that are named.
func healthOf(t *testing.T, tree repotest.Tree, folders ...string) *Health {
	t.Helper()
	dir := t.TempDir()
	for name, text := range tree {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	var paths []string
	for _, folder := range folders {
		paths = append(paths, filepath.Join(dir, folder))
	}
	root, err := source.Open(dir, paths)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(root.Close)
	view, findings := project.Load(root.Disk(), project.Request{Paths: paths}, nil)
	if view == nil {
		t.Fatal(findings)
	}
	h, err := New(view).Health(lint.Options{Paths: paths, Today: time.Date(2027, time.April, 2, 0, 0, 0, 0, time.UTC)})
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func openGroupsText(groups []OpenGroup) string {
	var parts []string
	for _, group := range groups {
		parts = append(parts, fmt.Sprintf("%s %d/%d", group.Name, group.Errors, group.Warnings))
	}
	return strings.Join(parts, ", ")
}

func TestHealthGroupsViolationsByRuleAndOwner(t *testing.T) {
	h := healthOf(t, repotest.Shop(t).Replace(t, "contracts/sales/orders.yaml", "{owner: sales-data}", "{}"))
	if got, want := openGroupsText(h.ByRule), "lake-formats 1/0, owned 1/0, EXEMPTION_EXPIRED 0/1"; got != want {
		t.Errorf("by rule: got %q, want %q", got, want)
	}
	if got, want := openGroupsText(h.ByOwner), "pricing 1/1,  1/0"; got != want {
		t.Errorf("by owner: got %q, want %q", got, want)
	}
}

func TestHealthTrustsOnlyTheProofsOfAFreshPlan(t *testing.T) {
	const orders = "contracts/sales/orders"
	shop := repotest.Shop(t)
	for name, tree := range map[string]repotest.Tree{
		"missing":    shop.Without(orders + ".plan.json"),
		"unreadable": shop.With(repotest.Tree{orders + ".plan.json": "{"}),
		"stale":      shop.Replace(t, orders+".sql", "'USD'", "'CHF'"),
	} {
		h := healthOf(t, tree)
		if want := (map[report.Verdict]int{report.Guaranteed: 12, NotChecked: 4}); !maps.Equal(h.Verdicts, want) {
			t.Errorf("%s: got %v, want %v", name, h.Verdicts, want)
		}
		if len(h.WithoutPlan) != 1 || string(h.WithoutPlan[0].Plan()) != name {
			t.Errorf("%s: got %v without a plan", name, h.WithoutPlan)
		}
	}
}

func TestHealthLendsNoProofToAContractOfTheSameID(t *testing.T) {
	h := healthOf(t, repotest.Shop(t).Replace(t, "contracts/finance/country_totals.yaml", "id: country_totals", "id: orders"))
	if got := h.Verdicts[NotChecked]; got != 6 {
		t.Errorf("got %d unchecked constraints, want those of both contracts", got)
	}
}

func TestHealthNamesWhatItLeftOutFromTheRoot(t *testing.T) {
	h := healthOf(t, repotest.Shop(t).With(repotest.Tree{
		"contracts/sales/invalid.yaml": "id: invalid\noutputs: 3\n",
		"contracts/sales/stub.yaml":    "id: stub\n",
	}), "contracts/sales")
	var files []string
	for _, gap := range h.LeftOut {
		files = append(files, gap.File)
	}
	if got, want := strings.Join(files, " "), "contracts/sales/invalid.yaml contracts/sales/stub.yaml"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if len(h.Judged) != 3 || len(h.NotJudged) != 5 {
		t.Errorf("got %d judged and %d others, want 3 and 5", len(h.Judged), len(h.NotJudged))
	}
}
