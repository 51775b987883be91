package policy

import (
	"fmt"
	"strings"

	"github.com/invaract/invaract-lint/contract"
)

var requireDatasetDescription = builtIn{name: "require_dataset_description", read: func(properties) Type {
	return eachDataset(func(d *contract.Dataset) *Violation {
		if strings.TrimSpace(d.Description) != "" {
			return nil
		}
		return requires(d, "description", "have a description", "it has none", fmt.Sprintf("Add a 'description' to dataset '%s' that says what it holds.", d.Name))
	})
}}
