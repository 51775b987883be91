package draft

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/fieldlist"
	"github.com/invaract/invaract-lint/internal/values"
	"github.com/invaract/invaract-lint/plans"
	"github.com/invaract/invaract-lint/report"
)

const notNull = "notNull"

// addTo gives a drafted contract what the project says of its model. It returns a remark on the tests that it cannot state.
func (m *model) addTo(c *contract.Contract, plan *plans.Snapshot, locations map[string]string) (remarks []string) {
	at := slices.IndexFunc(c.Outputs, func(d *contract.Dataset) bool {
		return d.Location.Resolve(locations).Identity() == locationOf(m.dbtNode).Identity()
	})
	if at < 0 {
		return nil
	}
	output := c.Outputs[at]
	if leftOut := m.dbtNode.addTo(output); leftOut != nil {
		remarks = append(remarks, "a contract cannot state these tests, so only dbt runs them: "+strings.Join(leftOut, ", "))
	}
	remarks = append(remarks, m.addInlinedTags(output)...)
	_, proofs := plan.Verify(c, plans.Settings{Locations: locations})
	fields := fieldsByPath(output)
	for _, proof := range proofs {
		wouldFail := proof.Verdict == report.Violated || proof.Kind == notNull && proof.Verdict != report.Guaranteed
		if f := fields[strings.ToLower(proof.Field)]; wouldFail && proof.Dataset == output.Name {
			details := f.Details()
			details.LeftToData = united(details.LeftToData, []string{proof.Kind})
			f.SetDetails(details)
		}
	}
	return remarks
}

// addInlinedTags goes by names, since an ephemeral model has no dataset from which lineage could carry a tag.
func (m *model) addInlinedTags(output *contract.Dataset) (remarks []string) {
	fields := fieldsByPath(output)
	for _, parent := range m.inlined {
		for _, column := range parent.Columns {
			if column.tags() == nil {
				continue
			}
			if f := fields[strings.ToLower(column.Name)]; f != nil {
				f.SensitivityTags = united(f.SensitivityTags, column.tags())
			}
			const remark = "the tags of %s.%s, of an ephemeral model, reach only a column of that name. Tag the column that it comes from"
			remarks = append(remarks, fmt.Sprintf(remark, parent.Name, column.Name))
		}
	}
	return remarks
}

// addTo gives a dataset the node's descriptions, tags, constraints and tests. It returns the names of the tests that it leaves out.
func (n *dbtNode) addTo(d *contract.Dataset) (leftOut []string) {
	d.Description = cmp.Or(strings.TrimSpace(n.Description), d.Description)
	fields := fieldsByPath(d)
	find := func(column string) *contract.Field { return fields[strings.ToLower(strings.Trim(column, "`\""))] }
	constrain := func(constraint dbtConstraint, columns []string) {
		for _, column := range columns {
			if f := find(column); f != nil {
				addConstraint(f, constraint.Type, len(columns))
			}
		}
	}
	for _, column := range n.Columns {
		if f := find(column.Name); f != nil {
			fieldlist.Describe(f, cmp.Or(strings.TrimSpace(column.Description), f.Details().Description))
			f.SensitivityTags = united(f.SensitivityTags, column.tags())
		}
		for _, constraint := range column.Constraints {
			constrain(constraint, []string{column.Name})
		}
	}
	for _, constraint := range n.Constraints {
		constrain(constraint, constraint.Columns)
	}
	for _, test := range n.tests {
		if f := find(test.ColumnName); f == nil || !test.allowsNoBadRow() || !addTest(f, test) {
			leftOut = append(leftOut, strings.TrimSuffix(cmp.Or(test.Test.Name, test.Name)+" on "+test.ColumnName, " on "))
		}
	}
	return leftOut
}

// tags also takes the two common ways to mark personal data in a column's meta.
func (c dbtColumn) tags() []string {
	tags := slices.Concat(c.Tags, c.Config.Tags)
	for _, meta := range []map[string]any{c.Meta, c.Config.Meta} {
		if meta["pii"] == true || meta["contains_pii"] == true {
			tags = append(tags, "pii")
		}
	}
	return tags
}

// addConstraint reports whether a contract can state a constraint of this type, over so many columns.
func addConstraint(f *contract.Field, kind string, columns int) bool {
	switch {
	case kind == "not_null":
		f.Required = true
		f.Nullable = false
	case kind == "primary_key":
		f.PrimaryKey = true
	case kind == "unique" && columns == 1:
		f.Unique = true
	default:
		return false
	}
	return true
}

// allowsNoBadRow is false for a test that covers only some rows, or that lets dbt go on when rows fail it.
func (n *dbtNode) allowsNoBadRow() bool {
	threshold := strings.ReplaceAll(n.Config.ErrorIf, " ", "")
	return n.Config.Where == "" && !strings.EqualFold(n.Config.Severity, "warn") && slices.Contains([]string{"", "!=0", ">0", ">=1"}, threshold)
}

// addTest reports whether a contract can state the test.
func addTest(f *contract.Field, test *dbtNode) bool {
	switch {
	case test.Test.Namespace != "":
		return false
	case test.Test.Name != "accepted_values":
		return test.Test.Name != "primary_key" && addConstraint(f, test.Test.Name, 1)
	}
	accepted := acceptedValues(test.Test.Arguments.Values, f.DeclaredType())
	if accepted == nil {
		return false
	}
	// The team's own list takes the place of one that was only proved.
	f.Constraints = slices.DeleteFunc(slices.Clone(f.Constraints), func(c contract.Constraint) bool { return c.Values != nil })
	f.Constraints = append(f.Constraints, contract.Constraint{Kind: contract.OneOf, Values: accepted})
	return true
}

// acceptedValues returns nil unless all are plain values of the type.
func acceptedValues(given any, t contract.Type) (accepted []string) {
	list, _ := given.([]any)
	for _, each := range list {
		text := fmt.Sprint(each)
		if t.Name == "boolean" {
			text = strings.ToLower(text)
		}
		if _, err := values.Parse(text, t); err != nil || each == nil || strings.Contains(text, "{{") {
			return nil
		}
		accepted = append(accepted, text)
	}
	return accepted
}
