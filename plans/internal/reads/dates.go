package reads

import (
	"cmp"
	"strings"

	"github.com/invaract/invaract-lint/contract"
)

// patternOptions gives, by a type, the reader's option that holds its pattern.
var patternOptions = map[string]string{"date": "dateFormat", "timestamp": "timestampFormat", "timestamp_ntz": "timestampNTZFormat"}

// patternDoubt says why the reader may not parse a field, or a member, that has a dateFormat. It is empty if it does.
func (r *Read) patternDoubt(f *contract.Field) string {
	// A table has options of its own.
	mayBeText := r.isText() || r.format == "" && r.node.Dataset.Path != ""
	if !mayBeText || r.node.Dataset.Table != "" {
		return ""
	}
	option := patternOptions[f.DeclaredType().Name]
	if f.Details().DateFormat != "" && option != "" && r.pattern(option) != f.Details().DateFormat {
		return "'" + f.Name + "' is declared like " + f.Details().DateFormat + ", and the reader's " + option + " is not that"
	}
	for _, member := range f.Properties {
		if doubt := r.patternDoubt(member); doubt != "" {
			return doubt
		}
	}
	return ""
}

// pattern returns the value that one of the patternOptions has for the reader.
func (r *Read) pattern(option string) string {
	key := strings.ToLower(option)
	return cmp.Or(r.options[key], defaults[key])
}

// isDeclaredPattern reports whether an option holds the pattern of every field that it applies to.
func (r *Read) isDeclaredPattern(key string) bool {
	applies := false
	for _, f := range r.declared.AllFields() {
		t := f.DeclaredType()
		switch {
		case t.IsContainer() && inTimes.touches(t):
			return false // what is spelled inside a type has no pattern
		case !strings.EqualFold(patternOptions[t.Name], key):
		case f.Details().DateFormat != r.pattern(key):
			return false
		default:
			applies = true
		}
	}
	return applies
}
