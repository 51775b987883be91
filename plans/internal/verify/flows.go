package verify

import (
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/rulespec"
	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/plans/internal/lineage"
	"github.com/invaract/invaract-lint/report"
)

// flows checks where the written values come from.
func (v *verifier) flows(s *ir.Statement) {
	output := v.outputs[s]
	if output == nil {
		return
	}
	for _, w := range lineage.WrittenBy(s) {
		v.Leaves(w, output, func(path, inside []string) {
			for _, source := range v.Of(w.Value, inside...).Sources {
				v.sensitivity(output, path, source)
				v.role(output, path, source)
			}
		})
	}
}

func (v *verifier) sensitivity(output *contract.Dataset, path []string, source *lineage.Source) {
	for _, tag := range source.Tags {
		if field := lineage.PathText(path); !containsFold(v.TagsAt(output, path), tag) {
			f := report.SensitivityUndeclared.At(v.positionOf(output, path), "field '%s' of output '%s' derives from %s, which is tagged '%s', but lacks that tag", field, output.Name, source, tag).
				On(output.Name, field).Fix("Add '%s' to the field's sensitivityTags.", tag)
			v.add(f)
		}
	}
}

func (v *verifier) role(output *contract.Dataset, path []string, source *lineage.Source) {
	if d := source.Dataset; d != nil && !d.Output && d.Type == contract.Control && len(source.Path) > 0 {
		f := report.RoleConsistencyViolation.At(d.PositionOf("type"), "input '%s' is CONTROL, but %s feeds field '%s' of output '%s'", d.Name, source, lineage.PathText(path), output.Name).
			On(d.Name, lineage.PathText(path)).Fix("Use it only in filters and joins, or give it another type.")
		if _, on := v.Options[rulespec.RoleConsistency]; !on {
			v.add(f)
		}
		v.addIf(rulespec.RoleConsistency, f)
	}
}

// positionOf places the innermost declared field on a path, or else the dataset's schema.
func (v *verifier) positionOf(d *contract.Dataset, path []string) report.Position {
	if along := v.Along(d.Fields, path); along != nil {
		return along[len(along)-1].Position
	}
	return d.PositionOf("schema")
}

func forbidTagFlow(c *ruleCheck) {
	output := c.outputs[c.statement]
	if c.rule.Outputs != nil && (output == nil || !slices.Contains(c.rule.Outputs, output.Name)) {
		return
	}
	allowed := strings.Join(c.rule.AllowThrough, " or ")
	if c.tracers[allowed] == nil {
		c.tracers[allowed] = lineage.New(c.plan, c.Declarations, c.rule.AllowThrough...)
	}
	fix := "Drop the column, or derive it from other fields."
	if len(c.rule.AllowThrough) > 0 {
		fix = "Drop the column, or pass every use of the field through " + allowed + "."
	}
	for _, w := range lineage.WrittenBy(c.statement) {
		field := lineage.PathText(w.Path)
		for _, source := range c.tracers[allowed].Of(w.Value).Sources {
			tags := source.Tags
			at := slices.IndexFunc(tags, func(tag string) bool { return containsFold(c.rule.Tags, tag) })
			if at < 0 {
				continue
			}
			f := c.finding("is broken: field '%s' of '%s' derives from %s, which is tagged '%s': %s", field, c.statement.Target, source, tags[at], w.Value.Definition().SQL())
			if f.Field = field; output != nil && len(output.Fields) > 0 {
				f.Position = c.positionOf(output, w.Path)
			}
			c.add(f.Fix("%s", fix))
		}
	}
}
