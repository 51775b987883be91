package parquetmeta

import (
	"fmt"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/invaract/invaract-lint/internal/formats/sqltypes"
)

var (
	physicalTypes = map[format.Type]string{
		format.Boolean: "boolean", format.Int32: "integer", format.Int64: "long", format.Int96: "timestamp",
		format.Float: "float", format.Double: "double", format.ByteArray: "binary", format.FixedLenByteArray: "binary",
	}
	// integerTypes widens what has no sign, as Spark does.
	integerTypes = map[format.IntType]string{
		{BitWidth: 8, IsSigned: true}:  "byte",
		{BitWidth: 16, IsSigned: true}: "short",
		{BitWidth: 32, IsSigned: true}: "integer",
		{BitWidth: 64, IsSigned: true}: "long",
		{BitWidth: 8}:                  "short",
		{BitWidth: 16}:                 "integer",
		{BitWidth: 32}:                 "long",
		{BitWidth: 64}:                 "decimal(20,0)",
	}
	milliseconds = format.TimeUnit{Value: &format.MilliSeconds{}}
	microseconds = format.TimeUnit{Value: &format.MicroSeconds{}}
	// olderAnnotations gives the logical type for what older writers put in its place.
	olderAnnotations = map[deprecated.ConvertedType]format.LogicalTypeValue{
		deprecated.UTF8:            &format.StringType{},
		deprecated.Enum:            &format.EnumType{},
		deprecated.Json:            &format.JsonType{},
		deprecated.List:            &format.ListType{},
		deprecated.Map:             &format.MapType{},
		deprecated.MapKeyValue:     &format.MapType{},
		deprecated.Date:            &format.DateType{},
		deprecated.TimeMillis:      &format.TimeType{Unit: milliseconds},
		deprecated.TimeMicros:      &format.TimeType{Unit: microseconds},
		deprecated.TimestampMillis: &format.TimestampType{IsAdjustedToUTC: true, Unit: milliseconds},
		deprecated.TimestampMicros: &format.TimestampType{IsAdjustedToUTC: true, Unit: microseconds},
		deprecated.Int8:            &format.IntType{BitWidth: 8, IsSigned: true},
		deprecated.Int16:           &format.IntType{BitWidth: 16, IsSigned: true},
		deprecated.Uint8:           &format.IntType{BitWidth: 8},
		deprecated.Uint16:          &format.IntType{BitWidth: 16},
		deprecated.Uint32:          &format.IntType{BitWidth: 32},
		deprecated.Uint64:          &format.IntType{BitWidth: 64},
	}
)

// Annotation returns a node's logical type, or nil if its physical type says all.
func Annotation(n *format.SchemaElement) format.LogicalTypeValue {
	switch {
	case n.LogicalType.Value != nil || !n.ConvertedType.Valid:
		return n.LogicalType.Value
	case n.ConvertedType.V == deprecated.Decimal:
		return &format.DecimalType{Precision: n.Precision.V, Scale: n.Scale.V}
	}
	return olderAnnotations[n.ConvertedType.V]
}

// ScalarType returns the type of a leaf, which is empty if it has no valid one, and what is doubtful about that type.
func ScalarType(n *format.SchemaElement) (name, doubt string) {
	name = physicalTypes[n.Type.V]
	switch logical := Annotation(n).(type) {
	case nil, *format.BsonType, *format.NullType:
	case *format.StringType, *format.EnumType, *format.JsonType:
		name = "string"
	case *format.DateType:
		name = "date"
	case *format.IntType:
		name = integerTypes[*logical]
	case *format.DecimalType:
		t, _ := sqltypes.Map(fmt.Sprintf("decimal(%d,%d)", logical.Precision, logical.Scale), "spark") // the name is then empty
		name = t.Name
		doubt = t.Guessed
	case *format.TimeType:
		name = "time"
		doubt = "it is a time of day, which Spark 3.5 cannot read"
	case *format.TimestampType:
		name = "timestamp_ntz"
		if logical.IsAdjustedToUTC {
			name = "timestamp"
		}
		if _, inNanoseconds := logical.Unit.Value.(*format.NanoSeconds); inNanoseconds {
			doubt = "it is in nanoseconds, which Spark cannot read as a timestamp"
		}
	default:
		doubt = fmt.Sprintf("the logical type %s became %s", logical, name)
	}
	return name, doubt
}
