package yamldoc

import (
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Invaract reads YAML 1.1 with SnakeYAML, so these are its rules for unquoted scalars.
var (
	integerForm = regexp.MustCompile(`^[-+]?(0b_*[01][01_]*|0_*[0-7][0-7_]*|0|[1-9][0-9_]*|0x_*[0-9a-fA-F][0-9a-fA-F_]*|[1-9][0-9_]*(:[0-5]?[0-9])+)$`)
	floatForm   = regexp.MustCompile(`^[-+]?([0-9][0-9_]*\.[0-9_]*([eE][-+]?[0-9]+)?|[0-9][0-9_]*[eE][-+]?[0-9]+|\.[0-9][0-9_]*([eE][-+]?[0-9]+)?)$`)
	dateForm    = regexp.MustCompile(`^[0-9]{4}-[0-9]{2}-[0-9]{2}$|^[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}([Tt]| +)[0-9]{1,2}:[0-9]{2}:[0-9]{2}(\.[0-9]*)? *(Z|[-+][0-9]{1,2}(:[0-9]{2})?)?$`)
)

// longestNumber bounds the work of converting digits; anything longer stays text.
const longestNumber = 1000

func isNull(plain string) bool {
	switch plain {
	case "", "~", "null", "Null", "NULL":
		return true
	}
	return false
}

// Bool returns the value of an unquoted YAML 1.1 boolean.
func (n *Node) Bool() (value, ok bool) {
	if n == nil || !n.Plain {
		return false, false
	}
	switch n.Text {
	case "true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON":
		return true, true
	case "false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF":
		return false, true
	}
	return false, false
}

func (n *Node) mayBeNumber() bool {
	if n == nil || !n.Plain || n.Text == "" || len(n.Text) > longestNumber {
		return false
	}
	first := n.Text[0]
	return '0' <= first && first <= '9' || first == '-' || first == '+' || first == '.'
}

// smallInteger reads the commonest kind of number: decimal digits that fit 64 bits. A leading zero would mean octal.
func (n *Node) smallInteger() (value int64, ok bool) {
	if !n.mayBeNumber() || n.Text[0] < '1' && n.Text != "0" {
		return 0, false
	}
	value, err := strconv.ParseInt(n.Text, 10, 64)
	return value, err == nil
}

// Integer returns the value of an unquoted YAML 1.1 integer, or nil.
func (n *Node) Integer() *big.Int {
	if !n.mayBeNumber() {
		return nil
	}
	if small, ok := n.smallInteger(); ok {
		return big.NewInt(small)
	}
	if !integerForm.MatchString(n.Text) {
		return nil
	}
	value := new(big.Int)
	for part := range strings.SplitSeq(strings.ReplaceAll(strings.TrimLeft(n.Text, "+-"), "_", ""), ":") {
		base := 0
		if strings.Contains(n.Text, ":") {
			base = 10
		}
		digits, _ := new(big.Int).SetString(part, base)
		value.Add(value.Mul(value, big.NewInt(60)), digits)
	}
	if n.Text[0] == '-' {
		value.Neg(value)
	}
	return value
}

// Number returns an unquoted finite number as decimal text, with no digit lost.
func (n *Node) Number() (string, bool) {
	if value := n.Integer(); value != nil {
		return value.String(), true
	}
	if n.mayBeNumber() && floatForm.MatchString(n.Text) {
		return strings.ReplaceAll(strings.TrimPrefix(n.Text, "+"), "_", ""), true
	}
	return "", false
}

func (n *Node) float() (float64, bool) {
	if !n.mayBeNumber() {
		return 0, false
	}
	switch n.Text {
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF":
		return math.Inf(1), true
	case "-.inf", "-.Inf", "-.INF":
		return math.Inf(-1), true
	case ".nan", ".NaN", ".NAN":
		return math.NaN(), true
	}
	text, ok := n.Number()
	value, _ := strconv.ParseFloat(text, 64) // out of range is infinite, as on the JVM
	return value, ok
}

// IsDate reports whether YAML 1.1 takes the scalar for a date or timestamp.
func (n *Node) IsDate() bool { return n.mayBeNumber() && dateForm.MatchString(n.Text) }

// IsString reports whether YAML 1.1 takes the node for a string.
func (n *Node) IsString() bool {
	if n.Kind != Scalar {
		return false
	}
	if !n.mayBeNumber() {
		_, isBool := n.Bool()
		return !isBool
	}
	_, isNumber := n.float()
	return !isNumber && !n.IsDate()
}

// Value returns the node as nil, bool, int64, float64, string, []any or map[string]any.
// Dates and integers beyond 64 bits stay text.
func (n *Node) Value() any {
	if n == nil {
		return nil
	}
	switch n.Kind {
	case Null:
		return nil
	case List:
		items := make([]any, 0, len(n.Children))
		for child := range n.All {
			items = append(items, child.Value())
		}
		return items
	case Map:
		entries := make(map[string]any, len(n.Children))
		for child := range n.All {
			entries[child.Key] = child.Value()
		}
		return entries
	}
	if value, ok := n.Bool(); ok {
		return value
	}
	if value, ok := n.smallInteger(); ok {
		return value
	}
	if value := n.Integer(); value != nil {
		if value.IsInt64() {
			return value.Int64()
		}
		return value.String()
	}
	if value, ok := n.float(); ok {
		return value
	}
	return n.Text
}

// JavaText returns the node as Invaract sees it where it expects text.
func (n *Node) JavaText() string {
	if n.Kind == List || n.Kind == Map {
		parts := make([]string, len(n.Children))
		for i := range n.Children {
			parts[i] = n.Children[i].JavaText()
			if n.Kind == Map {
				parts[i] = n.Children[i].Key + "=" + parts[i]
			}
		}
		if n.Kind == Map {
			return "{" + strings.Join(parts, ", ") + "}"
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	if n.IsDate() {
		for _, layout := range []string{time.DateOnly, time.RFC3339, time.DateTime} {
			if moment, err := time.Parse(layout, n.Text); err == nil {
				return moment.UTC().Format("Mon Jan 02 15:04:05 MST 2006")
			}
		}
	}
	switch value := n.Value().(type) {
	case nil:
		return "null"
	case bool:
		return strconv.FormatBool(value)
	case int64:
		return strconv.FormatInt(value, 10)
	case float64:
		return javaDouble(value)
	case string:
		return value
	}
	return n.Text
}

func javaDouble(value float64) string {
	withPoint := func(digits string) string {
		if strings.Contains(digits, ".") {
			return digits
		}
		return digits + ".0"
	}
	switch size := math.Abs(value); {
	case math.IsNaN(value):
		return "NaN"
	case math.IsInf(value, 1):
		return "Infinity"
	case math.IsInf(value, -1):
		return "-Infinity"
	case size == 0 || 1e-3 <= size && size < 1e7:
		return withPoint(strconv.FormatFloat(value, 'f', -1, 64))
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(value, 'e', -1, 64), "e")
	power, _ := strconv.Atoi(exponent)
	return withPoint(mantissa) + "E" + strconv.Itoa(power)
}
