// Package dataformats lists the formats that a contract can name without a warning.
package dataformats

// Known holds Invaract's names for them.
var Known = []string{
	"parquet", "orc", "avro", "csv", "json", "text", "excel", "feather",
	"table", "delta", "iceberg", "hudi", "hive", "jdbc", "bigquery", "kafka",
}
