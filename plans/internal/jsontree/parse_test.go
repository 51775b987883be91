package jsontree

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

func plain(v Value) any {
	list, object := []any{}, map[string]any{}
	for item := range v.Items() {
		list = append(list, plain(item))
	}
	for key, item := range v.Entries() {
		object[key] = plain(item)
	}
	return [...]any{nil, v.Text == "true", json.Number(v.Text), v.Text, list, object}[v.Kind]
}

func FuzzAgreesWithTheStandardLibrary(f *testing.F) {
	for _, seed := range []string{
		`{"a": [1, -2.5e3, true, false, null, "x", {}, []], "a": "again"}`, `"é\u00e9\n\\\""`, "\"\xff\"", " 7\r\n",
		`{"\u0061": [[0, 10], {"é": "\t"}], "b": "[,"}`,
		``, `[1,]`, `[,1]`, `{"a":1,}`, `{"a" 1}`, `{1:2}`, `[1 2]`, `01`, `1.`, `-`, `nul`, `"a`, `"a\`, `"\x"`, "\"\t\"", `{} x`, "1\x00", `[}`,
		strings.Repeat("[", deepest) + strings.Repeat("]", deepest), strings.Repeat("[", deepest+1) + strings.Repeat("]", deepest+1),
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := Parse(data)
		data = bytes.TrimPrefix(data, []byte("\uFEFF"))
		if (err == nil) != json.Valid(data) {
			t.Fatalf("%q gives the error %v", data, err)
		}
		var want any
		standard := json.NewDecoder(bytes.NewReader(data))
		standard.UseNumber()
		if err == nil && (standard.Decode(&want) != nil || !reflect.DeepEqual(plain(got), want)) {
			t.Fatalf("%q gives %#v, want %#v", data, plain(got), want)
		}
	})
}

func TestAnErrorNamesItsLine(t *testing.T) {
	if _, err := Parse([]byte("{\n\"a\": 1,\n<<<<<<< HEAD\n")); err == nil || !strings.HasPrefix(err.Error(), "line 3: invalid character '<'") {
		t.Errorf("got %v", err)
	}
}
