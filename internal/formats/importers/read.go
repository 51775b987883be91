package importers

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/invaract/invaract-lint/internal/formats/odcs"
	"github.com/invaract/invaract-lint/internal/formats/parquetmeta"
	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/report"
)

// load reads the importer's file from the disk.
func (im *importer) load() []*table {
	info, err := os.Stat(im.file)
	if err == nil && (im.From == "" || im.From == "parquet") {
		if info.IsDir() {
			return im.parquetFolder()
		}
		if isParquetFile(im.file) {
			return im.onlyTable(im.parquetFile(im.file))
		}
	}
	data, err := source.ReadFile(im.file, yamldoc.MaxBytes)
	if err != nil {
		im.fail("%w", &fs.PathError{Op: "read", Path: im.file, Err: err})
		return nil
	}
	return im.read(data)
}

const holdsRows = "it holds rows, and no schema is guessed from those. Import the table's CREATE TABLE, or an Avro or JSON Schema"

var createTable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?is)\bcreate\b.{0,60}\btable\b`) })

func mentionsTable(text string) bool {
	return createTable().MatchString(colour.ReplaceAllString(text, ""))
}

// read tells the kind of a file, and hands it to that kind's reader.
func (im *importer) read(data []byte) []*table {
	if len(data) > yamldoc.MaxBytes {
		im.fail("the file is larger than the limit of %d MiB", yamldoc.MaxBytes>>20)
		return nil
	}
	if file := bytes.NewReader(data); im.From == "parquet" || im.From == "" && (hasParquetName(im.file) || parquetmeta.StartsAsParquet(file)) {
		return im.onlyTable(im.parquet(file, file.Size()))
	}
	text := yamldoc.Text(data)
	extension := strings.ToLower(filepath.Ext(im.file))
	isCSV := extension == ".csv" || extension == ".tsv"
	isSQL := extension == ".sql" || extension == ".ddl" || extension == ".hql"
	isJSON := strings.HasPrefix(strings.TrimSpace(text), "{") || strings.HasPrefix(strings.TrimSpace(text), "[")
	switch {
	case im.From == "avro" || im.From == "" && extension == ".avsc":
		return im.avro(text)
	case im.From == "spark" || im.From == "" && isSparkSchema(text):
		return im.spark(text)
	case im.From == "columns" || im.From == "" && !isSQL && !isJSON && openExport(text) != nil:
		return im.columns(text)
	case im.From == "" && isCSV && mentionsExport(text):
		im.fail("%s. If it is meant as a list of columns, see %s", holdsRows, noExportHeaders)
		return nil
	case im.From == "sql" || im.From == "" && (isSQL || !isJSON && !strings.Contains(text, "apiVersion") && mentionsTable(text)):
		return im.ddl(text)
	}
	reader, root := yamldoc.Read(im.file, []byte(text), report.InvalidContract)
	switch {
	case len(reader.Findings) > 0 && (isCSV || extension == ".jsonl" || extension == ".ndjson"):
		im.fail(holdsRows)
	case len(reader.Findings) > 0:
		im.fail("line %d: %s", reader.Findings[0].Line, reader.Findings[0].Message)
	case root.Entry("dataContractSpecification") != nil:
		im.fail("it follows the Data Contract Specification, which is not supported. Convert it to the Open Data Contract Standard v3")
	case odcs.Is(root) || im.From == "odcs":
		return im.odcs(reader, root)
	case im.From == "" && root.Get("type").String() == "record":
		return im.avro(text)
	case im.From == "" && root.Get("type").String() == "struct":
		return im.spark(text)
	default:
		return im.jsonSchema(root)
	}
	return nil
}
