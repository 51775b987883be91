package rows

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/report"
)

var noon = time.Date(2031, 5, 17, 12, 0, 0, 0, time.UTC)

const (
	buoyFields = `
        - {name: row, type: integer}
        - {name: seen, type: timestamp}
        - {name: local, type: timestamp_ntz}
        - {name: day, type: date, dateFormat: dd/MM/yyyy}
        - {name: never, type: timestamp}
        - {name: name, type: string}
        - {name: depth, type: double}
        - {name: tags, type: array<string>}
`
	buoyRows = `{"row": 1, "seen": "2031-05-17T08:00:00+02:00", "local": "2031-05-17T11:30:00", "day": "15/05/2031", "name": "a", "depth": 0.0, "tags": []}
{"row": 2, "seen": "2031-05-16T23:00:00Z", "day": "01/05/2031", "name": "a", "depth": -0.0, "tags": ["x"]}
{"row": 3, "name": "a", "depth": 1.5}
{"row": 4, "name": "N/A"}
{"row": 5, "name": "N/A"}
{"row": 6, "depth": 1.5}
{"row": 7, "name": "it's"}
{"row": 8, "name": "b"}
`
)

// levelCases gives, for each measure of buoyRows, the tightest level that is met and the loosest that is not.
var levelCases = []struct{ met, missed, says string }{
	{"freshness: {field: seen, maxAge: 6h}", "freshness: {field: seen, maxAge: 21599s}", "2031-05-17 06:00:00, is 6h old"},
	{"freshness: {field: local, maxAge: 30m}", "freshness: {field: local, maxAge: 29m}", "is 30m old"},
	{"freshness: {field: day, maxAge: 60h}", "freshness: {field: day, maxAge: 2d}", "2031-05-15, is 2d 12h old"},
	{"rowCount: {min: 8}", "freshness: {field: never, maxAge: 9999d}", "no row has a value"},
	{"rowCount: {min: 8, max: 8}", "rowCount: {min: 9}", "the data has 8 rows"},
	{"rowCount: {max: 8}", "rowCount: {max: 7}", "the data has 8 rows"},
	{threshold("nullValues, fields: [name], lte: 1"), threshold("nullValues, fields: [name], lt: 1"), "1 row of 8"},
	{threshold("nullValues, fields: [tags], lte: 6"), threshold("nullValues, fields: [tags], lte: 5"), "6 rows of 8"},
	{
		threshold("nullValues, fields: [name], lte: 12.5, unit: percent"),
		threshold("nullValues, fields: [name], lt: 12.5, unit: percent"), "which is 12.5%",
	},
	{
		threshold("missingValues, fields: [name], values: [N/A], gte: 3"),
		threshold("missingValues, fields: [name], values: [N/A], gt: 3"), "3 rows",
	},
	{threshold("missingValues, fields: [name], lte: 1"), threshold("missingValues, fields: [name], lte: 0"), "1 row"},
	{
		threshold(`invalidValues, fields: [name], values: [a, "it's"], lte: 3`),
		threshold(`invalidValues, fields: [name], values: [a, "it's"], lte: 2`), "3 rows",
	},
	{
		threshold("invalidValues, fields: [name], values: [a, N/A], regex: '[a-z]', lte: 4"),
		threshold("invalidValues, fields: [name], values: [a, N/A], regex: '[a-z]', lte: 3"), "4 rows",
	},
	{threshold("duplicateValues, fields: [name], lte: 3"), threshold("duplicateValues, fields: [name], lte: 2"), "3 rows"},
	{
		threshold("duplicateValues, fields: [name, depth], lte: 1"),
		threshold("duplicateValues, fields: [name, depth], lte: 0"), "1 row",
	},
}

func threshold(text string) string { return "thresholds: [{metric: " + text + "}]" }

func buoysWith(tb testing.TB, level string) *contract.Contract {
	tb.Helper()
	const head = "id: buoys\nversion: 1.0.0\noutputs:\n  - name: orders\n    location: gold.buoys\n    "
	c, findings := contract.Parse("buoys.yaml", []byte(head+level+"\n    schema:\n      fields:"+buoyFields))
	if findings != nil {
		tb.Fatal(level, findings)
	}
	return c
}

func measure(t *testing.T, c *contract.Contract, options Options) *report.Report {
	t.Helper()
	options.Contract = c
	options.Dataset = c.Outputs[0]
	options.Now = noon
	result, err := Check(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestServiceLevelsAtTheirBounds(t *testing.T) {
	options := Options{Files: []string{save(t, "in.jsonl", buoyRows)}, Block: true}
	for _, c := range levelCases {
		if met := measure(t, buoysWith(t, c.met), options); len(met.Findings) > 0 {
			t.Errorf("%s: %s", c.met, met.Findings[0].Message)
		}
		missed := measure(t, buoysWith(t, c.missed), options)
		if len(missed.Findings) != 1 || missed.Rows.Bad > 0 {
			t.Fatalf("%s: %+v", c.missed, missed.Findings)
		}
		f := missed.Findings[0]
		if f.Code != report.DataServiceLevelViolation || f.Severity != report.Error || f.Line != 6 || !strings.Contains(f.Message, c.says) {
			t.Errorf("%s: %+v, want %q", c.missed, f, c.says)
		}
	}
}

func TestABreachOnlyWarnsInWarnMode(t *testing.T) {
	result := measure(t, buoysWith(t, "rowCount: {min: 9}"), Options{Files: []string{save(t, "in.jsonl", buoyRows)}})
	if len(result.Findings) != 1 || result.Findings[0].Severity != report.Warning {
		t.Errorf("%+v", result.Findings)
	}
}

func TestABreachSendsNoRowToTheDeadLetters(t *testing.T) {
	got := blocking(t, buoysWith(t, "rowCount: {min: 9}"), save(t, "in.jsonl", buoyRows))
	if !report.HasError(got.Findings) || load(t, got.out) != buoyRows || got.letters(t) != nil {
		t.Errorf("%+v", got)
	}
}

func TestNoRowsAreNeitherFreshNorEnough(t *testing.T) {
	levels := "freshness: {field: seen, maxAge: 1d}\n    rowCount: {min: 1}\n    " + threshold("nullValues, fields: [name], lt: 1, unit: percent")
	got := blocking(t, buoysWith(t, levels), save(t, "in.jsonl", "")).rules()
	if want := "seen freshness 0,  rowCount 0"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAReplayMeasuresNothingAndSaysSo(t *testing.T) {
	c := buoysWith(t, "rowCount: {max: 0}")
	letters := blocking(t, c, save(t, "in.jsonl", `{"row": "one"}`)).dlq
	result := measure(t, c, Options{Files: []string{letters}, Replay: true})
	if f := result.Findings[0]; len(result.Findings) != 2 || !strings.HasPrefix(f.Message, "not checked: rowCount(max=0)") {
		t.Errorf("%+v", result.Findings)
	}
}

func TestAStaleTaggedValueIsNotShown(t *testing.T) {
	c := buoysWith(t, "freshness: {field: seen, maxAge: 1h}")
	c.Outputs[0].Field("seen").SensitivityTags = []string{"pii"}
	result := measure(t, c, Options{Files: []string{save(t, "in.jsonl", buoyRows)}})
	if message := result.Findings[0].Message; strings.Contains(message, "06:00") || strings.Contains(message, "6h") {
		t.Error(message)
	}
}

func TestADeclaredDateFormatIsTheOnlyOneInText(t *testing.T) {
	c := contractOf(t, "\n- {name: day, type: date, dateFormat: dd/MM/yyyy}")
	for name, rows := range map[string]string{
		"in.csv":   "day\n25/03/2027\n2027-03-25\n03/25/2027\n",
		"in.jsonl": `{"day": "25/03/2027"}` + "\n" + `{"day": "2027-03-25"}` + "\n" + `{"day": "03/25/2027"}`,
	} {
		if got := blocking(t, c, save(t, name, rows)); got.Rows.Good != 1 || got.letters(t)[0].Row != 2 {
			t.Errorf("%s: %+v", name, got.Findings)
		}
	}
}

func TestAnyWidthTakesEveryNumberAndKeepsItExact(t *testing.T) {
	c := contractOf(t, `
- {name: whole, type: integer, anyWidth: true, constraints: [{type: range, gte: 0}]}
- {name: number, type: double, anyWidth: true, unique: true}`)
	const rows = "whole,number\n5000000000,9007199254740992\n99999999999999999999,9007199254740993\n-99999999999999999999,0.5\n1.5,1\n"
	got := blocking(t, c, save(t, "in.csv", rows)).rules()
	if want := "whole range 1, whole type 1"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnyWidthFitsParquetsNumbersAndReachesIntoLists(t *testing.T) {
	type row struct {
		Small  int32   `parquet:"small"`
		Counts []int64 `parquet:"counts,list"`
	}
	file := filepath.Join(t.TempDir(), "in.parquet")
	if err := parquet.WriteFile(file, []row{{1, []int64{5_000_000_000}}}); err != nil {
		t.Fatal(err)
	}
	for fields, fits := range map[string]bool{
		"\n- {name: small, type: double, anyWidth: true}\n- {name: counts, type: array<integer>, anyWidth: true}": true,
		"\n- {name: small, type: double}":                 false,
		"\n- {name: small, type: string, anyWidth: true}": false,
	} {
		if got := blocking(t, contractOf(t, fields), file); report.HasError(got.Findings) == fits {
			t.Errorf("%s: %+v", fields, got.Findings)
		}
	}
}

func TestSQLRefusesTwoDateFormatsInOneFile(t *testing.T) {
	d := contractOf(t, "\n- {name: a, type: date, dateFormat: dd/MM/yyyy}\n- {name: b, type: date}").Outputs[0]
	if _, err := SQL(d, filepath.Join("in", "rows.csv"), noon); err == nil || !strings.Contains(err.Error(), "'a' and 'b'") {
		t.Error(err)
	}
	if _, err := SQL(d, "gold.orders", noon); err != nil {
		t.Error(err)
	}
}

func TestSQLNamesUncheckedRulesInCommentsOnly(t *testing.T) {
	d := contractOf(t, orderFields).Outputs[0]
	d.Unchecked = []string{"the rule 'a';\nDROP TABLE ${x}\\"}
	sql, err := SQL(d, "gold.orders", noon)
	if err != nil || !strings.Contains(sql, "--   the rule aDROP TABLE {x}\n") {
		t.Error(sql, err)
	}
}
