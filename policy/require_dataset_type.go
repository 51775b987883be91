package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/suggest"
)

var requireDatasetType = builtIn{name: "require_dataset_type", keys: []string{"types"}, read: func(p properties) Type {
	all := []string{string(contract.DataAsset), string(contract.Source), string(contract.Control)}
	types := p.names(p.node.Entry("types"))
	for i, name := range types {
		if types[i] = strings.ToUpper(strings.TrimSpace(name)); !slices.Contains(all, types[i]) {
			p.Fail(p.node.Entry("types"), fmt.Sprintf("'%s' is not a dataset type", name), suggest.Fix(name, all))
		}
	}
	if types == nil {
		types = all
	}
	return eachDataset(func(d *contract.Dataset) *Violation {
		if slices.Contains(types, string(d.Type)) {
			return nil
		}
		return requires(d, "type", "declare one of the types "+quoted(types), declared(string(d.Type)),
			fmt.Sprintf("Set 'type' of dataset '%s' to one of %s.", d.Name, quoted(types)))
	})
}}
