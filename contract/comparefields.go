package contract

import (
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/report"
)

func (d *comparison) fields(parent string, before, after []*Field) {
	unpaired := make(map[string]*Field, len(before))
	for _, old := range before {
		unpaired[old.Name] = old
	}
	for _, f := range after {
		switch old, path := unpaired[f.Name], FieldPath(parent, f.Name); {
		case old != nil:
			delete(unpaired, f.Name)
			d.field(path, old, f)
		case f.Required:
			d.add(report.Major, path, "a required field was added", "", f.Type)
		default:
			d.add(report.Minor, path, "an optional field was added", "", f.Type).Additive = true
		}
	}
	for _, old := range before {
		if unpaired[old.Name] != nil {
			d.add(report.Major, FieldPath(parent, old.Name), "the field was removed", old.Type, "")
		}
	}
}

func (d *comparison) field(path string, old, f *Field) {
	loosened := d.bySide(report.Major, report.Minor)
	flag := func(was, is bool, on, off string, ifSet report.Level) {
		if is && !was {
			d.add(ifSet, path, "the field became "+on, off, on)
		} else if was && !is {
			d.add(loosened, path, "the field became "+off, on, off)
		}
	}
	flag(old.Required, f.Required, "required", "optional", report.Major)
	flag(!old.Nullable, !f.Nullable, "not null", "nullable", report.Major)
	flag(old.PrimaryKey, f.PrimaryKey, "part of the primary key", "no part of the primary key", report.Major)
	flag(old.Unique, f.Unique, "unique", "not unique", d.bySide(report.Minor, report.Major))
	flag(!old.AnyWidth, !f.AnyWidth, "of a fixed width", "of any width", d.bySide(report.Minor, report.Major))
	d.ifChanged(report.Major, path, "the date format", old.Details().DateFormat, f.Details().DateFormat)
	d.constraints(path, old, f)
	d.tags(path, old, f)
	d.leftToData(path, old, f)
	if old.Type == f.Type {
		d.fields(path, old.Properties, f.Properties)
		return
	}
	// A type with its members spelled out, and one that lists them as properties, can be the same type.
	spelledOut := func(f *Field) bool { return f.DeclaredType().Nested() != nil }
	if spelledOut(old) == spelledOut(f) {
		d.ifChanged(report.Major, path, "the type", old.DeclaredType().String(), f.DeclaredType().String())
		d.fields(path, old.Properties, f.Properties)
	} else {
		d.ifChanged(report.Major, path, "the type", old.ResolvedType().String(), f.ResolvedType().String())
		d.fields(path, old.Members(), f.Members())
	}
}

// Members returns the properties or, if there are none, the members of the type as fields.
func (f *Field) Members() []*Field {
	fields := f.Properties
	for _, m := range f.DeclaredType().Nested() {
		if len(f.Properties) == 0 {
			fields = append(fields, &Field{Name: m.Name, Type: m.Type.String(), Nullable: !m.NotNull, Position: f.Position})
		}
	}
	return fields
}

func (d *comparison) tags(path string, old, f *Field) {
	if slices.Equal(old.SensitivityTags, f.SensitivityTags) {
		return
	}
	before := strings.Join(sortedSet(old.SensitivityTags), ", ")
	after := strings.Join(sortedSet(f.SensitivityTags), ", ")
	d.ifChanged(report.Minor, path, "the list of tags", before, after)
	for _, tag := range missing(old.SensitivityTags, f.SensitivityTags) {
		d.weakened = append(d.weakened, report.ContractWeakened.At(f.Position, "the tag '%s' was removed from field '%s' of '%s'", tag, path, d.dataset.Name).
			On(d.dataset.Name, path).Fix("Restore it, unless the field no longer holds such data."))
	}
}

// leftToData warns of a promise that the job was held to, and no longer is.
func (d *comparison) leftToData(path string, old, f *Field) {
	if f.Details().LeftToData == nil {
		return
	}
	before, after := old.heldOfJob(), f.heldOfJob()
	var left []string
	if !before.Nullable && after.Nullable && !f.Nullable {
		left = append(left, "notNull")
	}
	for _, c := range before.Constraints {
		if f.Promises(c) && !after.Promises(c) {
			left = append(left, c.String())
		}
	}
	for _, promise := range left {
		weakened := report.ContractWeakened.At(f.Position, "%s of field '%s' of '%s' is now left to data", promise, path, d.dataset.Name)
		d.weakened = append(d.weakened, weakened.On(d.dataset.Name, path).Fix("Make the job keep it, unless its rows are checked on each run."))
	}
}

// heldOfJob returns the field without the promises that are left to data.
func (f *Field) heldOfJob() *Field {
	held := *f
	held.Nullable = f.Nullable || slices.Contains(f.Details().LeftToData, "notNull")
	held.Constraints = slices.DeleteFunc(slices.Clone(f.Constraints), func(c Constraint) bool { return slices.Contains(f.Details().LeftToData, string(c.Kind)) })
	return &held
}

func (d *comparison) constraints(path string, old, f *Field) {
	var broken, added []string
	for _, c := range old.Constraints {
		if !f.Promises(c) {
			broken = append(broken, c.String())
		}
	}
	for _, c := range f.Constraints {
		if !old.Promises(c) {
			added = append(added, c.String())
		}
	}
	level, summary := d.bySide(report.Minor, report.Major), "a constraint was tightened or added"
	switch {
	case broken == nil && added == nil:
		return
	case broken != nil && added != nil || listsOtherValues(old, f):
		level, summary = report.Major, "a constraint changed"
	case broken != nil:
		level, summary = d.bySide(report.Major, report.Minor), "a constraint was loosened or dropped"
	}
	d.add(level, path, summary, labels(old.Constraints), labels(f.Constraints))
}

// listsOtherValues reports whether both versions list the allowed values, and differently. Readers may depend on the whole list.
func listsOtherValues(old, f *Field) bool {
	lists := func(c Constraint) bool { return c.Values != nil }
	a, b := slices.IndexFunc(old.Constraints, lists), slices.IndexFunc(f.Constraints, lists)
	return a >= 0 && b >= 0 && !slices.Equal(old.valueSet(old.Constraints[a]), f.valueSet(f.Constraints[b]))
}

func labels(constraints []Constraint) string {
	var all []string
	for _, c := range constraints {
		all = append(all, c.String())
	}
	return strings.Join(all, ", ")
}
