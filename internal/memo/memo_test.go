package memo

import (
	"strconv"
	"strings"
	"testing"
)

func TestRemembersSuccessesUpToItsCapacity(t *testing.T) {
	calls := map[string]int{}
	parse := Of(2, func(text string) (int, error) {
		calls[text]++
		return strconv.Atoi(text)
	})
	cases := []struct {
		text         string
		value, calls int
	}{{"bad", 0, 2}, {strings.Repeat("0", longestText) + "7", 7, 2}, {"1", 1, 1}, {"2", 2, 1}, {"3", 3, 2}}
	for _, c := range cases {
		for range 2 {
			if value, err := parse(c.text); value != c.value || (err != nil) != (c.text == "bad") {
				t.Errorf("%.9s gave %d, %v", c.text, value, err)
			}
		}
		if calls[c.text] != c.calls {
			t.Errorf("%.9s was computed %d times, want %d", c.text, calls[c.text], c.calls)
		}
	}
}
