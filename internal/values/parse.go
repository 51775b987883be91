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

// HasAge reports whether a type is a date or a timestamp.
func HasAge(t contract.Type) bool { return t.Name == "date" || strings.HasPrefix(t.Name, "timestamp") }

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
func Parse(text string, t contract.Type) (Value, error) {
	parse := Parser(t)
	if parse == nil {
		return Value{}, ErrUnsupportedType
	}
	v, ok := parse(text)
	if !ok {
		return Value{}, fmt.Errorf("'%s' is not a value of the type %s", text, t)
	}
	return v, nil
}

// Parser returns Parse for one type, or nil if the type is not supported.
func Parser(t contract.Type) func(text string) (v Value, ok bool) {
	switch t.Name {
	case "string":
		return func(text string) (Value, bool) { return OfText(text), true }
	case "long", "integer", "short", "byte":
		bits := integerBits[t.Name]
		return func(text string) (Value, bool) {
			n, err := strconv.ParseInt(text, 10, bits)
			return OfInt(n), err == nil
		}
	case "double", "float":
		bits := floatBits(t)
		return func(text string) (Value, bool) { return parseFloat(text, bits) }
	case "decimal":
		return func(text string) (Value, bool) { return parseDecimal(text, &t) }
	case "boolean":
		return func(text string) (Value, bool) {
			truth := strings.EqualFold(text, "true")
			return OfBool(truth), truth || strings.EqualFold(text, "false")
		}
	case "date":
		return parseDate
	case "timestamp", "timestamp_ntz":
		return func(text string) (Value, bool) { return parseTimestamp(text, &t) }
	}
	return nil
}

// twoDigits returns -1 unless the text has two digits at the index.
func twoDigits(text string, at int) int64 {
	if tens, ones := text[at]-'0', text[at+1]-'0'; tens <= 9 && ones <= 9 {
		return int64(tens*10 + ones)
	}
	return -1
}

var daysBefore = [...]int64{0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365}

// parseDate is several times faster than time.Parse, which matters for rows.
func parseDate(text string) (Value, bool) {
	if len(text) != len(time.DateOnly) || text[4] != '-' || text[7] != '-' {
		return Value{}, false
	}
	century := twoDigits(text, 0)
	year := twoDigits(text, 2)
	month := twoDigits(text, 5)
	day := twoDigits(text, 8)
	if century < 0 || year < 0 || month < 1 || month > 12 || day < 1 {
		return Value{}, false
	}
	start, end := daysBefore[month-1], daysBefore[month]
	year += 100 * century
	if year%4 == 0 && (year%100 != 0 || year%400 == 0) {
		start, end = start+min(max(month-2, 0), 1), end+min(month-1, 1)
	}
	const daysTo1970 = 719_528
	leapDays := (year+3)/4 - (year+99)/100 + (year+399)/400
	return OfInt(365*year + leapDays + start + day - 1 - daysTo1970), start+day <= end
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

func parseTimestamp(text string, t *contract.Type) (Value, bool) {
	if plain := strings.TrimSuffix(text, "Z"); len(plain) == len(time.DateTime) && (plain[10] == ' ' || plain[10] == 'T') && plain[13] == ':' && plain[16] == ':' {
		day, ok := parseDate(plain[:10])
		hour := twoDigits(plain, 11)
		minute := twoDigits(plain, 14)
		second := twoDigits(plain, 17)
		return OfInt((day.Int*secondsPerDay + hour*3600 + minute*60 + second) * 1e6), ok && min(hour, minute, second) >= 0 && hour < 24 && max(minute, second) < 60
	}
	for _, layout := range timestampLayouts {
		if at, err := time.Parse(layout, text); err == nil {
			return OfTime(at, *t), true
		}
	}
	return Value{}, false
}

func parseFloat(text string, bits int) (Value, bool) {
	// Both numbers are exact in a double, so their quotient is rounded correctly.
	if v, _, ok := parseSmall(text); ok && bits == 64 && v.Int != 0 && len(text) <= 15 {
		return OfFloat(float64(v.Int) / float64(powersOfTen[v.scale])), true
	}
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

// parseSmall reads plain decimal text of few digits, and counts those before the point.
func parseSmall(text string) (v Value, wholeDigits int, ok bool) {
	unsigned := strings.TrimPrefix(text, "-")
	if unsigned == "" || unsigned == "." || len(unsigned) > smallDigits {
		return v, 0, false
	}
	v.Kind = Whole
	afterPoint := false
	for _, c := range []byte(unsigned) {
		switch {
		case c == '.' && !afterPoint:
			afterPoint = true
		case c-'0' > 9:
			return v, 0, false
		case afterPoint:
			v.Kind = Decimal
			v.Int = v.Int*10 + int64(c-'0')
			v.scale = v.scale + 1
		default:
			v.Int = v.Int*10 + int64(c-'0')
			if v.Int > 0 {
				wholeDigits++
			}
		}
	}
	if text != unsigned {
		v.Int = -v.Int
	}
	return v, wholeDigits, true
}

func parseDecimal(text string, t *contract.Type) (Value, bool) {
	if v, wholeDigits, ok := parseSmall(text); ok && int(v.scale) <= t.Scale {
		return v, wholeDigits <= t.Precision-t.Scale
	}
	number := Number(text)
	if number == nil {
		return Value{}, false
	}
	v := OfRat(number)
	low, high := Limits(*t)
	return v, Round(number, t.Scale, HalfUp).Cmp(number) == 0 && Compare(low, v) <= 0 && Compare(v, high) <= 0
}
