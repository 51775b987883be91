package lint

import (
	"bytes"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/gitrepo"
	"github.com/invaract/invaract-lint/internal/odcs"
	"github.com/invaract/invaract-lint/internal/workspace"
	"github.com/invaract/invaract-lint/internal/yamldoc"
	"github.com/invaract/invaract-lint/report"
)

// side is the files of the head or of the base.
type side struct {
	source  *workspace.Source
	entries map[string]*entry
	// lacking holds an error for an object that the clone lacks.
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
	skipped  bool
	identity identity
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

// read may overwrite the buffer, which can be nil.
func (s *side) read(buffer []byte, name string, limit int64) ([]byte, error) {
	data, err := s.source.ReadInto(buffer, name, limit)
	if gitrepo.IsMissing(err) {
		s.lack(err)
	}
	return data, err
}

// lack keeps the error that sorts first, so that the report does not depend on which worker came first.
func (s *side) lack(err error) {
	for {
		known := s.lacking.Load()
		if known != nil && (*known).Error() <= err.Error() || s.lacking.CompareAndSwap(known, &err) {
			return
		}
	}
}

// bufferSize is enough for nearly every contract.
const bufferSize = 64 << 10

var buffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}

// lend gives the file's bytes to use, which may change them but not keep them.
func (e *entry) lend(use func(data []byte)) error {
	buffer, _ := buffers.Get().(*[bufferSize]byte)
	defer buffers.Put(buffer)
	data, err := e.side.read(buffer[:], e.Name, yamldoc.MaxBytes)
	if err == nil {
		use(data)
	}
	return err
}

func (e *entry) load() *entry {
	e.loaded.Do(func() {
		if err := e.lend(e.parse); err != nil {
			e.findings = []report.Finding{workspace.Unreadable(report.InvalidContract, e.File, err)}
		}
	})
	return e
}

func (e *entry) parse(data []byte) {
	if source := e.side.source; source.Repo != nil && source.Tree == nil {
		e.identity = identify(source.Repo, data)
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
}

// mayHold reports whether the file could hold one of the words, which are in lower case: plainly,
// in parts, or behind an escape or another encoding. It is much cheaper than parsing. An unreadable file holds none.
func (e *entry) mayHold(words ...string) (may bool) {
	_ = e.lend(func(text []byte) {
		text = toLower(text)
		may = bytes.IndexByte(text, '\\') >= 0 || bytes.IndexByte(text, 0) >= 0 || odcs.MayJoin(text, words) ||
			slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
	})
	return may
}

func loadAll(entries []*entry) { inParallel(len(entries), func(i int) { entries[i].load() }) }

func (e *entry) isContract() bool { return !e.load().skipped }

func (e *entry) isPolicy() bool {
	return e.load().skipped && e.findings[0].Code == report.PolicyNotUsed
}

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
