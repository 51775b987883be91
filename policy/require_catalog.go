package policy

import (
	"fmt"

	"github.com/invaract/invaract-lint/contract"
)

var requireCatalog = builtIn{name: "require_catalog", keys: []string{"technology"}, read: func(p properties) Type {
	technology, pinned := p.pin("technology")
	block := "{required: true}"
	if pinned {
		block = "{required: true, technology: " + technology + "}"
	}
	return eachDataset(func(d *contract.Dataset) *Violation {
		switch {
		case !d.Catalog.Required:
			return requires(d, "catalog", "declare catalog.required=true", "it does not",
				fmt.Sprintf("Add a 'catalog: %s' block to dataset '%s' in the contract.", block, d.Name))
		case pinned && d.Catalog.Technology != technology:
			return requires(d, "catalog", "declare catalog.technology='"+technology+"'", declared(d.Catalog.Technology),
				fmt.Sprintf("Write 'technology: %s' in the catalog block of dataset '%s'.", technology, d.Name))
		}
		return nil
	})
}}
