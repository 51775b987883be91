package importers

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/invaract/invaract-lint/internal/formats/datafolder"
	"github.com/invaract/invaract-lint/internal/formats/parquetmeta"
	"github.com/invaract/invaract-lint/internal/golden"
)

func readSample(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func parquetWith(t *testing.T, f *parquetmeta.Footer) []byte {
	t.Helper()
	encoded, err := thrift.Marshal(new(thrift.CompactProtocol), f)
	if err != nil {
		t.Fatal(err)
	}
	return slices.Concat([]byte(parquetmeta.Magic), encoded, binary.LittleEndian.AppendUint32(nil, uint32(len(encoded))), []byte(parquetmeta.Magic))
}

func outlineOfParquet(t *testing.T, data []byte) string {
	t.Helper()
	text, _, err := Import("t.parquet", data, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return outline(t, text)
}

func TestParquetTypesAgreeWithSparksOwnSchema(t *testing.T) {
	data := readSample(t, "legacy.parquet")
	want := outlineOfParquet(t, data)
	for name, change := range map[string]func(*parquetmeta.Footer){
		"without Spark's schema": func(f *parquetmeta.Footer) { f.Properties = nil },
		"with a broken one": func(f *parquetmeta.Footer) {
			f.Properties = []parquetmeta.Property{{Key: sparkSchemaKey, Value: "StructType(List())"}}
		},
		"with older annotations": func(f *parquetmeta.Footer) {
			f.Properties = nil
			for i := range f.Schema {
				f.Schema[i].LogicalType = format.LogicalType{}
			}
		},
	} {
		f, err := parquetmeta.ReadFooter(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			t.Fatal(err)
		}
		change(f)
		if got := outlineOfParquet(t, parquetWith(t, f)); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, want)
		}
	}
}

func TestOlderParquetLists(t *testing.T) {
	group := func(name string, repetition format.FieldRepetitionType, children int32) format.SchemaElement {
		return format.SchemaElement{Name: name, RepetitionType: thrift.New(repetition), NumChildren: thrift.New(children)}
	}
	number := func(name string, repetition format.FieldRepetitionType) format.SchemaElement {
		return format.SchemaElement{Name: name, RepetitionType: thrift.New(repetition), Type: thrift.New(format.Int64)}
	}
	list := group("tuples", format.Optional, 1)
	list.ConvertedType = thrift.New(deprecated.List)
	got := outlineOfParquet(t, parquetWith(t, &parquetmeta.Footer{Schema: []format.SchemaElement{
		group("root", format.Required, 2),
		number("bare", format.Repeated),
		list, group("tuples_tuple", format.Repeated, 1), number("a", format.Optional),
	}}))
	if want := "  bare: array<long>, not null\n  tuples: array\n    a: long\n"; !strings.HasSuffix(got, want) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestParquetFileBeyondTheLimitForText(t *testing.T) {
	path := writeTemp(t, "large", parquetmeta.Magic+strings.Repeat("\x00", 9<<20)+string(readSample(t, "int96.parquet")))
	if text, _, err := ImportFile(path, Options{}); !strings.Contains(text, "{name: seen, type: timestamp}") {
		t.Errorf("got %v\n%s", err, text)
	}
}

func TestDamageToAnyByteGivesAContractOrAnError(t *testing.T) {
	sample := readSample(t, "arrow.parquet")
	for i := range sample {
		data := slices.Clone(sample)
		data[i] ^= 0xf5
		if text, _, err := Import("t.parquet", data, Options{}); (text == "") == (err == nil) {
			t.Fatalf("byte %d: got %v with\n%s", i, err, text)
		}
	}
}

func TestFolderThatSparkWrote(t *testing.T) {
	text, warnings, err := ImportFile("testdata/tides/.", Options{})
	if err != nil {
		t.Fatal(err)
	}
	golden.Check(t, "testdata/tides.golden", outline(t, text)+"\n"+strings.Join(warnings, "\n")+"\n")
}

// folderOf puts a Parquet file at each path.
func folderOf(t *testing.T, paths ...string) string {
	t.Helper()
	root := t.TempDir()
	for _, path := range paths {
		path = filepath.Join(root, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, readSample(t, "int96.parquet"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

// The types are those that Spark 3.5 infers for the same folders, but for NULL alone, which it calls void.
func TestPartitionTypes(t *testing.T) {
	for values, want := range map[string]string{
		"1,007": "integer", "+1": "integer", "1,3000000000": "long", "1,1.5": "double", "3000000000,1.5": "string",
		"99999999999999999999,1": "decimal(20,0)", "99999999999999999999,1.5": "string", "1e3": "decimal(4,0)",
		"1e-3": "double", "1.0": "double", "NaN": "double", "1d": "double", strings.Repeat("1", 40): "double",
		"true": "string", "inf": "string", "0x10": "string", "%31": "string",
		"2024-03-01": "date", "2024-3-1": "string", "2024-02-30": "string", "2024-03-01,1": "string",
		"2024-03-01 10%3A00%3A00.5": "timestamp", "2024-03-01 10%3A00%3A00.123": "string", "2024-03-01T10%3A00%3A00": "string",
		"2024-03-01,2024-03-01 10%3A00%3A00": "timestamp", datafolder.NullValue + ",1": "integer", datafolder.NullValue: "string",
	} {
		paths := []string{"_temporary/k=x/part-0.parquet"}
		for value := range strings.SplitSeq(values, ",") {
			paths = append(paths, "k="+value+"/000000_0")
		}
		tables, _, err := Tables(folderOf(t, paths...), Options{})
		if err != nil {
			t.Fatal(err)
		}
		if key := tables[0].Dataset.Field("k"); key.Type != want || !key.Partitioned {
			t.Errorf("%s: got %+v, want a partition of type %s", values, key, want)
		}
	}
}

func TestFoldersThatAreNoTable(t *testing.T) {
	for want, paths := range map[string][]string{
		"the folder has no Parquet file":                           {"tides/a.parquet", "ports/a.parquet"},
		"a=1/x.parquet and b=1/x.parquet lie under different part": {"a=1/x.parquet", "b=1/x.parquet"},
	} {
		if _, _, err := Tables(folderOf(t, paths...), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
