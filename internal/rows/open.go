package rows

import (
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/formats/parquetmeta"
	reposource "github.com/invaract/invaract-lint/internal/repo/source"
)

const (
	gzipExtension = ".gz"
	gzipMagic     = "\x1f\x8b"
	unpackIt      = "Unpack it, or pack it with gzip"
	convertIt     = "Save it as CSV, JSON Lines or Parquet, or check it on Spark with --emit-sql"
)

var formatsByExtension = map[string]string{
	".csv": formatCSV, ".tsv": formatCSV,
	".jsonl": formatJSON, ".ndjson": formatJSON, ".json": formatJSON,
	".parquet": formatParquet,
}

// foreignFormat is a kind of file that is refused by name. It is known by its first bytes, if it has any, or by its extension.
type foreignFormat struct {
	name, magic string
	extensions  []string
	fix         string
}

var foreignFormats = []foreignFormat{
	{"packed with bzip2", "BZh91AY&SY", []string{".bz2"}, unpackIt},
	{"packed with zstd", "\x28\xb5\x2f\xfd", []string{".zst", ".zstd"}, unpackIt},
	{"packed with xz", "\xfd7zXZ\x00", []string{".xz", ".lzma"}, unpackIt},
	{"packed with lz4", "\x04\x22\x4d\x18", []string{".lz4"}, unpackIt},
	{"packed with snappy", "\xff\x06\x00\x00sNaPpY", []string{".snappy", ".sz"}, unpackIt},
	{"packed with lzo", "\x89LZO", []string{".lzo", ".lzo_deflate"}, unpackIt},
	{"packed with deflate", "x\x9c", []string{".deflate", ".zz"}, unpackIt},
	{"packed with brotli", "", []string{".br"}, unpackIt},
	{"a zip archive or a workbook", "PK\x03\x04", []string{".zip", ".xlsx"}, "Unpack it, or save the sheet as CSV"},
	{"an archive", "7z\xbc\xaf", []string{".7z", ".tar", ".tgz"}, "Unpack it"},
	{"an Excel workbook", "\xd0\xcf\x11\xe0", nil, "Save the sheet as CSV"},
	{"ORC", "", []string{".orc"}, convertIt},
	{"Avro", "Obj\x01", []string{".avro"}, convertIt},
	{"Arrow", "ARROW1\x00", []string{".arrow", ".feather"}, convertIt},
}

// extensionOf looks past a final .gz.
func extensionOf(path string) string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(path), gzipExtension))
}

func defaultDelimiter(extension string) string {
	if extension == ".tsv" {
		return "\t"
	}
	return ","
}

// read opens a file for the time of a visit.
func (c *check) read(in *input, visit func(*input, source) error) error {
	// A file is read more than once, and a pipe would be empty the second time.
	if info, err := os.Stat(in.path); err == nil && !info.Mode().IsRegular() {
		return errors.New("it is not a regular file. Save a stream to a file first")
	}
	file, err := os.Open(in.path)
	if err != nil {
		return reposource.Cause(err)
	}
	defer func() { _ = file.Close() }() // it was only read
	s, err := c.open(file, in)
	if err != nil {
		return err
	}
	return visit(in, s)
}

func (c *check) open(file *os.File, in *input) (source, error) {
	extension := extensionOf(in.path)
	format := formatsByExtension[extension]
	// Hive gives its files no extension, and pandas suggests .parquet.gzip.
	if format == "" && parquetmeta.StartsAsParquet(file) {
		format = formatParquet
	}
	format = cmp.Or(format, formatsByExtension["."+c.Dataset.Format])
	head := make([]byte, 16)
	n, _ := file.ReadAt(head, 0) // a failure shows again in the next read
	start := string(head[:n])
	if err := refuseForeign(start, extension); err != nil {
		return nil, err
	}
	var text io.Reader = file
	if strings.HasPrefix(start, gzipMagic) {
		if format == formatParquet && !c.Replay {
			return nil, errors.New("it is packed with gzip as a whole, which a Parquet file cannot be. Unpack it")
		}
		unpacked, err := gzip.NewReader(file)
		if err != nil {
			return nil, damagedGzip(err)
		}
		text = gzipText{unpacked}
	}
	switch {
	case c.Replay:
		return openReplay(text, c)
	case format == formatCSV:
		return openCSV(text, c.rules, c.Dataset.CSV, in)
	case format == formatJSON:
		return &jsonSource{rules: c.rules, lines: openLines(text, nil), folder: in.folder}, nil
	case format == formatParquet:
		return openParquet(file, c.rules, in.folder)
	}
	return nil, errors.New("its format cannot be told. Name it .csv, .jsonl or .parquet, or declare the dataset's format")
}

func refuseForeign(start, extension string) error {
	for _, f := range foreignFormats {
		if f.magic != "" && strings.HasPrefix(start, f.magic) || slices.Contains(f.extensions, extension) {
			return fmt.Errorf("it is %s, which cannot be read here. %s", f.name, f.fix)
		}
	}
	return nil
}

// gzipText keeps a file that is cut short from passing for one that ends there.
type gzipText struct{ unpacked *gzip.Reader }

func (g gzipText) Read(into []byte) (int, error) {
	n, err := g.unpacked.Read(into)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damagedGzip(err)
	}
	return n, err
}

// damagedGzip does not wrap the cause, which may be io.ErrUnexpectedEOF.
func damagedGzip(cause error) error {
	return errors.New("its gzip packing is damaged or cut short (" + cause.Error() + "). Copy the file again")
}
