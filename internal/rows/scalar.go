package rows

import (
	"encoding/base64"
	"encoding/json"
	"math"
	"math/big"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/values"
)

type leafDecoder = func(parquet.Value) any

// scalarOf returns the type that Spark gives a Parquet leaf, and how to put its values in the form of JSON.
func scalarOf(t parquet.Type) (contract.Type, leafDecoder) {
	named := func(name string) contract.Type { return contract.Type{Name: name} }
	switch logical := logicalOf(t).(type) {
	case *format.StringType, *format.EnumType, *format.JsonType:
		return named("string"), func(v parquet.Value) any { return string(v.ByteArray()) }
	case *format.DecimalType:
		decimal := contract.Type{Name: "decimal", Precision: int(logical.Precision), Scale: int(logical.Scale)}
		return decimal, func(v parquet.Value) any {
			number := new(big.Rat).SetInt(unscaled(v))
			return json.Number(number.Mul(number, values.Unit(decimal.Scale)).FloatString(decimal.Scale))
		}
	case *format.DateType:
		return named("date"), func(v parquet.Value) any { return values.OfInt(whole(v)).Format(named("date")) }
	case *format.TimestampType:
		return named("timestamp"), func(v parquet.Value) any { return instant(whole(v), logical.Unit.Value).UTC().Format(time.RFC3339Nano) }
	case *format.IntType:
		if !logical.IsSigned {
			return unsigned(logical.BitWidth)
		}
		return named(integerNames[logical.BitWidth]), decodeWhole
	}
	switch t.Kind() {
	case parquet.Boolean:
		return named("boolean"), func(v parquet.Value) any { return v.Boolean() }
	case parquet.Int32:
		return named("integer"), decodeWhole
	case parquet.Int64:
		return named("long"), decodeWhole
	case parquet.Int96:
		return named("timestamp"), decodeInt96
	case parquet.Float:
		return named("float"), func(v parquet.Value) any { return floating(float64(v.Float())) }
	case parquet.Double:
		return named("double"), func(v parquet.Value) any { return floating(v.Double()) }
	default:
		return named("binary"), func(v parquet.Value) any { return base64.StdEncoding.EncodeToString(v.ByteArray()) }
	}
}

var integerNames = map[int8]string{8: "byte", 16: "short", 32: "integer", 64: "long"}

func whole(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func decodeWhole(v parquet.Value) any { return json.Number(strconv.FormatInt(whole(v), 10)) }

// unsigned widens, as Spark does.
func unsigned(bits int8) (contract.Type, leafDecoder) {
	if bits == 64 {
		return contract.Type{Name: "decimal", Precision: 20}, func(v parquet.Value) any { return json.Number(strconv.FormatUint(v.Uint64(), 10)) }
	}
	return contract.Type{Name: integerNames[2*bits]}, func(v parquet.Value) any { return json.Number(strconv.FormatUint(uint64(v.Uint32()), 10)) }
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
