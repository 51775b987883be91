package rows

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/values"
)

// The rules that are not constraints.
const (
	ruleParse      = "parse"
	ruleRequired   = "required"
	ruleType       = "type"
	ruleNotNull    = "notNull"
	rulePrimaryKey = "primaryKey"
	ruleUnique     = "unique"
	ruleUndeclared = "undeclared"
)

// violation is one rule that one row breaks.
type violation struct {
	Field    string `json:"field,omitempty"`
	Rule     string `json:"rule"`
	Expected string `json:"expected"`
	Actual   string `json:"actual"`

	// sensitive keeps Actual out of the report.
	sensitive bool
	// hint names the likely cause, without the value.
	hint string
}

// field is a declared field, prepared for judging values.
type field struct {
	*contract.Field
	path     string
	dataType contract.Type
	parse    parser
	// parseFormatted is set if the field has a date format. It reads the values in a file of text.
	parseFormatted parser
	checks         []*values.Check
	members        []*field
	sensitive      bool
	// keptAsText is set if a folder of rows that are kept gives the field a value that its type cannot hold.
	keptAsText bool
}

// order is one clause of a fieldRange, between two top-level fields.
type order struct {
	field      *field
	constraint string
	low, high  int
	strict     bool
}

// key is a set of top-level fields whose values must not repeat.
type key struct {
	rule   string
	fields []int
}

// rules is all that a dataset demands of a row.
type rules struct {
	fields []*field
	orders []order
	keys   []key
	levels []*level
	// unchecked words the demands that cannot be judged.
	unchecked        []string
	rejectUndeclared bool
	// taggedColumns holds those with a tag from elsewhere, which the dataset need not declare.
	taggedColumns []string
}

func newRules(d *contract.Dataset, rejectUndeclared bool) *rules {
	r := &rules{rejectUndeclared: rejectUndeclared}
	r.fields = r.prepare(d.Fields, "", false)
	primary := key{rule: rulePrimaryKey}
	for i, f := range r.fields {
		r.addOrders(i, f)
		switch {
		case (f.PrimaryKey || f.Unique) && f.dataType.IsContainer():
			r.unchecked = append(r.unchecked, "the key on '"+f.path+"', which is a "+f.dataType.Name)
			continue
		case f.Unique:
			r.keys = append(r.keys, key{ruleUnique, []int{i}})
		}
		if f.PrimaryKey {
			primary.fields = append(primary.fields, i)
		}
	}
	if primary.fields != nil {
		r.keys = append(r.keys, primary)
	}
	r.addLevels(d.ServiceLevels)
	return r
}

func (r *rules) prepare(declared []*contract.Field, parent string, sensitive bool) (fields []*field) {
	for _, each := range declared {
		f := &field{Field: each, path: contract.FieldPath(parent, each.Name), sensitive: sensitive || len(each.SensitivityTags) > 0}
		r.setType(f)
		f.members = r.prepare(each.Members(), f.path, f.sensitive)
		for _, c := range each.Constraints {
			if check, err := values.Compile(c, f.dataType); err != nil || c.Kind == contract.FieldRange && parent != "" {
				r.unchecked = append(r.unchecked, fmt.Sprintf("%s on '%s'", c, f.path))
			} else if c.Kind != contract.FieldRange {
				f.checks = append(f.checks, check)
			}
		}
		if parent != "" && (each.PrimaryKey || each.Unique) {
			r.unchecked = append(r.unchecked, "the key on the nested field '"+f.path+"'")
		}
		fields = append(fields, f)
	}
	return fields
}

func (r *rules) addOrders(own int, f *field) {
	for _, c := range f.Constraints {
		for side, bound := range []*contract.Bound{c.Min, c.Max} {
			if c.Kind != contract.FieldRange || bound == nil {
				continue
			}
			other := slices.IndexFunc(r.fields, func(each *field) bool { return each.Name == bound.Value })
			if other < 0 || !values.Comparable(f.dataType, r.fields[other].dataType) {
				r.unchecked = append(r.unchecked, fmt.Sprintf("%s on '%s'", c, f.path))
				continue
			}
			pair := []int{other, own}
			r.orders = append(r.orders, order{f, c.String(), pair[side], pair[1-side], bound.Strict})
		}
	}
}

// mustExist reports whether a file without the column can have no good row.
func (f *field) mustExist() bool { return f.Required || !f.Nullable || f.PrimaryKey }

// holdsSensitive reports whether the field's whole value may not be shown.
func (f *field) holdsSensitive() bool {
	return f.sensitive || slices.ContainsFunc(f.members, (*field).holdsSensitive)
}

// verdict is what is known of the row that is being judged.
type verdict struct {
	// cells holds the top-level values. One that did not parse is NULL.
	cells      []values.Value
	violations []violation
	// hasISODates is set for a row from Parquet, whose dates are in no declared format.
	hasISODates bool
	// folder holds the partitions of a row that is a document.
	folder folder
}

func (v *verdict) add(f *field, rule, expected, actual string) *violation {
	v.violations = append(v.violations, violation{Field: f.path, Rule: rule, Expected: expected, Actual: actual, sensitive: f.holdsSensitive()})
	return &v.violations[len(v.violations)-1]
}

func (v *verdict) unparseable(expected, actual string) {
	v.violations = append(v.violations, violation{Rule: ruleParse, Expected: expected, Actual: actual})
}

func (v *verdict) null(f *field) {
	if !f.Nullable {
		v.add(f, ruleNotNull, "a value", "NULL")
	} else if f.PrimaryKey && !strings.Contains(strings.Trim(f.path, "`"), ".") {
		v.add(f, rulePrimaryKey, "a value", "NULL")
	}
}

var (
	decimalComma  = regexp.MustCompile(`^[-+]?[\d.' ]*\d,[\d,.]+$`)
	ambiguousDate = regexp.MustCompile(`^\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}`)
	isoDate       = regexp.MustCompile(`^\d{4}-\d\d-\d\d`)
)

// scalar judges the text of a value that is not NULL.
func (v *verdict) scalar(f *field, text string) values.Value {
	if f.parse == nil {
		return values.OfText(text)
	}
	isFormatted := f.parseFormatted != nil && !v.hasISODates
	parse := f.parse
	if isFormatted {
		parse = f.parseFormatted
	}
	value, ok := parse(text)
	if !ok && isFormatted {
		v.add(f, ruleType, "a "+f.dataType.String()+" like "+f.Details().DateFormat, text)
		return values.Value{}
	}
	if !ok {
		v.add(f, ruleType, "a "+f.dataType.String(), text).hint = hintFor(f.dataType, text)
		return values.Value{}
	}
	for _, check := range f.checks {
		if holds, err := check.Holds(value); err != nil {
			v.add(f, string(check.Kind), check.String(), text).hint = "the pattern ran out of its budget"
		} else if !holds {
			v.add(f, string(check.Kind), check.String(), text)
		}
	}
	return value
}

func hintFor(t contract.Type, text string) string {
	switch {
	case t.IsNumeric() && decimalComma.MatchString(text):
		return "a comma in a number is ambiguous: it may be a decimal comma or separate thousands. Save numbers with a decimal point, and without separators"
	case !t.IsNumeric() && ambiguousDate.MatchString(text) && !isoDate.MatchString(text):
		return "such a date is ambiguous: the day or the month may come first. Save dates as YYYY-MM-DD, or declare the field's dateFormat, csv.dateFormat or csv.timestampFormat"
	case t.IsIntegral() && strings.ContainsAny(text, ".eE") && values.Number(text) != nil:
		return "a whole number may not have a point or an exponent, which Spark would not read either. Save it as digits alone"
	case t.Name == "decimal" && values.Number(text) != nil:
		return "the number has more digits than the type, and is not rounded"
	}
	return ""
}

func (r *rules) judgeOrders(v *verdict) {
	for _, o := range r.orders {
		if !values.Ordered(v.cells[o.low], v.cells[o.high], o.strict) {
			low, high := r.fields[o.low], r.fields[o.high]
			actual := fmt.Sprintf("%s=%s, %s=%s", low.path, v.cells[o.low].Format(low.dataType), high.path, v.cells[o.high].Format(high.dataType))
			v.add(o.field, string(contract.FieldRange), o.constraint, actual).sensitive = low.sensitive || high.sensitive
		}
	}
}
