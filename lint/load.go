package lint

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/gitrepo"
	"github.com/invaract/invaract-lint/internal/workspace"
	"github.com/invaract/invaract-lint/internal/yamldoc"
	"github.com/invaract/invaract-lint/plans"
	"github.com/invaract/invaract-lint/report"
)

// side is the files of the head or of the base.
type side struct {
	source  *workspace.Source
	entries map[string]*entry
	// lacking holds the first error for an object that the clone lacks.
	lacking atomic.Pointer[error]
}

func newSide(source *workspace.Source) *side {
	return &side{source: source, entries: map[string]*entry{}}
}

// entry is a discovered file. It is read and parsed when that is first needed.
type entry struct {
	workspace.File
	side *side

	loaded sync.Once
	// contract is nil if the file is invalid, or is no contract.
	contract *contract.Contract
	findings []report.Finding
	// skipped is set for a policy document or an LFS pointer.
	skipped bool
	blob    gitrepo.ID
}

// list returns the entries of files, apart from the settings' own.
func (s *side) list(files []workspace.File, given *settings) (entries []*entry) {
	var own []string
	for _, name := range given.files() {
		if resolved, _, err := s.source.Resolve(name); err == nil {
			own = append(own, resolved)
		}
	}
	for _, file := range files {
		if slices.Contains(own, file.Name) {
			continue
		}
		if s.entries[file.Name] == nil {
			s.entries[file.Name] = &entry{File: file, side: s}
		}
		entries = append(entries, s.entries[file.Name])
	}
	return entries
}

func (s *side) read(name string, limit int64) ([]byte, error) {
	data, err := s.source.Read(name, limit)
	if gitrepo.IsMissing(err) {
		s.lacking.CompareAndSwap(nil, &err)
	}
	return data, err
}

func (e *entry) load() *entry {
	e.loaded.Do(func() {
		data, err := e.side.read(e.Name, yamldoc.MaxBytes)
		if err != nil {
			e.findings = []report.Finding{workspace.Unreadable(report.InvalidContract, e.File, err)}
			return
		}
		if source := e.side.source; source.Repo != nil && source.Tree == nil {
			e.blob = source.Repo.BlobID(data)
		}
		switch e.contract, e.findings = contract.Parse(e.Shown, data); {
		case e.contract != nil:
		case workspace.IsLFSPointer(data):
			e.skipped, e.findings = true, []report.Finding{workspace.Unchecked(e.File, "it is a Git LFS pointer")}
		case workspace.IsPolicy(data):
			e.skipped, e.findings = true, []report.Finding{
				report.PolicyNotUsed.At(report.Position{File: e.Shown}, "'%s' is a policy that no layer of this run uses, so it was skipped", e.Shown).
					Fix("Name it with --overlays or under 'overlays' in the config, or list it under 'exclude'."),
			}
		}
	})
	return e
}

func (e *entry) isContract() bool { return !e.load().skipped }

// id returns the contract's id, even if it is otherwise invalid.
func (e *entry) id() string {
	switch e.load(); {
	case e.contract != nil:
		return e.contract.ID
	case len(e.findings) > 0:
		return e.findings[0].Contract
	}
	return ""
}

func (e *entry) blobID() gitrepo.ID {
	if tree := e.side.source.Tree; tree != nil {
		return tree.ID(e.Name)
	}
	return e.load().blob
}

func (e *entry) has(suffix string) bool { return e.side.source.Has(e.Sibling(suffix).Name) }

// sibling reads the contract's snapshot or fingerprint file. data is nil if there is none.
func (e *entry) sibling(suffix string) (data []byte, _ []report.Finding) {
	if !e.has(suffix) {
		return nil, nil
	}
	file := e.Sibling(suffix)
	data, err := e.side.read(file.Name, plans.MaxBytes)
	switch {
	case err != nil:
		return nil, []report.Finding{workspace.Unreadable(report.InvalidPlan, file, err)}
	case workspace.IsLFSPointer(data):
		return nil, []report.Finding{report.InvalidPlan.At(report.Position{File: file.Shown}, "the file is a Git LFS pointer").Fix("Keep it in Git itself.")}
	}
	return data, nil
}

// recording is what stands beside a contract. Snapshots are large, so an entry does not keep it.
type recording struct {
	plan         *plans.Snapshot
	fingerprints *plans.Fingerprints
	findings     []report.Finding
	// blobs identifies the two files.
	blobs [2]gitrepo.ID
}

var recordingSuffixes = [2]string{workspace.PlanSuffix, workspace.FingerprintsSuffix}

func (e *entry) recording() (rec recording) {
	for i, suffix := range recordingSuffixes {
		data, findings := e.sibling(suffix)
		if repo := e.side.source.Repo; repo != nil && data != nil {
			rec.blobs[i] = repo.BlobID(data)
		}
		if data != nil && suffix == workspace.PlanSuffix {
			rec.plan, findings = plans.Parse(e.Sibling(suffix).Shown, data)
		} else if data != nil {
			rec.fingerprints, findings = plans.ParseFingerprints(e.Sibling(suffix).Shown, data)
		}
		rec.findings = append(rec.findings, findings...)
	}
	return rec
}

// inParallel calls work with each index below count.
func inParallel(count int, work func(i int)) {
	var (
		next    atomic.Int64
		workers sync.WaitGroup
	)
	for range min(runtime.GOMAXPROCS(0), count) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	workers.Wait()
}

// discover returns false if a path is missing.
func (r *run) discover() (entries []*entry, ok bool) {
	found := r.head.source.Discover(r.settings.roots, r.settings.Project)
	r.add(found.Findings...)
	ok = true
	for _, root := range found.Missing {
		// The index has no empty folders, and none that the commit empties.
		_, _, err := r.workspace.Disk().Resolve(root.Name)
		if !r.Staged || err != nil && !slices.ContainsFunc(r.touched, func(name string) bool { return workspace.IsWithin(name, root.Name) }) {
			r.add(workspace.NotFound(root))
			ok = false
		}
	}
	return r.head.list(found.Files, r.settings), ok
}

func (r *run) noContracts() report.Finding {
	var paths []string
	for _, root := range r.settings.roots {
		paths = append(paths, cmp.Or(root.Shown, "."))
	}
	return report.NoContracts.At(report.Position{File: paths[0]}, "no contract files were found in %s", strings.Join(paths, ", ")).
		Fix("Name the folder that holds the contracts. They end in .yaml or .yml.")
}

// locate gives the findings their source lines, and the files their paths from the repository's root.
func (r *run) locate() {
	const mostExcerpts = 1000
	r.report.RepoPaths = map[string]string{}
	nameOf := func(shown string) string {
		if _, known := r.report.RepoPaths[shown]; !known {
			name := r.workspace.Name(shown)
			if resolved, _, err := r.head.source.Resolve(name); err == nil {
				name = resolved
			}
			r.report.RepoPaths[shown] = name
		}
		return r.report.RepoPaths[shown]
	}
	var (
		current string
		lines   []string
	)
	for i := range r.report.Findings {
		f := &r.report.Findings[i]
		if f.File == "" {
			continue
		}
		if name := nameOf(f.File); name != current && i < mostExcerpts && f.Line > 0 {
			data, _ := r.head.source.ReadSettings(name, yamldoc.MaxBytes) // a deleted file has no line to show
			current, lines = name, strings.Split(yamldoc.Text(data), "\n")
		}
		if nameOf(f.File) == current && f.Line > 0 && f.Line <= len(lines) {
			f.Excerpt = strings.Clone(lines[f.Line-1])
		}
	}
	for _, change := range r.report.Changes {
		nameOf(change.File)
	}
}
