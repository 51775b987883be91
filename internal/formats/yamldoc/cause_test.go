package yamldoc

import (
	"strings"
	"testing"

	"github.com/invaract/invaract-lint/report"
)

func TestAFloodOfOneCodeEndsAndHidesNoOther(t *testing.T) {
	text := "items:\n" + strings.Repeat("- {stray: 1}\n", maxFindings+5)
	r, root := Read("flood.yaml", []byte(text), report.InvalidContract)
	for item := range r.Maps(root.Get("items")) {
		r.WarnUnknownKeys(item, []string{"name"})
	}
	r.Need(root, "id")
	if len(r.Findings) != maxFindings+2 {
		t.Fatalf("got %d findings", len(r.Findings))
	}
	if rest := r.Findings[maxFindings]; rest.Code != report.UnknownKey || !strings.Contains(rest.Message, "the rest are not listed") {
		t.Errorf("got %v, want a finding that stands for the rest", rest)
	}
	if last := r.Findings[maxFindings+1]; last.Severity != report.Error {
		t.Errorf("got %v, want the error", last)
	}
}
