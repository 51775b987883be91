package policy

import (
	"strconv"
	"testing"

	"github.com/invaract/invaract-lint/internal/javaregex"
)

func TestNameMatcherAnswersAlikeOnceItsMemoryIsFull(t *testing.T) {
	pattern, err := javaregex.Compile("[0-9]*[02468]")
	if err != nil {
		t.Fatal(err)
	}
	names := &nameMatcher{pattern: pattern}
	for range 2 {
		for i := range 3 * mostNames {
			if got, err := names.matches(strconv.Itoa(i)); err != nil || got != (i%2 == 0) {
				t.Fatalf("%d: got %t, %v", i, got, err)
			}
		}
	}
	if got := names.count.Load(); got != mostNames {
		t.Errorf("it remembers %d names, want %d", got, mostNames)
	}
}
