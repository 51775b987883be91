package policy

import (
	"fmt"

	"github.com/invaract/invaract-lint/internal/javaregex"
	"github.com/invaract/invaract-lint/internal/memo"
)

var fieldNamingConvention = builtIn{name: "field_naming_convention", keys: []string{"pattern"}, read: func(p properties) Type {
	pattern, err := javaregex.Compile(p.text("pattern"))
	if err != nil {
		p.Fail(p.node.Get("pattern"), "the regular expression is invalid: "+err.Error(), "Write it in Java's syntax, in single quotes.")
	}
	const mostNames = 10_000
	matchesName := memo.Of(mostNames, pattern.Matches)
	return func(s Subject) (violations []Violation, _ error) {
		for _, d := range s.Datasets() {
			v := Violation{Dataset: d}
			for path, f := range d.AllFields() {
				matches, err := matchesName(f.Name)
				if err != nil {
					return violations, fmt.Errorf("at field '%s', %w", path, err)
				}
				if matches {
					continue
				}
				if v.Fields = append(v.Fields, path); len(v.Fields) == 1 {
					v.Position = f.Position
				}
			}
			if v.Fields != nil {
				v.Message = fmt.Sprintf("requires every field name in dataset '%s' to match '%s', but these do not: %s.", d.Name, pattern, quoted(v.Fields))
				v.Remediation = fmt.Sprintf("Rename them to match '%s'.", pattern)
				violations = append(violations, v)
			}
		}
		return violations, nil
	}
}}
