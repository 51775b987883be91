package contract

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Type is a parsed data type, in which aliases and letter case no longer show.
type Type struct {
	// Name is a keyword such as long, decimal or array. An unknown type keeps its whole text.
	Name string
	// Precision and Scale belong to a decimal.
	Precision, Scale int
	// Elements holds an array's element, or a map's key and value. It is nil for a bare array or map.
	Elements []Type
	// Members is nil for a bare struct.
	Members []Member
}

// Member is one field of a struct type.
type Member struct {
	Name    string
	Type    Type
	NotNull bool
}

var (
	typeKeywords = []string{
		"string", "long", "integer", "double", "decimal", "boolean", "date", "timestamp", "struct", "array", "map",
		"short", "byte", "float", "timestamp_ntz", "binary", "time", "json", "geography", "interval",
	}
	typeAliases = map[string]string{
		"int": "integer", "bigint": "long", "smallint": "short", "tinyint": "byte", "real": "float",
		"timestamp_ltz": "timestamp", "dec": "decimal", "numeric": "decimal",
	}
	plainName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
)

// IsIntegral reports whether the type is byte, short, integer or long.
func (t Type) IsIntegral() bool {
	return t.Name == "long" || t.Name == "integer" || t.Name == "short" || t.Name == "byte"
}

// IsFloating reports whether the type is float or double.
func (t Type) IsFloating() bool { return t.Name == "double" || t.Name == "float" }

// IsNumeric reports whether the type is integral, floating or decimal.
func (t Type) IsNumeric() bool { return t.IsIntegral() || t.IsFloating() || t.Name == "decimal" }

// IsContainer reports whether the type is an array, a map or a struct.
func (t Type) IsContainer() bool { return t.Name == "array" || t.Name == "map" || t.Name == "struct" }

// Nested returns the members of a struct, looking through arrays and map values.
func (t Type) Nested() []Member {
	if len(t.Elements) > 0 {
		return t.Elements[len(t.Elements)-1].Nested()
	}
	return t.Members
}

// String returns the canonical spelling, which ParseType reads back.
func (t Type) String() string {
	var parts []string
	switch {
	case t.Name == "decimal":
		return fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale)
	case t.Elements == nil && t.Members == nil:
		return t.Name
	}
	for _, element := range t.Elements {
		parts = append(parts, element.String())
	}
	for _, m := range t.Members {
		part := m.Name
		if !plainName.MatchString(part) {
			part = backticked(part)
		}
		part += ":" + m.Type.String()
		if m.NotNull {
			part += " NOT NULL"
		}
		parts = append(parts, part)
	}
	return t.Name + "<" + strings.Join(parts, ",") + ">"
}

// Accepts reports whether a column of the actual type meets the declared type t. Nothing widens, inner
// nullability is ignored, and a bare array, map or struct accepts any contents.
func (t Type) Accepts(actual Type) bool {
	if t.Name == "interval" {
		return strings.HasPrefix(actual.Name, "interval")
	}
	name, _, _ := strings.Cut(actual.Name, " collate ")
	if t.Name != name && t.Name != actual.Name || t.Precision != actual.Precision || t.Scale != actual.Scale {
		return false
	}
	sameMember := func(a, b Member) bool { return strings.EqualFold(a.Name, b.Name) && a.Type.Accepts(b.Type) }
	return (t.Elements == nil || slices.EqualFunc(t.Elements, actual.Elements, Type.Accepts)) &&
		(t.Members == nil || slices.EqualFunc(t.Members, actual.Members, sameMember))
}

// DeclaredType parses the field's type alone. Text that does not parse is a type equal only to itself.
func (f *Field) DeclaredType() Type {
	t, err := ParseType(f.Type)
	if err != nil {
		return Type{Name: strings.ToLower(strings.TrimSpace(f.Type))}
	}
	return t
}

// ResolvedType returns the field's type with its properties as members: of the
// struct itself, or of an array's elements or a map's values.
func (f *Field) ResolvedType() Type {
	t := f.DeclaredType()
	if len(f.Properties) == 0 || t.Nested() != nil {
		return t
	}
	members := make([]Member, len(f.Properties))
	for i, p := range f.Properties {
		members[i] = Member{Name: p.Name, Type: p.ResolvedType()}
	}
	resolved := Type{Name: "struct", Members: members}
	return t.holding(resolved)
}

// holding returns the type with a struct in place of its innermost element or value.
func (t Type) holding(inner Type) Type {
	if len(t.Elements) > 0 {
		inner = t.Elements[len(t.Elements)-1].holding(inner)
	}
	switch {
	case t.Name == "array":
		return Type{Name: "array", Elements: []Type{inner}}
	case t.Name == "map" && t.Elements != nil:
		return Type{Name: "map", Elements: []Type{t.Elements[0], inner}}
	case t.Name == "map":
		return Type{Name: "map", Elements: []Type{{Name: "string"}, inner}}
	}
	return inner
}
