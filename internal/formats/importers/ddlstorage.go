package importers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/formats/dataformats"
)

// storage holds what a table's clauses say of its files. They come in any order, so the format is settled after the last.
type storage struct {
	// provider follows USING, storedAs follows STORED AS, and handler follows STORED BY.
	provider, storedAs, handler string
	serde, inputFormat          string
	// isDelimited is set by ROW FORMAT DELIMITED.
	isDelimited bool
	options     []option
}

// option is one of a table's options or properties.
type option struct{ key, value string }

// delimitedClauses gives the SerDe's property that each clause of ROW FORMAT DELIMITED stands for.
var delimitedClauses = map[string]string{
	"fields terminated by": "field.delim", "escaped by": "escape.delim", "null defined as": "serialization.null.format",
	"lines terminated by": "line.delim", "collection items terminated by": "collection.delim", "map keys terminated by": "mapkey.delim",
}

// read moves past a clause about storage, if one comes next.
func (s *storage) read(c *cursor) bool {
	switch {
	case c.take("using"):
		s.provider = strings.Join(c.name(), ".")
	case c.takeAny("stored as inputformat", "inputformat"):
		s.inputFormat = c.next().text
	case c.take("outputformat"):
		c.next()
	case c.take("stored as directories"): // it is about skewed values
	case c.take("stored as"):
		s.storedAs = c.next().text
	case c.take("stored by"):
		s.handler = c.next().text
	case c.take("row format serde"):
		s.serde = c.next().text
	case c.take("row format delimited"):
		s.isDelimited = true
	case c.startsWith("options (", "tblproperties (", "with serdeproperties (", "with ("):
		c.until("(")
		list, _ := c.group()
		s.readOptions(list)
		return list != nil
	default:
		return s.readDelimiter(c)
	}
	return true
}

func (s *storage) readDelimiter(c *cursor) bool {
	for clause, key := range delimitedClauses {
		if c.take(clause) {
			s.options = append(s.options, option{key, c.next().text})
			return true
		}
	}
	return false
}

func (s *storage) readOptions(list cursor) {
	for _, item := range list.split(",") {
		key := item.next().text
		for item.take(".") {
			key += "." + item.next().text
		}
		item.take("=")
		value := item.peek().text
		if item.take("array [") {
			value = strings.Join(item.until("]").firstWords(), ",")
		}
		s.options = append(s.options, option{key, value})
	}
}

// get returns the value of the last option that has one of the keys, or "".
func (s *storage) get(keys ...string) string {
	for _, o := range slices.Backward(s.options) {
		if slices.Contains(keys, strings.ToLower(o.key)) {
			return o.value
		}
	}
	return ""
}

// formatAliases gives the format for SQL's other words for it.
var formatAliases = map[string]string{
	"parquetfile": "parquet", "orcfile": "orc", "avrofile": "avro", "jsonfile": "json", "newline_delimited_json": "json",
}

// formatClasses gives the format for a part of the name of a Java class. Table formats come first, as they hold files of the others.
var formatClasses = []struct{ part, format string }{
	{"iceberg", "iceberg"}, {"hudi", "hudi"}, {"hoodie", "hudi"}, {"io.delta", "delta"},
	{"parquet", "parquet"}, {".orc", "orc"}, {"avro", "avro"}, {"json", "json"}, {"csv", "csv"},
}

// formatNamed takes a word or a class, and returns "" for one that contracts have no name for.
func formatNamed(name string) string {
	name = strings.ToLower(name)
	if slices.Contains(dataformats.Known, name) {
		return name
	}
	if !strings.Contains(name, ".") {
		return formatAliases[name]
	}
	for _, each := range formatClasses {
		if strings.Contains(name, each.part) {
			return each.format
		}
	}
	return ""
}

func isTableFormat(format string) bool {
	return slices.Contains([]string{"delta", "iceberg", "hudi"}, format)
}

// tableFormat returns the table format that anything names. Hive shows such a table with the SerDe of its files, or of none.
func (s *storage) tableFormat() string {
	for _, name := range []string{s.provider, s.get("table_type"), s.get(sparkProvider), s.handler, s.get("storage_handler"), s.inputFormat, s.serde} {
		if format := formatNamed(name); isTableFormat(format) {
			return format
		}
	}
	if s.get("format_version", "partitioning") != "" { // in Trino, only Iceberg has these
		return "iceberg"
	}
	return ""
}

const sparkProvider = "spark.sql.sources.provider"

// format returns the table's format, or else the name that it does not know. Both are "" if nothing names one.
func (s *storage) format() (format, unknown string) {
	if format := s.tableFormat(); format != "" {
		return format, ""
	}
	provider := cmp.Or(s.provider, s.get(sparkProvider))
	if strings.EqualFold(provider, "hive") {
		provider = ""
	}
	files := cmp.Or(s.inputFormat, s.storedAs, s.get("fileformat", "format"))
	decisive := cmp.Or(provider, s.handler, s.serde, files)
	// These say how a row is written, and not what holds the rows.
	if decisive == s.serde && (s.hasTextSerDe() || strings.Contains(strings.ToLower(files), "sequencefile")) {
		decisive = files
	}
	isText := strings.EqualFold(decisive, "textfile") || strings.HasSuffix(decisive, "TextInputFormat")
	if isText || decisive == "" && (s.isDelimited || s.hasTextSerDe()) {
		return "csv", ""
	}
	if format := formatNamed(decisive); format != "" {
		return format, ""
	}
	return "", decisive
}

// hasTextSerDe reports whether the SerDe is one that parts a line at a delimiter.
func (s *storage) hasTextSerDe() bool {
	return strings.HasSuffix(s.serde, ".LazySimpleSerDe") || strings.HasSuffix(s.serde, ".MultiDelimitSerDe")
}

// store gives a table its format and options.
func (r *ddlReader) store(t *table, s *storage) {
	switch format, unknown := s.format(); {
	case unknown != "":
		r.warn(t.name, "the format of %s is unknown to contracts, so none is named", unknown)
		t.format, t.csv = "", nil
	case format != "":
		t.format, t.csv = format, nil
	}
	if t.format == "csv" && t.csv == nil && s.isHiveText() {
		r.setDelimiter(t, s)
	}
	r.takeEmbeddedSchema(t, s)
	for _, o := range s.options {
		r.tableOption(t, o)
	}
}

// isHiveText reports whether CSV files are read by Hive's own SerDe.
func (s *storage) isHiveText() bool {
	named := cmp.Or(s.provider, s.get(sparkProvider), s.serde, s.storedAs, s.get("format"))
	return formatNamed(named) != "csv"
}
