package contract

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/invaract/invaract-lint/internal/calendar"
	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/internal/suggest"
	"github.com/invaract/invaract-lint/report"
)

var (
	thresholdKeys    = []string{"metric", "fields", "values", "regex", "gte", "gt", "lte", "lt", "unit"}
	thresholdMetrics = []string{string(NullValues), string(MissingValues), string(InvalidValues), string(DuplicateValues)}
	timeTypes        = []string{"date", "timestamp", "timestamp_ntz"}
)

// serviceLevels reads the service levels of a dataset whose schema was read.
func (r reader) serviceLevels(d *Dataset, dataset *yamldoc.Node) {
	if n := dataset.Entry("freshness"); r.Is(n, yamldoc.Map) {
		d.ServiceLevels = append(d.ServiceLevels, r.freshness(d, n))
	}
	if n := dataset.Entry("rowCount"); r.Is(n, yamldoc.Map) {
		d.ServiceLevels = append(d.ServiceLevels, r.rowCount(n))
	}
	for n := range r.Maps(dataset.Get("thresholds")) {
		d.ServiceLevels = append(d.ServiceLevels, r.threshold(d, n))
	}
}

func (r reader) freshness(d *Dataset, n *yamldoc.Node) ServiceLevel {
	r.RefuseUnknownKeys(n, "field", "maxAge")
	name := r.NeedText(n, "field")
	if f := r.measuredField(d, n.Get("field")); f != nil && !slices.Contains(timeTypes, f.DeclaredType().Name) {
		r.Fail(n.Get("field"), fmt.Sprintf("'%s' is a %s, which has no age", name, f.Type), "Name a date or timestamp field.")
	}
	seconds := r.age(r.Need(n, "maxAge"))
	return ServiceLevel{
		Measure:  Freshness,
		Fields:   []string{name},
		Max:      &Bound{Value: strconv.FormatInt(seconds, 10)},
		Position: r.At(n),
	}
}

// age returns the seconds of a text such as 6h.
func (r reader) age(n *yamldoc.Node) int64 {
	if n == nil {
		return 0
	}
	seconds := parseAge(n.String())
	if seconds == 0 {
		r.FailFor(yamldoc.WrongType, n, "expected an age, found "+yamldoc.Describe(n),
			"Write a whole number above 0 and one of s, m, h and d, such as 30m, 6h or 2d.")
	}
	return seconds
}

// parseAge returns 0 for a text that is no age.
func parseAge(text string) (seconds int64) {
	for _, unit := range calendar.AgeUnits {
		digits, hasUnit := strings.CutSuffix(text, unit.Suffix)
		count, err := strconv.ParseInt(strings.TrimSpace(digits), 10, 32)
		if hasUnit && err == nil && count > 0 {
			return count * unit.Seconds
		}
	}
	return 0
}

// measuredField returns the field that a service level names. It is nil if the dataset has no schema.
func (r reader) measuredField(d *Dataset, name *yamldoc.Node) *Field {
	if d.Fields == nil || name.String() == "" {
		return nil
	}
	var names []string
	for _, f := range d.Fields {
		if f.Name == name.Text {
			return f
		}
		names = append(names, f.Name)
	}
	r.Fail(name, fmt.Sprintf("no top-level field is named '%s'", name.Text), suggest.Fix(name.Text, names))
	return nil
}

func (r reader) rowCount(n *yamldoc.Node) ServiceLevel {
	r.RefuseUnknownKeys(n, "min", "max")
	level := ServiceLevel{Measure: RowCount, Min: r.count(n.Get("min")), Max: r.count(n.Get("max")), Position: r.At(n)}
	switch {
	case level.Min == nil && level.Max == nil:
		r.Fail(n, "the row count has no bound", "Give 'min', 'max' or both.")
	case level.Min != nil && level.Max != nil && level.Min.Number().Cmp(level.Max.Number()) > 0:
		r.Fail(n, "'min' is above 'max'", "Swap or mend the bounds.")
	}
	return level
}

func (r reader) count(n *yamldoc.Node) *Bound {
	if n == nil {
		return nil
	}
	value := parseNumber(r.number(n))
	if !value.IsInt() || value.Sign() < 0 || !value.Num().IsInt64() {
		r.Fail(n, "a count of rows is a whole number, 0 or more", "Write a number such as 1000.")
	}
	return &Bound{Value: value.FloatString(0)}
}

func (r reader) threshold(d *Dataset, n *yamldoc.Node) ServiceLevel {
	r.RefuseUnknownKeys(n, thresholdKeys...)
	var bounds Constraint
	r.bounds(&bounds, n, r.number)
	level := ServiceLevel{
		Measure:  Measure(r.Choice(r.Need(n, "metric"), "", thresholdMetrics...)),
		Min:      bounds.Min,
		Max:      bounds.Max,
		Percent:  r.Choice(n.Get("unit"), "rows", "rows", "percent") == "percent",
		Position: r.At(n),
	}
	fieldType := r.thresholdFields(&level, d, r.Need(n, "fields"))
	r.thresholdValues(&level, n, fieldType)
	if !level.isPossible() {
		r.Add(report.InvertedRange, n, fmt.Sprintf("no data meets %s", level), "Swap or mend the bounds.")
	}
	return level
}

// thresholdFields returns the type of the last field. It has no name if the schema is a producer's.
func (r reader) thresholdFields(level *ServiceLevel, d *Dataset, list *yamldoc.Node) (fieldType Type) {
	if !r.Is(list, yamldoc.List) {
		return fieldType
	}
	level.Fields = r.Strings(list)
	switch {
	case len(list.Children) == 0:
		r.Fail(list, "the list is empty, so nothing is counted", "Name a top-level field.")
	case len(list.Children) > 1 && level.Measure != DuplicateValues:
		r.Fail(list, "only duplicateValues takes several fields", "Write one threshold for each field.")
	}
	for name := range list.All {
		if f := r.measuredField(d, name); f != nil {
			fieldType = f.DeclaredType()
		}
	}
	return fieldType
}

func (r reader) thresholdValues(level *ServiceLevel, n *yamldoc.Node, fieldType Type) {
	values, regex := n.Get("values"), n.Get("regex")
	switch {
	case values != nil && level.Measure != MissingValues && level.Measure != InvalidValues:
		r.Fail(values, "only missingValues and invalidValues take values", "Remove them, or change the metric.")
	case regex != nil && level.Measure != InvalidValues:
		r.Fail(regex, "only invalidValues takes a regex", "Remove it, or change the metric.")
	case level.Measure == InvalidValues && values == nil && regex == nil:
		r.Fail(n, "nothing says which values are valid", "Give 'values', 'regex' or both.")
	}
	level.Values = r.thresholdLiterals(values, fieldType)
	if regex == nil {
		return
	}
	level.Regex = r.regex(regex)
	if level.Regex == "" {
		r.Fail(regex, "the regular expression is empty", "Write one that a valid value matches as a whole.")
	}
	if fieldType.Name != "" {
		r.warnMisfit(regex, Pattern, fieldType)
	}
}

func (r reader) thresholdLiterals(list *yamldoc.Node, fieldType Type) (values []string) {
	if fieldType.Name != "" || list == nil || list.Kind != yamldoc.List || len(list.Children) == 0 {
		return r.literals(list, fieldType)
	}
	for item := range list.All {
		if r.Is(item, yamldoc.Scalar) {
			values = append(values, item.Text)
		}
	}
	return values
}

// isPossible reports whether some count, or share, is within the bounds.
func (l ServiceLevel) isPossible() bool {
	if l.Max == nil {
		return true
	}
	highest, isOpen := edge(l.Max, -1, !l.Percent)
	lowest := new(big.Rat)
	if l.Min != nil && l.Min.Number().Sign() >= 0 {
		var isStrict bool
		lowest, isStrict = edge(l.Min, 1, !l.Percent)
		isOpen = isOpen || isStrict
	}
	order := lowest.Cmp(highest)
	return order < 0 || order == 0 && !isOpen
}
