package policy

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/invaract/invaract-lint/internal/javaregex"
)

var fieldNamingConvention = builtIn{name: "field_naming_convention", keys: []string{"pattern"}, read: func(p properties) Type {
	pattern, err := javaregex.Compile(p.text("pattern"))
	if err != nil {
		p.Fail(p.node.Get("pattern"), "the regular expression is invalid: "+err.Error(), "Write it in Java's syntax, in single quotes.")
	}
	names := &nameMatcher{pattern: pattern}
	return func(s Subject) (violations []Violation, _ error) {
		for _, d := range s.Datasets() {
			v := Violation{Dataset: d}
			for path, f := range d.AllFields() {
				matches, err := names.matches(f.Name)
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

// mostNames bounds the memory of a nameMatcher.
const mostNames = 10_000

// nameMatcher remembers the names that match, since a repository's contracts share most of their columns.
type nameMatcher struct {
	pattern *javaregex.Regexp
	good    sync.Map
	count   atomic.Int32
}

func (m *nameMatcher) matches(name string) (bool, error) {
	if _, known := m.good.Load(name); known {
		return true, nil
	}
	matches, err := m.pattern.Matches(name)
	if matches && m.count.Load() < mostNames {
		m.count.Add(1)
		m.good.Store(strings.Clone(name), nil) // the name itself would keep its whole file in memory
	}
	return matches, err
}
