package values

import (
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/invaract/invaract-lint/contract"
)

func TestDatesAgreeWithTheStandardLibrary(t *testing.T) {
	for year := 0; year <= 2400; year += 1 + year%3 {
		for _, rest := range []string{"-01-01", "-02-28", "-02-29", "-02-30", "-03-01", "-04-31", "-12-31", "-13-01", "-00-10", "-1-011"} {
			text := strconv.Itoa(10000 + year)[1:] + rest
			want, err := time.Parse(time.DateOnly, text)
			if got, ok := parseDate(text); ok != (err == nil) || ok && got.Int*secondsPerDay != want.Unix() {
				t.Fatalf("%s gives day %d, %t; time.Parse gives %v, %v", text, got.Int, ok, want, err)
			}
		}
	}
}

func TestShortFloatsAgreeWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 100_000 {
		text := strconv.FormatFloat(random.NormFloat64()*1e5, 'f', random.IntN(12), 64)
		want, _ := strconv.ParseFloat(text, 64)
		if got, ok := parseFloat(text, 64); !ok || got.Float != want {
			t.Fatalf("%s gives %v", text, got.Float)
		}
	}
}

func TestDecimalsAreNeverRounded(t *testing.T) {
	money := contract.Type{Name: "decimal", Precision: 4, Scale: 2}
	for text, fits := range map[string]bool{"99.99": true, "-99.99": true, "0099.9900": true, "1e1": true, "100": false, "0.001": false, "1,5": false, "-": false} {
		if _, err := Parse(text, money); (err == nil) != fits {
			t.Errorf("%s: %v", text, err)
		}
	}
}
