package policy

import (
	"fmt"
	"slices"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/yamldoc"
)

const controlRegistration = "require_control_registration"

var requireControlRegistration = builtIn{name: controlRegistration, keys: []string{"requireRegistration"}, read: func(p properties) Type {
	strict := true
	if n := p.node.Entry("requireRegistration"); n != nil {
		var ok bool
		if strict, ok = n.Bool(); !ok {
			p.Fail(n, "expected an unquoted true or false, found "+yamldoc.Describe(n), "Write true or false without quotes.")
		}
	}
	return func(s Subject) ([]Violation, error) {
		return eachDataset(func(d *contract.Dataset) *Violation { return checkRegistration(s, d, strict) })(s)
	}
}}

func checkRegistration(s Subject, d *contract.Dataset, strict bool) *Violation {
	if d.Type != contract.Control {
		return nil
	}
	at := slices.IndexFunc(s.Policy.ControlTables, func(table *ControlTable) bool {
		return table.Location.Canonical() == d.Location.Canonical() && !lapsed(table.ReviewBy, s.Today)
	})
	if at < 0 {
		if !strict {
			return nil
		}
		return requires(d, "location", "be registered as a CONTROL table", fmt.Sprintf("no controlTables entry in force has the location '%s'", d.Location),
			fmt.Sprintf("Ask the owner of %s to add or renew the entry, or give the dataset another type.", s.Policy.File))
	}
	missing := slices.DeleteFunc(slices.Clone(s.Policy.ControlTables[at].RequiredFields), func(name string) bool { return d.Field(name) != nil })
	if len(missing) == 0 {
		return nil
	}
	v := requires(d, "schema", "have the fields of its controlTables entry", "it lacks "+quoted(missing),
		fmt.Sprintf("Add %s to the schema of dataset '%s'.", quoted(missing), d.Name))
	v.Fields = missing
	return v
}
