package rejudge

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/invaract/invaract-lint/internal/gitrepo"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/repo/repotest"
	"github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/lint"
	"github.com/invaract/invaract-lint/report"
)

// state is one commit of a generated history.
type state struct {
	files repotest.Tree
	day   time.Time
}

// replay commits the states to a real repository. It holds the judge to a full check of each, and of each day of a lapse.
// It returns the codes that it has met, and how many verdicts the judge has made for each that full checks would have.
func replay(t *testing.T, states []state) (met map[report.Code]bool, share float64) {
	t.Helper()
	root := commitAll(t, states)
	commits := commitsOf(t, root.Repo)
	disk := &checkout{dir: t.TempDir()}
	judge := New(root, project.Request{})
	met = map[report.Code]bool{}
	verdicts := map[string]*Verdict{}
	var made, all int
	compare := func(step int, change *Change, day time.Time) {
		for _, name := range change.Gone {
			delete(verdicts, name)
		}
		for _, verdict := range change.Judged {
			verdicts[verdict.File.Name] = verdict
		}
		made += len(change.Judged)
		all += len(verdicts)
		var got []report.Finding
		for _, verdict := range verdicts {
			got = append(got, verdict.Violations...)
		}
		want := slices.DeleteFunc(disk.check(t, day).Findings, func(f report.Finding) bool { return !IsViolation(f) })
		for _, f := range want {
			met[f.Code] = true
		}
		if difference := diff.Diff("a full check", listed(want), "the judge", listed(got)); difference != nil {
			t.Fatalf("at commit %d, on %s:\n%s", step, day.Format(time.DateOnly), difference)
		}
	}
	for i, each := range states {
		for day, found := judge.NextLapse(each.day); found; day, found = judge.NextLapse(each.day) {
			compare(i-1, judge.Day(day), day)
		}
		disk.write(t, each.files)
		change, err := judge.Commit(commits[i], each.day)
		if err == nil {
			compare(i, change, each.day)
		} else if !disk.check(t, each.day).Stopped {
			t.Fatalf("commit %d was not judged, though a check judges it: %v", i, err)
		}
	}
	return met, float64(made) / float64(all)
}

func listed(findings []report.Finding) []byte {
	var lines []string
	for _, f := range findings {
		lines = append(lines, fmt.Sprint(f.Position, " ", f.Severity, " ", f.Code, " ", f.Contract, " ", f.Message))
	}
	slices.Sort(lines)
	return []byte(strings.Join(lines, "\n") + "\n")
}

func commitAll(t *testing.T, states []state) *source.Root {
	t.Helper()
	var stream strings.Builder
	for _, each := range states {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter T <t@example.com> %d +0000\ndata 0\ndeleteall\n", each.day.Unix())
		for name, text := range each.files {
			mode := "100644"
			if target, isLink := strings.CutPrefix(text, "-> "); isLink {
				mode, text = "120000", target
			}
			fmt.Fprintf(&stream, "M %s inline %s\ndata %d\n%s\n", mode, name, len(text), text)
		}
	}
	dir := t.TempDir()
	for _, args := range [][]string{{"init", "-q", "-b", "main"}, {"fast-import", "--quiet"}} {
		git := exec.Command("git", args...)
		git.Dir = dir
		git.Env = []string{"GIT_CONFIG_GLOBAL=" + os.DevNull}
		git.Stdin = strings.NewReader(stream.String())
		if out, err := git.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args[0], err, out)
		}
	}
	root, err := source.Open(dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(root.Close)
	return root
}

func commitsOf(t *testing.T, repo *gitrepo.Repo) (commits []*gitrepo.Commit) {
	t.Helper()
	head, err := repo.Resolve("HEAD")
	if err != nil {
		t.Fatal(err)
	}
	for commit, err := range repo.FirstParents(head) {
		if err != nil {
			t.Fatal(err)
		}
		commits = append(commits, commit)
	}
	slices.Reverse(commits)
	return commits
}

// checkout is a folder in which the states are checked in full, one after the other.
type checkout struct {
	dir   string
	files repotest.Tree
}

func (c *checkout) write(t *testing.T, files repotest.Tree) {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	for name, text := range c.files {
		if now, exists := files[name]; !exists || now != text {
			must(os.Remove(filepath.Join(c.dir, name)))
		}
	}
	for name, text := range files {
		if before, existed := c.files[name]; existed && before == text {
			continue
		}
		file := filepath.Join(c.dir, name)
		must(os.MkdirAll(filepath.Dir(file), 0o755))
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			must(os.Symlink(target, file))
		} else {
			must(os.WriteFile(file, []byte(text), 0o644))
		}
	}
	c.files = files
}

func (c *checkout) check(t *testing.T, day time.Time) *report.Report {
	t.Helper()
	result, err := lint.Run(lint.Options{Dir: c.dir, NoBase: true, Today: day, WarnExpiringWithinDays: expiringWithinDays})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

var firstDay = time.Date(2027, time.March, 1, 0, 0, 0, 0, time.UTC)

// seeds is the number of histories of each kind. A search for faults tries others with -seed.
const seeds = 4

var firstSeed = flag.Uint64("seed", 0, "the first seed of the generated histories")

func eachSeed(t *testing.T, generate func(a *author) []state, wanted ...report.Code) {
	t.Helper()
	met := map[report.Code]bool{}
	leastShare := 1.0
	for seed := *firstSeed; seed < *firstSeed+seeds; seed++ {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			codes, share := replay(t, generate(&author{Rand: rand.New(rand.NewPCG(seed, 0)), day: firstDay}))
			maps.Copy(met, codes)
			leastShare = min(leastShare, share)
		})
	}
	if leastShare > 0.7 {
		t.Errorf("the judge made at least %.0f%% of all verdicts anew, so the test shows little", 100*leastShare)
	}
	for _, code := range wanted {
		if !met[code] {
			t.Errorf("no history had %s", code)
		}
	}
}

func TestVerdictsOnContractsAreThoseOfAFullCheck(t *testing.T) {
	t.Parallel()
	eachSeed(t, func(a *author) []state {
		a.files = repotest.Tree{
			".invaract-lint.yaml":    a.config(),
			"org.yaml":               a.policy(),
			"a.yaml":                 "version: \"1.0\"\npolicies: [{id: lower, type: field_naming_convention, pattern: \"[a-z]+\"}]\n",
			"other/theirs.yaml":      a.contract(),
			"contracts/a/stays.yaml": repotest.Contract("stays", "gold.stays"),
		}
		for range 20 {
			a.files[a.newName()] = a.contract()
		}
		return a.history(80, a.editContracts)
	},
		report.OrgPolicyViolation, report.TypeGuaranteeViolation, report.RoleConflict, report.InputNotPromised, report.InvalidContract,
		report.DuplicateContractID, report.DuplicateProducer, report.PinOutdated, report.PinUnknown, report.PlanMissing,
		report.ExemptionExpired,
	)
}

func TestVerdictsOnPlansAreThoseOfAFullCheck(t *testing.T) {
	t.Parallel()
	shop := repotest.Shop(t).
		Replace(t, "org.yaml", "- type: forbid_unconditional_delete", "- {type: forbid_tag_flow, tags: [pii]}").
		Replace(t, ".invaract-lint.yaml", "severity:\n", "severity:\n  INPUT_NOT_PROMISED: error\n")
	eachSeed(t, func(a *author) []state {
		a.files = maps.Clone(shop)
		return a.history(35, func() { a.editShop(shop) })
	}, report.PlanStale, report.InvalidPlan, report.OrgPolicyViolation, report.InputNotPromised, report.RuleTagFlowViolation)
}

func TestAnInputOfManyProducersIsComparedWithTheSameOnes(t *testing.T) {
	const reader = "contracts/reader.yaml"
	before := repotest.Tree{
		".invaract-lint.yaml": "paths: [contracts]\nseverity: {INPUT_NOT_PROMISED: error}\n",
		reader:                strings.ReplaceAll(repotest.Contract("reader", "gold.out", "s3://lake/*"), "long", "string"),
	}
	for i := range 10 {
		before[fmt.Sprintf("contracts/p%d.yaml", i)] = repotest.Contract(fmt.Sprint("p", i), fmt.Sprint("s3://lake/t", i))
	}
	after := before.Replace(t, "contracts/p9.yaml", "1.0.0", "1.0.1")
	if met, _ := replay(t, []state{{before, firstDay}, {after, firstDay}}); !met[report.InputNotPromised] {
		t.Error("the reader relied on nothing")
	}
}
