package gitrepo

import (
	"io"
	"os"
)

// pagedFile reads a file in pages, which it keeps for a while: the objects of a walk lie close together.
type pagedFile struct {
	file     *os.File
	position int64
	pages    recent[[]byte]
}

// Seek implements io.Seeker, from the start or from the current position.
func (f *pagedFile) Seek(offset int64, whence int) (int64, error) {
	if whence == io.SeekCurrent {
		offset += f.position
	}
	if whence == io.SeekEnd || offset < 0 {
		return f.position, os.ErrInvalid
	}
	f.position = offset
	return offset, nil
}

// Read implements io.Reader. It gives little at a time, since most objects are short and a seek discards the rest.
func (f *pagedFile) Read(buffer []byte) (int, error) {
	const pageSize, most = 32 << 10, 512
	start := f.position - f.position%pageSize
	page, isKnown := f.pages.get(start)
	if !isKnown {
		page = make([]byte, pageSize)
		n, err := f.file.ReadAt(page, start)
		if n == 0 {
			return 0, err
		}
		page = page[:n]
		f.pages.put(start, page, n)
	}
	if f.position-start >= int64(len(page)) {
		return 0, io.EOF
	}
	n := copy(buffer[:min(len(buffer), most)], page[f.position-start:])
	f.position += int64(n)
	return n, nil
}

// recent keeps the values that were lately read, by their offsets. When its newer half is full, it drops the older one.
type recent[V any] struct {
	newer, older map[int64]V
	bytes        int
}

func (r *recent[V]) get(offset int64) (value V, isKnown bool) {
	if value, isKnown = r.newer[offset]; !isKnown {
		value, isKnown = r.older[offset]
	}
	return value, isKnown
}

func (r *recent[V]) put(offset int64, value V, bytes int) {
	const half = 4 << 20
	if r.newer == nil || r.bytes > half {
		r.older = r.newer
		r.newer = map[int64]V{}
		r.bytes = 0
	}
	r.newer[offset] = value
	r.bytes += bytes
}
