package policy

import (
	"fmt"
	"strings"

	"github.com/invaract/invaract-lint/contract"
)

var requireField = builtIn{name: "require_field", keys: []string{"name", "fieldType"}, read: func(p properties) Type {
	name := p.text("name")
	fieldType, pinned := p.pin("fieldType")
	wanted := "a field '" + name + "'"
	if pinned {
		wanted += " of type " + fieldType
	}
	return eachDataset(func(d *contract.Dataset) *Violation {
		var v *Violation
		switch f := d.Field(name); {
		case f == nil:
			v = requires(d, "schema", "declare "+wanted, "it does not", fmt.Sprintf("Add %s at the top level of the schema of dataset '%s'.", wanted, d.Name))
		case pinned && !strings.EqualFold(f.Type, fieldType):
			v = requires(d, "schema", "declare "+wanted, "its type is "+f.Type, fmt.Sprintf("Write the type of '%s' as %s.", name, fieldType))
			v.Position = f.Position
		default:
			return nil
		}
		v.Fields = []string{contract.FieldPath("", name)}
		return v
	})
}}
