package importers

import (
	"errors"
	"fmt"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
)

// ErrNoTables is wrapped in the error for a SQL file that defines no table, such as a job.
var ErrNoTables = errors.New("it has no CREATE TABLE with a list of columns")

// Table is a dataset that a file describes.
type Table struct {
	// Name holds the parts of the table's name as the file gives them, such as [raw tides] or [tides]; no "default" is made up.
	// Parts up to the last placeholder are left out, so ${db}.tides gives [tides].
	// A file that names no table gives its own stem.
	Name []string
	// Folder is the path of the table's files (LOCATION, OPTIONS (path ...), an ODCS server's path), or "".
	Folder string
	// Aliases holds other names that it may go by, such as the file's stem where an Avro record or a JSON Schema has another name.
	Aliases []string
	// Dataset has the description, format, CSV options and fields (with constraints, tags, partitions), as contract.Parse gives them.
	Dataset *contract.Dataset
}

// Tables reads a file, or a folder of Parquet files. ErrNoTables is wrapped for a SQL file that has no CREATE TABLE with columns.
// A table that gives no valid contract is left out with a warning. It is an error if that leaves none.
func Tables(path string, options Options) (tables []Table, warnings []string, err error) {
	im := &importer{Options: options, file: path, apart: true, callerLocates: true}
	found := im.load()
	if im.err != nil {
		return nil, nil, im.err
	}
	for _, t := range found {
		if _, c := im.ownContract(t, IDOf(t.ownName())); c == nil {
			im.warnOfTable(t.fullName(), "%v", t.err)
		} else {
			tables = append(tables, Table{Name: withoutPlaceholders(t.path), Folder: t.folder, Aliases: t.aliases, Dataset: c.Outputs[0]})
		}
	}
	if len(tables) == 0 {
		return nil, nil, found[0].failure()
	}
	return tables, im.warningLines(), nil
}

// ownContract makes a contract of one table. If that is nil, the table has an error.
func (im *importer) ownContract(t *table, id string) (text string, c *contract.Contract) {
	im.within(t, func() {
		if im.err != nil {
			return
		}
		if t.fromODCS != nil {
			text = yamldoc.Format(im.odcsContract(t, id))
		} else {
			text = yamldoc.Format(newContract(id).Set("outputs", yamldoc.NewList(im.dataset(t, t.ownName()))))
		}
		c = im.validate(t.fullName(), text)
	})
	if t.err != nil {
		return "", nil
	}
	return text, c
}

// failure is the table's error, with its name.
func (t *table) failure() error { return fmt.Errorf("%s: %w", t.fullName(), t.err) }
