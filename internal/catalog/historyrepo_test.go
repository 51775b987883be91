package catalog

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/repo/repotest"
	"github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/plans"
)

// clone is a real Git repository.
type clone struct {
	*testing.T
	dir   string
	clock int
}

func emptyClone(t *testing.T) *clone {
	t.Helper()
	t.Parallel()
	c := &clone{T: t, dir: t.TempDir()}
	c.git("init", "-q", "-b", "main")
	return c
}

func (c *clone) git(args ...string) string {
	c.Helper()
	c.clock++
	date := fmt.Sprintf("%d +0000", 1_700_000_000+c.clock)
	settings := []string{"-c", "user.name=main", "-c", "user.email=test@example.com", "-c", "maintenance.auto=false"}
	cmd := exec.Command("git", append(settings, args...)...)
	cmd.Dir = c.dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_AUTHOR_DATE=" + date, "GIT_COMMITTER_DATE=" + date}
	out, err := cmd.CombinedOutput()
	if err != nil && !strings.Contains(string(out), "CONFLICT") {
		c.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (c *clone) write(tree repotest.Tree) {
	c.Helper()
	for name, text := range tree {
		file := filepath.Join(c.dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			c.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			c.Fatal(err)
		}
	}
}

func (c *clone) read(name string) string {
	c.Helper()
	text, err := os.ReadFile(filepath.Join(c.dir, name))
	if err != nil {
		c.Fatal(err)
	}
	return string(text)
}

func (c *clone) replace(name, before, after string) {
	c.Helper()
	c.write(repotest.Tree{name: c.read(name)}.Replace(c.T, name, before, after))
}

func (c *clone) commit(subject string, flags ...string) {
	c.Helper()
	c.git("add", "-A")
	c.git(append([]string{"commit", "-q", "--allow-empty", "-m", subject}, flags...)...)
}

// cloned returns a clone of the repository, made with some flags.
func (c *clone) cloned(flags ...string) *clone {
	c.Helper()
	other := &clone{T: c.T, dir: c.TempDir()}
	c.git("config", "uploadpack.allowFilter", "true")
	c.git(append([]string{"clone", "-q", "file://" + c.dir, other.dir}, flags...)...)
	return other
}

func (c *clone) catalog() *Catalog {
	c.Helper()
	return New(c.view())
}

func (c *clone) view() *project.View {
	c.Helper()
	root, err := source.Open(c.dir, nil)
	if err != nil {
		c.Fatal(err)
	}
	c.Cleanup(root.Close)
	view, findings := project.Load(root.Disk(), project.Request{NoPolicy: true, SearchWorkDir: true}, nil)
	if view == nil {
		c.Fatal(findings)
	}
	return view
}

func (c *clone) log(target string) *History {
	c.Helper()
	histories, _, err := Log(c.view(), target)
	if err != nil || len(histories) != 1 {
		c.Fatalf("log %s: %d histories, %v", target, len(histories), err)
	}
	return histories[0]
}

// expect compares a log with one line for each entry, and then one for each gap of the whole history.
// An entry shows its subject, the kinds of its changes, and in brackets those of its gaps.
func (c *clone) expect(target string, want ...string) *History {
	c.Helper()
	h := c.log(target)
	if got := outline(h); got != strings.Join(want, "\n") {
		c.Errorf("log %s is\n%s\nwant\n%s", target, got, strings.Join(want, "\n"))
	}
	return h
}

func outline(h *History) string {
	var lines []string
	for _, e := range h.Entries {
		line := e.Subject + ":"
		if e.Uncommitted {
			line = "uncommitted:"
		}
		for _, change := range e.Changes {
			line += " " + string(change.Kind)
		}
		for _, gap := range e.Gaps {
			line += " [" + string(gap.Kind) + "]"
		}
		lines = append(lines, line)
	}
	for _, gap := range h.Gaps {
		lines = append(lines, "["+string(gap.Kind)+"]")
	}
	return strings.Join(lines, "\n")
}

// recording returns the job and the plan of one revision in testdata/fares, which were recorded on Spark.
func recording(t *testing.T, revision string) repotest.Tree {
	t.Helper()
	stored := repotest.Read(t, filepath.Join("testdata/fares", revision))
	return repotest.Tree{faresJob: stored["fares.sql"], faresPlan: stored["fares"+project.PlanSuffix]}
}

// fingerprintsOf returns the fingerprint file of a revision.
func fingerprintsOf(t *testing.T, revision string) repotest.Tree {
	t.Helper()
	plan, findings := plans.Parse(faresPlan, []byte(recording(t, revision)[faresPlan]))
	if plan == nil {
		t.Fatal(findings)
	}
	return repotest.Tree{"contracts/fares" + project.FingerprintsSuffix: string(plan.Fingerprint().Bytes())}
}

const (
	faresFile = "contracts/fares.yaml"
	faresJob  = "contracts/fares.sql"
	faresPlan = "contracts/fares.plan.json"
)

// faresClone has one commit, Start, with the contract fares in its first revision.
func faresClone(t *testing.T) *clone {
	t.Helper()
	c := emptyClone(t)
	c.write(repotest.Tree{faresFile: repotest.Read(t, "testdata/fares/start")["fares.yaml"]})
	c.record("start", "Start")
	return c
}

func (c *clone) record(revision, subject string, flags ...string) {
	c.Helper()
	c.write(recording(c.T, revision))
	c.commit(subject, flags...)
}
