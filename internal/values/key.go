package values

import (
	"encoding/binary"
	"math"
	"math/big"
)

// AppendKey appends bytes that are the same for two values of one column exactly if Spark groups them together.
// No key is the start of another, so those of several columns can be joined.
func (v Value) AppendKey(key []byte) []byte {
	switch {
	case v.Kind == Null:
		return append(key, 'n')
	case v.Kind == Text:
		return appendText(append(key, 't'), v.Text)
	case v.Kind == Floating:
		return binary.BigEndian.AppendUint64(append(key, 'f'), groupedBits(v.Float))
	case v.rat != nil:
		return appendRat(key, v.rat)
	}
	return appendSmall(key, v.Int, v.scale)
}

func appendText(key []byte, text string) []byte {
	key = binary.AppendUvarint(key, uint64(len(text)))
	return append(key, text...)
}

// groupedBits is the same for 0 and -0, and for every NaN.
func groupedBits(f float64) uint64 {
	switch {
	case f == 0:
		return 0
	case math.IsNaN(f):
		return math.Float64bits(math.NaN())
	}
	return math.Float64bits(f)
}

// appendSmall drops the zeros at the end of a fraction.
func appendSmall(key []byte, digits int64, scale uint8) []byte {
	for scale > 0 && digits%10 == 0 {
		digits /= 10
		scale--
	}
	return binary.AppendVarint(append(key, 'd', scale), digits)
}

// appendRat gives a number that has a small form the key of that form: 1e-1 is 0.1.
func appendRat(key []byte, r *big.Rat) []byte {
	if scale, isFinite := r.FloatPrec(); isFinite && scale <= smallDigits {
		digits := new(big.Int).Mul(r.Num(), big.NewInt(powersOfTen[scale]))
		digits.Quo(digits, r.Denom())
		if digits.IsInt64() {
			return appendSmall(key, digits.Int64(), uint8(scale))
		}
	}
	return appendText(append(key, 'r'), r.RatString())
}
