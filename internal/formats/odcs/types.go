package odcs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/formats/sqltypes"
	"github.com/invaract/invaract-lint/internal/memo"
)

// dataType is a type as a contract spells it.
type dataType struct {
	typeName string
	// anyWidth is set if a number, or the numbers in an array or a map, may be stored in any width.
	anyWidth bool
	// maxLength is that of a physical type such as varchar(20), or 0.
	maxLength int
	// isAssumed is set if the property names no type that is known.
	isAssumed bool
}

var logicalTypes = map[string]dataType{
	"string":    {typeName: "string"},
	"date":      {typeName: "date"},
	"timestamp": {typeName: "timestamp"},
	"time":      {typeName: "time"},
	"boolean":   {typeName: "boolean"},
	"integer":   {typeName: "long", anyWidth: true},
	"number":    {typeName: "double", anyWidth: true},
}

// numberFormat is a width in Rust's terms, with the narrowest type that holds it.
type numberFormat struct {
	typeName string
	// min and max are empty where no type has values beyond them.
	min, max string
}

var numberFormats = map[string]numberFormat{
	"i8":   {"byte", "-128", "127"},
	"i16":  {"short", "-32768", "32767"},
	"i32":  {"integer", "-2147483648", "2147483647"},
	"i64":  {"long", "-9223372036854775808", "9223372036854775807"},
	"i128": {"decimal(38,0)", "", ""},
	"u8":   {"short", "0", "255"},
	"u16":  {"integer", "0", "65535"},
	"u32":  {"long", "0", "4294967295"},
	"u64":  {"decimal(20,0)", "0", "18446744073709551615"},
	"u128": {"decimal(38,0)", "0", ""},
	"f32":  {"float", "", ""},
	"f64":  {"double", "", ""},
}

func (t dataType) keyword() string {
	for i, c := range []byte(t.typeName) {
		if c == '(' || c == '<' {
			return strings.ToLower(strings.TrimSpace(t.typeName[:i]))
		}
	}
	return t.typeName
}

func (t dataType) is(keywords ...string) bool { return slices.Contains(keywords, t.keyword()) }

func (t dataType) isNumeric() bool {
	return t.is("byte", "short", "integer", "long", "float", "double", "decimal")
}

func (t dataType) isTemporal() bool { return t.is("date", "timestamp", "timestamp_ntz") }

func (t dataType) isContainer() bool { return t.is("array", "map", "struct") }

func (f *field) logicalType() string { return strings.ToLower(f.property.Get("logicalType").String()) }

func (f *field) physicalType() string {
	return strings.TrimSpace(f.property.Get("physicalType").String())
}

// readType settles a field's type and its members.
func (c *converter) readType(f *field) {
	if c.readContainer(f) {
		return
	}
	physical, logical := f.physicalType(), logicalTypes[f.logicalType()]
	stored, isKnown := c.storedType(physical)
	format, hasFormat := numberFormats[f.options.Get("format").String()]
	switch {
	case isKnown:
		f.dataType = dataType{typeName: stored.Name, maxLength: stored.MaxLength}
		// Where the digits had to be guessed, the contract has not fixed them.
		f.anyWidth = stored.Guessed != "" && f.isNumeric()
		if stored.Unsigned {
			f.constraints = append(f.constraints, newConstraint("range", f.property).Set("gte", wholeNumber(0)))
		}
	case hasFormat:
		f.dataType = dataType{typeName: format.typeName}
	case logical.typeName != "":
		f.dataType = logical
	default:
		f.dataType = dataType{typeName: "string", isAssumed: true}
	}
	hasDigits := c.readDigits(f, isKnown)

	switch {
	case f.isAssumed:
		c.omit(f.place, "the type of a property without a known one, which counts as a string")
	case !isKnown && physical != "" && !strings.EqualFold(physical, f.logicalType()):
		c.omitPhysicalType(f)
	case stored.Guessed != "" && !hasDigits && (!f.isNumeric() || strings.Contains(physical, "(")):
		c.omit(f.place, "the exact type, since %s", stored.Guessed)
	case f.is("string") && logical.typeName != "" && !logical.is("string"):
		c.omitLogicalType(f, "text")
	case logical.typeName != "" && !logical.isEnsuredBy(f.dataType):
		c.omitLogicalType(f, f.typeName)
	}
}

// isEnsuredBy reports whether each value of a stored type is one of this logical type.
func (t dataType) isEnsuredBy(stored dataType) bool {
	switch {
	case t.is("long"):
		return stored.is("byte", "short", "integer", "long") || strings.HasSuffix(stored.typeName, ",0)")
	case t.is("double"):
		return stored.isNumeric()
	case t.isTemporal(): // v3.0 has only date for both
		return stored.isTemporal() || stored.is("time")
	}
	return t.is("string") || t.typeName == stored.typeName
}

// storedType maps a physical type that holds no others.
func (c *converter) storedType(physical string) (_ sqltypes.Type, isKnown bool) {
	t, _ := mappedTypes(c.dialect + " " + physical) // it never fails
	return t.Type, t.isKnown
}

type mappedType struct {
	sqltypes.Type
	isKnown bool
}

const maxMappedTypes = 1024

// mappedTypes takes a dialect, a space and a physical type.
var mappedTypes = memo.Of(maxMappedTypes, func(text string) (t mappedType, _ error) {
	dialect, physical, _ := strings.Cut(text, " ")
	t.Type, t.isKnown = sqltypes.Map(physical, dialect)
	// Spark's dialect also stands in for files and streams, where a bare decimal promises no digits.
	if dialect == spark && t.Name == "decimal(10,0)" && !strings.Contains(physical, "(") {
		t.Type, t.isKnown = sqltypes.Map(physical, "")
	}
	return t, nil
})

// readDigits applies a precision and a scale, for which ODCS has no keys. Tools write them as custom properties or options.
// It reports whether they have given the field its type.
func (c *converter) readDigits(f *field, hasPhysicalType bool) bool {
	const mostDigits = 38
	if f.options == nil && f.property.Entry("customProperties") == nil {
		return false
	}
	custom := c.customProperties(f.property)
	givenPrecision := cmp.Or(custom.Get("precision"), f.options.Get("precision"))
	givenScale := cmp.Or(custom.Get("scale"), f.options.Get("scale"))
	if givenPrecision == nil && givenScale == nil {
		return false
	}
	precision, _ := count(givenPrecision)
	scale, hasScale := count(givenScale)
	declared := fmt.Sprintf("decimal(%d,%d)", precision, scale)

	isValid := 0 < precision && precision <= mostDigits && scale <= precision && (hasScale || givenScale == nil)
	isBareDecimal := hasPhysicalType && f.is("decimal") && !strings.Contains(f.physicalType(), "(")
	isBareNumber := !hasPhysicalType && f.anyWidth && f.is("double")
	if isValid && (isBareDecimal || isBareNumber) {
		f.dataType = dataType{typeName: declared}
		return true
	}
	if f.typeName != declared {
		c.omit(f.place, "the precision or scale of a %s", f.keyword())
	}
	return false
}

func (c *converter) omitPhysicalType(f *field) {
	c.omitPromise(f.place, "physicalType: "+strings.ToLower(f.physicalType()), "the physical type "+f.physicalType())
}

func (c *converter) omitLogicalType(f *field, storedAs string) {
	what := "the logical type " + f.logicalType() + " of what is stored as " + storedAs
	c.omitPromise(f.place, "logicalType: "+f.logicalType(), what)
}
