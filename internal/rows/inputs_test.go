package rows

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/report"
)

const callFields = `
- {name: day, type: date, required: true, partitioned: true, primaryKey: true}
- {name: id, type: long, primaryKey: true}
- {name: port, type: string, constraints: [{type: oneOf, values: ["a:b, 5%", Kiel]}]}
`

// inTree makes a new working folder with these files.
func inTree(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for path, content := range files {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func packed(t *testing.T, text string) string {
	t.Helper()
	var out bytes.Buffer
	packer := gzip.NewWriter(&out)
	if _, err := packer.Write([]byte(text)); err != nil || packer.Close() != nil {
		t.Fatal("cannot pack")
	}
	return out.String()
}

func splitOptions(c *contract.Contract, paths ...string) Options {
	return Options{Contract: c, Dataset: c.Outputs[0], Files: paths, Block: true, Out: "good", DeadLetters: "dead"}
}

func mustCheck(t *testing.T, options Options) outcome {
	t.Helper()
	result, err := Check(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return outcome{result, options.Out, options.DeadLetters}
}

func (o outcome) says(text string) bool {
	return slices.ContainsFunc(o.Findings, func(f report.Finding) bool { return strings.Contains(f.Message, text) })
}

func TestPartitionsAreCellsAndReachTheGoodRows(t *testing.T) {
	const first, second = "t/day=2027-03-01/port=a%3Ab, 5%/", "t/day=2027-03-02/port=__HIVE_DEFAULT_PARTITION__/"
	for name, each := range map[string]struct{ file, one, two, want string }{
		"CSV":            {"part-0.csv", "id\n1\n", "id\n2\n", "id,day,port\n1,2027-03-01,\"a:b, 5%\"\n1,2027-03-02,\n"},
		"without header": {"part-0.csv", "1\n", "2\n", "2027-03-01,1,\"a:b, 5%\"\n2027-03-02,1,\n"},
		"packed JSON": {
			"part-0.json.gz", packed(t, `{"id":1}`), packed(t, `{"id":2}`),
			`{"id":1,"day":"2027-03-01","port":"a:b, 5%"}` + "\n" + `{"id":1,"day":"2027-03-02","port":null}` + "\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			inTree(t, map[string]string{
				"t/_SUCCESS": "", "t/_temporary/0/part-0.csv": "x", first + ".part-0.crc": "x", first + "empty-" + each.file: "",
				first + each.file:                         each.one,
				second + each.file:                        each.one,
				"t/day=2027-03-02/port=Kiel/" + each.file: each.two,
				"t/day=2027-03-02/port=Oslo/" + each.file: each.two,
			})
			got := mustCheck(t, splitOptions(contractOf(t, callFields), "t"))
			if want := []string{"day primaryKey 2", "port oneOf 1"}; !slices.Equal(got.rules(), want) || got.Count(report.Warning) > 0 {
				t.Errorf("got %+v", got.Findings)
			}
			if load(t, got.out) != each.want {
				t.Errorf("the good rows are %q", load(t, got.out))
			}
			if stored := got.letters(t)[1].Partition; stored.text("day") != "2027-03-02" || stored.text("port") != "Oslo" {
				t.Errorf("the dead letter has %v", stored)
			}
		})
	}
}

func TestWhichFoldersOfANamedPathCount(t *testing.T) {
	const whole = "day,id,port\n2027-03-01,1,Kiel\n"
	for path, each := range map[string]struct {
		content string
		want    []string
	}{
		"day=soon/a.csv":                     {"id,port\n1,Kiel\n", []string{"day type 1"}},
		"run=7/day=2027-03-01/a.csv":         {whole, nil},
		"day=2027-03-02/a.csv":               {whole, []string{"day partition 1"}},
		"day=2027-03-02/calls/a.csv":         {whole, nil},
		"port=Oslo/a.csv":                    {whole, nil},
		"port=Oslo/day=2027-03-01/a.csv":     {"id\n1\n", []string{"port oneOf 1"}},
		"day=2027-03-01/undeclared=1/a.csv":  {"id,port\n1,Kiel\n", []string{"undeclared  0"}},
		"day=soon/DAY=2027-03-01/rows.jsonl": {`{"id": 1}`, nil},
	} {
		inTree(t, map[string]string{path: each.content})
		options := splitOptions(contractOf(t, callFields), path, path)
		options.RejectUndeclared = true
		if got := mustCheck(t, options); !slices.Equal(got.rules(), each.want) {
			t.Errorf("%s: got %+v", path, got.Findings)
		}
	}
}

func TestParquetGainsItsPartitionsInTheirTypes(t *testing.T) {
	c := contractOf(t, parquetFields+"- {name: day, type: date}\n- {name: fee, type: \"decimal(5,2)\"}\n")
	inTree(t, map[string]string{
		"t/day=2027-03-01/fee=-1.5/k=x/000000_0":                       load(t, saveParquet(t, []parquetOrder{{ID: 1}})),
		"t/day=2027-03-01/fee=-1.5/k=x/000001_0":                       load(t, saveParquet(t, nil)),
		"t/day=__HIVE_DEFAULT_PARTITION__/fee=2/k=y/00.snappy.parquet": load(t, saveParquet(t, []parquetOrder{{ID: 2}})),
	})
	mustCheck(t, splitOptions(c, "t"))
	// Every row breaks this, so that the dead letters show what the file holds.
	again := splitOptions(contractOf(t, "\n- {name: note, type: string, nullable: false}\n- {name: fee, type: \"decimal(5,2)\"}"), "good")
	again.Out = ""
	letters := mustCheck(t, again).letters(t)
	for i, want := range []string{`{"day":"2027-03-01","fee":-1.50,"id":1,"items":[],"k":"x"`, `{"day":null,"fee":2.00,"id":2,"items":[],"k":"y"`} {
		if len(letters) != 2 || !strings.HasPrefix(letters[i].Payload, want) {
			t.Fatalf("got %+v", letters)
		}
	}
}

func TestAColumnOfNullsNeedsNoType(t *testing.T) {
	type row struct {
		Port *float64 `parquet:"port,optional"`
	}
	c := contractOf(t, "\n- {name: port, type: string}")
	for port, wantRows := range map[*float64]int64{nil: 1, new(1.5): 0} {
		inTree(t, nil)
		if err := parquet.WriteFile("a.parquet", []row{{port}}); err != nil {
			t.Fatal(err)
		}
		if got := mustCheck(t, splitOptions(c, "a.parquet")); got.Rows.Good != wantRows || got.Failed() == (port == nil) {
			t.Errorf("%v: got %+v", port, got.Findings)
		}
	}
}

func TestAFooterThatClaimsAHugeListIsRefused(t *testing.T) {
	const footer = "\x15\x02\x19\xfc\xff\xff\xff\xff\x07"
	inTree(t, map[string]string{"a.parquet": "PAR1" + footer + "\x09\x00\x00\x00PAR1"})
	if _, err := Check(t.Context(), splitOptions(contractOf(t, callFields), "a.parquet")); err == nil || !strings.Contains(err.Error(), "footer is damaged") {
		t.Errorf("got %v", err)
	}
}

func TestWhatCannotBeReadIsRefusedByName(t *testing.T) {
	const rows = "day,id\n2027-03-01,1\n"
	whole := packed(t, rows)
	for want, files := range map[string]map[string]string{
		"bzip2":        {"t/a.csv.bz2": rows},
		"zstd":         {"t/a.csv": "\x28\xb5\x2f\xfd" + rows},
		"cut short":    {"t/a.csv.gz": whole[:len(whole)-6]},
		"not text":     {"t/a.csv": "i\x00d\x00\n\x00"},
		"Delta":        {"t/a.csv": rows, "t/_delta_log/0.json": ""},
		"Hudi":         {"t/a.csv": rows, ".hoodie/hoodie.properties": ""},
		"Iceberg":      {"t/x/data/a.csv": rows, "t/x/metadata/v1.metadata.json": ""},
		"no data file": {"t/_temporary/a.csv": rows},
		"one --out":    {"t/a.csv": rows, "t/b.csv": "day,id,port\n2027-03-01,2,Kiel\n"},
	} {
		inTree(t, files)
		_, err := Check(t.Context(), splitOptions(contractOf(t, callFields), "t"))
		if _, absent := os.Stat("good"); err == nil || !strings.Contains(err.Error(), want) || absent == nil {
			t.Errorf("got %v, want %q and no output", err, want)
		}
	}
}

func TestTheFirstLineIsNeverGuessed(t *testing.T) {
	const fields = "\n- {name: ship, type: string}\n- {name: tons, type: long}"
	for _, each := range []struct {
		content, header, want string
		rows                  int64
	}{
		{"customer,age\nAnn,30\n", "", "not plainly a row", 0},
		{"a,b,c\nAnn,30,1\n", "", "not plainly a row", 0},
		{"customer,age\nAnn,30\n", "true", "header names none", 0},
		{"ship,7\nAnn,30\n", "", "also holds a value", 0},
		{"\n\"Two\nlines\",7\nAnn,30\n", "", "by position", 2},
		{"Ann,\n", "false", "", 1},
	} {
		c := contractOf(t, fields)
		c.Outputs[0].CSV = map[string]string{"header": each.header}
		got := blocking(t, c, save(t, "in.csv", each.content))
		if got.Rows.Good != each.rows || got.Failed() != (each.rows == 0) || each.want != "" && !got.says(each.want) {
			t.Errorf("%q: got %+v and %+v", each.content, got.Rows, got.Findings)
		}
	}
}

func TestJSONOfForeignKeysIsNoCleanPass(t *testing.T) {
	got := blocking(t, contractOf(t, "\n- {name: ship, type: string}"), save(t, "in.json", `{"data": [{"ship": 1}]}`))
	if got.Count(report.Warning) != 1 || !got.says("none that the contract declares") {
		t.Errorf("got %+v", got.Findings)
	}
}

func TestCSVAsSparkAndDuckDBWriteIt(t *testing.T) {
	c := contractOf(t, `
- {name: said, type: string, nullable: false, constraints: [{type: equals, value: 'a "b" \'}]}
- {name: at, type: timestamp, constraints: [{type: equals, value: "2027-03-01 08:00:00"}]}
`)
	const content = "said,at\n" + `"a \"b\" \\",2027-03-01 10:00:00+02` + "\n,\n"
	got := blocking(t, c, save(t, "part-00000-1fcb7e89-c000.csv", content))
	if !slices.Equal(got.rules(), []string{"said notNull 1"}) || got.Rows.Good != 1 {
		t.Errorf("got %+v", got.Findings)
	}
}

func TestSamplesHideTaggedValuesEverywhere(t *testing.T) {
	inTree(t, map[string]string{"t/port=Oslo/a.jsonl": `{"day": "2027-03-01", "id": 4}`})
	options := splitOptions(contractOf(t, callFields), "t")
	options.Tagged = [][]string{{"PORT"}}
	got := mustCheck(t, options)
	const want = `[{"file":"t/port=[redacted]/a.jsonl","row":1,"line":1,"actual":"[redacted]","values":{"day":"2027-03-01","id":"4","port":"[redacted]"}}]`
	if samples, _ := json.Marshal(got.Findings[0].Samples); string(samples) != want {
		t.Errorf("got %s", samples)
	}
	if whole, _ := json.Marshal(got.Findings); bytes.Contains(whole, []byte("Oslo")) || !got.letters(t)[0].Violations[0].Sensitive {
		t.Errorf("got %s", whole)
	}
}

func TestANamedFileIsReadUnlessItIsBookkeeping(t *testing.T) {
	inTree(t, map[string]string{"a.csv": "id\n1\n", "_late.txt": "id\nx\n", "_SUCCESS": "{}", "_committed_12": "{}", ".a.csv.crc": "crc"})
	c := contractOf(t, "\n- {name: id, type: long}")
	c.Outputs[0].Format = "csv"
	got := mustCheck(t, splitOptions(c, "a.csv", "_late.txt", "_SUCCESS", "_committed_12", ".a.csv.crc"))
	if got.Rows.Good != 1 || got.Rows.Bad != 1 {
		t.Errorf("got %+v", got.Rows)
	}
}

func TestLinksHideNoTableAndShowNoTaggedValue(t *testing.T) {
	c := contractOf(t, "\n- {name: id, type: long}\n- {name: email, type: string, sensitivityTags: [pii]}")
	for target, want := range map[string]string{"../../table/data": "Delta", "nowhere": "[redacted]", "..": "[redacted]"} {
		inTree(t, map[string]string{"table/_delta_log/0.json": "", "table/data/a.csv": "id\n1\n", "t/email=secret/a.csv": "id\n1\n"})
		if err := os.Symlink(target, "t/email=secret/link"); err != nil {
			t.Skip(err)
		}
		_, err := Check(t.Context(), splitOptions(c, "t"))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("a link to %s gave %v, want %q", target, err, want)
		}
	}
}

func TestAnInterruptStopsARunOverSmallFiles(t *testing.T) {
	inTree(t, map[string]string{"a.csv": "id\n1\n"})
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	_, err := Check(ctx, splitOptions(contractOf(t, "\n- {name: id, type: long}"), "a.csv"))
	if _, absent := os.Stat("good"); !errors.Is(err, errInterrupted) || absent == nil {
		t.Errorf("got %v, want an interruption and no output", err)
	}
}

func TestAValueInTheFutureIsNoted(t *testing.T) {
	c := contractOf(t, "\n- {name: day, type: date}")
	c.Outputs[0].ServiceLevels = []contract.ServiceLevel{{Measure: contract.Freshness, Fields: []string{"day"}, Max: &contract.Bound{Value: "60"}}}
	for day, isNoted := range map[string]bool{"2027-03-02": false, "9999-12-31": true} {
		inTree(t, map[string]string{"a.csv": "day\n2020-01-01\n" + day + "\n"})
		options := splitOptions(c, "a.csv")
		options.Now = time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)
		if got := mustCheck(t, options); got.says("in the future") != isNoted || got.rules() != nil {
			t.Errorf("%s gave %+v", day, got.Findings)
		}
	}
}

func TestAFolderThatMayBeUnfinishedIsSaid(t *testing.T) {
	c := contractOf(t, "\n- {name: id, type: long}")
	for _, each := range []struct{ marks, says string }{
		{"_temporary/0/part-1.csv", "rows may be missing"},
		{"_spark_metadata/0", "has not committed"},
		{"_temporary/0/part-1.csv _SUCCESS", ""},
	} {
		files := map[string]string{"t/part-0.csv": "id\n1\n"}
		for mark := range strings.FieldsSeq(each.marks) {
			files["t/"+mark] = ""
		}
		inTree(t, files)
		got := mustCheck(t, splitOptions(c, "t"))
		if got.Rows.Good != 1 || got.says(each.says) != (each.says != "") {
			t.Errorf("%s: %+v", each.marks, got.Findings)
		}
	}
}
