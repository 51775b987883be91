package policy

import (
	"fmt"
	"slices"

	"github.com/invaract/invaract-lint/contract"
)

var forbidControlSensitivityTags = builtIn{name: "forbid_control_sensitivity_tags", keys: []string{"tags"}, read: func(p properties) Type {
	tags := p.names(p.node.Entry("tags"))
	if tags == nil {
		tags = []string{"pii", "financial"}
	}
	forbidden := func(tag string) bool { return containsFold(tags, tag) }
	return eachDataset(func(d *contract.Dataset) *Violation {
		if d.Type != contract.Control {
			return nil
		}
		var v Violation
		for path, f := range d.AllFields() {
			if !slices.ContainsFunc(f.SensitivityTags, forbidden) {
				continue
			}
			if v.Fields = append(v.Fields, path); len(v.Fields) == 1 {
				v.Position = f.Position
			}
		}
		if v.Fields == nil {
			return nil
		}
		v.Message = fmt.Sprintf("forbids the tags %s in CONTROL dataset '%s', but these fields have one: %s.", quoted(tags), d.Name, quoted(v.Fields))
		v.Remediation = fmt.Sprintf("Move the sensitive fields out of dataset '%s', or declare it DATA_ASSET.", d.Name)
		return &v
	})
}}
