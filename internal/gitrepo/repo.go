// Package gitrepo reads a Git repository, and never writes to it or fetches. It
// is the only importer of go-git, and asks the git program where go-git cannot read.
package gitrepo

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"
)

// ID is an object's hash in hex.
type ID string

// Repo is a repository with a working tree. It is safe for concurrent use.
type Repo struct {
	// Root is the top of the working tree.
	Root string

	gitDir, commonDir string
	sha256, reftable  bool
	// partial is set for a clone that may lack trees and blobs by design.
	partial bool
	index   func() (*Tree, error)

	// mu lets one goroutine read Git at a time: go-git's storage is not safe for more.
	mu      sync.Mutex
	storage *filesystem.Storage
	batch   *batch
	// packs is opened by the first walk of the history.
	packs *packs
}

var (
	sha256Setting   = regexp.MustCompile(`(?im)^\s*objectformat\s*=\s*sha256`)
	reftableSetting = regexp.MustCompile(`(?im)^\s*refstorage\s*=\s*reftable`)
	partialSetting  = regexp.MustCompile(`(?im)^\s*(promisor\s*=\s*true|partialclone)`)
)

// FindRoot returns the top of the working tree that holds path, or "".
func FindRoot(path string) string {
	ceilings := filepath.SplitList(os.Getenv("GIT_CEILING_DIRECTORIES"))
	for dir := path; ; dir = filepath.Dir(dir) {
		for _, ceiling := range ceilings {
			if dir != path && dir == filepath.Clean(ceiling) {
				return ""
			}
		}
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// Open opens the repository whose working tree starts at root.
func Open(root string) *Repo {
	r := &Repo{Root: root, gitDir: filepath.Join(root, ".git")}
	if link, ok := strings.CutPrefix(readLine(r.gitDir), "gitdir: "); ok {
		r.gitDir = resolve(root, link)
	}
	r.commonDir = resolve(r.gitDir, readLine(filepath.Join(r.gitDir, "commondir")))
	// go-git's own config reader refuses many ordinary files, so only the storage is opened.
	config, _ := os.ReadFile(filepath.Join(r.commonDir, "config"))
	r.sha256, r.reftable = sha256Setting.Match(config), reftableSetting.Match(config)
	r.partial = partialSetting.Match(config)
	if !r.sha256 {
		files := dotgit.NewRepositoryFilesystem(osfs.New(r.gitDir), osfs.New(r.commonDir))
		r.storage = filesystem.NewStorageWithOptions(files, cache.NewObjectLRU(16*cache.MiByte), filesystem.Options{
			KeepDescriptors: true, AlternatesFS: osfs.New(string(filepath.Separator)), LargeObjectThreshold: 8 << 20,
		})
	}
	r.index = sync.OnceValues(r.readIndex)
	return r
}

// Close releases the pack files and ends the git program, if it was started.
func (r *Repo) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.storage != nil {
		_ = r.storage.Close() // nothing was written
	}
	if r.packs != nil {
		r.packs.close()
		r.packs = nil
	}
	r.stopBatch()
}

// BlobID returns the ID that Git gives to a file with this content.
func (r *Repo) BlobID(content []byte) ID { return r.idOf("blob", content) }

func (r *Repo) idOf(kind string, content []byte) ID {
	header := make([]byte, 0, len("commit 9223372036854775807\x00"))
	header = append(header, kind+" "...)
	header = strconv.AppendInt(header, int64(len(content)), 10)
	header = append(header, 0)
	// A hash stays on the stack only where its type is known, and a check hashes every file.
	sum := make([]byte, 0, sha256.Size)
	if r.sha256 {
		hash := sha256.New()
		hash.Write(header)
		hash.Write(content)
		return idFrom(hash.Sum(sum))
	}
	hash := sha1.New()
	hash.Write(header)
	hash.Write(content)
	return idFrom(hash.Sum(sum))
}

// idFrom returns the ID that has these bytes.
func idFrom(sum []byte) ID { return ID(hex.AppendEncode(make([]byte, 0, 2*sha256.Size), sum)) }

func (r *Repo) idBytes() int {
	if r.sha256 {
		return sha256.Size
	}
	return sha1.Size
}

// IsShallow reports whether the clone lacks the older history.
func (r *Repo) IsShallow() bool { return readLine(filepath.Join(r.commonDir, "shallow")) != "" }

// HooksDir returns the folder in which Git looks for hooks, honouring core.hooksPath.
func (r *Repo) HooksDir() (string, error) {
	out, err := r.git("rev-parse", "--git-path", "hooks")
	if err != nil {
		return "", err
	}
	return resolve(r.Root, strings.TrimSpace(string(out))), nil
}

func readLine(path string) string {
	data, _ := os.ReadFile(path)
	line, _, _ := strings.Cut(string(data), "\n")
	return strings.TrimSpace(line)
}

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
