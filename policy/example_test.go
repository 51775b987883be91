package policy_test

import (
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/policy"
)

const orders = `id: orders
version: "1.0.0"
outputs:
  - name: orders
    location: s3://scratch/orders
    format: csv
`

// An exemption holds through its reviewBy date, and lapses the day after.
func ExamplePolicy_Evaluate() {
	p, problems := policy.Parse("org.yaml", []byte(`
version: "1.0"
policies:
  - {id: lake-formats, type: require_format, formats: [delta]}
exemptions:
  - {contractId: orders, policyIds: [lake-formats], reason: Moving to Delta., reviewBy: "2030-06-30"}
`), nil)
	if p == nil {
		log.Fatal(problems)
	}
	c, problems := contract.Parse("orders.yaml", []byte(orders))
	if c == nil {
		log.Fatal(problems)
	}

	lastDay := time.Date(2030, time.June, 30, 0, 0, 0, 0, time.UTC)
	fmt.Println("findings on the last day:", len(p.Evaluate(c, lastDay).Findings))
	for _, f := range p.Evaluate(c, lastDay.AddDate(0, 0, 1)).Findings {
		fmt.Println("a day later:", f.Position, f.Severity, f.PolicyID)
	}
	// Output:
	// findings on the last day: 0
	// a day later: orders.yaml:6:5 error lake-formats
}

// A custom type reads its own keys from the rule. Scope, mode and exemptions work as for a built-in one.
func ExampleType() {
	requirePrefix := func(s policy.Subject) (violations []policy.Violation, _ error) {
		prefix, ok := s.Rule.Properties["prefix"].(string)
		if !ok {
			return nil, fmt.Errorf("the rule %s needs a prefix", s.Rule.ID)
		}
		for _, d := range s.Datasets() {
			if !strings.HasPrefix(string(d.Location), prefix) {
				violations = append(violations, policy.Violation{
					Dataset: d, Position: d.PositionOf("location"), Message: "requires a location under " + prefix,
				})
			}
		}
		return violations, nil
	}
	p, problems := policy.Parse("org.yaml", []byte(`
version: "1.0"
policies:
  - {id: in-the-lake, type: require_prefix, prefix: "s3://lake/", scope: outputs, mode: warn}
`), map[string]policy.Type{"require_prefix": requirePrefix})
	if p == nil {
		log.Fatal(problems)
	}
	c, problems := contract.Parse("orders.yaml", []byte(orders))
	if c == nil {
		log.Fatal(problems)
	}

	for _, f := range p.Evaluate(c, time.Now()).Findings {
		fmt.Println(f.Position, f.Severity, f.Message)
	}
	// Output:
	// orders.yaml:5:5 warning organizational policy 'in-the-lake' requires a location under s3://lake/
}
