package odcs

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
)

// olderMetrics gives today's names for those of v3.0.
var olderMetrics = map[string]string{
	"nullCheck": "nullValues", "duplicateCount": "duplicateValues", "validValues": "invalidValues",
}

// metricOf returns the metric of a rule of the library, and "" for any other rule.
func metricOf(rule *node) string {
	if cmp.Or(rule.Get("type").String(), "library") != "library" {
		return ""
	}
	name := cmp.Or(rule.Get("metric"), rule.Get("rule")).String()
	return cmp.Or(olderMetrics[name], name)
}

// advisorySeverities are those with which a rule says that rows may break it.
var advisorySeverities = []string{"info", "warn", "warning"}

// isAdvisory reports whether a rule is no promise, so that it may neither fail a run nor be assumed by a proof.
func isAdvisory(rule *node) bool {
	return slices.Contains(advisorySeverities, strings.ToLower(rule.Get("severity").String()))
}

func describeRule(rule *node) string {
	if isAdvisory(rule) {
		return "quality rules of the severity " + rule.Get("severity").String()
	}
	if metricOf(rule) != "" {
		return "the quality rule " + cmp.Or(rule.Get("metric"), rule.Get("rule")).String()
	}
	if ruleType := rule.Get("type").String(); ruleType != "" {
		return "quality rules of the type " + ruleType
	}
	return "quality rules without a metric"
}

// takesOnly reports whether a rule has no arguments but these. Any other might change what it counts.
func takesOnly(rule *node, known ...string) bool {
	arguments := rule.Get("arguments")
	if arguments == nil {
		return true
	}
	isUnknown := func(argument node) bool { return !slices.Contains(known, argument.Key) }
	return arguments.Kind == yamldoc.Map && !slices.ContainsFunc(arguments.Children, isUnknown)
}

// propertyRule reports whether a property's rule could be mapped.
// One that tolerates no bad row holds for each row. Any other becomes a threshold.
func (c *converter) propertyRule(f *field, rule *node) bool {
	l, ok := limitsOf(rule)
	if isBareList := rule.Get("validValues") != nil && l.low == nil && l.high == nil; isBareList {
		// v3.0 lists the valid values, and needs no operator.
		l, ok = limits{high: &bound{value: wholeNumber(0).At(rule)}}, true
	}
	if !ok {
		return false
	}
	switch metric := metricOf(rule); metric {
	case "nullValues":
		return takesOnly(rule) && f.limitCount(l, rule, metric, &f.notNull)
	case "duplicateValues":
		return takesOnly(rule) && f.limitCount(l, rule, metric, &f.unique)
	case "missingValues":
		return takesOnly(rule, "missingValues") && c.limitMissing(f, l, rule)
	case "invalidValues":
		return takesOnly(rule, "validValues", "pattern") && c.limitInvalid(f, l, rule)
	}
	return false
}

// limitCount sets the flag that says that there is no such row, or else adds a threshold.
func (f *field) limitCount(l limits, rule *node, metric string, hasNone *bool) bool {
	if l.allowOnlyZero() {
		*hasNone = true
		return true
	}
	return f.addThreshold(l.threshold(rule, metric, f))
}

func (f *field) addThreshold(threshold *node) bool {
	if f.isColumn {
		f.thresholds = append(f.thresholds, threshold)
	}
	return f.isColumn
}

func (c *converter) limitMissing(f *field, l limits, rule *node) bool {
	given := c.scalars(rule.Get("arguments").Get("missingValues"))
	if slices.ContainsFunc(given, hasVariable) {
		return false
	}
	// What the field cannot hold, such as N/A in a number, never counts.
	var values *node
	for _, value := range given {
		if f.isTemporal() && !startsWithDigit(value.Text) {
			continue
		}
		values = values.Append(f.literal(value))
	}
	if values == nil {
		return f.limitCount(l, rule, "missingValues", &f.notNull)
	}
	f.notNull = f.notNull || l.allowOnlyZero()
	return f.addThreshold(l.threshold(rule, "missingValues", f).Set("values", values))
}

func startsWithDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

func (c *converter) limitInvalid(f *field, l limits, rule *node) bool {
	list := cmp.Or(rule.Get("arguments").Get("validValues"), rule.Get("validValues"))
	pattern := rule.Get("arguments").Get("pattern")
	values, regex := f.literals(c.scalars(list)), f.regex(pattern)
	isWhole := (values != nil) == (list != nil) && (regex != nil) == (pattern != nil)
	if values == nil && regex == nil {
		return false
	}
	if !l.allowOnlyZero() {
		return isWhole && f.addThreshold(l.threshold(rule, "invalidValues", f).Set("values", values).Set("regex", regex))
	}
	if values != nil {
		f.addOneOf(values.At(list))
	}
	f.addPattern(pattern)
	return isWhole
}

// objectRule reports whether an object's rule could be mapped.
func (c *converter) objectRule(d *dataset, rule *node) bool {
	l, ok := limitsOf(rule)
	if !ok {
		return false
	}
	switch metricOf(rule) {
	case "rowCount":
		return takesOnly(rule) && !l.inPercent && d.limitRows(l, rule)
	case "duplicateValues":
		return takesOnly(rule, "properties") && c.limitDuplicates(d, l, rule)
	}
	return false
}

func (c *converter) limitDuplicates(d *dataset, l limits, rule *node) bool {
	var fields []*field
	for _, name := range c.scalars(rule.Get("arguments").Get("properties")) {
		fields = append(fields, d.field(name.Text))
	}
	if fields == nil || slices.Contains(fields, nil) {
		return false
	}
	d.thresholds = d.thresholds.Append(l.threshold(rule, "duplicateValues", fields...))
	return true
}

// rowCount is what all the rules of an object allow, both ends included.
type rowCount struct {
	min, max int64
	at       *node
}

// limitRows reports whether some number of rows meets the limits, and those of the earlier rules.
func (d *dataset) limitRows(l limits, rule *node) bool {
	allowed := *cmp.Or(d.rowCount, &rowCount{max: math.MaxInt64, at: rule})
	if l.low != nil {
		allowed.min = max(allowed.min, clamped(l.low.first(1)))
	}
	if l.high != nil {
		allowed.max = min(allowed.max, clamped(l.high.first(-1)))
	}
	if allowed.min > allowed.max {
		return false
	}
	d.rowCount = &allowed
	return true
}

func clamped(n *big.Int) int64 {
	if n.IsInt64() {
		return n.Int64()
	}
	return int64(n.Sign()) * math.MaxInt64
}

func (r *rowCount) node() *node {
	if r == nil {
		return nil
	}
	n := yamldoc.NewMap().At(r.at)
	hasMax := r.max < math.MaxInt64
	if r.min > 0 || !hasMax {
		n.Set("min", wholeNumber(r.min))
	}
	if hasMax {
		n.Set("max", wholeNumber(r.max))
	}
	return n
}
