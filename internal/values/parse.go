package values

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/invaract/invaract-lint/contract"
)

const (
	secondsPerDay   = 24 * 60 * 60
	timestampLayout = "2006-01-02 15:04:05.999999"
)

// ErrUnsupportedType is returned for a type whose values cannot be compared here.
var ErrUnsupportedType = errors.New("values of this type are not compared")

var (
	numberText       = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?$`)
	integerBits      = map[string]int{"byte": 8, "short": 16, "integer": 32, "long": 64}
	timestampLayouts = []string{"2006-01-02 15:04:05", time.RFC3339, "2006-01-02T15:04:05", "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04", "2006-01-02T15:04", time.DateOnly}
)

func isTimestamp(t contract.Type) bool { return t.Name == "timestamp" || t.Name == "timestamp_ntz" }

func floatBits(t contract.Type) int {
	if t.Name == "float" {
		return 32
	}
	return 64
}

// Supports reports whether values of the type can be parsed and compared.
func Supports(t contract.Type) bool {
	return t.IsNumeric() || isTimestamp(t) || t.Name == "string" || t.Name == "boolean" || t.Name == "date"
}

// Parse reads text as a value of the type, without rounding any but a float. A timestamp without a zone is in UTC.
func Parse(text string, t contract.Type) (v Value, err error) {
	ok := true
	switch t.Name {
	case "string":
		return OfText(text), nil
	case "long", "integer", "short", "byte":
		n, err := strconv.ParseInt(text, 10, integerBits[t.Name])
		v, ok = OfInt(n), err == nil
	case "double", "float":
		v, ok = parseFloat(text, floatBits(t))
	case "decimal":
		v, ok = parseDecimal(text, t)
	case "boolean":
		v = OfBool(strings.EqualFold(text, "true"))
		ok = v.Int == 1 || strings.EqualFold(text, "false")
	case "date":
		day, err := time.Parse(time.DateOnly, text)
		v, ok = OfTime(day, t), err == nil
	case "timestamp", "timestamp_ntz":
		v, ok = parseTimestamp(text, t)
	default:
		return v, ErrUnsupportedType
	}
	if !ok {
		return Value{}, fmt.Errorf("'%s' is not a value of the type %s", text, t)
	}
	return v, nil
}

// OfTime returns a date or timestamp.
func OfTime(at time.Time, t contract.Type) Value {
	if t.Name != "timestamp" {
		_, offset := at.Zone()
		at = at.Add(time.Duration(offset) * time.Second)
	}
	if t.Name == "date" {
		return OfInt(at.Truncate(secondsPerDay*time.Second).Unix() / secondsPerDay)
	}
	return OfInt(at.UnixMicro())
}

func parseTimestamp(text string, t contract.Type) (Value, bool) {
	for _, layout := range timestampLayouts {
		if at, err := time.Parse(layout, text); err == nil {
			return OfTime(at, t), true
		}
	}
	return Value{}, false
}

func parseFloat(text string, bits int) (Value, bool) {
	f, err := strconv.ParseFloat(text, bits)
	return OfFloat(f), (err == nil || math.IsInf(f, 0)) && !strings.ContainsAny(text, "_xX")
}

// Number reads decimal text exactly. It returns nil for any other text.
func Number(text string) *big.Rat {
	const longest = 1000
	if len(text) > longest || !numberText.MatchString(text) {
		return nil
	}
	number, _ := new(big.Rat).SetString(text)
	return number
}

func parseDecimal(text string, t contract.Type) (Value, bool) {
	number := Number(text)
	if number == nil {
		return Value{}, false
	}
	v := OfRat(number)
	low, high := Limits(t)
	return v, Round(number, t.Scale, HalfUp).Cmp(number) == 0 && Compare(low, v) <= 0 && Compare(v, high) <= 0
}
