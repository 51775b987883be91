package gitrepo

import (
	"bytes"
	"crypto/sha1"
	"encoding/hex"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// indexVersions are the formats to test: 3 adds flags to an entry, and 4 compresses its path.
var indexVersions = []string{"2", "3", "4"}

// stagedFiles is what stage puts into the index, by path.
var stagedFiles = map[string]stagedFile{
	"a/b.yaml": {mode: 0o100644, id: "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"},
	"c":        {mode: 0o100755, id: "d00491fd7e5bb6fa28c517a0bb32b8b506539d4d"},
}

type stagedFile struct {
	mode uint32
	id   ID
}

// stage makes a repository, and returns its index file and Git's listing of that.
func stage(t testing.TB, version string) (index, listing []byte) {
	t.Helper()
	script := []string{
		"git init -q --object-format=sha1",
		"mkdir a",
		"touch a/b.yaml",
		"echo 1 >c",
		"git add .",
		"git update-index --chmod=+x c",
	}
	if version != "2" {
		// A file that is only intended to be added is not staged. Version 2 cannot hold one.
		script = append(script, "touch later", "git add --intent-to-add later")
	}
	script = append(script, "git update-index --index-version "+version, "git ls-files --stage --debug -z")

	cmd := exec.Command("sh", "-ec", strings.Join(script, "\n"))
	cmd.Dir = t.TempDir()
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	listing, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	index, err = os.ReadFile(filepath.Join(cmd.Dir, ".git", "index"))
	if err != nil {
		t.Fatal(err)
	}
	return index, listing
}

// filesOf returns every file of a tree that was read from an index, by path.
func filesOf(tree *Tree) map[string]stagedFile {
	files := map[string]stagedFile{}
	var walk func(folder string, dir *entry)
	walk = func(folder string, dir *entry) {
		for _, child := range dir.children {
			name := child.name
			if child.children != nil {
				walk(path.Join(folder, name), child)
			} else {
				files[path.Join(folder, name)] = stagedFile{child.mode, child.id}
			}
		}
	}
	walk("", tree.root)
	return files
}

func TestTheIndexAndItsListingGiveTheStagedFiles(t *testing.T) {
	for _, version := range indexVersions {
		index, listing := stage(t, version)

		decoded, ok := new(Repo).decodeIndex(index)
		if !ok {
			t.Fatalf("version %s: the index was not decoded", version)
		}
		if got := filesOf(decoded); !maps.Equal(got, stagedFiles) {
			t.Errorf("version %s: the index gives %v, want %v", version, got, stagedFiles)
		}

		listed, err := new(Repo).parseListing(listing)
		if err != nil {
			t.Fatalf("version %s: %v", version, err)
		}
		if got := filesOf(listed); !maps.Equal(got, stagedFiles) {
			t.Errorf("version %s: the listing gives %v, want %v", version, got, stagedFiles)
		}
	}
}

// A part of the index would look like a commit that removes contracts.
func TestADamagedIndexIsRefused(t *testing.T) {
	for _, version := range indexVersions {
		index, _ := stage(t, version)
		for i := range index {
			if _, ok := new(Repo).decodeIndex(index[:i]); ok {
				t.Errorf("version %s: the first %d of %d bytes were accepted", version, i, len(index))
			}
			changed := bytes.Clone(index)
			changed[i] ^= 1
			if _, ok := new(Repo).decodeIndex(changed); ok {
				t.Errorf("version %s: a change of byte %d was accepted", version, i)
			}
		}
	}
}

func TestAListingThatEndsInsideAnEntryIsRefused(t *testing.T) {
	_, listing := stage(t, "2")
	secondEntry := bytes.Index(listing, []byte("100755 "))
	for length := 1; length < len(listing); length++ {
		_, err := new(Repo).parseListing(listing[:length])
		if whole := length == secondEntry; whole != (err == nil) {
			t.Errorf("got the error %v for %q", err, listing[:length])
		}
	}
}

// FuzzIndex looks for a panic, and for a file that the input does not hold.
func FuzzIndex(f *testing.F) {
	for _, version := range indexVersions {
		index, listing := stage(f, version)
		f.Add(index[:len(index)-sha1.Size])
		f.Add(listing)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		// With a right checksum, the decoder accepts more of the inputs.
		sum := sha1.Sum(data)
		signed := slices.Concat(data, sum[:])
		if tree, ok := new(Repo).decodeIndex(signed); ok {
			for name, file := range filesOf(tree) {
				id, err := hex.DecodeString(string(file.id))
				if err != nil || len(id) != sha1.Size || !bytes.Contains(signed, id) {
					t.Errorf("%q has the id %q, which is not in the index", name, file.id)
				}
			}
		}
		if tree, err := new(Repo).parseListing(data); err == nil {
			for name, file := range filesOf(tree) {
				if !bytes.Contains(data, []byte(" "+file.id+" ")) {
					t.Errorf("%q has the id %q, which is not in the listing", name, file.id)
				}
			}
		}
	})
}
