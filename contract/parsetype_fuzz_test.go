package contract_test

import (
	"reflect"
	"testing"

	"github.com/invaract/invaract-lint/contract"
)

// Snapshots store a type as its String, so each type must read back as itself.
func FuzzParseType(f *testing.F) {
	for _, seed := range []string{
		"long", "BIGINT", "DECIMAL(9, 2)", "decimal(2,9)", "varchar(10)", "array", "array<", "struct<>", "map<string, array<int>>",
		"interval day to second", "string collate UTF8_LCASE", "struct<a:int NOT NULL COMMENT 'it''s', `b ``c` struct<größe:date>>",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := contract.ParseType(text)
		if err != nil {
			return
		}
		if again, err := contract.ParseType(parsed.String()); err != nil || !reflect.DeepEqual(again, parsed) {
			t.Errorf("%q is spelled %q, which reads back as %q (%v)", text, parsed, again, err)
		}
		if !parsed.Accepts(parsed) {
			t.Errorf("%q does not accept itself", text)
		}
	})
}
