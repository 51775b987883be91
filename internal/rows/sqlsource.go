package rows

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/values"
)

// uncheckedHeader says what the SQL passes and a local check does not.
// It has no semicolon or quote, at which a client that splits statements would trip.
func uncheckedHeader(d *contract.Dataset, format string) string {
	var gaps []string
	switch format {
	case formatCSV:
		gaps = []string{
			"what Spark forgives in CSV: it rounds a decimal, reads 1,50 as 150, and takes the lines after an unclosed quote into the cell",
		}
	case "json":
		gaps = []string{
			"required, on a nullable field: an absent key is read as NULL, and so is a key in another letter case",
			"rejectUndeclaredFields: a further key is dropped",
			"what Spark forgives in JSON: it rounds a decimal, takes any value for a string, and ignores text after the object",
		}
	default:
		gaps = []string{
			"the types of the columns: they are used as they are",
			"rejectUndeclaredFields: a further column is left out of the good view",
		}
	}
	header := comment("Not checked here, unlike in a local run of invaract-lint data:", gaps)
	if d.Unchecked != nil {
		header += comment("Not checked here, nor in a local run:", d.Unchecked)
	}
	return header + "\n"
}

// unsafeInComment matches what could end a comment, continue it, or trip a client or the substitution of variables.
var unsafeInComment = regexp.MustCompile("[\\pC;'\"`$\\\\]")

func comment(title string, items []string) string {
	text := "-- " + title + "\n"
	for _, item := range items {
		text += "--   " + unsafeInComment.ReplaceAllString(item, "") + "\n"
	}
	return text
}

// addDateFormats sets the reader's options for the formats that fields declare. Spark has one option for each type.
func addDateFormats(options map[string]string, d *contract.Dataset) error {
	optionOf := map[string]string{"date": "dateFormat", "timestamp": "timestampFormat", "timestamp_ntz": "timestampNTZFormat"}
	formats, setBy := map[string]string{}, map[string]string{}
	for path, f := range d.AllFields() {
		option := optionOf[f.DeclaredType().Name]
		if option == "" {
			continue
		}
		format := cmp.Or(f.Details().DateFormat, options[strings.Replace(option, "NTZ", "", 1)])
		if earlier, isSet := formats[option]; isSet && earlier != format {
			const message = "'%s' and '%s' have different formats, and Spark reads a file with one. Load it into a table first, and name that"
			return fmt.Errorf(message, setBy[option], path)
		}
		formats[option] = format
		setBy[option] = path
	}
	for option, format := range formats {
		if format != "" {
			options[option] = format
		}
	}
	return nil
}

// sqlSource returns what to select from. For a file of text, it first writes a view with the contract's schema.
func (r *rules) sqlSource(out *strings.Builder, d *contract.Dataset, from, view string) (source string, parsesText bool, err error) {
	extension := strings.ToLower(path.Ext(from))
	format := formatsByExtension[extension]
	if format == "" && tableName.MatchString(from) {
		out.WriteString(uncheckedHeader(d, ""))
		return "`" + strings.ReplaceAll(from, ".", "`.`") + "`", false, nil
	}
	format = strings.TrimSuffix(cmp.Or(format, d.Format, formatParquet), "l") // Spark calls JSON Lines json
	out.WriteString(uncheckedHeader(d, format))
	options, schema := map[string]string{}, ""
	if format == formatCSV {
		// Without enforceSchema, a header in another order is an error and not a silent shift of columns.
		// Without multiLine, a cell is cut at its first line break, and the row passes.
		options = map[string]string{"header": "true", "enforceSchema": "false", "multiLine": "true", "escape": `"`, "delimiter": defaultDelimiter(extension)}
		maps.Copy(options, d.CSV)
		delete(options, "inferSchema")
	}
	parsesText = format == formatCSV || format == "json"
	if parsesText {
		if err := addDateFormats(options, d); err != nil {
			return "", false, err
		}
		options["mode"], options["columnNameOfCorruptRecord"] = "PERMISSIVE", corruptColumn
		schema = " (" + strings.Join(append(sqlMembers(r.fields, " "), corruptColumn+" STRING"), ", ") + ")"
	}
	pairs := []string{"path " + quoteText(from)}
	for _, key := range slices.Sorted(maps.Keys(options)) {
		pairs = append(pairs, quoteText(key)+" "+quoteText(options[key]))
	}
	fmt.Fprintf(out, "CREATE OR REPLACE TEMPORARY VIEW %s%s\nUSING %s OPTIONS (%s);\n\n", quoteName(view), schema, quoteName(format), strings.Join(pairs, ", "))
	return quoteName(view), parsesText, nil
}

func sqlMembers(fields []*field, separator string) (members []string) {
	for _, f := range fields {
		members = append(members, quoteName(f.Name)+separator+sqlType(f.dataType))
	}
	return members
}

func sqlType(t contract.Type) string {
	var parts []string
	for _, element := range t.Elements {
		parts = append(parts, sqlType(element))
	}
	for _, m := range t.Members {
		parts = append(parts, quoteName(m.Name)+": "+sqlType(m.Type))
	}
	switch {
	case parts != nil:
		return t.Name + "<" + strings.Join(parts, ", ") + ">"
	case values.Supports(t) || t.Name == "binary":
		return t.String()
	}
	return "string"
}
