package importers

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/formats/datafolder"
)

const mostDigits = 38

var (
	javaDecimal = regexp.MustCompile(`^[-+]?(\d+)(?:\.(\d*))?(?:[eE]([-+]?\d{1,4}))?$`)
	javaDouble  = regexp.MustCompile(`^[-+]?(NaN|Infinity|(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?[dDfF]?)$`)
	// Spark's pattern for a partition allows one digit after the seconds.
	partitionTimestamp = regexp.MustCompile(`^(.{10} \d\d:\d\d:\d\d)(\.\d)?$`)
)

// partitionType is the type that Spark infers for the value in a folder's name. It is "" for NULL.
func partitionType(p datafolder.Partition) string {
	value := p.Spelled
	timestamp := partitionTimestamp.FindStringSubmatch(p.Value())
	switch digits := wholeDigits(value); {
	case p.IsNull():
		return ""
	case isInteger(value, 32):
		return "integer"
	case isInteger(value, 64):
		return "long"
	case digits > 0 && digits <= mostDigits:
		return fmt.Sprintf("decimal(%d,0)", digits)
	case javaDouble.MatchString(value):
		return "double"
	case isTime(value, time.DateOnly):
		return "date"
	case timestamp != nil && isTime(timestamp[1], time.DateTime):
		return "timestamp"
	}
	return "string"
}

func isInteger(text string, bits int) bool {
	_, err := strconv.ParseInt(text, 10, bits)
	return err == nil
}

func isTime(text, layout string) bool {
	_, err := time.Parse(layout, text)
	return err == nil
}

// wholeDigits counts the digits of a number that has none after its point, such as 4 for 1e3. It is 0 for other text.
func wholeDigits(text string) int {
	parts := javaDecimal.FindStringSubmatch(text)
	if parts == nil {
		return 0
	}
	exponent, _ := strconv.Atoi(parts[3]) // 0 if absent
	zeros := exponent - len(parts[2])
	if zeros < 0 {
		return 0
	}
	return max(1, len(strings.TrimLeft(parts[1]+parts[2], "0"))) + zeros
}

// widerType is the type that Spark gives a key with values of both types. It is string if a value would lose digits.
func widerType(a, b string) string {
	both := func(one, other string) bool { return a == one && b == other || a == other && b == one }
	switch {
	case a == "" || b == "" || a == b:
		return cmp.Or(a, b)
	case both("integer", "long"):
		return "long"
	case both("double", "integer"):
		return "double"
	case both("date", "timestamp"):
		return "timestamp"
	case digitsOf(a) > 0 && digitsOf(b) > 0:
		return fmt.Sprintf("decimal(%d,0)", max(digitsOf(a), digitsOf(b)))
	}
	return "string"
}

// digitsOf is the precision of a type as a decimal, or 0 if it is no exact number.
func digitsOf(name string) int {
	t, _ := contract.ParseType(name) // the importer wrote it
	return cmp.Or(t.Precision, map[string]int{"integer": 10, "long": 20}[name])
}
