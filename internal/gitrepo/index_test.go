package gitrepo

import (
	"bytes"
	"crypto/sha1"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// FuzzIndex signs each input, so that the decoder gets past the checksum.
func FuzzIndex(f *testing.F) {
	for _, version := range []string{"2", "4"} {
		dir := f.TempDir()
		stage := exec.Command("sh", "-ec", "git init -q --object-format=sha1; mkdir a; touch a/b.yaml c; git add .; git update-index --index-version "+version+"; git ls-files --stage --debug -z")
		stage.Dir, stage.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
		listing, err := stage.Output()
		if err != nil {
			f.Fatal(err)
		}
		index, err := os.ReadFile(filepath.Join(dir, ".git", "index"))
		decoded, ok := new(Repo).decodeIndex(index)
		listed, errListing := new(Repo).parseListing(listing)
		if err != nil || errListing != nil || !ok || decoded.root.children["a"].children["b.yaml"].id != listed.root.children["a"].children["b.yaml"].id {
			f.Fatal("the index and Git's listing of it differ: ", err, errListing)
		}
		f.Add(index[:len(index)-sha1.Size])
		f.Add(listing)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		sum := sha1.Sum(data)
		if tree, ok := new(Repo).decodeIndex(append(bytes.Clone(data), sum[:]...)); ok != (tree != nil) {
			t.Error("a damaged index gave a part of a tree")
		}
		if tree, err := new(Repo).parseListing(data); (err == nil) != (tree != nil) {
			t.Error("a damaged listing gave a part of a tree")
		}
	})
}
