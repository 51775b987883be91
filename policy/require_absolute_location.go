package policy

import (
	"fmt"
	"strings"

	"github.com/invaract/invaract-lint/contract"
)

var requireAbsoluteLocation = builtIn{name: "require_absolute_location", keys: []string{"catalogs"}, read: func(p properties) Type {
	catalogs := p.names(p.node.Entry("catalogs"))
	forms := "a URL or a path from the root"
	if catalogs != nil {
		forms += ", or CATALOG/NAMESPACE/TABLE in one of " + quoted(catalogs)
	}
	return eachDataset(func(d *contract.Dataset) *Violation {
		first, _, hasSlash := strings.Cut(d.Location.Canonical(), "/")
		if d.Location.IsAbsolute() || hasSlash && containsFold(catalogs, first) {
			return nil
		}
		return requires(d, "location", "have an absolute location", fmt.Sprintf("'%s' is relative", d.Location),
			fmt.Sprintf("Write the location of dataset '%s' as %s.", d.Name, forms))
	})
}}
