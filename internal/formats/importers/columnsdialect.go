package importers

import (
	"regexp"
	"slices"
)

// exportMarks gives each dialect headers, and starts of types, that the later ones do not use in information_schema.columns.
var exportMarks = []struct {
	dialect string
	headers []string
	types   *regexp.Regexp
}{
	{"spark", []string{"full_data_type", "partition_index"}, regexp.MustCompile(`(?i)^(long|short|byte|map<.*)$`)},
	{"mysql", []string{"column_type", "column_key", "column_comment"}, regexp.MustCompile(`(?i)^(mediumint|(tiny|medium|long)(text|blob))\b`)},
	{"bigquery", []string{"is_partitioning_column", "is_hidden"}, regexp.MustCompile(`(?i)^(array<)?(int64|float64|bignumeric|bytes)\b`)},
	{"spark", nil, regexp.MustCompile(`(?i)^(string\b|struct<|array<)`)},
	{"snowflake", nil, regexp.MustCompile(`(?i)^(number|variant|timestamp_(ntz|ltz|tz))\b`)},
	{"postgres", []string{"is_updatable"}, regexp.MustCompile(`(?i)^(character|double precision|timestamp with|user-defined|jsonb|bytea)`)},
	{"sqlserver", nil, regexp.MustCompile(`(?i)^(n(var)?char|ntext|datetime2?|uniqueidentifier|bit|int)$`)},
	{"snowflake", nil, regexp.MustCompile(`^(TEXT|FLOAT)$`)},
	{"trino", nil, regexp.MustCompile(`(?i)^(varchar\b|double$|(row|array|map|decimal|timestamp)\()`)},
}

func guessExportDialect(e *export, rows []exportRow) string {
	if rows[0].value("table_catalog") == "def" {
		return "mysql"
	}
	for _, each := range exportMarks {
		if slices.ContainsFunc(each.headers, e.has) {
			return each.dialect
		}
	}
	if slices.ContainsFunc(rows, func(row exportRow) bool { return row.is("table_schema", "dbo") }) {
		return "sqlserver"
	}
	for _, each := range exportMarks {
		if slices.ContainsFunc(rows, func(row exportRow) bool { return each.types.MatchString(row.value(typeHeaders...)) }) {
			return each.dialect
		}
	}
	return "postgres"
}
