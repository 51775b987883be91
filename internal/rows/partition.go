package rows

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/invaract/invaract-lint/internal/formats/datafolder"
	"github.com/invaract/invaract-lint/internal/javatext"
	"github.com/invaract/invaract-lint/internal/values"
)

const rulePartition = "partition"

// partition is a value that a folder's name gives to all rows in it. It is judged once.
type partition struct {
	// key is spelled as the contract spells it, and text is empty for NULL.
	key, text string
	// field is nil if the key is not declared. Otherwise index is its place among the fields.
	field *field
	index int
	// yields is set if the folder may only look like a partition. A row's own value then counts alone.
	yields bool

	cell       values.Value
	violations []violation
}

// folder holds the partitions of a file, the outermost first.
type folder []*partition

func (r *rules) partitionOf(named datafolder.Partition) *partition {
	if named.IsNull() {
		return r.newPartition(named.Key, "")
	}
	return r.newPartition(named.Key, named.Value())
}

func (r *rules) newPartition(key, text string) *partition {
	p := &partition{key: key, text: text, index: indexOfField(r.fields, key)}
	if p.index < 0 {
		if r.rejectUndeclared {
			p.violations = []violation{undeclaredKey("", key)}
		}
		return p
	}
	p.field = r.fields[p.index]
	p.key = p.field.Name
	var v verdict
	switch {
	case text == "":
		v.null(p.field)
	case p.field.dataType.IsContainer():
		v.add(p.field, ruleType, "a "+p.field.dataType.String(), text)
	default:
		// Spark names the folder of a date by ISO 8601, whatever format the files have.
		if p.field.parseFormatted != nil {
			_, isFormatted := p.field.parseFormatted(text)
			v.hasISODates = !isFormatted
		}
		p.cell = v.scalar(p.field, text)
	}
	p.violations = v.violations
	return p
}

func indexOfField(fields []*field, name string) int {
	return slices.IndexFunc(fields, func(f *field) bool { return strings.EqualFold(f.Name, name) })
}

// isMistyped reports whether a declared partition has a value of another type.
func (p *partition) isMistyped() bool { return p.field != nil && p.text != "" && p.cell.IsNull() }

// isOversized reports whether a number of any width is too large for the type in which it is judged.
func (p *partition) isOversized() bool {
	if p.cell.IsNull() || !p.field.AnyWidth || !p.field.dataType.IsNumeric() {
		return false
	}
	plain, err := values.Parse(p.text, p.field.dataType)
	return err != nil || plain.Kind != p.cell.Kind
}

// inFormat spells a date or timestamp by a Java pattern, if there is one. Any other value keeps its text.
func (p *partition) inFormat(format string) string {
	if format == "" || p.cell.IsNull() || !values.HasAge(p.field.dataType) {
		return p.text
	}
	pattern, _ := javatext.ParsePattern(format) // the values of the files are read by it
	layouts, _ := pattern.Layouts()
	if p.field.dataType.Name == "date" {
		return time.Unix(0, 0).UTC().AddDate(0, 0, int(p.cell.Int)).Format(layouts[0])
	}
	return time.UnixMicro(p.cell.Int).UTC().Format(layouts[0])
}

// apply gives a row the partition's value. If the row has one of its own, the two must agree, since readers differ in which they take.
func (p *partition) apply(v *verdict, rowHasValue bool) {
	switch {
	case !rowHasValue:
		v.violations = append(v.violations, p.violations...)
	case p.field == nil || p.yields:
		return
	case !p.agreesWith(v.cells[p.index]):
		actual := fmt.Sprintf("%s in the file, %s in the folder", v.cells[p.index].Format(p.field.dataType), cmp.Or(p.text, "NULL"))
		broken := v.add(p.field, rulePartition, "the value in its folder's name", actual)
		broken.hint = "move the rows to the right folder. Spark reads the folder's value, and a reader of the one file reads the file's"
	}
	if p.field != nil {
		v.cells[p.index] = p.cell
	}
}

func (p *partition) agreesWith(own values.Value) bool {
	if own.IsNull() || own.Kind == values.Text && own.Text == "" {
		return p.text == ""
	}
	return !p.cell.IsNull() && values.Compare(own, p.cell) == 0
}

// holds reports whether the folder gives a top-level field a value.
func (f folder) holds(field *field) bool {
	return slices.ContainsFunc(f, func(p *partition) bool { return p.field == field })
}

// beyond returns the partitions that a file has no column for.
func (f folder) beyond(hasColumn func(name string) bool) folder {
	return slices.DeleteFunc(slices.Clone(f), func(p *partition) bool { return hasColumn(p.key) })
}

// innermost drops each partition whose key comes again further down.
func (f folder) innermost() (kept folder) {
	for i, p := range f {
		if !slices.ContainsFunc(f[i+1:], func(inner *partition) bool { return strings.EqualFold(inner.key, p.key) }) {
			kept = append(kept, p)
		}
	}
	return kept
}

// mismatches names the keys that may not be there.
func (f folder) mismatches(r *rules) (problems []mismatch) {
	for _, p := range f {
		if p.field == nil && r.rejectUndeclared {
			problems = append(problems, undeclared(p.key))
		}
	}
	return problems
}

// storedFolder is a folder as a dead letter keeps it. NULL is nil.
type storedFolder map[string]*string

func (f folder) stored() storedFolder {
	stored := storedFolder{}
	for _, p := range f {
		stored[p.key] = nil
		if p.text != "" {
			stored[p.key] = &p.text
		}
	}
	return stored
}

func (s storedFolder) text(key string) string {
	if s[key] == nil {
		return ""
	}
	return *s[key]
}

func (s storedFolder) equal(other storedFolder) bool {
	return maps.EqualFunc(s, other, func(a, b *string) bool { return a == b || a != nil && b != nil && *a == *b })
}

func (r *rules) restore(stored storedFolder) (f folder) {
	for _, key := range slices.Sorted(maps.Keys(stored)) {
		f = append(f, r.newPartition(key, stored.text(key)))
	}
	return f
}
