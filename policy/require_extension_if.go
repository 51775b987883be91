package policy

var requireExtensionIf = builtIn{name: "require_extension_if", keys: []string{"ifKey", "ifValue", "thenKey", "thenValue"}, wholeContract: true, read: func(p properties) Type {
	condition, demand := p.extensionTest("ifKey", "ifValue"), p.extensionTest("thenKey", "thenValue")
	return func(s Subject) ([]Violation, error) {
		if !condition.passes(s.Contract) {
			return nil, nil
		}
		return demand.violations(s.Contract, " since it declares "+condition.String()), nil
	}
}}
