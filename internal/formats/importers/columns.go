package importers

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

var (
	yesWords = []string{"yes", "y", "true", "t", "1"}
	noWords  = []string{"no", "n", "false", "f", "0"}
	// systemSchemas describe the database itself. A query without a WHERE lists them too.
	systemSchemas = []string{"information_schema", "pg_catalog", "performance_schema"}
)

// columns reads an export of information_schema.columns.
func (im *importer) columns(text string) (tables []*table) {
	e := openExport(text)
	if e == nil {
		im.fail(noExportHeaders)
		return nil
	}
	rows, err := e.rows()
	if err != nil {
		im.fail("%w", err)
		return nil
	}
	if im.Dialect == "" && len(rows) > 0 {
		im.assumeDialect(guessExportDialect(e, rows))
	}
	byTable := im.groupRows(rows)
	if len(byTable) == 0 {
		im.fail("the export lists no column of a table of yours. Check the WHERE of its query")
	}
	if im.err != nil {
		return nil
	}
	var list tableList
	for _, key := range slices.Sorted(maps.Keys(byTable)) {
		t := im.newTable(&list, im.tableName(byTable[key][0]))
		im.within(t, func() { im.exportedTable(t, byTable[key]) })
		list.add(t)
	}
	return list.all
}

func (im *importer) groupRows(rows []exportRow) map[string][]exportRow {
	byTable := map[string][]exportRow{}
	for _, row := range rows {
		switch {
		case row.has("table_name") && row.name("table_name") == "":
			im.fail("line %d: table_name is empty. Fill it in on every row", row.line)
		case row.is("table_schema", systemSchemas...) || im.Dialect == "mysql" && row.is("table_schema", "mysql", "sys"):
			im.warn("", "dropped the tables of %s, which describe the database itself", row.value("table_schema"))
		case row.is("is_system_defined", yesWords...): // BigQuery's _PARTITIONTIME
			im.warn(row.name("table_name"), "dropped the pseudocolumn %s", row.name("column_name"))
		default:
			key := strings.Join(im.tableName(row), "\x00")
			byTable[key] = append(byTable[key], row)
		}
	}
	return byTable
}

func (im *importer) tableName(row exportRow) (parts []string) {
	// MySQL has no catalogs, and writes def on every row.
	if catalog := row.value("table_catalog"); catalog != "" && catalog != "def" {
		parts = append(parts, catalog)
	}
	if schema := row.value("table_schema"); schema != "" {
		parts = append(parts, schema)
	}
	return append(parts, cmp.Or(row.name("table_name"), im.stem()))
}

func (im *importer) exportedTable(t *table, rows []exportRow) {
	for _, row := range im.sortedBy("ordinal_position", rows) {
		t.fields = append(t.fields, im.exportedColumn(t, row))
	}
	for _, row := range im.sortedBy("partition_index", rows) {
		if row.value("partition_index") != "" || row.is("is_partitioning_column", yesWords...) {
			t.partitions = append(t.partitions, row.name("column_name"))
		}
	}
}

// sortedBy orders rows by a number. Those without it come last, in the file's order.
func (im *importer) sortedBy(header string, rows []exportRow) []exportRow {
	position := func(row exportRow) int {
		if number, given := im.number(row, header); given {
			return number
		}
		return math.MaxInt
	}
	return slices.SortedStableFunc(slices.Values(rows), func(a, b exportRow) int { return cmp.Compare(position(a), position(b)) })
}

// number also reads 10.0, as a data frame writes a column that has NULLs.
func (im *importer) number(row exportRow, header string) (_ int, given bool) {
	text := row.value(header)
	if text == "" {
		return 0, false
	}
	number, err := strconv.Atoi(strings.TrimSuffix(text, ".0"))
	if err != nil {
		im.fail("line %d: %s is '%s'. Write a whole number in digits alone, or nothing", row.line, header, text)
	}
	return number, err == nil
}

func (im *importer) exportedColumn(t *table, row exportRow) *field {
	f := &field{
		name:        row.name("column_name"),
		description: row.value("comment", "column_comment", "description"),
		required:    true,
		notNull:     row.is("is_nullable", noWords...),
		primaryKey:  row.is("column_key", "pri"),
		unique:      row.is("column_key", "uni"),
	}
	where := t.name + "." + f.name
	switch {
	case f.name == "":
		im.fail("line %d: column_name is empty. Fill it in, or remove the row", row.line)
	case row.value(typeHeaders...) == "":
		im.fail("line %d: %s has no type. Fill in its data_type", row.line, where)
	case row.value("is_nullable") != "" && !f.notNull && !row.is("is_nullable", yesWords...):
		im.fail("line %d: is_nullable is '%s'. Write YES or NO", row.line, row.value("is_nullable"))
	case im.count(where, 0):
		im.exportedType(f, where, row)
	}
	return f
}
