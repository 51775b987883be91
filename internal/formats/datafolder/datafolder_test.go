package datafolder

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
)

func folderWith(t *testing.T, names ...string) string {
	t.Helper()
	files := fstest.MapFS{}
	for _, name := range names {
		files[name] = &fstest.MapFile{}
	}
	root := t.TempDir()
	if err := os.CopyFS(root, files); err != nil {
		t.Fatal(err)
	}
	return root
}

func TestFilesSkipsWhatSparkSkips(t *testing.T) {
	root := folderWith(t, "_SUCCESS", ".a.crc", "_temporary/0/a", "b._COPYING_", "_day=1/at=a%3Ab%/a", "plain/b", "other/c")
	files, err := Files(root, func(folder string) bool { return folder == "plain" })
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, file := range files {
		text := filepath.Base(file.Path)
		for _, p := range file.Partitions {
			text += fmt.Sprintf(" %s=%s", p.Key, p.Value())
		}
		got = append(got, text)
	}
	if want := []string{"a _day=1 at=a:b%", "b"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestALinkToAFolderAroundIsRefused(t *testing.T) {
	root := folderWith(t, "day=1/a")
	if err := os.Symlink(root, filepath.Join(root, "day=1", "hour=2")); err != nil {
		t.Skip(err)
	}
	if _, err := Files(root, nil); !errors.Is(err, errLoop) {
		t.Error(err)
	}
}

func TestTablesAreKnownByTheirLogs(t *testing.T) {
	for file, want := range map[string]string{
		"_delta_log/00000000000000000000.json": Delta,
		".hoodie/hoodie.properties":            Hudi,
		"metadata/v1.metadata.json":            Iceberg,
		"metadata/notes.json":                  "",
	} {
		if got := TableFormat(folderWith(t, file)); got != want {
			t.Errorf("%s: got %q", file, got)
		}
	}
}
