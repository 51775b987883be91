package rows

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/invaract/invaract-lint/internal/atomicfile"
	reposource "github.com/invaract/invaract-lint/internal/repo/source"
)

// privateMode is that of a dead-letter file, in which nothing is hidden.
const privateMode = 0o600

// letterFile gathers the dead letters of a run, and adds them to those of earlier runs once it is complete.
type letterFile struct {
	*json.Encoder
	path   string
	spool  *atomicfile.File
	buffer *bufio.Writer
}

func createLetterFile(path string) (*letterFile, error) {
	spool, err := atomicfile.Create(path, privateMode)
	if err != nil {
		return nil, err
	}
	if err := checkEarlierLetters(path); err != nil {
		spool.Discard()
		return nil, fmt.Errorf("cannot add dead letters to %s: %w", path, err)
	}
	f := &letterFile{path: path, spool: spool, buffer: bufio.NewWriterSize(spool, chunkBytes)}
	f.Encoder = json.NewEncoder(f.buffer)
	f.SetEscapeHTML(false)
	return f, nil
}

// checkEarlierLetters fails if the file exists, and starts with something else than a dead letter.
func checkEarlierLetters(path string) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return reposource.Cause(err)
	}
	defer func() { _ = file.Close() }() // it was only read
	earlier := &jsonSource{lines: openLines(file, nil)}
	if !earlier.nextLine() {
		return earlier.lines.failure()
	}
	if earlier.lines.charset != nil {
		return errors.New("it is not in UTF-8. Name another file")
	}
	if _, err := parseDeadLetter(earlier.record); err != nil {
		return fmt.Errorf("line %d: %w. Name another file", earlier.lines.number, err)
	}
	return nil
}

// HoldsDeadLetters reports whether a path is a regular file that starts with a dead letter.
func HoldsDeadLetters(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }() // it was only read
	earlier := &jsonSource{lines: openLines(file, nil)}
	if !earlier.nextLine() {
		return false
	}
	letter, err := parseDeadLetter(earlier.record)
	// A row of data may have a version and a format too.
	return err == nil && letter.Contract != "" && letter.Violations != nil
}

// commit appends, and does not replace: other runs may be adding to the file too.
func (f *letterFile) commit() error {
	if err := f.buffer.Flush(); err != nil {
		return err
	}
	if _, err := f.spool.Seek(0, io.SeekStart); err != nil {
		return err
	}
	file, err := os.OpenFile(f.path, os.O_RDWR|os.O_APPEND|os.O_CREATE, privateMode)
	if err != nil {
		return err
	}
	_ = file.Chmod(privateMode) // a file that another user owns stays as that user shared it
	return errors.Join(appendLines(file, f.spool), file.Sync(), file.Close())
}

// appendLines writes whole lines only, so that those of two runs do not run into each other.
func appendLines(file *os.File, from io.Reader) error {
	var pending []byte
	if endsInsideALine(file) {
		pending = []byte("\n")
	}
	chunk := make([]byte, chunkBytes)
	for {
		n, err := from.Read(chunk)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		end := bytes.LastIndexByte(chunk[:n], '\n') + 1
		if end > 0 {
			if _, err := file.Write(append(pending, chunk[:end]...)); err != nil {
				return err
			}
			pending = pending[:0]
		}
		pending = append(pending, chunk[end:n]...)
	}
}

// endsInsideALine is true after an editor dropped the last line end, or a disk ran full.
// It also looks so while another run is writing, but then the file grows.
func endsInsideALine(file *os.File) bool {
	const pause = 200 * time.Millisecond
	for earlier := int64(0); ; time.Sleep(pause) {
		size, err := file.Seek(0, io.SeekEnd)
		if err != nil || size == 0 {
			return false
		}
		var last [1]byte
		if _, err := file.ReadAt(last[:], size-1); err == nil && last[0] == '\n' {
			return false
		}
		if size == earlier {
			return true
		}
		earlier = size
	}
}
