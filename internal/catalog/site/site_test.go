package site

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/invaract/invaract-lint/internal/catalog"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/repo/repotest"
	"github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/lint"
)

const configFile = ".invaract-lint.yaml"

// onDisk writes a tree to a new folder.
func onDisk(t *testing.T, tree repotest.Tree) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range tree {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(text), 0o644))
	}
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contentOf(t *testing.T, tree repotest.Tree) Content {
	t.Helper()
	return contentIn(t, onDisk(t, tree))
}

func contentIn(t *testing.T, dir string) Content {
	t.Helper()
	root, err := source.Open(dir, nil)
	must(t, err)
	t.Cleanup(root.Close)
	view, findings := project.Load(root.Disk(), project.Request{}, nil)
	if view == nil {
		t.Fatal(findings)
	}
	c := catalog.New(view)
	health, err := c.Health(lint.Options{Today: time.Date(2027, time.March, 15, 0, 0, 0, 0, time.UTC)})
	must(t, err)
	return Content{Catalog: c, Health: health}
}

func write(t *testing.T, dir string, content Content) error {
	t.Helper()
	folder, err := Open(dir)
	if err != nil {
		return err
	}
	return Write(t.Context(), folder, content)
}

// pagesOf returns the files of a tree's site, once it has seen that all their links hold.
func pagesOf(t *testing.T, tree repotest.Tree) repotest.Tree {
	t.Helper()
	dir := t.TempDir()
	must(t, write(t, dir, contentOf(t, tree)))
	pages := repotest.Read(t, dir)
	checkLinks(t, pages)
	return pages
}

var (
	linkPattern   = regexp.MustCompile(` (?:href|src)="([^"]*)"`)
	anchorPattern = regexp.MustCompile(` id="([^"]*)"`)
	entryPattern  = regexp.MustCompile(`"([a-z]+[-.][^"]*html(?:#[^"]*)?)"`)
)

// checkLinks holds each link, and each entry of the search, to a file of the folder and an anchor that is there once.
func checkLinks(t *testing.T, pages repotest.Tree) {
	t.Helper()
	targets := map[string]int{}
	for name, text := range pages {
		targets[strings.ToLower(name)]++
		for _, match := range anchorPattern.FindAllStringSubmatch(text, -1) {
			targets[name+"#"+match[1]]++
		}
	}
	for name, text := range pages {
		pattern := linkPattern
		if name == "search-index.js" {
			pattern = entryPattern
		}
		for _, match := range pattern.FindAllStringSubmatch(text, -1) {
			link := match[1]
			if strings.HasPrefix(link, "#") {
				link = name + link
			}
			if targets[link] != 1 {
				t.Fatalf("%s links to %q, which is there %d times", name, link, targets[link])
			}
		}
	}
}

var (
	tagPattern   = regexp.MustCompile(`<[^>]*>`)
	spacePattern = regexp.MustCompile(`\s+`)
)

// words returns what a page says.
func words(page string) string {
	return spacePattern.ReplaceAllString(tagPattern.ReplaceAllString(page, " "), " ")
}

func says(t *testing.T, pages repotest.Tree, name string, wanted ...string) {
	t.Helper()
	text := words(pages[name])
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%s does not say %q:\n%.3000s", name, want, text)
		}
	}
}

func portTree(t *testing.T) repotest.Tree { return repotest.Read(t, "../testdata/port") }

func TestTheExampleIsShownWhole(t *testing.T) {
	pages := pagesOf(t, repotest.Shop(t))
	says(t, pages, "index.html", "Open violations 0 in 8 checked contracts", "Constraints proved 16 of 16", "16 days left order_values")
	says(t, pages, "contract-orders.html",
		"orders passes", "owner sales-data",
		"amount double range(gte=0) Guaranteed", "greatest(amount, 0) raw.checkouts.amount direct, computed",
		"raw.checkouts.currency only filters", "order_values silver.orders pricing passes 1 exemption")
	says(t, pages, "dataset-raw.checkouts.html", "silver.orders.amount direct, computed")
	says(t, pages, "tag-pii.html", "silver.customers.email_token", "direct, computed, masked")
}

func TestTheSameRepositoryGivesTheSameBytes(t *testing.T) {
	tree := portTree(t).With(repotest.Tree{"broken.yaml": "id: broken\noutputs: 3\n"})
	first, second := pagesOf(t, tree), pagesOf(t, tree)
	for name := range maps.Keys(first.With(second)) {
		if first[name] != second[name] {
			t.Errorf("%s differs", name)
		}
	}
}

func TestWhatWasNotCheckedIsNeverShownAsHealthy(t *testing.T) {
	pages := pagesOf(t, repotest.Tree{configFile: "paths: [.]\n", "a.yaml": repotest.Contract("a", "gold.a", "raw.a")})
	says(t, pages, "index.html", "0 but not everything was checked", "No policy applies to 1 contract", "No fresh plan for 1 contract")
	says(t, pages, "contract-a.html", "a no policy no plan")
	for name, text := range pages {
		if strings.HasSuffix(name, ".html") && strings.Contains(text, ` good"`) {
			t.Errorf("%s shows something as good", name)
		}
	}
}

func TestAContractShowsTheNotesOfItsCheck(t *testing.T) {
	pages := pagesOf(t, repotest.Shop(t).Without("contracts/sales/orders.plan.json"))
	says(t, pages, "contract-orders.html", "no plan 1 note", "were not checked: forbid_unconditional_delete")
}

func TestATrailSaysWhereItEndsForWantOfAPlan(t *testing.T) {
	pages := pagesOf(t, portTree(t))
	says(t, pages, "contract-calls.html", "! a reader: no plan", "reads it, but it has no recorded plan, so the trail ends there")
	says(t, pages, "contract-letters.html", "! its writer: no plan")
	says(t, pages, "tag-pii.html", "It may go further", "port.calls.token")
}

func TestTagsAreDeclaredOrFlow(t *testing.T) {
	pages := pagesOf(t, portTree(t))
	says(t, pages, "contract-calls.html", "token string pii flows here")
	says(t, pages, "tag-pii.html", "arrivals.master.name declared")
}

func TestServiceLevelsAndDescriptionsAreShown(t *testing.T) {
	const described = "saveMode: overwrite\n    description: One row for each checkout.\n    rowCount: {min: 1}"
	pages := pagesOf(t, repotest.Shop(t).Replace(t, "contracts/sales/orders.yaml", "saveMode: overwrite", described))
	says(t, pages, "contract-orders.html", "One row for each checkout.", "Service levels rowCount(")
}

func TestAContractIsKnownByItsNameToo(t *testing.T) {
	const extensions = "{owner: sales-data, name: Paid orders, description: {purpose: Billing}, " +
		"invaractLint: {jobs: [{path: orders.sql, env: {KEY: hush}}]}}"
	pages := pagesOf(t, repotest.Shop(t).Replace(t, "contracts/sales/orders.yaml", "{owner: sales-data}", extensions))
	says(t, pages, "contract-orders.html", "Paid orders purpose: Billing")
	says(t, pages, "search-index.js", `"Paid orders"`, "Billing")
	if strings.Contains(pages["contract-orders.html"], "hush") {
		t.Error("the job's environment is shown")
	}
}

// oddTree has markup wherever a contract has text, and names that a file system would confuse.
func oddTree() repotest.Tree {
	const markup = `</title></script><img src=x onerror=boom()>`
	contract := func(id, location, tag string) string {
		return "id: '" + id + "'\nversion: '1.0.0'\nextensions: {owner: '" + markup + "', note: '" + markup + "'}\n" +
			"inputs: [{name: raw, location: raw.odd}]\n" +
			"outputs:\n  - name: '" + markup + "'\n    location: '" + location + "'\n    description: '" + markup + "'\n" +
			"    schema:\n      fields:\n" +
			"        - {name: '" + markup + "', type: string, description: '" + markup + "', sensitivityTags: ['" + tag + "']}\n" +
			"        - {name: 'größe #1?', type: string, constraints: [{type: oneOf, values: ['" + markup + "']}]}\n"
	}
	return repotest.Tree{
		configFile: "paths: [.]\n",
		"a.yaml":   contract("sales", "gold.a", "PII"),
		"b.yaml":   contract("Sales", "gold.b", "pii"),
		"c.yaml":   contract("sales", "s3://b/Key", markup),
		"d.yaml":   contract("../sales", "s3://b/key", "a/b"),
		"e.yaml":   contract(markup, "javascript:boom()", "a b"),
		"f.yaml":   contract(strings.Repeat("販売", 200), "gold.f", "個人"),
	}
}

func TestTextStaysTextAndEveryNameGetsALink(t *testing.T) {
	contracts, tags := 0, 0
	for name, text := range pagesOf(t, oddTree()) {
		if strings.Contains(text, "<img src=x") {
			t.Errorf("%s has a contract's markup", name)
		}
		if strings.HasPrefix(name, "contract-") {
			contracts++
		}
		if strings.HasPrefix(name, "tag-") {
			tags++
		}
	}
	if contracts != 6 || tags != 5 {
		t.Errorf("got pages for %d contracts and %d tags, want 6 and 5", contracts, tags)
	}
}

func TestATagIsFollowedThroughDatasetsThatAreNotDeclared(t *testing.T) {
	port := portTree(t)
	const otherOutputs = "  - {name: other, location: port.other}\n  - name: calls\n    location: port.moved\n"
	for name, tree := range map[string]repotest.Tree{
		"written": port.Replace(t, "calls.yaml", "  - name: calls\n    location: port.calls\n", otherOutputs),
		"read":    port.Replace(t, "ledger.yaml", "  - {name: calls, location: port.calls}\n", ""),
	} {
		t.Run(name, func(t *testing.T) {
			says(t, pagesOf(t, tree), "tag-pii.html", "port.calls.token", "masked calls harbour-office", "ledger.masters")
		})
	}
}

func TestASilencedViolationIsNoPass(t *testing.T) {
	tree := repotest.Shop(t).Replace(t, "contracts/sales/orders.yaml", "gte: 0", "gte: 5")
	pages := pagesOf(t, tree.Replace(t, configFile, "severity:\n", "severity:\n  DATA_QUALITY_VIOLATION: 'off'\n"))
	says(t, pages, "contract-orders.html", "Contract orders 1 violated constraint owner")
	says(t, pages, "index.html", "Open violations 0 but the config silences 1 violated constraint")
}

func TestAPlanWhoseJobIsElsewhereProvesNothing(t *testing.T) {
	const job = "contracts/sales/orders.sql"
	shop := repotest.Shop(t)
	dir := onDisk(t, shop.Without(job))
	elsewhere := onDisk(t, repotest.Tree{"orders.sql": shop[job]})
	if err := os.Symlink(filepath.Join(elsewhere, "orders.sql"), filepath.Join(dir, job)); err != nil {
		t.Skip(err)
	}
	out := t.TempDir()
	must(t, write(t, out, contentIn(t, dir)))
	pages := repotest.Read(t, out)
	says(t, pages, "contract-orders.html", "Contract orders unverified plan")
	says(t, pages, "index.html", "Without a fresh plan 1", "Constraints proved 12 of 16")
}
