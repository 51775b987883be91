package importers

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
)

// csvOptions gives a contract's key for each option of Spark, Hive, Trino and BigQuery, in lower case.
var csvOptions = map[string]string{
	"sep": "delimiter", "delimiter": "delimiter", "separatorchar": "delimiter", "csv_separator": "delimiter", "field_delimiter": "delimiter",
	"encoding": "encoding", "charset": "encoding", "serialization.encoding": "encoding",
	"quote": "quote", "quotechar": "quote", "escape": "escape", "escapechar": "escape", "escape.delim": "escape",
	"nullvalue": "nullValue", "serialization.null.format": "nullValue",
	"dateformat": "dateFormat", "timestampformat": "timestampFormat",
	"header": "header", "skip.header.line.count": "header", "skip_header_line_count": "header", "skip_leading_rows": "header",
}

// quietOptions have been read with the format, or are the metastore's notes to itself.
var quietOptions = []string{
	"table_type", "format", "fileformat", "storage_handler", "field.delim", "serialization.format", "textfile_field_separator",
	"avro.schema.literal", "transient_lastddltime", "last_modified_by", "last_modified_time", "numfiles", "numrows", "rawdatasize",
	"totalsize", "column_stats_accurate", "bucketing_version", "spark.sql.create.version",
}

func (r *ddlReader) tableOption(t *table, o option) {
	switch key := strings.ToLower(o.key); {
	case key == "description" || key == "comment":
		t.description = o.value
	case key == "path" || key == "location" || key == "external_location":
		r.setFolder(t, o.value)
	case key == "partitioned_by":
		t.partitions = strings.Split(o.value, ",")
	case slices.Contains(quietOptions, key) || strings.HasPrefix(key, "spark.sql.sources.") || key == "line.delim" && o.value == "\n":
	case t.format == "csv" && t.setCSVOption(csvOptions[key], o.value):
	case t.format == "csv" && csvOptions[key] != "":
		r.warn(t.name, "dropped the option %s, as a contract cannot hold %q there", o.key, o.value)
	default:
		r.warnOf("option", t.name, "dropped the option %s", o.key)
	}
}

func (r *ddlReader) setFolder(t *table, folder string) {
	t.folder = folder
	r.warnOfLocation(t.name, "dropped the path %s; the location is the table's name", folder)
}

// setDelimiter follows Hive, which takes a number as a character's code, and Ctrl-A if nothing is given.
func (r *ddlReader) setDelimiter(t *table, s *storage) {
	delimiter := cmp.Or(s.get("field.delim", "textfile_field_separator"), s.get("serialization.format"), "\x01")
	if code, err := strconv.ParseUint(delimiter, 10, 7); err == nil {
		delimiter = string(rune(code))
	}
	if !t.setCSVOption("delimiter", delimiter) {
		r.warn(t.name, "dropped the delimiter %q, which is not one character", delimiter)
	}
}

// headerValues gives a contract's header for a flag, and for a count of lines to skip.
var headerValues = map[string]string{"true": "true", "false": "false", "1": "true", "0": "false"}

// setCSVOption returns false if a contract cannot hold the option.
func (t *table) setCSVOption(key, text string) bool {
	value := yamldoc.NewText(text)
	if flag := headerValues[strings.ToLower(text)]; key == "header" && flag != "" {
		value = yamldoc.NewPlain(flag)
	}
	if key == "nullValue" && text == "" {
		return true // it is the default
	}
	if key == "" || text == "" || !isValidCSV(yamldoc.NewMap().Set(key, value)) {
		return false
	}
	options := yamldoc.NewMap()
	if t.csv != nil {
		options.Children = slices.Clone(t.csv.Children) // LIKE shares them
	}
	t.csv = options.Set(key, value)
	return true
}

// isValidCSV asks the reader of contracts, so that one odd option does not cost the whole table.
func isValidCSV(options *node) bool {
	trial := &table{name: "trial", location: "/trial", csv: options, fields: []*field{{name: "trial", dataType: "string"}}}
	root := new(importer).contractOf([]*table{trial})
	_, findings := contract.Parse("the contract", []byte(yamldoc.Format(root)))
	return len(findings) == 0
}

// takeEmbeddedSchema reads the columns from the table's properties, where the list has none or only a stand-in.
func (r *ddlReader) takeEmbeddedSchema(t *table, s *storage) {
	// Spark gives Hive this one column for a table that Hive cannot read.
	isStandIn := len(t.fields) == 1 && t.fields[0].name == "col" && t.fields[0].dataType == "array<string>" && s.get(sparkProvider) != ""
	var found []*table
	switch literal := s.get("avro.schema.literal"); {
	case isStandIn:
		if found = r.embeddedSparkSchema(t, s); found != nil {
			t.fields = nil
		}
	case literal != "" && len(t.fields) == len(t.partitions):
		found = r.avro(literal)
	}
	if len(found) == 1 && found[0] != nil {
		t.fields = slices.Concat(found[0].fields, t.fields)
	}
}

func (r *ddlReader) embeddedSparkSchema(t *table, s *storage) []*table {
	const key = "spark.sql.sources.schema"
	schema := s.get(key)
	for i := 0; s.get(key+".part."+strconv.Itoa(i)) != ""; i++ {
		schema += s.get(key + ".part." + strconv.Itoa(i))
	}
	for i := 0; s.get(key+".partcol."+strconv.Itoa(i)) != ""; i++ {
		t.partitions = append(t.partitions, s.get(key+".partcol."+strconv.Itoa(i)))
	}
	if !strings.Contains(schema, `"name"`) {
		r.fail("%s has only the column that Spark gives Hive in place of the real ones. Run SHOW CREATE TABLE in Spark", t.name)
		return nil
	}
	return r.spark(schema)
}
