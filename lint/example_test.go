package lint_test

import (
	"fmt"
	"os"
	"testing/fstest"
	"time"

	"github.com/invaract/invaract-lint/lint"
	"github.com/invaract/invaract-lint/policy"
)

// Run checks a whole folder, as the command does, here on a given date and with a custom policy type.
func ExampleRun() {
	dir, err := os.MkdirTemp("", "contracts")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	err = os.CopyFS(dir, fstest.MapFS{
		"org.yaml": {Data: []byte(`version: "1.0"
policies:
  - {id: no-drafts, type: forbid_draft}
exemptions:
  - {contractId: orders, policyIds: [no-drafts], reason: In review., reviewBy: "2030-06-30"}
`)},
		"contracts/orders.yaml": {Data: []byte(`id: orders
version: "1.0.0"
status: draft
outputs:
  - name: orders
    location: sales.orders
    schema:
      fields: [{name: id, type: long}]
`)},
	})
	if err != nil {
		panic(err)
	}

	forbidDraft := func(s policy.Subject) ([]policy.Violation, error) {
		if s.Contract.HasStatus("draft") {
			return []policy.Violation{{Message: "forbids drafts."}}, nil
		}
		return nil, nil
	}
	result, err := lint.Run(lint.Options{
		Dir: dir, Policy: "org.yaml", Paths: []string{"contracts"}, NoBase: true,
		Today:       time.Date(2030, time.July, 1, 0, 0, 0, 0, time.UTC),
		PolicyTypes: map[string]policy.Type{"forbid_draft": forbidDraft},
	})
	if err != nil {
		panic(err)
	}
	for _, f := range result.Findings {
		fmt.Println(f.Position, f.Severity, f.Code)
	}
	// Output:
	// org.yaml:5:5 warning EXEMPTION_EXPIRED
	// contracts/orders.yaml:1:1 error ORG_POLICY_VIOLATION
}
