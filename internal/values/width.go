package values

import "github.com/invaract/invaract-lint/contract"

// IsWhole reports whether a type holds whole numbers alone.
func IsWhole(t contract.Type) bool { return t.IsIntegral() || t.Name == "decimal" && t.Scale == 0 }

// Fits reports whether a column of the actual type meets a field's declared type, and heeds the field's AnyWidth.
// It does not look at the field's properties.
func Fits(f *contract.Field, actual contract.Type) bool {
	declared := f.DeclaredType()
	if f.AnyWidth {
		declared = WithWidthsOf(declared, actual)
	}
	return declared.Accepts(actual)
}

// WithWidthsOf takes a type of any width, and gives its numbers the widths of another type, where they can stand for those.
// That reaches into arrays and maps. The members of a struct answer for themselves.
func WithWidthsOf(anyWidth, other contract.Type) contract.Type {
	if anyWidth.IsNumeric() && other.IsNumeric() && (!IsWhole(anyWidth) || IsWhole(other)) {
		return other
	}
	if len(anyWidth.Elements) == 0 || len(anyWidth.Elements) != len(other.Elements) {
		return anyWidth
	}
	elements := make([]contract.Type, len(anyWidth.Elements))
	for i, element := range anyWidth.Elements {
		elements[i] = WithWidthsOf(element, other.Elements[i])
	}
	return contract.Type{Name: anyWidth.Name, Elements: elements}
}
