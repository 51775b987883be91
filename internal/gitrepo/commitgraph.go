package gitrepo

import (
	"bytes"
	"crypto/sha1"
	"os"
	"path/filepath"

	"github.com/go-git/go-git/v5/plumbing"
	commitgraph "github.com/go-git/go-git/v5/plumbing/format/commitgraph/v2"
)

// commitReader reads the commits of a long walk. It takes them from the commit-graph file that git gc writes,
// which saves unpacking them, and otherwise from their objects.
type commitReader struct {
	repo *Repo
	// graph is nil if there is no sound file.
	graph commitgraph.Index
}

type fileInMemory struct{ *bytes.Reader }

func (fileInMemory) Close() error { return nil }

func (r *Repo) newCommitReader() commitReader {
	reader := commitReader{repo: r}
	// As for Git, the file does not count in a shallow clone: it may name commits that are gone.
	if r.sha256 || r.IsShallow() {
		return reader
	}
	data, _ := os.ReadFile(filepath.Join(r.commonDir, "objects", "info", "commit-graph"))
	end := len(data) - sha1.Size
	if end < 0 || sha1.Sum(data[:end]) != [sha1.Size]byte(data[end:]) {
		return reader
	}
	if graph, err := commitgraph.OpenFileIndex(fileInMemory{bytes.NewReader(data)}); err == nil {
		reader.graph = graph
	}
	return reader
}

func (r commitReader) read(id ID) (*Commit, error) {
	if c := r.fromGraph(id); c != nil {
		return c, nil
	}
	o, err := r.repo.sharedObject(id)
	if err != nil {
		return nil, err
	}
	return r.repo.parseCommit(id, o)
}

// fromGraph returns nil for a commit that the file lacks, as it does all that were made since it was written.
func (r commitReader) fromGraph(id ID) *Commit {
	if r.graph == nil {
		return nil
	}
	index, err := r.graph.GetIndexByHash(plumbing.NewHash(string(id)))
	if err != nil {
		return nil
	}
	data, err := r.graph.GetCommitDataByIndex(index)
	if err != nil {
		return nil
	}
	c := &Commit{ID: id, tree: ID(data.TreeHash.String()), time: data.When.Unix()}
	for _, parent := range data.ParentHashes {
		c.Parents = append(c.Parents, ID(parent.String()))
	}
	return c
}
