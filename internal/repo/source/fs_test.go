package source_test

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/invaract/invaract-lint/internal/repo/repotest"
	"github.com/invaract/invaract-lint/internal/repo/source"
)

func TestReadFollowsLinksOnlyInsideTheRoot(t *testing.T) {
	files := repotest.Tree{
		"real/a.txt": "content",
		"file":       "-> real/a.txt",
		"folder":     "-> real",
		"real/chain": "-> ../file",
		"outside":    "-> ../secret",
		"absolute":   "-> /etc/hostname",
		"broken":     "-> nothing",
		"circle":     "-> circle",
	}.Files(t).FS()
	for _, name := range []string{"real/a.txt", "file", "folder/a.txt", "folder/chain"} {
		content, err := files.Read(name, 100)
		if string(content) != "content" {
			t.Errorf("%s: got %q, %v", name, content, err)
		}
	}
	for name, want := range map[string]error{
		"outside": source.ErrLeaves, "absolute": source.ErrLeaves, "broken": fs.ErrNotExist, "folder": source.ErrNotRegular,
	} {
		if _, err := files.Read(name, 100); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", name, err, want)
		}
	}
	if _, err := files.Read("circle", 100); err == nil || !strings.Contains(err.Error(), "circle") {
		t.Errorf("a link to itself: got %v", err)
	}
}

func TestTheDiskIsReadOneBytePastTheLimit(t *testing.T) {
	root := repotest.Tree{}.Files(t).FS().Root
	writeFile(t, root, "long", "0123456789")
	content, err := root.Disk().Read("long", 4)
	if string(content) != "01234" {
		t.Errorf("got %q, %v", content, err)
	}
}

func writeFile(t *testing.T, root *source.Root, name, content string) {
	t.Helper()
	if err := os.WriteFile(root.Path(name), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestOrDiskAddsOnlyTheChosenFiles(t *testing.T) {
	index := repotest.Tree{"org.yaml": "staged"}.Files(t).FS()
	for _, name := range []string{"org.yaml", "downloaded.yaml", "deleted.yaml"} {
		writeFile(t, index.Root, name, "on disk")
	}
	files := index.OrDisk(func(name string) bool { return name != "deleted.yaml" })
	for name, want := range map[string]string{"org.yaml": "staged", "downloaded.yaml": "on disk", "deleted.yaml": ""} {
		if content, _ := files.Read(name, 100); string(content) != want {
			t.Errorf("%s: got %q, want %q", name, content, want)
		}
	}
	entries, _ := files.List(".")
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() != "org.yaml" }) {
		t.Errorf("a file from the disk is listed: %v", entries)
	}
}

func TestRenamedReadsTheOldFileWhereverLinksLead(t *testing.T) {
	base := repotest.Tree{"real/org.yaml": "policy", "folder": "-> real", "link.yaml": "-> real/org.yaml"}.Files(t).FS()
	oldNames := map[string]string{
		"new/org.yaml":      "real/org.yaml",
		"folder/other.yaml": "real/org.yaml",
		"new/link.yaml":     "link.yaml",
	}
	for name := range oldNames {
		content, err := base.Renamed(oldNames).Read(name, 100)
		if string(content) != "policy" {
			t.Errorf("%s: got %q, %v", name, content, err)
		}
	}
}

func TestIDsIgnoreLineEndsAndNothingElse(t *testing.T) {
	root := &source.Root{}
	id := root.IDOf([]byte("a\nb\n"))
	for text, want := range map[string]bool{"a\nb\n": true, "a\r\nb\r\n": true, "a\nb": false, "a\rb\r": false} {
		if got := id.Equal(root.IDOf([]byte(text))); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestSiblingsShareTheWholeNameBeforeTheExtension(t *testing.T) {
	files := repotest.Tree{
		"jobs/a-b.sql": "", "jobs/a.plan.json": "", "jobs/a.sql": "", "jobs/a.yaml": "", "jobs/a_b.py": "", "jobs/ab.py": "", "a.py": "",
	}.Files(t).FS()
	for name, want := range map[string][]string{"jobs/a.yaml": {".plan.json", ".sql"}, "jobs/ab.py": nil, "gone/a.yaml": nil} {
		if got := files.Siblings(source.File{Name: name}); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
