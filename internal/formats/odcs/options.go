package odcs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/internal/javatext"
)

const octet = `(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`

// formatPatterns holds the formats of a string that a regular expression states exactly.
var formatPatterns = map[string]string{
	"uuid": `[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}`,
	"ipv4": octet + `(?:\.` + octet + `){3}`,
}

// isoFormats are names that people give to ISO 8601, which a date or timestamp without a format is held to anyway.
var isoFormats = []string{"date", "date-time", "iso8601", "iso-8601"}

// idleOptions holds, by an option, the values with which it asks for nothing.
var idleOptions = map[string][]string{
	"minItems": {"0"}, "minProperties": {"0"}, "uniqueItems": {"false"}, "normalized": {"false"},
	"defaultTimezone": {"utc", "etc/utc"}, "format": {"password"},
}

// readOptions turns a property's logicalTypeOptions, and the length of its physical type, into constraints.
func (c *converter) readOptions(f *field) {
	if f.options == nil && f.maxLength == 0 {
		return
	}
	at := cmp.Or(f.options, f.property)
	length := c.newBounds("length", at)
	if f.maxLength > 0 {
		length.Set("max", wholeNumber(int64(f.maxLength)))
	}
	if f.options == nil {
		f.constraints = append(f.constraints, length)
		return
	}
	bounds := c.newBounds("range", at)
	for option := range f.options.All {
		var isRead bool
		switch option.Key {
		case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
			isRead = f.readBound(option, bounds)
		case "minLength", "maxLength":
			isRead = f.readLength(option, length)
		case "pattern":
			isRead = f.addPattern(option)
		case "format":
			isRead = f.readFormat(option)
		case "required":
			isRead = f.hasMembers(option)
		case "elementType":
			isRead = f.logicalType() == "vector" && vectorTypes[option.Text] != ""
		case "precision", "scale":
			isRead = !f.isContainer() // with the type
		}
		if !isRead && !isHarmless(option) {
			c.omitPromise(f.place, option.Key+": "+unordered(option), describeOption(option))
		}
	}
	for _, constraint := range []*node{bounds, length} {
		if hasBound := len(constraint.Children) > 1; hasBound {
			f.constraints = append(f.constraints, constraint)
		}
	}
}

func isHarmless(option *node) bool {
	isIdle := slices.Contains(idleOptions[option.Key], strings.ToLower(option.Text))
	return isIdle || option.Kind == yamldoc.Null || slices.Contains(strings.Fields(vectorDocumentation), option.Key)
}

func describeOption(option *node) string {
	if option.Key == "format" || option.Key == "pattern" {
		return "the " + option.Key + " " + yamldoc.Describe(option)
	}
	return "the option " + option.Key
}

// readBound adds a bound to a range. A second bound on the same side gets a range of its own.
func (f *field) readBound(option, bounds *node) bool {
	strict, inclusive, exclusiveKey := "gt", "gte", "exclusiveMinimum"
	if strings.HasSuffix(option.Key, "aximum") {
		strict, inclusive, exclusiveKey = "lt", "lte", "exclusiveMaximum"
	}
	// In v3.0 an exclusive bound is a flag on the other, and since v3.1 a bound of its own.
	if _, isFlag := option.Bool(); isFlag {
		return option.Key == exclusiveKey
	}
	value := numberText(option)
	if value == "" || !f.isNumeric() {
		return false
	}
	key := inclusive
	if option.Key == exclusiveKey || strings.EqualFold(f.options.Get(exclusiveKey).String(), "true") {
		key = strict
	}
	if cmp.Or(bounds.Get(strict), bounds.Get(inclusive)) != nil {
		bounds = newConstraint("range", option)
		f.constraints = append(f.constraints, bounds)
	}
	bounds.Set(key, yamldoc.NewPlain(value).At(option))
	return true
}

func (f *field) readLength(option, length *node) bool {
	value, isCount := count(option)
	if !isCount || !f.is("string") {
		return false
	}
	key := strings.TrimSuffix(option.Key, "Length")
	if key == "max" && f.maxLength > 0 {
		value = min(value, int64(f.maxLength))
	}
	length.Set(key, wholeNumber(value).At(option))
	return true
}

func (f *field) readFormat(option *node) bool {
	switch regex := formatPatterns[strings.ToLower(option.Text)]; {
	case f.isNumeric():
		return f.readWidth(option)
	case f.isTemporal() && slices.Contains(isoFormats, strings.ToLower(option.Text)):
		return true
	case f.isTemporal() && isDatePattern(option):
		f.dateFormat = asText(option)
		return true
	case f.is("string") && regex != "":
		f.formatPattern = newConstraint("pattern", option).Set("regex", yamldoc.NewText(regex))
		return true
	}
	return false
}

// isDatePattern is false for the likes of YYYY-MM-DD, in which Java reads the year of a week and the day of a year,
// and of yyyy-mm-dd, which has minutes for a month.
func isDatePattern(n *node) bool {
	pattern, err := javatext.ParsePattern(n.Text)
	if err != nil || hasVariable(n) || !strings.ContainsAny(n.Text, "yu") {
		return false
	}
	if strings.Contains(n.Text, "d") && !strings.ContainsAny(n.Text, "ML") {
		return false
	}
	_, err = pattern.Layouts()
	return err == nil
}

// readWidth holds a number to a format such as u8, as far as its type does not.
func (f *field) readWidth(option *node) bool {
	format, isKnown := numberFormats[option.Text]
	switch {
	case !isKnown:
		return false
	case format.typeName == f.typeName && format.min != "0":
		return true
	case format.min == "":
		return false
	}
	bounds := newConstraint("range", option)
	bounds.Set("gte", yamldoc.NewPlain(format.min))
	bounds.Set("lte", yamldoc.NewPlain(format.max))
	f.constraints = append(f.constraints, bounds)
	return true
}

// hasMembers reports whether each name of a list is that of one of the field's own properties.
func (f *field) hasMembers(names *node) bool {
	own := map[string]bool{}
	for property := range f.property.Get("properties").All {
		own[property.Get("name").String()] = true
	}
	isForeign := func(name node) bool { return !own[name.Text] }
	return names.Kind == yamldoc.List && !slices.ContainsFunc(names.Children, isForeign)
}
