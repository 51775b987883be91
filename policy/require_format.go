package policy

import (
	"fmt"

	"github.com/invaract/invaract-lint/contract"
)

var requireFormat = builtIn{name: "require_format", keys: []string{"formats"}, read: func(p properties) Type {
	formats := p.names(p.Need(p.node, "formats"))
	return eachDataset(func(d *contract.Dataset) *Violation {
		if containsFold(formats, d.Format) {
			return nil
		}
		return requires(d, "format", "declare one of the formats "+quoted(formats), declared(d.Format),
			fmt.Sprintf("Set 'format' of dataset '%s' to one of %s.", d.Name, quoted(formats)))
	})
}}
