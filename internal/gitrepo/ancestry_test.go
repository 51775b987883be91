package gitrepo

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// branchedRepo has a merge, a clock that went back, and a name that was a file and then a folder.
func branchedRepo(t *testing.T, format string) (dir string, git func(args ...string) []string) {
	t.Helper()
	dir = t.TempDir()
	clock := 0
	git = func(args ...string) []string {
		t.Helper()
		cmd := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
		date := fmt.Sprintf("GIT_COMMITTER_DATE=%d +0000", 1_700_000_000+clock)
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_GLOBAL=" + os.DevNull, date}
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("git %v: %v", args, err)
		}
		return strings.Fields(string(out))
	}
	commit := func(at int, names ...string) {
		clock = at
		for _, name := range names {
			file := filepath.Join(dir, name)
			if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(file, fmt.Append(nil, name, at), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		git("add", "-A")
		git("commit", "-m", "Edit")
	}
	git("init", "-b", "main", "--object-format="+format)
	commit(10, "a", "a.b", "a0", "d/1", "d/2", "d/3", "d/4", "d/5", "d/e/f")
	git("checkout", "-b", "side")
	commit(5, "d/e/f")
	commit(40, "d/e/g", "d/1")
	git("checkout", "main")
	git("rm", "a")
	commit(20, "a/inside", "a.b")
	commit(30, "z", "d/5")
	clock = 50
	git("merge", "--no-edit", "side")
	return dir, git
}

func ancestryOf(t *testing.T, dir string) ([]*Ancestor, error) {
	t.Helper()
	r := Open(dir)
	t.Cleanup(r.Close)
	return r.Ancestry("HEAD")
}

func TestAncestryAgreesWithGit(t *testing.T) {
	for name, each := range map[string]struct{ format, packing string }{
		"loose":           {"sha1", "status"},
		"packed":          {"sha1", "repack -adf"},
		"deltas by hash":  {"sha1", "-c repack.useDeltaBaseOffset=false repack -adf"},
		"a commit graph":  {"sha1", "gc"},
		"a longer digest": {"sha256", "gc"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, git := branchedRepo(t, each.format)
			git(strings.Fields(each.packing)...)
			ancestry, err := ancestryOf(t, dir)
			if err != nil {
				t.Fatal(err)
			}
			var order []string
			for _, a := range ancestry {
				order = append(order, string(a.ID))
				for _, edge := range a.Edges {
					expectFiles(t, edge.Diff, git("diff", "--name-only", "--no-renames", string(edge.Parent.ID), string(a.ID)))
				}
			}
			if want := git("rev-list", "--date-order", "HEAD"); !slices.Equal(order, want) {
				t.Errorf("the order is %.7s, want %.7s", order, want)
			}
			fork := Fork(ancestry, ancestry[0].Edges[0].Parent, ancestry[0].Edges[1].Parent)
			if want := git("merge-base", "HEAD^1", "HEAD^2")[0]; string(fork.ID) != want {
				t.Errorf("the fork is %s, want %s", fork.ID, want)
			}
		})
	}
}

func expectFiles(t *testing.T, d *Diff, want []string) {
	t.Helper()
	files, err := d.Files()
	var got []string
	for _, file := range files {
		got = append(got, file.Name)
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("the changed files are %v, %v, want %v", got, err, want)
	}
	for _, name := range []string{".", "a0", "a.b", "d", "d/1", "d/e/f", "d/none"} {
		var paths Paths
		paths.Add(name)
		isBelow := func(file string) bool { return name == "." || strings.HasPrefix(file+"/", name+"/") }
		if touches, err := d.Touches(&paths); err != nil || touches != slices.ContainsFunc(want, isBelow) {
			t.Errorf("with %v, Touches(%s) is %t, %v", want, name, touches, err)
		}
	}
}

func TestADamagedFileNeverGivesAnotherHistory(t *testing.T) {
	dir, git := branchedRepo(t, "sha1")
	git("gc")
	// describe returns "" if anything cannot be read.
	describe := func() (text string) {
		ancestry, _ := ancestryOf(t, dir)
		for _, a := range ancestry {
			for _, edge := range a.Edges {
				files, err := edge.Diff.Files()
				if err != nil {
					return ""
				}
				text += fmt.Sprintln(a.ID, edge.Parent.ID, files)
			}
		}
		return text
	}
	sound := describe()
	names, _ := filepath.Glob(filepath.Join(dir, ".git/objects/pack/*"))
	for _, name := range append(names, filepath.Join(dir, ".git/objects/info/commit-graph")) {
		data, err := os.ReadFile(name)
		if err != nil || sound == "" {
			t.Fatalf("the sound history is %q: %v", sound, err)
		}
		for at := 0; at < len(data); at += len(data)/12 + 1 {
			broken := slices.Clone(data)
			broken[at] ^= 0x55
			replaceFile(t, name, broken)
			if got := describe(); got != "" && got != sound {
				t.Errorf("with byte %d of %s changed, the history is\n%s", at, name, got)
			}
		}
		replaceFile(t, name, data)
	}
}

// replaceFile also works on a file that is read-only.
func replaceFile(t *testing.T, name string, data []byte) {
	t.Helper()
	if err := os.Remove(name); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, data, 0o644); err != nil {
		t.Fatal(err)
	}
}
