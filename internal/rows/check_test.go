package rows

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/report"
)

const orderFields = `
- {name: id, type: long, nullable: false, primaryKey: true}
- {name: status, type: string, constraints: [{type: oneOf, values: [new, "paid, in full"]}]}
- {name: amount, type: "decimal(6,2)", constraints: [{type: range, gte: 0}]}
- {name: day, type: date}
`

func contractOf(tb testing.TB, fields string) *contract.Contract {
	tb.Helper()
	text := "id: orders\nversion: 1.0.0\noutputs:\n  - name: orders\n    location: gold.orders\n    schema:\n      fields:" + strings.ReplaceAll(fields, "\n", "\n        ")
	c, findings := contract.Parse("orders.yaml", []byte(text))
	if c == nil {
		tb.Fatal(findings)
	}
	return c
}

func save(tb testing.TB, name, content string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		tb.Fatal(err)
	}
	return path
}

func load(tb testing.TB, path string) string {
	tb.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return string(content)
}

type outcome struct {
	*report.Report
	out, dlq string
}

// blocking splits a file into new files beside it.
func blocking(t *testing.T, c *contract.Contract, file string) outcome {
	t.Helper()
	options := Options{Contract: c, Dataset: c.Outputs[0], Files: []string{file}, Block: true, Out: file + ".good" + filepath.Ext(file), DeadLetters: file + ".dlq"}
	result, err := Check(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return outcome{result, options.Out, options.DeadLetters}
}

func (o outcome) letters(t *testing.T) (all []deadLetter) {
	t.Helper()
	for line := range strings.Lines(load(t, o.dlq)) {
		var letter deadLetter
		if err := json.Unmarshal([]byte(line), &letter); err != nil {
			t.Fatal(err)
		}
		all = append(all, letter)
	}
	return all
}

func (o outcome) rules() (all []string) {
	for _, f := range o.Findings {
		if f.Severity == report.Error {
			all = append(all, fmt.Sprintf("%s %s %d", f.Field, f.Rule, f.Count))
		}
	}
	return all
}

func TestGoodPlusBadIsTheInput(t *testing.T) {
	c, random := contractOf(t, orderFields), rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	generators := map[string]func(id int) string{
		"csv": func(id int) string {
			return fmt.Sprint(id, ",", pick("new", "new", `"paid, in full"`, "", "old", `"a"b`, "\xff", "\"two\nlines\""), ",", pick("0", "9999.99", "", "-0.01", "1,5"), ",", pick("2027-02-28", "", "2027-02-29"))
		},
		"jsonl": func(id int) string {
			return fmt.Sprintf(`{"id": %d, "status": %s, "amount": %s%s`, id, pick(`"new"`, "null", "7", "\"\xff\""), pick("0", "1.5", "-1", "[]"), pick("}", "}", "}", "", "} x"))
		},
	}
	for format, generate := range generators {
		var total report.RowCounts
		for range 100 {
			header, input := map[string]string{"csv": "id,status,amount,day\n"}[format], []string{}
			for range random.IntN(40) {
				input = append(input, generate(random.IntN(200))+"\n")
			}
			got := blocking(t, c, save(t, "in."+format, header+strings.Join(input, "")))
			for _, letter := range slices.Backward(got.letters(t)) {
				if payload := letter.Payload + string(letter.PayloadBase64) + "\n"; payload != input[letter.Row-1] {
					t.Fatalf("row %d is %q, and its dead letter holds %q", letter.Row, input[letter.Row-1], payload)
				}
				input = slices.Delete(input, int(letter.Row-1), int(letter.Row))
			}
			if want := header + strings.Join(input, ""); load(t, got.out) != want || got.Rows.Good != int64(len(input)) {
				t.Fatalf("the rows that are no dead letters are %q, and the good file holds %q", want, load(t, got.out))
			}
			if again := blocking(t, c, got.out); again.Rows.Bad > 0 {
				t.Fatalf("good rows break %v", again.rules())
			}
			total.Good, total.Bad = total.Good+got.Rows.Good, total.Bad+got.Rows.Bad
		}
		if total.Good < 100 || total.Bad < 100 {
			t.Errorf("%s: too few rows on one side: %+v", format, total)
		}
	}
}

func TestCSVAsPeopleSaveIt(t *testing.T) {
	const clean = "id,status,amount,day\n1,new,1.50,2027-01-31\n2,old,-1,\n3,new,,\n3,new,,\n"
	want := []string{"status oneOf 1", "amount range 1", "id primaryKey 2"}
	for name, content := range map[string]string{
		"clean":           clean,
		"BOM and CRLF":    "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"semicolons":      strings.ReplaceAll(clean, ",", ";"),
		"a title":         "Orders of January\n\n" + clean,
		"blank rows":      strings.ReplaceAll(clean, "\n", "\n\n,,,\n"),
		"a loose header":  strings.Replace(clean, "id,status,amount", " ID,Status ,AMOUNT", 1),
		"no last newline": strings.TrimSpace(clean),
		"a new column":    strings.Replace(strings.ReplaceAll(clean, "\n", ",\n"), "day,", "day,note", 1),
	} {
		if got := blocking(t, contractOf(t, orderFields), save(t, "in.csv", content)); !slices.Equal(got.rules(), want) || got.Rows.Read != 4 {
			t.Errorf("%s: %d rows break %v", name, got.Rows.Read, got.rules())
		}
	}
}

func TestAmbiguityIsNamedAndNotGuessed(t *testing.T) {
	got := blocking(t, contractOf(t, orderFields), save(t, "in.csv", "id;status;amount;day\n1;new;1,50;01/02/2027\n"))
	if len(got.Findings) != 2 || !strings.Contains(got.Findings[0].Remediation, "decimal comma") || !strings.Contains(got.Findings[1].Remediation, "month may come first") {
		t.Errorf("got %+v", got.Findings)
	}
}

func TestAnEmptyFileIsNoCleanPass(t *testing.T) {
	for _, content := range []string{"", "id,status,amount,day\n"} {
		if got := blocking(t, contractOf(t, orderFields), save(t, "in.csv", content)); got.Count(report.Warning) != 1 {
			t.Errorf("%q: got %+v", content, got.Findings)
		}
	}
}

type parquetItem struct {
	Count int32 `parquet:"count"`
}

type parquetOrder struct {
	ID    int64              `parquet:"id"`
	Price int64              `parquet:"price,decimal(2:10)"`
	Note  *string            `parquet:"note,optional"`
	Items []parquetItem      `parquet:"items,list"`
	Rates map[string]float64 `parquet:"rates"`
}

const parquetFields = `
- {name: id, type: long, unique: true}
- {name: price, type: "decimal(10,2)", constraints: [{type: range, gte: 0}]}
- {name: note, type: string, constraints: [{type: length, max: 2}]}
- {name: items, type: array, properties: [{name: count, type: integer, constraints: [{type: range, gte: 1}]}]}
- {name: rates, type: "map<string,double>"}
`

func saveParquet(t *testing.T, orders []parquetOrder) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "in.parquet")
	if err := parquet.WriteFile(file, orders); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestParquetIsSplit(t *testing.T) {
	orders := []parquetOrder{{ID: -1, Price: -1, Note: new("long"), Items: []parquetItem{{1}, {0}, {0}}, Rates: map[string]float64{"a": 0.5, "b": 2}}}
	for id := range int64(1000) {
		orders = append(orders, parquetOrder{ID: id, Note: new(fmt.Sprint(id % 100)), Items: []parquetItem{{1}, {2}}[:id%3]})
	}
	got := blocking(t, contractOf(t, parquetFields), saveParquet(t, orders))
	if want := []string{"price range 1", "note length 1", "items.count range 1"}; !slices.Equal(got.rules(), want) {
		t.Fatalf("got %+v", got.Findings)
	}
	const payload = `{"id":-1,"items":[{"count":1},{"count":0},{"count":0}],"note":"long","price":-0.01,"rates":{"a":0.5,"b":2}}`
	if letters := got.letters(t); len(letters) != 1 || letters[0].Payload != payload {
		t.Errorf("got %+v", letters)
	}
	good, err := parquet.ReadFile[parquetOrder](got.out)
	same := func(a, b parquetOrder) bool {
		return a.ID == b.ID && *a.Note == *b.Note && slices.Equal(a.Items, b.Items)
	}
	if err != nil || !slices.EqualFunc(good, orders[1:], same) {
		t.Errorf("the good file has %d rows, which differ from the input's: %v", len(good), err)
	}
}

func TestSchemaFailsBeforeAnyRow(t *testing.T) {
	for field, fields := range map[string]string{
		"gone": parquetFields + "- {name: gone, type: string, required: true}\n",
		"id":   strings.Replace(parquetFields, "type: long", "type: string", 1),
	} {
		got := blocking(t, contractOf(t, fields), saveParquet(t, make([]parquetOrder, 1)))
		if _, err := os.Stat(got.out); err == nil || got.Rows.Read > 0 || got.Findings[0].Code != report.DataSchemaMismatch || got.Findings[0].Field != field {
			t.Errorf("%s: got %+v", field, got.Findings)
		}
	}
}

func TestARepeatedJSONKeyMakesTheRowBad(t *testing.T) {
	got := blocking(t, contractOf(t, orderFields), save(t, "orders.jsonl", strings.Join([]string{
		`{"id": "x", "id": 1}`, `{"id": 2, "more": [{"a": 1, "\u0061": 2}]}`, `{"id": 3, "a:\":": {"id": "\\", "b": [":"]}}`, "",
	}, "\n")))
	if got.Rows.Bad != 2 || !strings.HasPrefix(load(t, got.out), `{"id": 3`) {
		t.Errorf("got %+v, and kept %s", got.Rows, load(t, got.out))
	}
}
