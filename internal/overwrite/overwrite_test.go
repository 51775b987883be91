package overwrite_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/invaract/invaract-lint/internal/overwrite"
)

func enterSampleFolder(t *testing.T) (folder string) {
	t.Helper()
	folder = t.TempDir()
	t.Chdir(folder)
	err := errors.Join(
		os.MkdirAll("data/day=1", 0o755),
		os.Mkdir("elsewhere", 0o755),
		os.WriteFile("in.csv", []byte("id\n"), 0o644),
		os.WriteFile("old.json", []byte("{}\n"), 0o644),
		os.WriteFile("far.csv", []byte("id\n"), 0o644),
		os.WriteFile("data/day=1/a.csv", []byte("id\n"), 0o644),
		os.Link("in.csv", "hard.csv"),
		os.Link("data/day=1/a.csv", "hard-part.csv"),
		os.Symlink("in.csv", "soft.csv"),
		os.Symlink("new.json", "dangling.json"),
		os.Symlink("loop", "loop"),
		os.Symlink("data", "lake"),
		os.Symlink("data/day=1", "day"),
		os.Symlink("../far.csv", "data/near.csv"),
		os.Symlink("../elsewhere", "data/more"),
	)
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestAnOutputMayNotLandOnAnInput(t *testing.T) {
	folder := enterSampleFolder(t)
	for _, c := range []struct{ input, output, want string }{
		{"in.csv", "in.csv", "over in.csv"},
		{"in.csv", "./data/../in.csv", "over in.csv"},
		{"in.csv", "missing/../in.csv", "over in.csv"},
		{"in.csv", "day/../../in.csv", "over in.csv"},
		{"in.csv", filepath.Join(folder, "in.csv"), "over in.csv"},
		{"in.csv", "soft.csv", "over in.csv"},
		{"soft.csv", "in.csv", "over soft.csv"},
		{"in.csv", "hard.csv", "over in.csv"},
		{"new.json", "dangling.json", "over new.json"},
		{"data", "data/report.json", "into the folder data"},
		{"data", "lake/new/report.json", "into the folder data"},
		{"lake", "day/../report.json", "into the folder lake"},
		{"lake", "far.csv", "over lake/near.csv"},
		{"data", "hard-part.csv", "over data/day=1/a.csv"},
		{"data", "elsewhere/report.json", "into the folder data/more"},
	} {
		err := overwrite.Check([]string{c.input}, overwrite.Output{What: "--out", Path: c.output})
		if want := "--out " + c.output + " would be written " + c.want + ","; err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTwoOutputsMayNotBeOneFile(t *testing.T) {
	enterSampleFolder(t)
	for _, pair := range [][2]string{
		{"new.json", "./new.json"}, {"new.json", "dangling.json"}, {"data/x/y", "lake/x/y"}, {"in.csv", "hard.csv"},
	} {
		err := overwrite.Check(nil, overwrite.Output{What: "--out", Path: pair[0]}, overwrite.Output{What: "--dlq", Path: pair[1]})
		if want := "--out " + pair[0] + " and --dlq " + pair[1]; err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOtherOutputsAreAllowed(t *testing.T) {
	enterSampleFolder(t)
	var outputs []overwrite.Output
	for _, path := range []string{"old.json", "new.json", "data.json", "loop", "", "", os.DevNull, os.DevNull, "/dev/stdout", "/dev/stdout"} {
		outputs = append(outputs, overwrite.Output{What: "--output", Path: path})
	}
	if err := overwrite.Check([]string{"in.csv", "data", "", os.DevNull}, outputs...); err != nil {
		t.Error(err)
	}
}
