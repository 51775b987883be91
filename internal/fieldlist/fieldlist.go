// Package fieldlist copies and describes a contract's fields, for those who draft one dataset from another.
package fieldlist

import "github.com/invaract/invaract-lint/contract"

// Clone copies fields and their members. Their lists of tags and constraints stay shared, so replace those rather than change them.
func Clone(fields []*contract.Field) (copies []*contract.Field) {
	for _, f := range fields {
		copied := *f
		copied.Properties = Clone(f.Properties)
		copies = append(copies, &copied)
	}
	return copies
}

// Describe replaces a field's description, and keeps its other details.
func Describe(f *contract.Field, description string) {
	details := f.Details()
	details.Description = description
	f.SetDetails(details)
}
