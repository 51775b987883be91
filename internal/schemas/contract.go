package schemas

import (
	"github.com/invaract/invaract-lint/internal/keys"
	"github.com/invaract/invaract-lint/internal/rulespec"
)

// contractFile is open, since an unknown top-level key counts as an extension.
func contractFile() keys.Type {
	definitions := keys.Type{"field": fieldKeys.Object(), "dataset": datasetKeys.Object()}
	return contractKeys.Object().Open().With("$defs", definitions)
}

var versionType = keys.Either(keys.Text.With("pattern", `^\d+\.\d+(\.\d+)?$`), keys.Type{"type": "number"})

var contractKeys = keys.List{
	{Name: "id", Type: keys.Text, Required: true,
		Help: "The name by which exemptions, pins and the base know the contract."},
	{Name: "version", Type: versionType, Required: true, Help: `"MAJOR.MINOR.PATCH" or "MAJOR.MINOR", in quotes.`},
	{Name: "status", Type: keys.Suggested("active", "draft", "deprecated", "retired"),
		Help: "By default, active. A draft needs no version bumps. " +
			"Merge deprecated or retired before you delete the file."},
	{Name: "inputs", Type: keys.ListOf(keys.Ref("dataset")), Help: "The datasets that the job reads."},
	{Name: "outputs", Type: keys.ListOf(keys.Ref("dataset")).NotEmpty(), Required: true,
		Help: "The datasets that the job writes. There is at least one."},
	{Name: "rules", Type: keys.ListOf(rulespec.Schema()),
		Help: "Demands on the job. They are checked only if the contract has a recorded plan."},
	{Name: "customRuleTypes", Type: keys.MapOf(keys.Text),
		Help: "The JVM class of each custom rule type. No class runs here, so each needs customTypes in the config."},
	{Name: "extensions", Type: extensionKeys.Object().Open(), Help: "Your own keys, which a policy can demand."},
}

var datasetKeys = keys.List{
	{Name: "name", Type: keys.Text, Required: true,
		Help: "The dataset's name, unique among the inputs or among the outputs."},
	{Name: "location", Type: keys.Text, Required: true,
		Help: "A table if it has a dot and no slash, else a path or URL. " +
			"ref://ID is looked up in the config's locations."},
	{Name: "description", Type: keys.Text, Help: "What the dataset holds."},
	{Name: "type", Type: keys.Choice("DATA_ASSET", "SOURCE", "CONTROL", "data_asset", "source", "control"),
		Help: "DATA_ASSET, SOURCE (produced by no contract here) " +
			"or CONTROL (steers the job, and should feed no column)."},
	{Name: "format", Type: keys.Suggested("delta", "iceberg", "parquet", "orc", "avro", "csv", "json", "jdbc"),
		Help: "How the dataset is stored, by Spark's name for the format."},
	{Name: "saveMode", Type: keys.Suggested("append", "overwrite", "ignore", "error"),
		Help: "On an output: what a write does if the dataset is already there."},
	{Name: "partitionOverwriteMode", Type: keys.Choice("static", "dynamic"),
		Help: "Whether an overwrite replaces every partition that it names (static), " +
			"or only those that get rows (dynamic)."},
	{Name: "derivedFrom", Type: keys.Texts,
		Help: "On an output: the names of the inputs that it comes from. By default, all."},
	{Name: "schema", Type: schemaKeys.Object(), Help: "The dataset's columns."},
	{Name: "catalog", Type: catalogKeys.Object(), Help: "How the dataset is registered in a catalog."},
	{Name: "csv", Type: csvKeys.Object(), Help: "The options with which a CSV dataset is read and written."},
	{Name: "freshness", Type: freshnessKeys.Object(), Help: "How old the newest row may be."},
	{Name: "rowCount", Type: rowCountKeys.Object().With("minProperties", 1), Help: "How many rows there may be."},
	{Name: "thresholds", Type: keys.ListOf(thresholdKeys.Object()),
		Help: "How many rows may have a NULL, missing, invalid or repeated value."},
}

var schemaKeys = keys.List{
	{Name: "fields", Type: keys.ListOf(keys.Ref("field")), Required: true, Help: "The top-level fields."},
}

var catalogKeys = keys.List{
	{Name: "required", Type: keys.Bool, Required: true,
		Help: "Whether the dataset must be in a catalog. The other keys are checked only if this is true."},
	{Name: "technology", Type: keys.Text, Help: "The kind of catalog, such as hive or iceberg."},
	{Name: "catalogName", Type: keys.Text, Help: "The name by which Spark knows the catalog."},
	{Name: "location", Type: keys.Text, Help: "The address of the catalog, such as the URI of its metastore."},
	{Name: "namespace", Type: keys.Texts, Help: "The table's database or schema, as a list of its parts."},
	{Name: "table", Type: keys.Text, Help: "The table's name inside its namespace."},
}

var csvKeys = keys.List{
	{Name: "delimiter", Type: keys.Text, Help: `What stands between two cells. \t is a tab.`},
	{Name: "sep", Type: keys.Text, Help: "Another name for delimiter."},
	{Name: "header", Type: keys.Bool, Help: "Whether the first line names the columns."},
	{Name: "encoding", Type: keys.Text, Help: "A charset that the JVM knows, such as UTF-8 or ISO-8859-1."},
	{Name: "quote", Type: keys.Text, Help: "The one character that encloses a quoted cell."},
	{Name: "escape", Type: keys.Text, Help: "The one character that escapes a quote inside a quoted cell."},
	{Name: "nullValue", Type: keys.Text, Help: "The text that stands for NULL."},
	{Name: "dateFormat", Type: keys.Text, Help: "The Java pattern of a date, such as yyyy-MM-dd."},
	{Name: "timestampFormat", Type: keys.Text, Help: "The Java pattern of a timestamp, such as yyyy-MM-dd HH:mm:ss."},
}
