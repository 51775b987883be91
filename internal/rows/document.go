package rows

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/values"
)

// This file judges rows that are documents: JSON objects, and Parquet rows in the same form.

// decodeDocument returns nil unless the text is one JSON object. A repeated key would hide its first value from the check.
func decodeDocument(text []byte) (document map[string]any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if !utf8.Valid(text) || decoder.Decode(&document) != nil || len(bytes.TrimSpace(text[decoder.InputOffset():])) > 0 || keysIn(document) != keysWritten(text) {
		return nil
	}
	return document
}

func keysIn(value any) (count int) {
	switch value := value.(type) {
	case map[string]any:
		for _, each := range value {
			count += 1 + keysIn(each)
		}
	case []any:
		for _, each := range value {
			count += keysIn(each)
		}
	}
	return count
}

// keysWritten counts the colons outside strings, in valid JSON.
func keysWritten(text []byte) (count int) {
	inString := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case c == ':' && !inString:
			count++
		}
	}
	return count
}

func (r *rules) judgeDocument(v *verdict, document map[string]any, in folder) {
	if document == nil {
		v.unparseable("one JSON object in UTF-8", "other text")
		v.violations[len(v.violations)-1].hint = "write JSON Lines: one whole object on each line, with no array around them, no comments and no repeated key"
		return
	}
	v.folder = in
	r.object(v, r.fields, document, "", v.cells)
	for _, p := range in {
		_, present := lookUp(document, p.key)
		p.apply(v, present)
	}
}

func (r *rules) object(v *verdict, fields []*field, object map[string]any, parent string, cells []values.Value) {
	found := 0
	for i, f := range fields {
		given, present := lookUp(object, f.Name)
		if present {
			found++
		}
		var cell values.Value
		switch {
		case !present && v.folder.holds(f):
		case !present && f.Required:
			broken := v.add(f, ruleRequired, "the field", "no such key")
			broken.sensitive = false
			if f.Nullable {
				broken.hint = "write the key in every row, also for NULL. Spark does so with the option ignoreNullFields set to false"
			}
		case given == nil:
			v.null(f)
		default:
			cell = r.value(v, f, f.dataType, given)
		}
		if cells != nil {
			cells[i] = cell
		}
	}
	if !r.rejectUndeclared || found == len(object) {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if !slices.ContainsFunc(fields, func(f *field) bool { return strings.EqualFold(f.Name, name) }) {
			v.violations = append(v.violations, undeclaredKey(parent, name))
		}
	}
}

func undeclaredKey(parent, name string) violation {
	return violation{Field: parent, Rule: ruleUndeclared, Expected: "only declared fields", Actual: name}
}

func lookUp(object map[string]any, name string) (any, bool) {
	if value, present := object[name]; present {
		return value, true
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if strings.EqualFold(key, name) {
			return object[key], true
		}
	}
	return nil, false
}

// value judges a field, or one of its elements, whose type is t.
func (r *rules) value(v *verdict, f *field, t contract.Type, given any) values.Value {
	var elements []any
	object, isObject := given.(map[string]any)
	list, isList := given.([]any)
	text, fits := scalarText(t, given)
	switch {
	case t.Name == "struct" && isObject:
		if len(f.members) > 0 {
			r.object(v, f.members, object, f.path, nil)
		}
	case t.Name == "array" && isList:
		elements = list
	case t.Name == "map" && isObject:
		for _, key := range slices.Sorted(maps.Keys(object)) {
			elements = append(elements, object[key])
		}
	case !fits:
		shown, _ := json.Marshal(given) // it came from JSON
		v.add(f, ruleType, "a "+t.String(), string(shown))
		return values.Value{}
	case !f.dataType.IsContainer():
		return v.scalar(f, text)
	default:
		element := &field{Field: f.Field, path: f.path, sensitive: f.sensitive}
		element.dataType, element.parse = typeOf(t, f.AnyWidth)
		v.scalar(element, text)
	}
	for _, element := range elements {
		if element != nil && len(t.Elements) > 0 {
			r.value(v, f, t.Elements[len(t.Elements)-1], element)
		}
	}
	return nested
}

// nested stands for a struct, array or map that is not NULL.
var nested = values.OfText("")

// scalarText takes a number as a string only where a JSON number would damage it.
func scalarText(t contract.Type, given any) (text string, fits bool) {
	switch value := given.(type) {
	case json.Number:
		return string(value), t.IsNumeric() || t.Name == "json"
	case bool:
		return strconv.FormatBool(value), t.Name == "boolean" || t.Name == "json"
	case string:
		number, err := strconv.ParseFloat(value, 64)
		damaged := err == nil && (t.IsFloating() && (math.IsNaN(number) || math.IsInf(number, 0)) || t.Name == "long" && math.Abs(number) >= 1<<53)
		return value, damaged || t.Name == "decimal" || !t.IsNumeric() && !t.IsContainer() && t.Name != "boolean"
	}
	return fmt.Sprint(given), !t.IsContainer() && !values.Supports(t) && t.Name != "binary"
}
