package site

import (
	"bytes"
	"context"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/invaract/invaract-lint/internal/repo/repotest"
)

func oneContract(t *testing.T) Content {
	return contentOf(t, repotest.Tree{configFile: "paths: [.]\n", "a.yaml": repotest.Contract("a", "gold.a")})
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want an error with %q", err, words)
	}
}

func wantUnchanged(t *testing.T, dir string, before repotest.Tree) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	if !maps.Equal(repotest.Read(t, dir), before) || len(entries) != len(before) {
		t.Errorf("the folder has changed: %v", entries)
	}
}

func TestAFolderOfOtherFilesIsRefused(t *testing.T) {
	before := repotest.Tree{"index.html": "mine"}
	dir := onDisk(t, before)
	wantError(t, write(t, dir, oneContract(t)), "holds index.html, and no site")
	wantError(t, write(t, filepath.Join(dir, "index.html"), oneContract(t)), "is not a folder")
	wantError(t, write(t, dir+"/new/..", oneContract(t)), "holds index.html, and no site")
	wantUnchanged(t, dir, before)
}

func TestANewSiteDropsOldPagesAndKeepsOtherFiles(t *testing.T) {
	others := repotest.Tree{"CNAME": "data.example.com", "notes/todo.html": "mine", "tag-mine.html": "mine"}
	dir := onDisk(t, pagesOf(t, portTree(t)).With(others).With(repotest.Tree{"contract-calls.html": "edited"}))
	must(t, write(t, dir, oneContract(t)))
	fresh := filepath.Join(t.TempDir(), "new", "site")
	must(t, write(t, fresh, oneContract(t)))
	want := repotest.Read(t, fresh).With(others).With(repotest.Tree{"contract-calls.html": "edited"})
	if !maps.Equal(repotest.Read(t, dir), want) {
		t.Error("the folder is not the new site and the other files")
	}
}

func TestAnEditedPageIsNeverReplaced(t *testing.T) {
	before := pagesOf(t, portTree(t)).With(repotest.Tree{"site.css": "mine"})
	dir := onDisk(t, before)
	wantError(t, write(t, dir, oneContract(t)), "site.css is not as invaract-lint wrote it")
	wantUnchanged(t, dir, before)
}

func TestAnInterruptedRunLeavesTheOldSite(t *testing.T) {
	before := pagesOf(t, portTree(t))
	dir := onDisk(t, before)
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	for _, path := range []string{dir, filepath.Join(dir, "new")} {
		folder, err := Open(path)
		must(t, err)
		wantError(t, Write(ctx, folder, oneContract(t)), "canceled")
		wantUnchanged(t, dir, before)
	}
}

func TestAFailureAmidTheSwapPutsTheOldSiteBack(t *testing.T) {
	before := pagesOf(t, portTree(t))
	dir := onDisk(t, before)
	folder, err := Open(dir)
	must(t, err)
	next, err := folder.stage()
	must(t, err)
	for _, name := range []string{"index.html", "last.html"} {
		must(t, next.add(t.Context(), file{name, func(*bytes.Buffer) error { return nil }}, new(bytes.Buffer)))
	}
	must(t, os.Remove(filepath.Join(next.path, "last.html")))
	wantError(t, next.commit(), "last.html")
	next.discard()
	wantUnchanged(t, dir, before)
}
