package values

import (
	"bytes"
	"testing"

	"github.com/invaract/invaract-lint/contract"
)

func TestKeysAreEqualExactlyIfValuesAre(t *testing.T) {
	for _, c := range []struct {
		contract.Type
		texts []string
	}{
		{contract.Type{Name: "double"}, []string{"0", "-0.0", "NaN", "nan", "1", "1.0", "1e0", "0.1", "Infinity", "-Infinity"}},
		{contract.Type{Name: "string"}, []string{"", "a", "A", "a ", "1", "1.0"}},
		{contract.Type{Name: "decimal", Precision: 38, Scale: 20}, []string{
			"0", "-0.00", "1", "1.", "1.000", "+1", "1e0", "10", "1e1", "0.1", "0.10", "1e-1", "+0.1", "-0.1", "0.01",
			"0.10000000000000000000", "0.10000000000000000001", "123456789012345678", "123456789012345678.00",
			"123456789012345678.5", "123456789012345678.50", "923456789012345678.5", "923456789012345678.50",
		}},
	} {
		for _, left := range c.texts {
			for _, right := range c.texts {
				a, errA := Parse(left, c.Type)
				b, errB := Parse(right, c.Type)
				if errA != nil || errB != nil {
					t.Fatal(errA, errB)
				}
				if got, want := bytes.Equal(a.AppendKey(nil), b.AppendKey(nil)), Compare(a, b) == 0; got != want {
					t.Errorf("%s: the keys of %q and %q are equal: %t", c.Type, left, right, got)
				}
			}
		}
	}
}

func TestJoinedKeysKeepTheirBorder(t *testing.T) {
	first := OfText("c").AppendKey(OfText("ab").AppendKey(nil))
	second := OfText("bc").AppendKey(OfText("a").AppendKey(nil))
	if bytes.Equal(first, second) {
		t.Error("(ab, c) and (a, bc) have one key")
	}
}
