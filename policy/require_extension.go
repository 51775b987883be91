package policy

import (
	"fmt"

	"github.com/invaract/invaract-lint/contract"
)

var requireExtension = builtIn{name: "require_extension", keys: []string{"key", "value"}, wholeContract: true, read: func(p properties) Type {
	test := p.extensionTest("key", "value")
	return func(s Subject) ([]Violation, error) { return test.violations(s.Contract, ""), nil }
}}

// extensionTest asks for an extension and, if pinned, for its value as Invaract prints it.
type extensionTest struct {
	key, value string
	pinned     bool
}

func (p properties) extensionTest(keyProperty, valueProperty string) extensionTest {
	test := extensionTest{key: p.text(keyProperty)}
	if value := p.node.Entry(valueProperty); value != nil {
		test.value, test.pinned = value.JavaText(), true
	}
	return test
}

func (t extensionTest) passes(c *contract.Contract) bool {
	extension, present := c.Extensions[t.key]
	return present && (!t.pinned || extension.Text == t.value)
}

func (t extensionTest) String() string {
	if t.pinned {
		return fmt.Sprintf("extensions.%s='%s'", t.key, t.value)
	}
	return "extensions." + t.key
}

func (t extensionTest) violations(c *contract.Contract, because string) []Violation {
	if t.passes(c) {
		return nil
	}
	v := Violation{Position: c.ExtensionsPosition, Remediation: fmt.Sprintf("Add '%s' with a value under 'extensions' in the contract.", t.key)}
	reality := "it does not"
	if extension, present := c.Extensions[t.key]; present {
		v.Position, reality = extension.Position, "it is '"+extension.Text+"'"
	}
	if t.pinned {
		v.Remediation = fmt.Sprintf("Write '%s: %s' under 'extensions' in the contract.", t.key, t.value)
	}
	v.Message = fmt.Sprintf("requires contract '%s' to declare %s%s, but %s.", c.ID, t, because, reality)
	return []Violation{v}
}
