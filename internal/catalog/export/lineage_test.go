package export

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/catalog"
	"github.com/invaract/invaract-lint/internal/golden"
	"github.com/invaract/invaract-lint/internal/repo/repotest"
)

func ask(t *testing.T, tree repotest.Tree, target string) (*catalog.Catalog, []*catalog.Trail) {
	t.Helper()
	c := catalog.New(tree.Load(t, nil))
	found, err := c.Find(target)
	if err != nil {
		t.Fatal(err)
	}
	trails, err := c.Lineage(catalog.Question{Target: found})
	if err != nil {
		t.Fatal(err)
	}
	return c, trails
}

func written(t *testing.T, write func(io.Writer, []*catalog.Trail) error, trails []*catalog.Trail) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out, trails); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestLineageInEachFormat(t *testing.T) {
	port := repotest.Read(t, "../testdata/port")
	_, trails := ask(t, port, "ledger.due")
	golden.Check(t, "testdata/lineage.txt", written(t, LineageText, trails))
	_, trails = ask(t, port, "calls.master.name")
	golden.Check(t, "testdata/lineage.json", written(t, LineageJSON, trails))
	golden.Check(t, "testdata/lineage.mmd", written(t, LineageMermaid, trails))
}

func TestOpenLineageHasAWholeEventForEachJob(t *testing.T) {
	c, trails := ask(t, repotest.Read(t, "../testdata/port"), "calls.master.name")
	events := OpenLineage{Time: time.Date(2027, 3, 15, 6, 0, 0, 0, time.UTC), JobNamespace: "port", TableNamespace: "hive://metastore:9083"}
	var lines, indented bytes.Buffer
	if err := events.Write(&lines, c, trails); err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(lines.Bytes()) {
		if err := json.Indent(&indented, line, "", " "); err != nil {
			t.Fatal(err)
		}
	}
	golden.Check(t, "testdata/openlineage.txt", indented.String())
}

func TestDatasetsAreNamedAsInOpenLineage(t *testing.T) {
	const glue = "arn:aws:glue:eu-west-1:123456789012"
	for _, c := range []struct{ location, tables, namespace, name string }{
		{"s3a://lake/gold/calls/", "", "s3://lake", "gold/calls"},
		{"s3://lake/calls/year=2027/day=1", "", "s3://lake", "calls"},
		{"s3://lake", "", "s3://lake", "/"},
		{"gs://lake/calls", "", "gs://lake", "calls"},
		{"abfs://books@port.dfs.core.windows.net/calls", "", "abfss://books@port.dfs.core.windows.net", "/calls"},
		{"wasbs://books@port.blob.core.windows.net/calls", "", "wasbs://books@port.blob.core.windows.net", "calls"},
		{"hdfs://node:8020/data/calls", "", "hdfs://node:8020", "/data/calls"},
		{"file:///data/calls", "", "file", "/data/calls"},
		{"kafka://broker:9092/calls", "", "kafka://broker:9092", "calls"},
		{"ref://calls", "", "ref", "calls"},
		{"spark_catalog.Gold.`Calls`", "hive://metastore:9083", "hive://metastore:9083", "gold.calls"},
		{"main.gold.calls", "unitycatalog://host", "unitycatalog://host", "main.gold.calls"},
		{"glue_catalog.gold.calls", glue, glue, "table/gold/calls"},
	} {
		got := datasetName(&catalog.Place{Location: contract.Location(c.location)}, c.tables)
		if got != (entityName{c.namespace, c.name}) {
			t.Errorf("%s: got %+v", c.location, got)
		}
	}
}

func TestUsersTextStaysOnItsLine(t *testing.T) {
	port := repotest.Read(t, "../testdata/port").Replace(t, "calls.yaml", "harbour-office", `"a\n::error::\e[31mb"`)
	_, trails := ask(t, port, "calls.fee")
	if text := written(t, LineageText, trails); strings.Contains(text, "\n::error") || strings.Contains(text, "\x1b") {
		t.Errorf("%q", text)
	}
}
