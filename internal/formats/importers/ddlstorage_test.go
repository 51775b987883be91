package importers

import (
	"fmt"
	"strings"
	"testing"
)

func shown(serde, inputFormat string) string {
	return fmt.Sprintf("ROW FORMAT SERDE\n  '%s'\nSTORED AS INPUTFORMAT\n  '%s'\nOUTPUTFORMAT\n  'some.OutputFormat'\n", serde, inputFormat)
}

func TestFormatFollowsTheStorage(t *testing.T) {
	const (
		hive    = "org.apache.hadoop.hive."
		lazy    = hive + "serde2.lazy.LazySimpleSerDe"
		parquet = hive + "ql.io.parquet.serde.ParquetHiveSerDe"
		lines   = "org.apache.hadoop.mapred.TextInputFormat"
		blocks  = "org.apache.hadoop.mapred.SequenceFileInputFormat"
	)
	for _, test := range []struct{ clauses, want, warning string }{
		{clauses: shown(parquet, hive+"ql.io.parquet.MapredParquetInputFormat"), want: "parquet map[]"},
		{clauses: shown(hive+"ql.io.orc.OrcSerde", hive+"ql.io.orc.OrcInputFormat"), want: "orc map[]"},
		{clauses: shown(hive+"serde2.avro.AvroSerDe", hive+"ql.io.avro.AvroContainerInputFormat"), want: "avro map[]"},
		{clauses: shown("org.openx.data.jsonserde.JsonSerDe", lines), want: "json map[]"},
		{clauses: shown(lazy, lines), want: "csv map[delimiter:\x01]"},
		{clauses: shown(lazy, blocks), want: " map[]", warning: "SequenceFileInputFormat is unknown"},
		{clauses: shown(parquet, "org.apache.hudi.hadoop.HoodieParquetInputFormat"), want: "hudi map[]"},
		{clauses: shown(lazy, blocks) + "TBLPROPERTIES ('spark.sql.sources.provider'='DELTA')", want: "delta map[]"},
		{clauses: shown(hive+"serde2.RegexSerDe", lines), want: " map[]", warning: "serde2.RegexSerDe is unknown"},
		{clauses: shown(lazy, "my.InputFormat"), want: " map[]", warning: "the format of my.InputFormat is unknown"},
		{clauses: "ROW FORMAT SERDE '" + lazy + "' WITH SERDEPROPERTIES ('field.delim'='\\t')", want: "csv map[delimiter:\t]"},
		{clauses: "ROW FORMAT SERDE '" + lazy + "' WITH SERDEPROPERTIES ('serialization.format'='9')", want: "csv map[delimiter:\t]"},
		{clauses: "ROW FORMAT SERDE '" + hive + "serde2.OpenCSVSerde' WITH SERDEPROPERTIES ('separatorChar'='\\;') STORED AS TEXTFILE", want: "csv map[delimiter:;]"},
		{clauses: `ROW FORMAT DELIMITED FIELDS TERMINATED BY '\174' TBLPROPERTIES ("skip.header.line.count"="1")`, want: "csv map[delimiter:| header:true]"},
		{clauses: "ROW FORMAT DELIMITED FIELDS TERMINATED BY '||'", want: "csv map[]", warning: "dropped the delimiter"},
		{clauses: "ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' STORED AS ORC", want: "orc map[]"},
		{clauses: "TBLPROPERTIES ('table_type'='ICEBERG', 'format'='parquet')", want: "iceberg map[]"},
		{clauses: "STORED BY 'org.apache.iceberg.mr.hive.HiveIcebergStorageHandler'", want: "iceberg map[]"},
		{clauses: "STORED BY '" + hive + "hbase.HBaseStorageHandler'", want: " map[]", warning: "HBaseStorageHandler is unknown"},
		{clauses: "STORED AS ${FILE}", want: " map[]", warning: "the format of ${FILE} is unknown"},
		{clauses: "USING hive OPTIONS (fileFormat 'parquet')", want: "parquet map[]"},
		{clauses: "WITH (format = 'ORC')", want: "orc map[]"},
	} {
		text, warnings, err := Import("t.hql", []byte("CREATE EXTERNAL TABLE s.t (a string)\n"+test.clauses), Options{})
		if err != nil {
			t.Fatal(err)
		}
		d := parseClean(t, text).Outputs[0]
		if got := fmt.Sprint(d.Format, " ", d.CSV); got != test.want || !strings.Contains(strings.Join(warnings, "\n"), test.warning) {
			t.Errorf("%s\ngot %q with %q\nwant %q with %q", test.clauses, got, warnings, test.want, test.warning)
		}
	}
}

func TestColumnsInProperties(t *testing.T) {
	runScripts(t, []scriptTest{
		{
			name: "Spark's",
			script: `CREATE TABLE s.t (col array<string> COMMENT 'from deserializer') TBLPROPERTIES ('spark.sql.sources.provider'='delta',
				'spark.sql.sources.schema.part.0'='{\"type\":\"struct\",\"fields\":[{\"na', 'spark.sql.sources.schema.part.1'='me\":\"a\",\"type\":\"long\"}]}')`,
			want: "s.t(a long)",
		},
		{
			name: "Avro's",
			script: `CREATE TABLE s.t PARTITIONED BY (day date) STORED AS AVRO
				TBLPROPERTIES ('avro.schema.literal'='{"type":"record","name":"T","fields":[{"name":"a","type":"long"}]}')`,
			want: "s.t(a long!, day date)",
		},
	})
}

func TestPastedOutputGivesTheCleanResult(t *testing.T) {
	const clean = "CREATE TABLE `s.t`(\n  `a` string COMMENT 'x | y')\nROW FORMAT DELIMITED\n  FIELDS TERMINATED BY '|'"
	const rule = "+------------+\n"
	eachLine := func(before, after string) string {
		return before + strings.ReplaceAll(clean, "\n", after+"\n"+before) + after + "\n"
	}
	want, wantWarnings, err := Import("t.txt", []byte(clean), Options{})
	if err != nil {
		t.Fatal(err)
	}
	for name, pasted := range map[string]string{
		"Beeline": "0: jdbc:hive2://db:10000> show create table s.t;\nINFO  : it's compiled\n" +
			rule + "| createtab_stmt |\n" + rule + eachLine("| ", "  |") + rule + "4 rows selected (0.1 seconds)\n",
		"Hive":    "hive (s)> show create table t;\nOK\n" + clean + "\nTime taken: 0.1 seconds, Fetched: 4 row(s)\n",
		"colours": eachLine("\x1b[32m", "\x1b[0m"),
		"Athena":  "\"createtab_stmt\"\n" + eachLine(`"`, `"`),
		"Spark":   rule + "|createtab_stmt|\n" + rule + "|" + strings.ReplaceAll(clean, "\n", `\n`) + "|\n" + rule,
		"MySQL":   rule + "| Table | Create Table |\n" + rule + "| t     | " + clean + " |\n" + rule + "1 row in set (0.00 sec)\n",
	} {
		got, warnings, err := Import("t.txt", []byte(pasted), Options{})
		if got != want || len(warnings) != len(wantWarnings) {
			t.Errorf("%s: got %v, %q and\n%s", name, err, warnings, got)
		}
	}
}
