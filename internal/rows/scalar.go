package rows

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"math"
	"math/big"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/formats/parquetmeta"
	"github.com/invaract/invaract-lint/internal/values"
)

type leafDecoder = func(parquet.Value) any

// voidType is Spark's name for the type of a column that can hold nothing but NULL.
const voidType = "void"

// scalarOf returns the type that Spark gives a Parquet leaf, and how to put its values in the form of JSON.
func scalarOf(leaf *format.SchemaElement) (contract.Type, leafDecoder) {
	if _, isVoid := parquetmeta.Annotation(leaf).(*format.NullType); isVoid {
		return contract.Type{Name: voidType}, func(parquet.Value) any { return nil }
	}
	name, _ := parquetmeta.ScalarType(leaf)
	t, err := contract.ParseType(name)
	if err != nil {
		t = contract.Type{Name: cmp.Or(name, "an invalid type")}
	}
	return t, decoderOf(leaf)
}

func decoderOf(leaf *format.SchemaElement) leafDecoder {
	switch logical := parquetmeta.Annotation(leaf).(type) {
	case *format.StringType, *format.EnumType, *format.JsonType:
		return func(v parquet.Value) any { return string(v.ByteArray()) }
	case *format.DecimalType:
		return decimalDecoder(int(logical.Scale))
	case *format.DateType:
		return func(v parquet.Value) any { return values.OfInt(whole(v)).Format(contract.Type{Name: "date"}) }
	case *format.TimestampType:
		return func(v parquet.Value) any { return instant(whole(v), logical.Unit.Value).UTC().Format(time.RFC3339Nano) }
	case *format.TimeType:
		return func(v parquet.Value) any {
			return instant(whole(v), logical.Unit.Value).UTC().Format("15:04:05.999999999")
		}
	case *format.IntType:
		if !logical.IsSigned {
			return decodeUnsigned
		}
	}
	switch leaf.Type.V {
	case format.Boolean:
		return func(v parquet.Value) any { return v.Boolean() }
	case format.Int32, format.Int64:
		return decodeWhole
	case format.Int96:
		return decodeInt96
	case format.Float:
		return func(v parquet.Value) any { return floating(float64(v.Float())) }
	case format.Double:
		return func(v parquet.Value) any { return floating(v.Double()) }
	default:
		return func(v parquet.Value) any { return base64.StdEncoding.EncodeToString(v.ByteArray()) }
	}
}

func decimalDecoder(scale int) leafDecoder {
	return func(v parquet.Value) any {
		number := new(big.Rat).SetInt(unscaled(v))
		return json.Number(number.Mul(number, values.Unit(scale)).FloatString(scale))
	}
}

func whole(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func decodeWhole(v parquet.Value) any { return json.Number(strconv.FormatInt(whole(v), 10)) }

func decodeUnsigned(v parquet.Value) any {
	if v.Kind() == parquet.Int32 {
		return json.Number(strconv.FormatUint(uint64(v.Uint32()), 10))
	}
	return json.Number(strconv.FormatUint(v.Uint64(), 10))
}

func floating(f float64) any {
	text := strconv.FormatFloat(f, 'g', -1, 64)
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return text
	}
	return json.Number(text)
}

func unscaled(v parquet.Value) *big.Int {
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		return big.NewInt(whole(v))
	}
	twosComplement := v.ByteArray()
	n := new(big.Int).SetBytes(twosComplement)
	if len(twosComplement) > 0 && twosComplement[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(twosComplement))))
	}
	return n
}

func instant(count int64, unit any) time.Time {
	switch unit.(type) {
	case *format.MilliSeconds:
		return time.UnixMilli(count)
	case *format.MicroSeconds:
		return time.UnixMicro(count)
	}
	return time.Unix(0, count)
}

// decodeInt96 reads Spark's default timestamp: the nanoseconds of the day, and the Julian day.
func decodeInt96(v parquet.Value) any {
	const julianDayOf1970, secondsPerDay = 2_440_588, 24 * 60 * 60
	words := v.Int96()
	return time.Unix((int64(words[2])-julianDayOf1970)*secondsPerDay, int64(words[1])<<32|int64(words[0])).UTC().Format(time.RFC3339Nano)
}
