package rows

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

const (
	chunkBytes  = 256 << 10
	longestLine = 64 << 20
	utf8Mark    = "\uFEFF"
)

// lines reads a text file a chunk at a time. Each line keeps its ending, and shares its chunk's memory.
type lines struct {
	from io.Reader
	// charset is nil for UTF-8, and mark is the byte order mark of such a file.
	charset encoding.Encoding
	mark    string
	ending  byte
	scratch []byte
	// rest is what was read and not yet returned.
	rest   string
	number int64
	err    error
	// isEmpty is set if the file holds nothing but white space.
	isEmpty bool
}

// openLines goes by a byte order mark, or else by the declared charset, which may be nil.
func openLines(file io.Reader, declared encoding.Encoding) *lines {
	head := make([]byte, len(utf8Mark))
	n, _ := io.ReadFull(file, head) // a failure shows again in the next read
	l := &lines{from: io.MultiReader(bytes.NewReader(head[:n]), file), charset: declared, ending: '\n', scratch: make([]byte, chunkBytes)}
	switch start := string(head[:n]); {
	case start == utf8Mark:
		l.from = file
		l.charset = nil
		l.mark = utf8Mark
	case strings.HasPrefix(start, "\xFF\xFE"):
		l.charset = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case strings.HasPrefix(start, "\xFE\xFF"):
		l.charset = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	if l.charset != nil {
		l.from = l.charset.NewDecoder().Reader(l.from)
	}
	l.fill()
	l.isEmpty = l.err != nil && strings.TrimSpace(l.rest) == ""
	if strings.Contains(l.rest, "\r") && !strings.Contains(l.rest, "\n") {
		l.ending = '\r'
	}
	return l
}

func (l *lines) fill() {
	if len(l.rest) > len(l.scratch) {
		l.scratch = make([]byte, len(l.rest))
	}
	n, err := io.ReadFull(l.from, l.scratch)
	l.rest += string(l.scratch[:n])
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	l.err = err
	if len(l.rest) > longestLine {
		l.err = fmt.Errorf("line %d is longer than the limit of %d MiB", l.number+1, longestLine>>20)
	}
}

// peek returns the lines from the next one up to the first that ends after the offset, without moving on.
func (l *lines) peek(offset int) string {
	for {
		if end := strings.IndexByte(l.rest[offset:], l.ending); end >= 0 {
			return l.rest[:offset+end+1]
		}
		if l.err != nil {
			return l.rest
		}
		l.fill()
	}
}

// skip moves past what peek returned.
func (l *lines) skip(text string, count int) {
	l.rest, l.number = l.rest[len(text):], l.number+int64(count)
}

// failure is nil at the plain end of the file.
func (l *lines) failure() error {
	if errors.Is(l.err, io.EOF) {
		return nil
	}
	return l.err
}

func chomp(line string) string {
	for len(line) > 0 && (line[len(line)-1] == '\n' || line[len(line)-1] == '\r') {
		line = line[:len(line)-1]
	}
	return line
}
