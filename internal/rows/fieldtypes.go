package rows

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/javatext"
	"github.com/invaract/invaract-lint/internal/values"
)

// parser reads the text of a value.
type parser = func(text string) (_ values.Value, ok bool)

func (r *rules) setType(f *field) {
	f.dataType, f.parse = typeOf(f.ResolvedType(), f.AnyWidth)
	if f.Details().DateFormat == "" || !values.HasAge(f.dataType) {
		return
	}
	var err error
	f.parseFormatted, err = dateParser(f.Details().DateFormat, f.dataType)
	if err != nil {
		r.unchecked = append(r.unchecked, fmt.Sprintf("the type of '%s': %v", f.path, err))
		f.dataType = contract.Type{Name: "string"}
		f.parse = values.Parser(f.dataType)
	}
}

// typeOf returns the type in which the values of a declared type are judged, and their parser.
func typeOf(t contract.Type, anyWidth bool) (contract.Type, parser) {
	switch {
	case strings.HasPrefix(t.Name, "timestamp"):
		return t, withShortZones(t)
	case !anyWidth || !t.IsNumeric():
		return t, values.Parser(t)
	case values.IsWhole(t):
		return longType, parseAnyInteger
	}
	return doubleType, parseAnyNumber
}

var (
	longType    = contract.Type{Name: "long"}
	doubleType  = contract.Type{Name: "double"}
	parseLong   = values.Parser(longType)
	parseDouble = values.Parser(doubleType)
)

func parseAnyInteger(text string) (values.Value, bool) {
	if value, ok := parseLong(text); ok {
		return value, true
	}
	number := values.Number(text)
	if number == nil || strings.ContainsAny(text, ".eE") {
		return values.Value{}, false
	}
	return values.OfRat(number), true
}

// parseAnyNumber keeps a large number exact, since a double would take two neighbouring ids for one.
func parseAnyNumber(text string) (values.Value, bool) {
	value, ok := parseDouble(text)
	if ok && math.Abs(value.Float) >= 1<<53 {
		if number := values.Number(text); number != nil {
			return values.OfRat(number), true
		}
	}
	return value, ok
}

// shortZoneLayouts end in +02, as DuckDB and PostgreSQL write a zone, or in +0200, as Arrow and strftime do.
var shortZoneLayouts = []string{"2006-01-02 15:04:05Z07", "2006-01-02T15:04:05Z07", "2006-01-02 15:04:05Z0700", "2006-01-02T15:04:05Z0700"}

// withShortZones reads the timestamps that a contract may hold, and those that only data has.
func withShortZones(t contract.Type) parser {
	parse := values.Parser(t)
	if parse == nil {
		return nil
	}
	return func(text string) (values.Value, bool) {
		if value, ok := parse(text); ok {
			return value, true
		}
		return parseByLayouts(text, shortZoneLayouts, t)
	}
}

func parseByLayouts(text string, layouts []string, t contract.Type) (values.Value, bool) {
	for _, layout := range layouts {
		if at, err := time.Parse(layout, text); err == nil {
			return values.OfTime(at, t), true
		}
	}
	return values.Value{}, false
}

// dateParser reads dates or timestamps by a Java pattern.
func dateParser(format string, t contract.Type) (parser, error) {
	pattern, err := javatext.ParsePattern(format)
	if err != nil {
		return nil, err
	}
	layouts, err := pattern.Layouts()
	if err != nil {
		return nil, fmt.Errorf("in the pattern '%s', %w", format, err)
	}
	return func(text string) (values.Value, bool) { return parseByLayouts(text, layouts, t) }, nil
}
