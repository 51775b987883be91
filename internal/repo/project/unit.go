package project

import (
	"path"
	"slices"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/internal/jobs"
	"github.com/invaract/invaract-lint/internal/parallel"
	"github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/report"
)

// Unit is a YAML file that may be a contract, with the jobs, plan and fingerprints that belong to it.
// Each is read when it is first asked for. A Unit is safe for concurrent use.
type Unit struct {
	// File's Name holds no link. If the unit was reached through one, Shown does.
	source.File
	view *View
	// isRegular is set if a walk has seen that the file is no link or folder.
	isRegular atomic.Bool

	parseOnce sync.Once
	document  *Document
	// contentID is set by parsing, if the view has a cache.
	contentID source.ID

	siblingsOnce sync.Once
	// siblings holds the suffixes of the files that have the unit's name.
	siblings []string

	recordingLock sync.Mutex
	// recording is weak because plans are large: one stays in memory only while it is in use.
	recording weak.Pointer[Recording]
}

// ParseAll parses the units in parallel, which is faster than leaving each to its first use.
func ParseAll(units []*Unit) {
	parallel.For(len(units), func(i int) { units[i].Document() })
}

// Union returns the units, followed by the further ones that are not among them.
func Union(units, further []*Unit) []*Unit {
	isListed := make(map[*Unit]bool, len(units))
	for _, u := range units {
		isListed[u] = true
	}
	all := slices.Clone(units)
	for _, u := range further {
		if !isListed[u] {
			all = append(all, u)
		}
	}
	return all
}

// View returns the view that the unit belongs to.
func (u *Unit) View() *View { return u.view }

// unlinked returns the unit's file, shown by a path that holds no link. Its jobs and its plan stand beside that path.
func (u *Unit) unlinked() source.File {
	if u.view.Files.Name(u.Shown) == u.Name {
		return u.File
	}
	return u.view.Files.Named(u.Name)
}

// Document returns what the file holds.
func (u *Unit) Document() *Document {
	u.parseOnce.Do(u.parse)
	return u.document
}

// Contract returns nil if the file is no valid contract.
func (u *Unit) Contract() *contract.Contract { return u.Document().Contract }

// ID returns the contract's id, even if the contract is otherwise invalid.
func (u *Unit) ID() string { return u.Document().ID() }

// CountsAsContract reports whether a check judges the file, rather than skipping it.
func (u *Unit) CountsAsContract() bool {
	kind := u.Document().Kind
	return kind != PolicyDocument && kind != LFSPointer
}

func (u *Unit) parse() {
	cache := u.view.cache
	u.contentID = u.view.Files.StoredID(u.Name)
	u.document = cache.get(u.Shown, u.contentID)
	if u.document != nil {
		return
	}
	err := u.WithText(func(text []byte) {
		if cache != nil && u.contentID.IsZero() {
			u.contentID = u.view.Files.IDOf(text)
			u.document = cache.get(u.Shown, u.contentID)
		}
		if u.document == nil {
			u.document = Classify(u.Shown, text)
			cache.put(u.Shown, u.contentID, u.document)
		}
	})
	if err != nil {
		u.document = unreadableDocument(u.File, err)
	}
}

func unreadableDocument(file source.File, err error) *Document {
	return &Document{Kind: UnreadableFile, Findings: []report.Finding{Unreadable(report.InvalidContract, file, err)}}
}

// bufferSize is enough for nearly every contract.
const bufferSize = 64 << 10

var buffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}

// WithText calls use with the file's bytes, which it may change but not keep.
func (u *Unit) WithText(use func(text []byte)) error {
	buffer, _ := buffers.Get().(*[bufferSize]byte)
	defer buffers.Put(buffer)
	read := u.view.Files.ReadInto
	if u.isRegular.Load() {
		read = u.view.Files.ReadRegular
	}
	text, err := read(buffer[:], u.Name, yamldoc.MaxBytes)
	if err != nil {
		u.view.noteMissing(err)
		return err
	}
	use(text)
	return nil
}

// SameContent reports whether two units have the same text, line ends apart. It reads neither if Git knows both.
func (u *Unit) SameContent(other *Unit) bool {
	id := u.identify()
	return !id.IsZero() && id.Equal(other.identify())
}

// identify returns the zero ID for a file that cannot be read.
func (u *Unit) identify() (id source.ID) {
	if stored := u.view.Files.StoredID(u.Name); !stored.IsZero() {
		return stored
	}
	if u.view.cache != nil {
		u.Document() // one read then serves both
		return u.contentID
	}
	_ = u.WithText(func(text []byte) { id = u.view.Files.IDOf(text) })
	return id
}

// Jobs returns the jobs that the contract declares, or else those that stand beside it.
func (u *Unit) Jobs() []contract.Job {
	var position report.Position
	if c := u.Contract(); c != nil {
		if c.Jobs != nil {
			return c.Jobs
		}
		position = c.Position
	}
	var beside []contract.Job
	for _, suffix := range jobs.Beside(u.hasSibling) {
		beside = append(beside, contract.Job{Path: path.Base(u.Sibling(suffix).Name), Position: position})
	}
	return beside
}

// hasSibling searches the folder once, since a run asks many times for each contract.
func (u *Unit) hasSibling(suffix string) bool {
	u.siblingsOnce.Do(func() { u.siblings = u.view.Files.Siblings(u.File) })
	return slices.Contains(u.siblings, suffix)
}
